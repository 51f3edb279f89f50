"""Reading many sockets in one turn of the reactor.

The reactor's own way costs several microseconds a read, and a busy hall would wake, commit and
wake again for every single move. So plain TCP sockets move to an epoll set of ours, which is one
reader to the reactor. Anything but bytes, such as an end or an error, sends a socket back to its
transport to deal with. TLS, and systems without epoll, never come here.
"""

import os
import select
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.wires.outlet import is_plain

log = Logger()


@implementer(IReadDescriptor)
class BatchReader:
    #: The most that one socket gets in a turn, so that a flood cannot starve the others.
    CHUNK = 4096
    #: With this many sockets or more, reading rests between turns, so that moves share their
    #: wake-ups and commits. The rest grows with the crowd, from two milliseconds.
    CROWD = 200
    LEAST_REST, REST_A_SOCKET = 0.002, 2.5e-6
    #: A rest that gathers fewer reads than this was wasted, and none is taken for a while.
    WORTHWHILE, WHILE = 2, 0.05

    def __init__(
        self, reactor: Any, gather: Callable[[Callable[[], None]], None], most_rest: float
    ) -> None:
        """`gather` runs a turn's reads, and commits what came of them."""
        self._most_rest = most_rest
        self._restless_until = 0.0
        self._reactor = reactor
        self._gather = gather
        self._poller: select.epoll | None = None
        self._transports: dict[int, Any] = {}
        self._ready: list[tuple[int, int]] = []
        self._resting: IDelayedCall | None = None

    def adopt(self, transport: Any) -> int | None:
        """Read for this transport from now on, if it can be done. Returns a key for `release`."""
        if not is_plain(transport) or not hasattr(select, "epoll"):
            return None
        if self._poller is None:
            self._poller = select.epoll()
            self._reactor.addReader(self)
        descriptor: int = transport.fileno()
        transport.stopReading()
        self._poller.register(descriptor, select.EPOLLIN)
        self._transports[descriptor] = transport
        return descriptor

    def release(self, descriptor: int, transport: Any) -> None:
        """Let the transport read for itself again. Call this before it closes, or as it does."""
        if self._poller is None or self._transports.get(descriptor) is not transport:
            return
        transport = self._transports.pop(descriptor)
        if transport.connected:
            self._poller.unregister(descriptor)
            transport.startReading()
        if not self._transports:
            if self._resting is not None:
                self._resting.cancel()
            self._reactor.removeReader(self)
            self._poller.close()
            self._poller = self._resting = None

    def doRead(self) -> None:
        assert self._poller is not None
        self._ready = self._poller.poll(0, 1024)
        if self._most_rest:
            self._consider_resting()
        if self._ready:
            self._gather(self._read)

    def _consider_resting(self) -> None:
        rested, self._resting = self._resting is not None, None
        if rest := self._rest_after(rested):
            self._resting = self._reactor.callLater(rest, self.doRead)
            if not rested:
                self._reactor.removeReader(self)
        elif rested:
            self._reactor.addReader(self)

    def _rest_after(self, rested: bool) -> float:
        crowd, now = len(self._transports), self._reactor.seconds()
        if rested and len(self._ready) < self.WORTHWHILE:
            self._restless_until = now + self.WHILE
        if crowd < self.CROWD or now < self._restless_until:
            return 0
        return min(self._most_rest, max(self.LEAST_REST, crowd * self.REST_A_SOCKET))

    def _read(self) -> None:
        """All are read before any is served: Python runs faster with no system calls between."""
        transports, size, heard = self._transports, self.CHUNK, []
        for descriptor, _ in self._ready:
            if (transport := transports.get(descriptor)) is None:
                continue
            try:
                data = os.read(descriptor, size)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if data:
                heard.append((descriptor, transport, transport.protocol, data))
            else:
                self.release(descriptor, transport)
        for descriptor, transport, protocol, data in heard:
            try:
                protocol.dataReceived(data)
            except Exception:
                log.failure("A connection raised")
                self.release(descriptor, transport)
                transport.abortConnection()

    def fileno(self) -> int:
        return -1 if self._poller is None else self._poller.fileno()

    def logPrefix(self) -> str:
        return "batch reader"

    def connectionLost(self, reason: Failure) -> None:
        """The reactor is stopping, and closes only the sockets that it reads itself."""
        for transport in list(self._transports.values()):
            transport.connectionLost(reason)
