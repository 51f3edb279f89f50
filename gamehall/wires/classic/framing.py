"""HTTP/1.0 frames, in and out."""

import re
from http import HTTPStatus

from msgspec import Struct

from gamehall.kit import Refusal
from gamehall.wires.heads import Headers, HeadReceiver
from gamehall.wires.link import Link

REQUEST = re.compile(rb"\s*POST +(https?://[^/\s]+)?/gamehandler/?[\s?]", re.IGNORECASE)
_ANY_REQUEST = re.compile(rb"\s*[A-Z]+ +\S+( +HTTP/\S+)?\s*", re.IGNORECASE)
# Nearly every read is one whole frame like the specification's, which needs no more parsing.
_USUAL = re.compile(
    rb"POST /gamehandler HTTP/1\.[01]\r\n(?:Date: [ -~]{0,40}\r\n)?(?:Connection: Keep-Alive\r\n)?"
    rb"Content-Length: (\d\d?)\r\n\r\n([ -~]+)"
)
_NO_HEADERS: Headers = {}
_OK = "HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\n"


class Frame(Struct, gc=False):
    """A client's message. It has no body if it was not posted to /gamehandler."""

    body: str | None
    #: Only those that begin with "game".
    headers: Headers


def frame(body: str, headers: str = "") -> bytes:
    """A server's message. Each header must end with its own CRLF."""
    size = len(body) if body.isascii() else len(body.encode("utf-8", "replace"))
    return f"{_OK}{headers}Content-Length: {size}\r\n\r\n{body}".encode("utf-8", "replace")


def with_header(frames: bytes, header: str) -> bytes:
    """The same frames, with one more header on the first."""
    if not (frames and header):
        return frames
    return frames[: len(_OK)] + header.encode() + frames[len(_OK) :]


def rejection(status: HTTPStatus, code: str, reason: str, margin: str = "") -> bytes:
    """The last frame of a connection."""
    payload = f"{margin}E{code}{reason}".encode()
    head = f"HTTP/1.0 {status.value} {status.phrase}\r\nConnection: close\r\n"
    return f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload


class FrameReceiver(HeadReceiver[Frame]):
    """Lines for a head, and then raw bytes for its body."""

    MAX_BODY = 4 * 1024

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        #: What comes before each body: a space, for a client that puts one there itself.
        self.margin = ""
        self._headers: Headers | None = _NO_HEADERS
        self._body = b""
        self._length = 0

    def dataReceived(self, data: bytes) -> None:
        usual = _USUAL.fullmatch(data)
        idle = self.line_mode and not self.head and not self._buffer
        if usual and idle and int(usual[1]) == len(body := usual[2]):
            self.receive(Frame(body.decode(), _NO_HEADERS))
        else:
            super().dataReceived(data)  # type: ignore[no-untyped-call]
            self.mid_message(bool(self.head or not self.line_mode or self._buffer.strip()))

    def request_line_received(self, line: bytes) -> None:
        if not _ANY_REQUEST.fullmatch(line):
            self.reject(HTTPStatus.BAD_REQUEST, "a message begins POST /gamehandler HTTP/1.0")

    def head_received(self, head: bytes, headers: Headers) -> None:
        lengths = {length.strip() for length in headers.get("content-length", "").split(",")}
        length = lengths.pop()
        if not self.link.allows_origin(headers):
            self.reject(HTTPStatus.FORBIDDEN, "pages of other sites may not play here", "000")
        elif headers.get("transfer-encoding", "identity").lower() != "identity":
            self.reject(HTTPStatus.LENGTH_REQUIRED, "send a Content-Length, not chunks")
        elif "content-length" not in headers:
            self.reject(HTTPStatus.LENGTH_REQUIRED, "the Content-Length header is missing")
        elif lengths or not (length.isascii() and length.isdecimal()):
            self.reject(HTTPStatus.BAD_REQUEST, "Content-Length must be one whole number")
        elif len(length) > 18 or int(length) > self.MAX_BODY:
            limit = f"a body is limited to {self.MAX_BODY} bytes"
            self.reject(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        else:
            self._expect_body(head, headers, int(length))

    def _expect_body(self, head: bytes, headers: Headers, length: int) -> None:
        try:
            self.link.note_forwarding(headers)
        except Refusal as refusal:
            self.reject(HTTPStatus.SERVICE_UNAVAILABLE, refusal.reason, "000")
            return
        ours = {name: value for name, value in headers.items() if name.startswith("game")}
        self._headers = (ours or _NO_HEADERS) if REQUEST.match(head) else None
        self._length = length
        self.setRawMode()  # type: ignore[no-untyped-call]
        if not length:
            self.rawDataReceived(b"")

    def rawDataReceived(self, data: bytes) -> None:
        body = self._body + data
        if len(body) < self._length:
            self._body = body
            return
        headers, self._headers, self._body = self._headers, _NO_HEADERS, b""
        text = None if headers is None else _text(body[: self._length])
        self.receive(Frame(text, headers or _NO_HEADERS))
        self.setLineMode(body[self._length :])  # type: ignore[no-untyped-call]

    def reject(self, status: HTTPStatus, reason: str, code: str = "001") -> None:
        self.reply(rejection(status, code, reason, self.margin))
        self.close()


def _text(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body.decode("latin-1")
