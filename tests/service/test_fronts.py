"""Every wire under TLS, under the PROXY protocol, and behind nginx with the files in tac/."""

import json
import re
import socket
import subprocess
from contextlib import contextmanager
from http.client import HTTPResponse
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright
from websockets.sync.client import connect as websocket

from tests.browser.tab import launch
from tests.memory import frame
from tests.service.support import AdminServer, Classic, admin, connect, fetch, play_out, solo
from tests.support import BIN, ROOT, free_port, need, wait_for

OPEN = json.dumps({"type": "open", "name": "Web"})
UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: hall\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
)
PICTURED = '''
from gamehall.kit import Rules

class Pictured(Rules):
    name = "pictured"
    art = {
        "sly.svg": """<svg xmlns="http://www.w3.org/2000/svg" id="untouched">
        <script>document.documentElement.id = "touched"</script></svg>"""
    }

    def play(self):
        yield self.choose(0, ["yes", "no"], "Well?")
        return [0]
'''
SOUND_LENGTH = """() => new Promise((resolve, reject) => {
    const sound = new Audio("sounds/sound1.wav");
    sound.onloadedmetadata = () => resolve(sound.duration);
    sound.onerror = reject;
})"""


def first_line(connection, data):
    connection.sendall(data)
    return connection.makefile("rb").readline()


def test_every_wire_and_the_admin_port_work_under_tls(tmp_path, certificate, monkeypatch):
    tls, endpoint = certificate.context, f"ssl:0:interface=127.0.0.1:privateKey={certificate.file}"
    flags = ["--listen", endpoint, "--admin", endpoint, "--fill-after=0"]
    with AdminServer(tmp_path, *flags) as server:
        wait_for(lambda: "Listening on https" in server.log, "the second port")
        admin_port, port = map(int, re.findall(r"https://127\.0\.0\.1:(\d+)", server.log))
        ann = solo(port, tls=tls)
        play_out(ann)
        assert first_line(connect(port, tls), b'{"type":"ping"}\n') == b'{"type":"pong"}\n'
        assert first_line(connect(port, tls), b'"Bo"').startswith(b'("Bo"')
        assert fetch(port, "/", tls=tls)[0] == 200
        origin = f"https://localhost:{port}"
        with websocket(f"wss://localhost:{port}/ws", ssl=tls, origin=origin, proxy=None) as web:
            web.send(OPEN)
            assert json.loads(web.recv(60))["type"] == "seated"
        assert Classic(port).read_to_end() == []
        address = f"https://localhost:{admin_port}"
        assert "certificate" in admin(address, server.key, "tables")[1]
        monkeypatch.setenv("SSL_CERT_FILE", str(certificate.file))
        assert "DEN" in admin(address, server.key, "tables")[1]
    assert "restarting" in ann.read_to_end()[-1]
    assert not re.search("Traceback|factory", server.log)


@pytest.fixture(scope="module")
def fronted(tmp_path_factory, certificate):
    """A server whose game has an image, and the ports of its ssl:, haproxy: and plain endpoints."""
    folder = tmp_path_factory.mktemp("fronted")
    (folder / "pictured.py").write_text(PICTURED)
    flags = [
        f"--listen=ssl:0:interface=127.0.0.1:privateKey={certificate.file}",
        "--listen=haproxy:tcp:0:interface=127.0.0.1",
        f"--plugins={folder}",
        "--fill-after=0",
    ]
    with AdminServer(folder, *flags) as server:
        wait_for(lambda: server.log.count("Listening on") == 3, "the other ports")
        server.tls, server.proxied = map(int, re.findall(r"Listening on \S+:(\d+)", server.log)[1:])
        yield server
    assert not re.search("Traceback|factory", server.log)


@pytest.mark.parametrize(
    ("version", "connections"), [("--http2", "10"), ("--http1.1", "10"), ("--http1.0", "11")]
)
def test_curl_is_served_under_tls_on_one_connection(fronted, certificate, version, connections):
    curl = [need("curl", install="apt install curl"), "-sS", "--noproxy", "*", version]
    url = f"https://localhost:{fronted.tls}/healthz"
    words = [*curl, "--cacert", certificate.file, "-w", "%{num_connects}", url, url]
    assert subprocess.check_output(words, text=True) == "ok\n{}ok\n{}".format(*connections)


def test_a_browser_is_served_under_tls_and_a_games_image_runs_no_script(fronted):
    site = f"https://localhost:{fronted.tls}"
    with sync_playwright() as playwright:
        browser = launch(playwright)
        page = browser.new_page(ignore_https_errors=True)
        page.set_default_timeout(60_000)
        with page.expect_websocket() as opened:
            assert page.goto(site).ok
        assert opened.value.url == f"wss://localhost:{fronted.tls}/ws"
        page.get_by_text("Pictured").first.wait_for(state="attached")
        assert page.evaluate(SOUND_LENGTH) == pytest.approx(0.72, abs=0.01)
        assert page.goto(f"{site}/art/pictured/sly.svg").ok
        assert page.evaluate("document.documentElement.id") == "untouched"


@pytest.mark.parametrize("port", ["port", "proxied"])
@pytest.mark.parametrize(
    ("sent", "reply"),
    [
        (b"GET /api/games HTTP/1.1\r\nHost: hall\r\n\r\n", b'{"games":'),
        (b'{"type":"open","name":"Ann"}\n', b'"seated"'),
        (frame("1Ann", {"Game-Table": "DEN"}), b"Game-Token"),
        (b'""', b"Dismissed"),
        (UPGRADE, b"101 Switching"),
    ],
    ids=["web", "lines", "classic", "bazaar", "websocket"],
)
def test_a_client_that_half_closes_is_answered(fronted, port, sent, reply):
    first = b"PROXY TCP4 192.0.2.1 127.0.0.1 1 1\r\n" if port == "proxied" else b""
    with connect(getattr(fronted, port)) as client:
        client.sendall(first + sent.replace(b"DEN", port.encode()))
        client.shutdown(socket.SHUT_WR)
        assert reply in client.makefile("rb").read()


def test_the_admin_port_answers_a_client_that_half_closes(fronted):
    with connect(fronted.admin_port) as client:
        client.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
        client.shutdown(socket.SHUT_WR)
        assert client.makefile("rb").read().endswith(b"ok\n")


def test_a_client_that_sends_a_large_body_still_hears_why_it_is_refused(fronted):
    assert fetch(fronted.port, "/", b"x" * 5_000_000)[0] == 413


@pytest.mark.parametrize("secure", [False, True])
def test_a_kept_connection_becomes_a_websocket(fronted, certificate, secure):
    kept = connect(fronted.tls, certificate.context) if secure else connect(fronted.port)
    kept.sendall(b"GET /healthz HTTP/1.1\r\n\r\n")
    (reply := HTTPResponse(kept)).begin()
    assert reply.read() == b"ok\n"
    with websocket("ws://hall/ws", sock=kept) as web:
        web.send(OPEN)
        assert json.loads(web.recv(60))["type"] == "seated"


def adapted(name, folder, changes):
    text = (ROOT / "tac" / name).read_text()
    for old, new in changes.items():
        assert re.search(old, text), old
        text = re.sub(old, lambda _, new=new: str(new), text)
    (folder / name).write_text(text)
    return folder / name


@contextmanager
def running(folder, command, ready):
    with (folder / f"{command[0].name}.log").open("w+") as log:
        process = subprocess.Popen(command, cwd=folder, stdout=log, stderr=log)
        try:
            wait_for(lambda: process.poll() is not None or ready(), command[0].name)
            assert process.poll() is None, (folder / log.name).read_text()
            yield
        finally:
            process.terminate()
            process.wait(30)


@contextmanager
def behind_nginx(tmp_path, certificate, in_tac=(), in_conf=()):
    """The ports for https, the older wires and admin. `in_tac` and `in_conf` are more changes.

    Limits spare loopback, so nginx's realip module lets each client here say where it is from.
    """
    nginx = Path(need("nginx", install="apt-get install nginx libnginx-mod-stream"))
    free = set()
    while len(free) < 6:
        free.add(free_port())
    http, https, stream, web, wires, admin_port = free
    upstream = {r"\b8997\b": web, r"\b8998\b": wires}
    tac = adapted("production.tac", tmp_path, {**upstream, r"\b9197\b": admin_port, **dict(in_tac)})
    kinds = "client_body", "proxy", "fastcgi", "uwsgi", "scgi"
    folders = "".join(f"{kind}_temp_path {tmp_path};" for kind in kinds)
    changes = {
        **dict(in_conf),
        **upstream,
        "user www-data;": "daemon off; master_process off;",
        "/run/nginx.pid": tmp_path / "nginx.pid",
        r"/etc/letsencrypt/\S+\.pem": certificate.file,
        "http {": f"http {{ {folders} set_real_ip_from 127.0.0.1; real_ip_header X-From;",
        "stream {": "stream { set_real_ip_from 127.0.0.1;",
        "listen 80": f"listen 127.0.0.1:{http}",
        "listen 443": f"listen 127.0.0.1:{https}",
        "listen 1997": f"listen 127.0.0.1:{stream} proxy_protocol",
    }
    conf, log = adapted("nginx.conf", tmp_path, changes), tmp_path / "twistd.log"
    hall = [BIN / "twistd", "--nodaemon", "--pidfile=", f"--python={tac}"]
    with (
        running(tmp_path, hall, lambda: "Listening" in log.read_text()),
        running(tmp_path, [nginx, "-e", "stderr", "-c", conf], (tmp_path / "nginx.pid").exists),
    ):
        yield https, stream, admin_port
    assert {json.loads(line)["level"] for line in log.read_text().splitlines()} == {"info"}


@pytest.fixture
def nginx(tmp_path, certificate):
    with behind_nginx(tmp_path, certificate) as ports:
        yield ports


def test_nginx_carries_every_wire_and_the_real_address(nginx, tmp_path, certificate):
    https, stream, admin_port = nginx

    def coming_from(address):
        return f"PROXY TCP4 {address} 127.0.0.1 1 1\r\n".encode()

    forged = {"X-Forwarded-For": "198.51.100.9"}
    ann = Classic(stream, "Ann", forged, first=coming_from("192.0.2.1"))
    ann.send("6")
    ann.expect("C3")
    lines = connect(stream)
    joining = b'{"type":"open","name":"Lines"}\n'
    assert b"seated" in first_line(lines, coming_from("192.0.2.2") + joining)
    assert b"Dismissed" in first_line(connect(stream), coming_from("192.0.2.4") + b'""')
    assert fetch(https, "/healthz", tls=certificate.context) == (200, "ok\n")
    assert fetch(https, "/metrics", tls=certificate.context)[0] == 404
    assert "<html" in fetch(https, "/", tls=certificate.context)[1]
    with websocket(
        f"wss://localhost:{https}/ws",
        ssl=certificate.context,
        origin="https://games.example.org",
        additional_headers={"X-From": "192.0.2.3", **forged},
        proxy=None,
    ) as web:
        web.send(OPEN)
        assert json.loads(web.recv(60))["type"] == "seated"
        listing = admin(admin_port, tmp_path / "gamehall-admin.key", "tables")[1]
    for sitter in "Ann (192.0.2.1)", "Lines (192.0.2.2)", "Web (192.0.2.3)":
        assert sitter in listing
