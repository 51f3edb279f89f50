"""A player of the crowd that speaks JSON over WebSocket."""

from base64 import b64encode
from os import urandom

from msgspec import Struct, field, json
from websockets.client import ClientProtocol
from websockets.frames import Opcode
from websockets.protocol import State
from websockets.uri import parse_uri

from gamehall.hall.messages import AgainRequest, AnswerRequest, JoinRequest, Request
from gamehall.kit import Refusal
from gamehall.load.crowd import Player, pick

_TEXT, _PING = 0x80 | Opcode.TEXT, 0x80 | Opcode.PING


class _Event(Struct, gc=False):
    kind: str = field(name="is")


class _Message(Struct, gc=False):
    """The fields that a player needs, of every type of message. The rest are skipped unread."""

    type: str
    events: tuple[_Event, ...] = ()
    id: int = 0
    pieces: tuple[str, ...] = ()
    count: int = 1
    choices: tuple[str, ...] = ()
    seat: int | None = None
    reason: str = ""


_decode = json.Decoder(_Message).decode
#: It only writes whole frames, and so can serve every player.
_writer = ClientProtocol(parse_uri("ws://unused"), state=State.OPEN)


def _framed(request: Request) -> bytes:
    _writer.send_text(json.encode(request))
    return b"".join(_writer.data_to_send())


class WebSocketPlayer(Player):
    upgraded = False

    def arrive(self) -> None:
        self.send(
            f"GET /ws HTTP/1.1\r\nHost: {self.crowd.address}\r\n"
            "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
            f"Sec-WebSocket-Key: {b64encode(urandom(16)).decode()}\r\n\r\n".encode()
        )

    def login(self) -> Request:
        return JoinRequest(self.name, game=self.crowd.game)

    def read(self, data: bytes) -> bytes:
        if not self.upgraded:
            return self._upgrade(data)
        # The library's parser takes several times as long. The server never fragments a message.
        at, size = 0, len(data)
        while at + 2 <= size:
            start, length = at + 2, data[at + 1]
            if length >= 126:
                start += 2 if length == 126 else 8
                length = int.from_bytes(data[at + 2 : start])
            end = start + length
            if end > size:
                break
            if data[at] == _TEXT:
                self._told(_decode(data[start:end]))
            elif data[at] == _PING:
                _writer.send_pong(data[start:end])
                self.send(b"".join(_writer.data_to_send()))
            at = end
        return data[at:]

    def _upgrade(self, data: bytes) -> bytes:
        head, ended, rest = data.partition(b"\r\n\r\n")
        if not ended:
            return data
        if not head.startswith(b"HTTP/1.1 101"):
            status = head.partition(b"\r\n")[0].decode(errors="replace")
            raise Refusal(f"the server refused a WebSocket: {status!r}")
        self.upgraded = True
        self.send(_framed(self.login()))
        return self.read(rest)

    def _told(self, message: _Message) -> None:
        match message.type:
            case "events":
                if self.sent_at:
                    self.confirmed()
                if message.events and message.events[-1].kind == "end":
                    self.crowd.tally.games += self.seat == 0
                    self.send(_framed(AgainRequest()))
            case "prompt":
                pieces, count = message.pieces, message.count
                answer = pick(pieces, count) if pieces else pick(message.choices, 1)
                is_card = bool(pieces) and count == 1
                self.crowd.act(self, _framed(AnswerRequest(message.id, answer)), is_card)
            case "seated":
                self.seat = message.seat
            case "error":
                self.refused(message.reason)
