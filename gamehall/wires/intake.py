"""Reading many sockets in one turn of the reactor.

The reactor's own way costs several microseconds a read, and a busy hall would wake, commit and
wake again for every single move. So plain TCP sockets move to an epoll set of ours, which is one
reader to the reactor. Anything but bytes, such as an end or an error, sends a socket back to its
transport to deal with. TLS, and systems without epoll, never come here.
"""

import select
from collections.abc import Callable
from typing import Any

from twisted.internet.interfaces import IDelayedCall, IReadDescriptor
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.wires.direct import is_plain

log = Logger()


@implementer(IReadDescriptor)
class Intake:
    #: The most that one socket gets in a turn, so that a flood cannot starve the others.
    CHUNK = 4096
    #: With this many sockets or more, reads rest between turns, and so moves share commits.
    CROWD = 200
    REST = 0.002

    def __init__(self, reactor: Any, gather: Callable[[Callable[[], None]], None]) -> None:
        """`gather` runs a turn's reads, and commits what came of them."""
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
        was_resting, self._resting = self._resting, None
        self._ready = self._poller.poll(0, 1024)
        if self._ready and len(self._transports) >= self.CROWD:
            self._resting = self._reactor.callLater(self.REST, self.doRead)
            if was_resting is None:
                self._reactor.removeReader(self)
        elif was_resting is not None:
            self._reactor.addReader(self)
        if self._ready:
            self._gather(self._read)

    def _read(self) -> None:
        transports, size = self._transports, self.CHUNK
        for descriptor, _ in self._ready:
            if (transport := transports.get(descriptor)) is None:
                continue
            try:
                data = transport.socket.recv(size)
            except BlockingIOError:
                continue
            except OSError:
                data = b""
            if not data:
                self.release(descriptor, transport)
                continue
            try:
                transport.protocol.dataReceived(data)
            except Exception:
                log.failure("A connection raised")
                self.release(descriptor, transport)
                transport.abortConnection()

    def fileno(self) -> int:
        return -1 if self._poller is None else self._poller.fileno()

    def logPrefix(self) -> str:
        return "intake"

    def connectionLost(self, reason: Failure) -> None:
        """The reactor is stopping, and closes only the sockets that it reads itself."""
        for transport in list(self._transports.values()):
            transport.connectionLost(reason)
