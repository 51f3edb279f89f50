"""The JSON protocol over WebSocket, at /ws."""

import re
from http import HTTPStatus

from websockets.utils import accept_key
from zope.interface import implementer

from gamehall.kit import Refusal
from gamehall.wires.heads import Headers, HeadReceiver
from gamehall.wires.interfaces import IWire
from gamehall.wires.json import frames
from gamehall.wires.json.session import Session
from gamehall.wires.link import Link

_REQUEST = re.compile(rb"GET +/ws[ ?]")
_KEY = re.compile(r"[A-Za-z0-9+/]{22}==")


class Handshake(HeadReceiver[bytes]):
    # Browsers send every cookie of the host, whichever port set it.
    MAX_HEAD = MAX_LENGTH = 32 * 1024

    def head_received(self, head: bytes, headers: Headers) -> None:
        key = headers.get("sec-websocket-key", "")
        if not self.link.allows_origin(headers):
            self.reject(HTTPStatus.FORBIDDEN, "this page's site is not the server's (see --origin)")
        elif (
            "websocket" not in headers.get("upgrade", "").lower()
            or headers.get("sec-websocket-version") != "13"
            or not _KEY.fullmatch(key)
        ):
            self.reject(HTTPStatus.BAD_REQUEST, "this is a WebSocket, of version 13")
        else:
            try:
                self.link.note_forwarding(headers)
            except Refusal as refusal:
                self.reject(HTTPStatus.SERVICE_UNAVAILABLE, refusal.reason)
                return
            self.link.outlet.write(
                b"HTTP/1.1 101 Switching Protocols\r\nUpgrade: websocket\r\nConnection: Upgrade\r\n"
                b"Sec-WebSocket-Accept: %b\r\n\r\n" % accept_key(key).encode()
            )
            self.link.hand_to(WebSocketProtocol(self.link), self.clearLineBuffer())  # type: ignore[no-untyped-call]

    def reject(self, status: HTTPStatus, reason: str) -> None:
        head = f"HTTP/1.1 {status.value} {status.phrase}\r\nConnection: close\r\n"
        head += f"Content-Type: text/plain\r\nContent-Length: {len(reason) + 1}\r\n"
        self.reply(f"{head}Sec-WebSocket-Version: 13\r\n\r\n{reason}\n".encode())
        self.close()

    def refuse(self, refusal: Refusal, message: bytes | None = None) -> None:
        self.reject(HTTPStatus.BAD_REQUEST, refusal.reason)


class WebSocketProtocol(Session):
    framing = "websocket"
    #: A client that stays silent through this many pings is dead.
    PINGS = 3

    frame = staticmethod(frames.text_frame)

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        #: Kept only while a message is unfinished.
        self._reader: frames.FrameReader | None = None

    def dataReceived(self, data: bytes) -> None:
        if self._reader is None and (message := frames.lone_text(data)) is not None:
            self.receive(message)
            return
        reader = self._reader or frames.FrameReader(self.MAX_MESSAGE)
        try:
            for opcode, payload in reader.feed(data):
                self._frame_received(opcode, payload)
                if self.link.closing:
                    return
        except frames.FrameError as error:
            self.refuse(
                Refusal(str(error), "limit" if error.code == frames.TOO_BIG else "malformed")
            )
            self.close(error.code)
        self._reader = reader if reader.unfinished else None
        self.mid_message(reader.unfinished)

    def _frame_received(self, opcode: int, payload: bytes) -> None:
        if opcode == frames.TEXT:
            self.receive(payload)
        elif opcode == frames.CLOSE:
            self.close()
        elif self.spend() and opcode == frames.PING:
            self.link.outlet.write(frames.control_frame(frames.PONG, payload))

    def keep_alive(self) -> None:
        if self.link.silence > self.PINGS:
            self.link.abort()
        else:
            self.link.outlet.write(frames.control_frame(frames.PING))

    def close(self, code: int = 1000) -> None:
        if not self.link.closing:
            self.send(frames.control_frame(frames.CLOSE, code.to_bytes(2)))
        super().close()


@implementer(IWire)
class WebSocketWire:
    name = "websocket"

    def recognises(self, start: bytes) -> bool:
        return _REQUEST.match(start) is not None

    def connect(self, link: Link) -> Handshake:
        return Handshake(link)
