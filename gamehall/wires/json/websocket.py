"""The JSON protocol over WebSocket (RFC 6455), at /ws."""

import re
from base64 import b64encode
from collections.abc import Iterable, Iterator
from hashlib import sha1
from http import HTTPStatus

from gamehall.hall import messages as m
from gamehall.hall.audience import Why
from gamehall.wires.heads import Rejection, headers_in, too_large
from gamehall.wires.json import codec, frames
from gamehall.wires.wire import UNFINISHED, AtOnce, Peer, Wire

_REQUEST = re.compile(rb"GET +((?i:https?|wss?)://[^/\s]+)?/ws[ ?]")
_END_OF_HEAD = re.compile(rb"\n\r?\n")
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")
_GUID = "258EAFA5-E914-47DA-95CA-C5AB0DC85B11"
_CLOSE_CODES = {"asked": 1000, "stopping": 1001, "refused": 1008, "error": 1011}


class WebSocketWire(Wire):
    __slots__ = ("_closing", "_head", "_reader", "_status")

    name = voice = "websocket"
    #: Browsers send every cookie of the host, whichever port set it.
    MAX_HEAD = 32 * 1024
    #: A client that stays silent through this many pings is dead.
    PINGS = 3

    @classmethod
    def recognises(cls, start: bytes) -> bool:
        return _REQUEST.match(start) is not None

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        #: The handshake so far, and None once it is over.
        self._head: bytes | None = b""
        self._status = HTTPStatus.BAD_REQUEST
        #: Kept only while a message is unfinished.
        self._reader: frames.FrameReader | None = None
        #: What the last frame is to hold, if not a code for why the hall closes.
        self._closing: bytes | None = None

    def feed(self, data: bytes) -> Iterable[object]:
        if self._reader is None is self._head and (text := frames.lone_text(data)) is not None:
            return (text,)
        return self._frames(data) if self._head is None else self._handshake(self._head + data)

    def read(self, frame: bytes | tuple[int, bytes]) -> m.Request | bytes | None:
        if isinstance(frame, bytes):
            return frame if type(frame) is AtOnce else codec.read(frame)
        opcode, payload = frame
        if opcode == frames.CLOSE:
            self._closing, self.done = payload[:2], True
        return AtOnce(frames.control_frame(frames.PONG, payload)) if opcode == frames.PING else None

    def write(self, message: m.Message) -> bytes:
        if self._head is None:
            return frames.text_frame(codec.encode(message))
        if not isinstance(message, m.ErrorMessage):
            return b""
        body = f"{message.reason}\n".encode()
        head = f"HTTP/1.1 {self._status.value} {self._status.phrase}\r\nConnection: close\r\n"
        head += f"Content-Type: text/plain; charset=utf-8\r\nContent-Length: {len(body)}\r\n"
        return f"{head}Sec-WebSocket-Version: 13\r\n\r\n".encode() + body

    def heartbeat(self, silence: int) -> bytes:
        if silence > self.PINGS:
            self._closing, self.done = _CLOSE_CODES["error"].to_bytes(2), True
        return frames.control_frame(frames.PING) if self._head is None else b""

    def goodbye(self, why: Why) -> bytes:
        payload = _CLOSE_CODES[why].to_bytes(2) if self._closing is None else self._closing
        return frames.control_frame(frames.CLOSE, payload) if self._head is None else b""

    def _frames(self, data: bytes) -> Iterator[object]:
        reader = self._reader or frames.FrameReader(codec.MAX_MESSAGE)
        try:
            for opcode, payload in reader.feed(data):
                if opcode == frames.TEXT:
                    yield payload
                else:
                    yield None if opcode == frames.CONTINUATION else (opcode, payload)
        except frames.FrameError as error:
            self._closing = error.code.to_bytes(2)
            raise
        self._reader, self.awaits = (reader, UNFINISHED) if reader.unfinished else (None, "")

    def _handshake(self, data: bytes) -> Iterator[object]:
        head, *rest = _END_OF_HEAD.split(data, maxsplit=1)
        try:
            if len(head) > self.MAX_HEAD:
                raise too_large(self.MAX_HEAD)
            if not rest:
                self._head = data
                return
            key = self._key(head)
        except Rejection as rejection:
            self._status = rejection.status
            raise
        self._head = None
        yield AtOnce(
            b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
            b"Sec-WebSocket-Accept: %b\r\n\r\n" % b64encode(sha1((key + _GUID).encode()).digest())
        )
        yield from self._frames(rest[0])

    def _key(self, head: bytes) -> str:
        headers = headers_in(head)
        self.peer.vet(headers)
        for name, token in ("upgrade", "websocket"), ("connection", "upgrade"):
            if token not in (each.strip() for each in headers.get(name, "").lower().split(",")):
                reason = f"this is a WebSocket, and needs the header {name.title()}: {token}"
                raise Rejection(HTTPStatus.BAD_REQUEST, reason)
        if headers.get("sec-websocket-version") != "13":
            raise Rejection(HTTPStatus.UPGRADE_REQUIRED, "this is a WebSocket of version 13")
        if not _KEY.fullmatch(key := headers.get("sec-websocket-key", "")):
            raise Rejection(HTTPStatus.BAD_REQUEST, "Sec-WebSocket-Key must be 16 bytes in base64")
        return key
