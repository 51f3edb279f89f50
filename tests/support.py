"""What tests of every kind share: real servers, and programs that a machine may lack."""

import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import time
from pathlib import Path

import pytest

from tests.clock import ClockedProcess

ROOT = Path(__file__).parent.parent
#: The folders of example games. Those in the second need other packages.
EXAMPLES = (ROOT / "examples", ROOT / "examples/engines")
BIN = Path(sys.executable).parent


def need(*programs, install):
    """The path of the first of these programs. With none, skip the test, or in CI fail it."""
    path = os.pathsep.join([os.environ.get("PATH", ""), "/usr/sbin"])
    for program in programs:
        if found := shutil.which(program, path=path):
            return found
    message = f"{programs[0]} is not installed: {install}"
    if os.environ.get("CI"):
        pytest.fail(message)
    pytest.skip(message)


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, what, seconds=60, every=0.02):
    """Poll until the condition gives something true, and return that."""
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, f"gave up waiting for {what}"
        time.sleep(every)
    return found


class Server:
    """`twistd -n gamehall` in a folder of its own. It keeps its port when started again.

    One that is `clocked` has a clock that `advance` moves.
    """

    def __init__(self, folder, *flags, port=0, twistd=BIN / "twistd", env=None, clocked=False):
        self.folder, self.flags, self.port = Path(folder), list(map(str, flags)), port
        self.twistd, self.env = twistd, {**os.environ, **(env or {})}
        self._spawn = ClockedProcess if clocked else subprocess.Popen
        self.process = None
        self.starts = 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *error):
        self.stop()

    @property
    def log(self):
        return (self.folder / f"server-{id(self)}-{self.starts}.log").read_text()

    def start(self):
        self.starts += 1
        listen = f"tcp:{self.port}:interface=127.0.0.1"
        command = [self.twistd, "-n", "--pidfile=", "gamehall", "--listen", listen, *self.flags]
        with (self.folder / f"server-{id(self)}-{self.starts}.log").open("w") as log:
            self.process = self._spawn(
                command, cwd=self.folder, stdout=log, stderr=log, env=self.env
            )
        self.port = int(wait_for(self._listening, "the server to listen")[1])
        return self

    def stop(self, how=signal.SIGTERM):
        self.process.send_signal(how)
        try:
            return self.process.wait(30)
        finally:
            self.process.kill()

    def advance(self, seconds):
        self.process.advance(seconds)

    def advance_until(self, condition, what):
        return wait_for(lambda: condition() or self.advance(1), what)

    def _listening(self):
        assert self.process.poll() is None, self.log
        return re.search(r"Listening on \w+://127\.0\.0\.1:(\d+)", self.log)
