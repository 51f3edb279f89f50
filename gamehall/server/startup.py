"""Gets the reason for a failed start to whoever typed the command."""

import atexit
import os
import sys
from typing import Any


class StartReport:
    """twistd sends standard error to its log, and a daemon's parent shows only 100 bytes of a
    failure, as a repr. So if twistd forks, the parent waits here for the whole line."""

    def __init__(self) -> None:
        self._pipe: tuple[int, int] | None = None
        self._expecting = False

    def expect_fork(self) -> None:
        self._expecting = True
        os.register_at_fork(before=self._forking, after_in_parent=self._wait)

    def expect_no_fork(self) -> None:
        """Any fork from now on is not twistd's."""
        self._expecting = False

    def started(self) -> None:
        for end in self._pipe or ():
            os.close(end)
        self._pipe = None

    def failed(self, line: str) -> None:
        """Call just before exiting with this line."""
        if self._pipe is None:
            sys.stderr = sys.__stderr__
        else:
            os.write(self._pipe[1], f"{line}\n".encode(errors="replace"))

    def failed_late(self, reactor: Any, line: str) -> None:
        """Stop in good order, and then exit. Once its reactor has run, twistd's status is 0."""
        atexit.register(self._exit, 2 if self._pipe is None else self._pipe[1], line)
        reactor.callWhenRunning(reactor.stop)

    def _exit(self, descriptor: int, line: str) -> None:
        os.write(descriptor, f"{line}\n".encode(errors="replace"))
        os._exit(1)

    def _forking(self) -> None:
        if self._expecting:
            self._pipe, self._parent, self._expecting = os.pipe(), os.getpid(), False

    def _wait(self) -> None:
        if self._pipe is not None and os.getpid() == self._parent:
            (reading, writing), self._pipe = self._pipe, None
            os.close(writing)
            with open(reading, "rb") as pipe:
                line = pipe.read()
            if line:
                os.write(2, line)
                os._exit(1)
