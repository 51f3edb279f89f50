"""twisted.web's connection, with our limits on it, and able to share its port with the wires."""

# Most of twisted.web has no annotations.
# mypy: allow-untyped-calls

import re
from collections.abc import Callable
from http import HTTPStatus
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IHalfCloseableProtocol, IReactorTime
from twisted.python.failure import Failure
from twisted.web import http, server
from twisted.web.resource import Resource
from zope.interface import implementer

from gamehall.web.resources import Reply

#: Takes a connection over, given what has been read from it.
Taker = Callable[[bytes], None]

_REQUEST_LINE = re.compile(
    rb"([A-Z]+) +(?:(?i:https?)://[^/?\s]+/?|/|(?=\* ))([!-~]*) +(HTTP/1\.[01]) *"
)


@implementer(IHalfCloseableProtocol)
class Channel(http.HTTPChannel):
    #: Seconds to send a request, and again to read its reply.
    TIMEOUT = 30
    #: Seconds to begin the next. Few, since idle connections count against their address.
    IDLE = 5
    totalHeadersSize = MAX_LENGTH = 16 * 1024
    maxHeaders = 100
    MAX_BODY = 1024
    #: Bytes of requests that may be sent without waiting for the replies.
    MAX_AHEAD = 64 * 1024

    delimiter = b"\n"
    transport: Any

    def __init__(self) -> None:
        super().__init__()
        #: On a shared port, whoever should have a connection whose next request begins so.
        self.find_taker: Callable[[bytes], Taker | None] = lambda start: None
        #: The size of the head that is being read, and its lines.
        self._head_size = self._head_lines = 0
        self._ahead = 0
        self._idle = self._answering = self._pipelined = False
        self._refused = self._input_ended = self._backed_up = False
        self._waiting: Deferred[None] | None = None

    # Reading

    def dataReceived(self, data: bytes) -> None:
        if self._idle:
            self._idle = False
            self.setTimeout(self.TIMEOUT)
        self._ahead = self._ahead + len(data) if self._answering else 0
        if self._ahead > self.MAX_AHEAD:
            self.transport.abortConnection()
        elif not self._refused:
            super().dataReceived(data)

    def resetTimeout(self) -> None:
        """A trickle of bytes earns no more time."""

    def lineReceived(self, line: bytes) -> None:
        line = line.removesuffix(b"\r")
        if self._refused or not (line or self._head_lines):
            return
        self._head_size += len(line)
        self._head_lines += bool(line)
        if self._head_size > self.totalHeadersSize:
            self.lineLengthExceeded(line)
        elif self._head_lines > self.maxHeaders + 1:
            reason = f"a request is limited to {self.maxHeaders} headers"
            self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, reason)
        elif line and self._head_lines == 1:
            self._request_line_received(line)
        else:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> None:
        self._refuse(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, "a head is limited to 16 KiB")

    def headerReceived(self, line: bytes) -> bool:
        name, _, value = line.lower().partition(b":")
        value = value.strip()
        too_long = value.isdigit() and (len(value) > 9 or int(value) > self.MAX_BODY)
        if name == b"transfer-encoding" or (name == b"content-length" and too_long):
            self._refuse(HTTPStatus(413), "a body must state a length of at most 1 KiB")
            return False
        return bool(super().headerReceived(line))

    def allContentReceived(self) -> None:
        self._head_size = self._head_lines = 0
        self._answering, self._idle = True, False
        super().allContentReceived()
        # Twisted stops the clock here, which would keep a client that never reads for ever.
        self.setTimeout(self.TIMEOUT)

    def readConnectionLost(self) -> None:
        """A client that has said all it has to say is still answered."""
        self._input_ended = True
        if not self._answering:
            self.loseConnection()

    input_ended = readConnectionLost

    def _request_line_received(self, line: bytes) -> None:
        if parts := _REQUEST_LINE.fullmatch(line):  # A proxy's client sends the whole URL.
            line = b"%b /%b %b" % parts.groups()
        if taker := self.find_taker(line + b"\r\n"):
            self._hand_over(taker, line + b"\r\n")
        elif parts:
            super().lineReceived(line)
        else:
            self._refuse(HTTPStatus.BAD_REQUEST, "a request begins like GET / HTTP/1.1")

    def _hand_over(self, taker: Taker, start: bytes) -> None:
        if self._pipelined:  # The last reply has yet to go, and the taker's could overtake it.
            self._refuse(HTTPStatus.BAD_REQUEST, "read the last reply before changing protocol")
            return
        self.setTimeout(None)
        self.transport.unregisterProducer()
        self.transport.resumeProducing()
        taker(start + self.clearLineBuffer())

    # Answering

    def turn(self) -> Deferred[None]:
        """Fires after the reactor's next turn, once the client has read what it has been sent.

        So no request, and no pipeline of them, holds up the tables or fills the memory.
        """
        self._waiting = Deferred()
        self.callLater(0, self._go_on)
        return self._waiting

    def pauseProducing(self) -> None:
        self._backed_up = True
        super().pauseProducing()

    def resumeProducing(self) -> None:
        self._backed_up = False
        super().resumeProducing()
        self.callLater(0, self._go_on)

    def requestDone(self, request: http.Request) -> None:
        self._answering, self._pipelined = False, True
        super().requestDone(request)
        self._pipelined = False
        if not self._answering:
            self._idle = not (self._head_lines or self.transport.disconnecting)
            self.setTimeout(self.IDLE if self._idle else self.TIMEOUT)
            if self._input_ended:
                self.loseConnection()

    def _go_on(self) -> None:
        if self._waiting is not None and not self._backed_up:
            waiting, self._waiting = self._waiting, None
            waiting.callback(None)

    def _refuse(self, status: HTTPStatus, reason: str) -> None:
        if self._refused:
            return
        self._refused = True
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
        head += f"Content-Type: text/plain\r\nContent-Length: {len(reason) + 1}\r\n"
        self.transport.write(f"{head}\r\n{reason}\n".encode())
        # Closing a socket with input unread resets it, and the client may lose the reason.
        if hasattr(type(self.transport), "loseWriteConnection"):
            self.transport.unregisterProducer()
            self.transport.loseWriteConnection()
        else:
            self.loseConnection()

    # Ending

    def timeoutConnection(self) -> None:
        if self._idle:
            self._idle = False
            self.setTimeout(self.TIMEOUT - self.IDLE)
            self.loseConnection()
        else:
            self.transport.abortConnection()

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure) -> None:  # type: ignore[override]
        super().connectionLost(reason)
        self._backed_up = False
        self._go_on()


class LimitedSite(server.Site):
    """Keeps no access log, since a replay's address is the link to a game that may be private."""

    noisy = False
    protocol: Any = Channel

    def __init__(self, root: Resource, reactor: IReactorTime | None = None) -> None:
        super().__init__(
            root, timeout=Channel.TIMEOUT, reactor=reactor, parsePOSTFormSubmission=False
        )

    async def turn_away(self, request: Any) -> Reply | None:
        """What to answer in place of any page, if this client may not have it."""
        return None

    def startFactory(self) -> None:
        """Without an access log there is no file to open and no timer to run."""

    def log(self, request: http.Request) -> None:
        pass
