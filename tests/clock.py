"""A real process whose timers a test runs out by moving its clock, which also runs as usual.

Run as a script, this file is the process's end: it starts the script that it is given, and takes
the seconds to move from its standard input.
"""

import runpy
import socket
import subprocess
import sys
import time
from contextlib import suppress
from threading import Thread

from twisted.internet.task import deferLater
from twisted.internet.threads import blockingCallFromThread

import gamehall.server.clock


class ClockedProcess(subprocess.Popen):
    def __init__(self, command, **how):
        self._line, theirs = socket.socketpair()
        self._line.settimeout(60)
        with theirs:
            super().__init__([sys.executable, "-P", __file__, *command], stdin=theirs, **how)

    def advance(self, seconds):
        """Returns once the timers that this makes due have run, or the process has ended."""
        with suppress(ConnectionError):
            self._line.sendall(b"%f\n" % seconds)
            self._line.recv(1)

    def wait(self, timeout=None):
        status = super().wait(timeout)
        self._line.close()
        return status


def _obey(moves):
    line = socket.socket(fileno=0)
    for seconds in line.makefile():
        from twisted.internet import reactor

        blockingCallFromThread(reactor, moves.append, float(seconds))
        blockingCallFromThread(reactor, deferLater, reactor, 0)
        line.sendall(b".")


if __name__ == "__main__":
    moves = []
    gamehall.server.clock.monotonic = lambda: time.monotonic() + sum(moves)
    Thread(target=_obey, args=[moves], daemon=True).start()
    del sys.argv[0]
    runpy.run_path(sys.argv[0], run_name="__main__")
