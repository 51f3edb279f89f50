"""Keeps a plugin that loops or exits from taking the hall with it.

Nothing is timed at each call. A signal comes four times in each second of CPU, and its handler
looks for a `call` on the stack that was there at the last one too.
"""

import atexit
import signal
import threading
import time
import traceback
from collections.abc import Callable
from types import FrameType
from typing import TypeVar, TypeVarTuple

from twisted.application.service import Service

T = TypeVar("T")
Ts = TypeVarTuple("Ts")


class Runaway(Exception):
    """A plugin had to be interrupted, or tried to end the process."""


class _Interrupted(BaseException):
    """Passes through a plugin's own `except Exception`."""


def call(plugin: Callable[[*Ts], T], *args: *Ts) -> T:
    try:
        return plugin(*args)
    except Exception:
        raise
    except BaseException as error:
        why = str(error) if isinstance(error, _Interrupted) else f"raised {type(error).__name__}"
        raise Runaway(why).with_traceback(error.__traceback__) from None


def describe(error: Exception) -> tuple[str, str]:
    """What a plugin did, and where. An exception's own words may name hidden cards."""
    frames = traceback.extract_tb(error.__traceback__)
    where = traceback.format_list([frame for frame in frames if frame.filename != __file__])
    what = str(error) if isinstance(error, Runaway) else f"raised {type(error).__name__}"
    return what, "".join(where).rstrip()


class Guard(Service):
    #: Seconds of CPU that one call may take, and between looks.
    LIMIT, EVERY = 2.0, 0.25

    _seen: FrameType | None = None
    _since = 0.0

    def startService(self) -> None:
        if threading.current_thread() is threading.main_thread():  # Signals go to no other.
            self.running = True
            signal.signal(signal.SIGPROF, self._look)
            signal.siginterrupt(signal.SIGPROF, False)
            signal.setitimer(signal.ITIMER_PROF, self.EVERY, self.EVERY)
            atexit.register(self.stopService)  # With no handler left, the signal would be fatal.

    def stopService(self) -> None:
        if self.running:
            self.running = False
            signal.setitimer(signal.ITIMER_PROF, 0)

    def _look(self, number: int, frame: FrameType | None) -> None:
        while frame is not None and frame.f_code is not call.__code__:
            frame = frame.f_back
        if frame is not self._seen:
            self._seen, self._since = frame, time.thread_time()
        elif frame is not None and time.thread_time() - self._since >= self.LIMIT:
            raise _Interrupted(f"was interrupted after {self.LIMIT:g} seconds")
