"""Sending straight to a socket.

`transport.write` leaves every write for the reactor's next turn, at the cost of two more system
calls. While the transport has nothing buffered it is safe to send at once, and to hand it only
what the kernel would not take. Anything but plain TCP, such as TLS, goes the usual way.
"""

import socket
from typing import Any

from twisted.internet import tcp
from twisted.internet.interfaces import IPushProducer, ISSLTransport
from zope.interface import implementer


@implementer(IPushProducer)
class Outlet:
    """Writes to a transport in order, and cuts off a peer that does not read.

    A plain transport asks a pull producer for more once its buffer is empty. Under TLS a pull
    producer would be polled, so there this is a push producer, and counts from its pause.
    """

    __slots__ = ("_backed_up", "_queued", "_socket", "_transport", "_watching")

    MAX_QUEUED = 512 * 1024

    def __init__(self, transport: Any) -> None:
        self._transport = transport
        self._socket: socket.socket | None = transport.getHandle() if is_plain(transport) else None
        self._watching = self._backed_up = False
        self._queued = 0

    def write(self, data: bytes | bytearray) -> None:
        if self._socket is not None:
            try:
                sent = self._socket.send(data)
            except OSError:  # Full or broken: the transport knows what to do about either.
                sent = 0
            if sent == len(data):
                return
            data = data[sent:]
        if self._transport is not None:
            self._queue(bytes(data))

    @property
    def closed(self) -> bool:
        return self._transport is None

    def close(self) -> None:
        """Take no more writes. What is queued still goes, unless the transport is aborted."""
        if self._watching and self._transport is not None:
            self._transport.unregisterProducer()
        self._transport = self._socket = None

    def abort(self) -> None:
        transport = self._transport
        self.close()
        if transport is not None:
            transport.abortConnection()

    def _queue(self, data: bytes) -> None:
        transport, plain = self._transport, is_plain(self._transport)
        if self._queued and self._queued + len(data) > self.MAX_QUEUED:
            self.abort()
            return
        if not self._watching:
            transport.registerProducer(self, not plain)
            self._watching, self._socket, self._backed_up = True, None, plain
        transport.write(data)
        self._queued += len(data) * self._backed_up

    def pauseProducing(self) -> None:
        self._backed_up = True

    def resumeProducing(self) -> None:
        self._backed_up, self._queued = False, 0
        if self._watching and is_plain(self._transport):
            self._transport.unregisterProducer()
            self._watching, self._socket = False, self._transport.getHandle()

    def stopProducing(self) -> None:
        self._transport = self._socket = None


def is_plain(transport: Any) -> bool:
    """Whether this is a server's TCP socket with nothing on top of it."""
    return type(transport) is tcp.Server and not ISSLTransport.providedBy(transport)


def tune(transport: Any) -> None:
    """Send small messages at once, and notice a peer that has vanished within two minutes."""
    while hasattr(transport, "transport"):  # Under TLS or the PROXY protocol.
        transport = transport.transport
    handle = transport.getHandle() if hasattr(transport, "getHandle") else None
    if not isinstance(handle, socket.socket) or handle.family == socket.AF_UNIX:
        return
    transport.logstr = transport.repstr = "client"  # Or each socket keeps strings of its own.
    options = {"TCP_NODELAY": 1, "TCP_KEEPIDLE": 30, "TCP_KEEPINTVL": 15, "TCP_KEEPCNT": 4}
    options["TCP_USER_TIMEOUT"] = 90_000
    try:
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        handle.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 128 * 1024)
        for name, value in options.items():
            if hasattr(socket, name):
                handle.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)
    except OSError:  # The peer has gone already, as the first read will show.
        pass
