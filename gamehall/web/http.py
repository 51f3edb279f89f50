"""twisted.web with limits, security headers and one request to a connection."""

# Most of twisted.web has no annotations.
# mypy: allow-untyped-calls

import gzip
import re
from collections.abc import Callable, Coroutine
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, Self

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web import http, resource, server

from gamehall.store.interfaces import StoreError

JSON = "application/json"

HEADERS = {
    "Connection": "close",
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

_TAKES_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)

_log = Logger()


@dataclass(frozen=True)
class Reply:
    status: int
    type: str
    body: bytes
    cache: str = "no-store"
    gzipped: bytes | None = None
    etag: str | None = None

    def compressed(self, level: int = 9) -> Self:
        return replace(self, gzipped=gzip.compress(self.body, level, mtime=0))

    def cached(self, cache: str) -> Self:
        return replace(self, cache=cache, etag=f'W/"{sha256(self.body).hexdigest()[:16]}"')


Route = Callable[[str], Coroutine[Any, Any, Reply]]


def text(status: int, words: str) -> Reply:
    return Reply(status, "text/plain; charset=utf-8", f"{words}\n".encode())


class _Request(server.Request):
    channel: "_Channel"

    def process(self) -> None:
        Deferred.fromCoroutine(self._answer())

    async def _answer(self) -> None:
        gone: list[object] = []
        self.notifyFinish().addErrback(gone.append)
        reply = await self._reply()
        if not gone:
            self._send(reply)

    async def _reply(self) -> Reply:
        if self.method not in (b"GET", b"HEAD"):
            self.setHeader("Allow", "GET, HEAD")
            return text(405, "only GET and HEAD are served here")
        try:
            return await self.channel.site.route(self.path.decode("latin-1"))
        except StoreError as error:
            return text(503, str(error))
        except Exception:
            _log.failure("Could not answer an HTTP request")
            return text(500, "the server failed; its log says why")

    def _send(self, reply: Reply) -> None:
        headers = {**HEADERS, "Content-Type": reply.type, "Cache-Control": reply.cache}
        status, body = reply.status, reply.body
        if reply.gzipped is not None:
            headers["Vary"] = "Accept-Encoding"
            if _TAKES_GZIP.search(self.getHeader(b"Accept-Encoding") or b""):
                headers["Content-Encoding"], body = "gzip", reply.gzipped
        headers["Content-Length"] = str(len(body))
        if reply.etag is not None:
            headers["ETag"] = reply.etag
            if reply.etag.encode() in (self.getHeader(b"If-None-Match") or b""):
                status, body = http.NOT_MODIFIED, b""
        self.setResponseCode(status)
        self.setHeader(b"Date", http.datetimeToString())
        for name, value in headers.items():
            self.setHeader(name, value)
        self.write(body)
        self.finish()


class _Channel(http.HTTPChannel):
    """The port chooses a protocol by a connection's first line, so there is no second request."""

    site: "GuardedSite"
    transport: Any

    totalHeadersSize = MAX_LENGTH = 16 * 1024
    maxHeaders = 100
    MAX_BODY = 1024

    def checkPersistence(self, request: http.Request, version: bytes) -> bool:
        return False

    def lineReceived(self, line: bytes) -> None:
        if not self.transport.disconnecting:
            super().lineReceived(line)

    def lineLengthExceeded(self, line: bytes) -> None:
        self._refuse(b"431 Request Header Fields Too Large", b"a line is over 16 KiB")

    def headerReceived(self, line: bytes) -> bool:
        name, _, value = line.lower().partition(b":")
        value = value.strip()
        too_long = value.isdigit() and (len(value) > 9 or int(value) > self.MAX_BODY)
        if name == b"transfer-encoding" or (name == b"content-length" and too_long):
            self._refuse(b"413 Content Too Large", b"a body must state a length of at most 1 KiB")
            return False
        return bool(super().headerReceived(line))

    def allContentReceived(self) -> None:
        super().allContentReceived()
        # Twisted stops the clock here, which would keep a client that never reads for ever.
        self.setTimeout(GuardedSite.TIMEOUT)

    def timeoutConnection(self) -> None:
        self.transport.abortConnection()

    def _refuse(self, status: bytes, reason: bytes) -> None:
        self.transport.write(
            b"HTTP/1.1 %s\r\nConnection: close\r\nContent-Type: text/plain\r\n\r\n%s\n"
            % (status, reason)
        )
        self.loseConnection()


class GuardedSite(server.Site):
    """Answers every request from one function of its path, and keeps no access log."""

    #: Seconds to send a request, and again to read the reply.
    TIMEOUT = 30

    protocol: Any = _Channel

    def __init__(self, route: Route) -> None:
        super().__init__(
            resource.Resource(), _Request, timeout=self.TIMEOUT, parsePOSTFormSubmission=False
        )
        self.route = route

    def startFactory(self) -> None:
        """Without an access log there is no file to open and no timer to run."""

    def log(self, request: http.Request) -> None:
        pass
