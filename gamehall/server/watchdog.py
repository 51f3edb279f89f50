"""Says where the server is when its reactor has stalled, and tells systemd while it has not."""

import faulthandler
import os
import signal
import socket
import sys
import threading
import traceback
from contextlib import suppress
from typing import Any

from twisted.logger import Logger

from gamehall.server.chores import Chore

log = Logger()


class Watchdog(Chore):
    #: Seconds between the reactor's signs of life, and how many may be missed.
    BEAT = 1.0
    PATIENCE = 5

    def __init__(self, reactor: Any, last_resort: int) -> None:
        """`last_resort` is a descriptor for the stack, if the stall lets no Python run at all."""
        wanted = os.environ.get("WATCHDOG_USEC", "")
        every = min(self.BEAT, int(wanted) / 2e6) if wanted.isdecimal() else 0
        super().__init__(reactor, every or self.BEAT, self._beat)
        self._last_resort = last_resort
        self._missed = 0
        self._stopping = threading.Event()

    def startService(self) -> None:
        super().startService()
        # The thread that takes the signal writes its own stack. `dump_traceback_later` reads those
        # of running threads, and so can crash a process that was only suspended.
        faulthandler.register(signal.SIGALRM, self._last_resort, all_threads=False)
        self._thread = threading.Thread(
            target=self._watch, args=[threading.get_ident()], name="watchdog", daemon=True
        )
        self._thread.start()

    def stopService(self) -> None:
        super().stopService()
        self._stopping.set()
        self._thread.join()

    def _beat(self) -> None:
        if self._missed > self.PATIENCE:
            log.warn("The server is running again")
        self._missed = 0
        tell_systemd("WATCHDOG=1")

    def _watch(self, reactor_thread: int) -> None:
        """Counts beats, not seconds, so that a process which was suspended logs no stall."""
        while True:
            signal.setitimer(signal.ITIMER_REAL, self.BEAT * self.PATIENCE)
            if self._stopping.wait(self.BEAT):
                break
            self._missed += 1
            if self._missed == self.PATIENCE + 1:
                stack = traceback.format_stack(sys._current_frames()[reactor_thread])
                log.critical(
                    "The server has stalled for {seconds} seconds, here:\n{stack}",
                    seconds=round(self.BEAT * self.PATIENCE),
                    stack="".join(stack).rstrip(),
                )
        signal.setitimer(signal.ITIMER_REAL, 0)


def tell_systemd(state: str) -> None:
    """As sd_notify(3) does. Nothing happens unless systemd is listening."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        with suppress(OSError), socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
            sender.setblocking(False)
            sender.sendto(state.encode(), "\0" + address[1:] if address[0] == "@" else address)
