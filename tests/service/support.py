"""Small blocking clients, for tests against a real server."""

import json
import re
import socket
import subprocess
import urllib.error
import urllib.request
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

from gamehall import cli
from tests.memory import NAMES, CardPlayer, frame, split_frames
from tests.support import BIN, Server

PATIENCE = 60


def connect(port, tls=None):
    plain = socket.create_connection(("127.0.0.1", port), PATIENCE)
    plain.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return tls.wrap_socket(plain, server_hostname="localhost") if tls else plain


class Classic(CardPlayer):
    def __init__(self, port, name="Ann", headers=None, tls=None, first=b""):
        self.socket = connect(port, tls)
        self.socket.sendall(first + frame("1" + name, headers))
        self.headers, self.bodies, self._rest, self._seen = {}, [], b"", 0

    def send(self, body):
        self.socket.sendall(frame(body))

    def answer(self):
        self.send(self.reply())

    def read(self):
        """Take in what has come, waiting for something. Returns whether the socket is open."""
        try:
            data = self.socket.recv(65536)
        except ConnectionError:
            data = b""
        frames, self._rest = split_frames(self._rest + data)
        for _, headers, body in frames:
            self.headers.update(headers)
            self.bodies.append(body)
            self.note(body)
        return bool(data)

    def expect(self, pattern):
        """The next body that begins so."""
        while True:
            while self._seen < len(self.bodies):
                self._seen += 1
                if re.match(pattern, self.bodies[self._seen - 1]):
                    return self.bodies[self._seen - 1]
            assert self.read(), f"closed before {pattern}: {self.bodies[-5:]}"

    def read_to_end(self):
        with self.socket:
            while self.read():
                pass
        return self.bodies

    def come_back(self, port):
        return Classic(port, headers={"Game-Token": self.headers["Game-Token"]})


def four(port, code="DEN"):
    """A table of Hearts, with everyone asked to pass."""
    players = []
    for name in NAMES:
        players.append(Classic(port, name, {"Game-Table": code}))
        players[-1].expect("A")
    for player in players:
        player.expect("C3")
    return players


def solo(port, code="DEN", **how):
    """A player asked to pass, with three robots."""
    player = Classic(port, "Ann", {"Game-Table": code}, **how)
    player.send("6")
    player.expect("C3")
    return player


def play_out(player):
    while player.prompt:
        player.answer()
        player.expect("C3|D|F")


def fetch(port, path, data=None, headers=None, tls=None):
    """A reply's status and text."""
    url = f"https://localhost:{port}{path}" if tls else f"http://127.0.0.1:{port}{path}"
    direct = urllib.request.ProxyHandler({})
    opener = urllib.request.build_opener(direct, urllib.request.HTTPSHandler(context=tls))
    try:
        response = opener.open(urllib.request.Request(url, data, headers or {}), timeout=PATIENCE)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return response.status, response.read().decode()


def admin(address, key, *words):
    """The status of `gamehall admin`, and all that it printed."""
    with redirect_stdout(StringIO()) as out, redirect_stderr(out):
        status = cli.main(["admin", f"--admin={address}", f"--admin-key={key}", *map(str, words)])
    return status, out.getvalue()


class AdminServer(Server):
    """A quick server with an admin port."""

    def __init__(self, folder, *flags, **how):
        quick = ["--pace=0", "--robot=hearts=random", "--option=hearts.deals=1"]
        super().__init__(folder, "--admin=0", *quick, *flags, **how)
        self.key = self.folder / "gamehall-admin.key"

    @property
    def admin_port(self):
        return int(re.search(r"Admin at http://127\.0\.0\.1:(\d+)", self.log)[1])

    def admin(self, *words):
        return admin(self.admin_port, self.key, *words)

    def tables(self):
        return {table["code"]: table for table in json.loads(self.admin("tables", "--json")[1])}

    def metric(self, name):
        return float(re.search(rf"^{name} (.+)", fetch(self.admin_port, "/metrics")[1], re.M)[1])


def twistd(folder, *words, env=None):
    """Run until twistd exits or, as a daemon, detaches."""
    command = [BIN / "twistd", *map(str, words)]
    return subprocess.run(
        command, cwd=folder, env=env, capture_output=True, text=True, timeout=PATIENCE
    )
