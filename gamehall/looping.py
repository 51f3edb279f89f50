"""Work that is done over and over, such as renewing a lease or looking at deadlines."""

from collections.abc import Callable
from typing import Any

from twisted.internet.defer import maybeDeferred
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.python.failure import Failure

log = Logger()


def looping(clock: Any, work: Callable[[], object]) -> LoopingCall:
    """A plain `LoopingCall` ends for good at its first fault. This one logs it, and goes on."""
    loop = LoopingCall(lambda: maybeDeferred(work).addErrback(_failed))
    loop.clock = clock
    return loop


def _failed(failure: Failure) -> None:
    log.failure("Routine work failed, and will be tried again", failure)
