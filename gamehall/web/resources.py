"""What every page of both ports has in common: its headers, its errors, and how it is sent."""

# Most of twisted.web has no annotations.
# mypy: allow-untyped-calls

import gzip
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Any, Self

from twisted.internet.defer import Deferred
from twisted.logger import Logger
from twisted.web import http
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET

from gamehall.kit import Refusal
from gamehall.store.interfaces import StoreError

JSON = "application/json"

HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "media-src 'self'; connect-src 'self'; manifest-src 'self'; base-uri 'none'; "
        "form-action 'none'; frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    "X-Frame-Options": "DENY",
}

_TAKES_GZIP = re.compile(rb"\bgzip\b(?!\s*;\s*q=0(\.0*)?\s*(,|$))", re.IGNORECASE)
_ONE_RANGE = re.compile(rb"bytes=(?!-$)(\d{0,18})-(\d{0,18})", re.IGNORECASE)
#: How many bytes of a body are written in one turn of the reactor.
_PIECE = 128 * 1024

log = Logger()


@dataclass(frozen=True)
class Reply:
    status: int
    type: str
    body: bytes
    cache: str = "no-store"
    gzipped: bytes | None = None
    #: With one, the reply is a file: a client may keep it, and ask for a part of it.
    etag: str | None = None
    headers: Mapping[str, str] = field(default_factory=dict)

    def compressed(self) -> Self:
        return replace(self, gzipped=gzip.compress(self.body, mtime=0))

    def cached(self, cache: str) -> Self:
        return replace(self, cache=cache, etag=sha256(self.body).hexdigest()[:16])


def text(status: int, words: str) -> Reply:
    return Reply(status, "text/plain; charset=utf-8", f"{words}\n".encode())


class Page(Resource):
    """A subclass supplies `reply`. This one is a folder, with nothing at its own address."""

    allowedMethods = [b"GET", b"HEAD"]

    def __init__(self, children: Mapping[str, Resource] = {}) -> None:
        super().__init__()
        for name, child in children.items():
            self.putChild(name.encode(), child)

    async def reply(self, request: Any) -> Reply:
        return text(404, "there is no such page")

    def getChild(self, path: bytes, request: Any) -> Resource:
        return _NOTHING

    def render(self, request: Any) -> int:
        Deferred.fromCoroutine(self._answer(request))
        return NOT_DONE_YET

    async def _answer(self, request: Any) -> None:
        gone: list[object] = []
        request.notifyFinish().addErrback(gone.append)
        await request.channel.turn()
        if gone:
            return
        reply = await self._reply_or_error(request)
        body = _set_headers(request, reply)
        for at in range(0, len(body), _PIECE):
            if at and not gone:
                await request.channel.turn()
            request.write(body[at : at + _PIECE])
        if not gone:
            request.finish()

    async def _reply_or_error(self, request: Any) -> Reply:
        if request.method not in self.allowedMethods:
            allowed = b", ".join(self.allowedMethods).decode()
            return replace(text(405, f"this page takes {allowed}"), headers={"Allow": allowed})
        try:
            return await request.site.turn_away(request) or await self.reply(request)
        except Refusal as refusal:
            return text(503 if refusal.cause == "unavailable" else 400, refusal.reason)
        except StoreError as error:
            return text(503, str(error))
        except Exception:
            log.failure("Could not answer an HTTP request")
            return text(500, "the server failed; its log says why")


class Fixed(Page):
    def __init__(self, reply: Reply) -> None:
        super().__init__()
        self._reply = reply

    async def reply(self, request: Any) -> Reply:
        return self._reply


_NOTHING = Page()
_NOTHING.isLeaf = True


def rest_of_path(request: Any) -> str:
    """What follows a leaf's own address."""
    return b"/".join(request.postpath).decode(errors="replace")


def origin_of(request: Any) -> tuple[str, dict[str, str]]:
    """Its peer's address, and the headers in which a proxy names the client."""
    hops = b",".join(request.requestHeaders.getRawHeaders(b"x-forwarded-for", []))
    peer = getattr(request.getClientAddress(), "host", "")
    return peer, {"x-forwarded-for": hops.decode("latin-1")}


def _set_headers(request: Any, reply: Reply) -> bytes:
    """Returns the body in the form, and the part, that was asked for."""
    headers = {**HEADERS, "Content-Type": reply.type, "Cache-Control": reply.cache, **reply.headers}
    body, etag = reply.body, f'"{reply.etag}"'.encode()
    request.setResponseCode(reply.status)
    if reply.gzipped is not None:
        headers["Vary"] = "Accept-Encoding"
        if _TAKES_GZIP.search(request.getHeader(b"Accept-Encoding") or b""):
            headers["Content-Encoding"] = "gzip"
            body, etag = reply.gzipped, f'"{reply.etag}-gzip"'.encode()
    if reply.etag is not None:
        headers["Accept-Ranges"] = "bytes"
        if not _client_has(request, etag) and request.getHeader(b"If-Range") in (None, etag):
            body = _range_of(body, request)
    request.responseHeaders.removeHeader(b"Server")
    for name, value in {**headers, "Content-Length": str(len(body))}.items():
        request.setHeader(name, value)
    return body


def _client_has(request: Any, etag: bytes) -> bool:
    if tags := request.getHeader(b"If-None-Match"):  # Twisted knows neither commas nor weak tags.
        request.requestHeaders.setRawHeaders(b"If-None-Match", [re.sub(rb",|W/", b" ", tags)])
    return request.setETag(etag) is http.CACHED


def _range_of(body: bytes, request: Any) -> bytes:
    """Anything but one range gets the whole, as HTTP allows.

    Twisted serves ranges only from a file on disk, and there repeats it as often as it is asked.
    """
    asked = _ONE_RANGE.fullmatch(request.getHeader(b"Range") or b"")
    if asked is None or request.method != b"GET":
        return body
    first, last = asked.groups()
    start = int(first) if first else max(0, len(body) - int(last))
    if first and last and int(last) < start:
        return body
    part = body[start : int(last) + 1 if first and last else None]
    span = f"{start}-{start + len(part) - 1}" if part else "*"
    request.setResponseCode(http.PARTIAL_CONTENT if part else http.REQUESTED_RANGE_NOT_SATISFIABLE)
    request.setHeader("Content-Range", f"bytes {span}/{len(body)}")
    return part
