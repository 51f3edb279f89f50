"""A process that has imported libraries, and forks a clean copy of itself for each entrant.

It never runs an entrant's code and is never told of a game, so a copy can inherit nothing from
another. Its copies end when it does, and it ends with whoever started it.
"""

import gc
import os
import signal
import socket
import subprocess
import sys
from collections.abc import Sequence
from contextlib import suppress
from importlib import import_module
from importlib.util import find_spec

from gamehall.arena import booth
from gamehall.robots.worker import environment

_FORK, _SIZE = 0, 4


class Nursery:
    """Its methods raise `OSError` if the process has died."""

    #: Seconds that it may take over anything, its imports included.
    PATIENCE = 120

    def __init__(self, libraries: Sequence[str]) -> None:
        self._line, theirs = socket.socketpair()
        self._line.settimeout(self.PATIENCE)
        command = [sys.executable, "-Pu", "-m", __name__, *libraries]
        with theirs:
            self._process = subprocess.Popen(
                command, stdin=theirs.fileno(), stdout=2, env=environment(), start_new_session=True
            )

    def fork(self) -> tuple[int, socket.socket]:
        """A new process's id, and the line to its booth."""
        ours, theirs = socket.socketpair()
        with theirs:
            try:
                return self._request(_FORK, theirs.fileno()), ours
            except OSError:
                ours.close()
                raise

    def end(self, process: int) -> int:
        """End it and all that it has started. Returns its exit status, or minus its signal."""
        return self._request(process)

    def close(self) -> None:
        self._line.close()
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(5)
        self._process.kill()
        self._process.wait()

    def _request(self, number: int, *descriptors: int) -> int:
        socket.send_fds(self._line, [number.to_bytes(_SIZE)], descriptors)
        if not (reply := self._line.recv(_SIZE)):
            raise ConnectionResetError
        return int.from_bytes(reply, signed=True)


def _serve(line: socket.socket) -> None:
    running: set[int] = set()
    try:
        while True:
            request, descriptors, _, _ = socket.recv_fds(line, _SIZE, 1)
            if not request:
                return
            if (process := int.from_bytes(request)) == _FORK:
                with socket.socket(fileno=descriptors[0]) as theirs:
                    running.add(reply := _fork(line, theirs))
            else:
                running.remove(process)
                reply = _end(process)
            line.sendall(reply.to_bytes(_SIZE, signed=True))
    finally:
        for process in running:
            _end(process)


def _fork(line: socket.socket, theirs: socket.socket) -> int:
    if process := os.fork():
        return process
    try:
        line.close()
        os.setsid()
        theirs.set_inheritable(False)
        booth.serve(theirs)
    finally:
        os._exit(0)


def _end(process: int) -> int:
    os.kill(process, signal.SIGKILL)
    with suppress(OSError):
        os.killpg(process, signal.SIGKILL)
    return os.waitstatus_to_exitcode(os.waitpid(process, 0)[1])


def _import(libraries: Sequence[str]) -> None:
    """An entrant gave these names, so they may be of anything."""
    for name in libraries:
        with suppress(Exception, SystemExit):
            spec = find_spec(name.partition(".")[0])
            if spec and str(spec.origin).startswith(booth.LIBRARIES) and "__main__" not in name:
                import_module(name)


if __name__ == "__main__":
    control = socket.socket(fileno=os.dup(0))
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    _import(sys.argv[1:])
    gc.freeze()  # So that a copy's collections leave the pages that it shares alone.
    with suppress(ConnectionError):
        _serve(control)
