"""HTTP/1.0 frames, in and out."""

import re
from collections.abc import Iterable, Iterator
from http import HTTPStatus

from msgspec import Struct
from twisted.protocols.basic import LineReceiver

from gamehall.wires.heads import Headers, Rejection, headers_in, too_large
from gamehall.wires.wire import UNFINISHED, AtOnce, Wire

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


def _head(size: int, headers: str = "") -> bytes:
    return f"{_OK}{headers}Content-Length: {size}\r\n\r\n".encode("utf-8", "replace")


_HEADS = {size: _head(size) for size in range(64)}


def frame(body: str, headers: str = "") -> bytes:
    """A server's message. Each header must end with its own CRLF."""
    payload = body.encode("utf-8", "replace")
    if (size := len(payload)) in _HEADS and not headers:
        return _HEADS[size] + payload
    return _head(size, headers) + payload


def with_header(frames: bytes, header: str) -> bytes:
    """The same frames, with one more header on the first."""
    if not (frames and header):
        return frames
    return frames[: len(_OK)] + header.encode() + frames[len(_OK) :]


def rejection(refusal: Rejection, margin: str = "") -> bytes:
    """The last frame of a connection."""
    code = "001" if refusal.cause == "malformed" else "000"
    status, payload = refusal.status, f"{margin}E{code}{refusal.reason}".encode()
    head = f"HTTP/1.0 {status.value} {status.phrase}\r\nConnection: close\r\n"
    return f"{head}Content-Length: {len(payload)}\r\n\r\n".encode() + payload


class FrameReceiver(LineReceiver, Wire):
    """Lines for a head, and then raw bytes for its body. It has no transport."""

    delimiter = b"\n"
    MAX_HEAD = MAX_LENGTH = 8 * 1024
    MAX_BODY = 4 * 1024
    #: Bytes that are parsed at a time, so that a flood is cut off before much work is done.
    CHUNK = 4096

    rejected: Rejection | None = None
    #: The line, the head and the body that have been begun.
    _line = _head = _body = b""
    _headers: Headers | None = _NO_HEADERS
    _length = 0
    _frames: list[Frame | AtOnce | None]

    @classmethod
    def recognises(cls, start: bytes) -> bool:
        return REQUEST.match(start) is not None

    def feed(self, data: bytes) -> Iterable[Frame | AtOnce | None]:
        usual = _USUAL.fullmatch(data)
        if usual and not (self.awaits or self._line) and int(usual[1]) == len(body := usual[2]):
            return (Frame(body.decode(), _NO_HEADERS),)
        return self._parse(data)

    def _parse(self, data: bytes) -> Iterator[Frame | AtOnce | None]:
        for at in range(0, len(data), self.CHUNK):
            frames: list[Frame | AtOnce | None] = []
            self._frames = frames
            try:
                self.dataReceived(self._line + data[at : at + self.CHUNK])  # type: ignore[no-untyped-call]
            except Rejection as rejected:
                self.rejected = rejected
            self._line = self.clearLineBuffer()  # type: ignore[no-untyped-call]
            yield from frames
            if self.rejected is not None:
                raise self.rejected
        begun = self._head or self._length or self._line.strip()
        self.awaits = UNFINISHED if begun else ""
        if not (begun or self._line):
            del self.__dict__  # The parser is as new, and need take no memory. The rest has slots.

    def lineReceived(self, line: bytes) -> None:
        blank, first = not line.strip(), not self._head
        if blank and first:
            return self._found(None)
        self._head += line + b"\n"
        if len(self._head) > self.MAX_HEAD:
            raise too_large(self.MAX_HEAD)
        if first and not _ANY_REQUEST.fullmatch(line):
            raise Rejection(HTTPStatus.BAD_REQUEST, "a message begins POST /gamehandler HTTP/1.0")
        return self._head_received() if blank else None

    def lineLengthExceeded(self, line: bytes) -> None:
        raise too_large(self.MAX_HEAD)

    def rawDataReceived(self, data: bytes) -> None:
        body, length = self._body + data, self._length
        if len(body) < length:
            self._body = body
            return
        headers, self._headers, self._body, self._length = self._headers, _NO_HEADERS, b"", 0
        self._found(
            Frame(None if headers is None else _text(body[:length]), headers or _NO_HEADERS)
        )
        self.setLineMode(body[length:])  # type: ignore[no-untyped-call]

    def _head_received(self) -> None:
        head, self._head = self._head, b""
        headers = headers_in(head)
        self.peer.vet(headers)
        self._length = self._length_in(headers)
        ours = {name: value for name, value in headers.items() if name.startswith("game")}
        self._headers = (ours or _NO_HEADERS) if REQUEST.match(head) else None
        if headers.get("expect", "").lower() == "100-continue":
            self._found(AtOnce(b"HTTP/1.1 100 Continue\r\n\r\n"))
        self.setRawMode()  # type: ignore[no-untyped-call]
        if not self._length:
            self.rawDataReceived(b"")

    def _length_in(self, headers: Headers) -> int:
        lengths = {length.strip() for length in headers.get("content-length", "").split(",")}
        length = lengths.pop()
        if headers.get("transfer-encoding", "identity").lower() != "identity":
            raise Rejection(HTTPStatus.LENGTH_REQUIRED, "send a Content-Length, not chunks")
        if "content-length" not in headers:
            raise Rejection(HTTPStatus.LENGTH_REQUIRED, "the Content-Length header is missing")
        if lengths or not (length.isascii() and length.isdecimal()):
            raise Rejection(HTTPStatus.BAD_REQUEST, "Content-Length must be one whole number")
        if len(length) > 18 or int(length) > self.MAX_BODY:
            limit = f"a body is limited to {self.MAX_BODY} bytes"
            raise Rejection(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, limit)
        return int(length)

    def _found(self, frame: Frame | AtOnce | None) -> None:
        self._frames.append(frame)


def _text(body: bytes) -> str:
    try:
        return body.decode()
    except UnicodeDecodeError:
        return body.decode("latin-1")
