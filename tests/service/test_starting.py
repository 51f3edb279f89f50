"""The ways to start a server, and the ways that starting fails."""

import json
import os
import re
import signal
import socket

import pytest

from gamehall.server import Options, service
from gamehall.server.options import endpoint_named
from tests.service.support import admin, play_out, solo, twistd
from tests.support import ROOT, free_port, wait_for

TAC = ROOT / "tac/gamehall.tac"
QUICK = ["--listen=0", "--pace=0", "--option=hearts.deals=1"]
#: A kind of endpoint that binds only once the reactor is running, as Tor's do.
LATER = """
from twisted.internet.interfaces import IStreamServerEndpointStringParser
from twisted.internet.task import deferLater
from twisted.plugin import IPlugin
from types import SimpleNamespace
from zope.interface import implementer

@implementer(IPlugin, IStreamServerEndpointStringParser)
class Later:
    prefix = "later"

    def parseStreamServer(self, reactor, port):
        def listen(factory):
            return deferLater(reactor, 0, reactor.listenTCP, int(port), factory, 5, "127.0.0.1")
        return SimpleNamespace(listen=listen)

later = Later()
"""


def with_flags(*flags):
    return {**os.environ, "GAMEHALL_FLAGS": " ".join(flags)}


def refusal(finished):
    assert finished.returncode == 1
    assert "Traceback" not in finished.stdout
    [line] = finished.stderr.splitlines()
    assert line.startswith("gamehall: ")
    return line


@pytest.mark.parametrize("form", ["plugin", "tac"])
def test_a_daemon_plays_holds_its_store_and_stops_cleanly(tmp_path, form):
    def start(*options):
        flags = [*QUICK, "--admin=0", "--log-format=json"]
        if form == "tac":
            return twistd(tmp_path, *options, "-y", TAC, env=with_flags(*flags))
        return twistd(tmp_path, *options, "gamehall", *flags)

    started = start()
    assert (started.returncode, started.stdout, started.stderr) == (0, "", "")
    pid, log = int((tmp_path / "twistd.pid").read_text()), tmp_path / "twistd.log"
    try:
        admin_port, port = map(int, re.findall(r'"url": "http://127.0.0.1:(\d+)', log.read_text()))
        ann = solo(port)
        play_out(ann)
        assert "finished" in admin(admin_port, tmp_path / "gamehall-admin.key", "tables")[1]
        second = start("--pidfile=second.pid", "--logfile=second.log")
        assert refusal(second).endswith("gamehall.sqlite is in use by another server or program")
        assert not (tmp_path / "second.pid").exists()
    finally:
        os.kill(pid, signal.SIGTERM)
    assert "restarting" in ann.read_to_end()[-1]
    wait_for(lambda: not (tmp_path / "twistd.pid").exists(), "the daemon to stop")
    assert {json.loads(line)["level"] for line in log.read_text().splitlines()} == {"info"}


def test_the_store_and_the_key_are_kept_in_twistds_rundir(tmp_path):
    (run := tmp_path / "run").mkdir()
    assert twistd(tmp_path, "--rundir=run", "gamehall", *QUICK, "--admin=0").returncode == 0
    os.kill(int((tmp_path / "twistd.pid").read_text()), signal.SIGTERM)
    wait_for(lambda: not (tmp_path / "twistd.pid").exists(), "the daemon to stop")
    assert f"Store: {run / 'gamehall.sqlite'}" in (tmp_path / "twistd.log").read_text()
    assert {path.name for path in run.iterdir()} == {"gamehall.sqlite", "gamehall-admin.key"}


@pytest.mark.parametrize("mode", [["-n"], []], ids=["foreground", "daemon"])
def test_a_port_in_use_is_one_line(tmp_path, mode):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        line = refusal(twistd(tmp_path, *mode, "gamehall", "--listen", port))
    assert f"cannot listen on tcp:{port}" in line and "in use" in line
    assert not list(tmp_path.glob("*.sqlite")) and not list(tmp_path.glob("*.pid"))


@pytest.mark.parametrize("mode", [["-n"], []], ids=["foreground", "daemon"])
def test_an_endpoint_that_fails_later_is_one_line(tmp_path, mode):
    (plugins := tmp_path / "twisted/plugins").mkdir(parents=True)
    (plugins / "later.py").write_text(LATER)
    env = {**os.environ, "PYTHONPATH": str(tmp_path)}
    with socket.create_server(("127.0.0.1", 0)) as taken:
        flags = ["--listen=later:0", f"--listen=later:{taken.getsockname()[1]}"]
        finished = twistd(tmp_path, *mode, "gamehall", *flags, env=env)
    assert re.fullmatch(r"gamehall: cannot listen on later:\d+: .* in use", refusal(finished))
    assert "Listening on" in (finished.stdout or (tmp_path / "twistd.log").read_text())
    assert not list(tmp_path.glob("*.pid"))


@pytest.mark.parametrize(
    ("flag", "reason"),
    [
        ("--nonsense", "--nonsense not recognized"),
        ("--store=notes", "not a gamehall store"),
        ("--listen=ssl:0:interface=127.0.0.1:privateKey=missing.pem", "missing.pem"),
        ("--admin=0 --admin-key=notes", "open to every user"),
    ],
)
def test_what_cannot_be_used_is_one_line(tmp_path, flag, reason):
    (tmp_path / "notes").write_text("x" * 200)
    (tmp_path / "notes").chmod(0o644)
    assert reason in refusal(twistd(tmp_path, "-n", "gamehall", *QUICK, *flag.split()))


def test_a_bad_flag_for_the_tac_file_is_one_line(tmp_path):
    assert "--pace" in refusal(twistd(tmp_path, "-y", TAC, env=with_flags("--pace=slow")))


def test_a_store_out_of_reach_is_one_line_without_its_password(tmp_path):
    store = f"postgresql://hall:hunter2@127.0.0.1:{free_port()}/hall"
    finished = twistd(tmp_path, "gamehall", *QUICK, "--store", store)
    assert "hunter2" not in refusal(finished) + (tmp_path / "twistd.log").read_text()


@pytest.mark.parametrize(
    ("flag", "reason"),
    [
        ("--pace=-1", "--pace must be a number"),
        ("--grace=nan", "--grace must be a number"),
        ("--option=hearts.target", "GAME.NAME=VALUE"),
        ("--option=hearts.target=many", "target"),
        ("--option=poker.ante=1", "poker"),
        ("--robot=hearts=genius", "no robot 'genius'"),
        ("--log-format=xml", "text or json"),
        ("--trust-proxy=nginx", "IP address"),
        ("--origin=example.org", "https://example.org"),
        ("--node-address=0.0.0.0", "HOST or HOST:PORT"),
        ("--node-address=127.0.0.2", "needs a postgresql:// URL"),
        ("hearts", "not a flag"),
    ],
)
def test_a_bad_value_is_named(flag, reason):
    with pytest.raises(SystemExit, match=reason):
        service([flag])


@pytest.mark.parametrize(
    ("typed", "endpoint"),
    [
        (" 2000", "tcp:2000:interface=127.0.0.1"),
        ("Localhost:2000", "tcp:2000:interface=127.0.0.1"),
        ("0.0.0.0:2000", "tcp:2000:interface=0.0.0.0"),
        ("[::1]:2000", r"tcp:2000:interface=\:\:1"),
        ("tcp:2000", "tcp:2000"),
    ],
)
def test_an_address_stands_for_its_endpoint(typed, endpoint):
    assert endpoint_named(typed) == endpoint


def test_the_operations_page_lists_every_flag():
    page = (ROOT / "docs/operations.md").read_text()
    flags = {flag.rstrip("=") for flag in Options().longOpt} - {"help", "version"}
    assert set(re.findall(r"^\| `--([a-z-]+)", page, re.M)) == flags


@pytest.mark.parametrize(
    ("flags", "seconds"),
    [
        ([], 0),
        (["--batch-time=0.004"], 0.004),
        (["--strict-store"], 0.01),
        (["--store=postgresql://localhost/hall"], 0.01),
        (["--strict-store", "--batch-time=0"], 0),
    ],
)
def test_moves_wait_for_each_other_only_if_asked_or_where_commits_are_dear(flags, seconds):
    options = Options()
    options.parseOptions(flags)
    assert options.config().policy.batch_time == seconds
