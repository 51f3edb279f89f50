"""The JSON protocol over plain TCP, a message to a line."""

from collections.abc import Iterator

from gamehall.hall import messages as m
from gamehall.kit import Refusal
from gamehall.wires.json import codec
from gamehall.wires.wire import UNFINISHED, Peer, Wire


class LinesWire(Wire):
    __slots__ = ("_rest",)

    name = voice = "json"
    read = staticmethod(codec.read)

    @classmethod
    def recognises(cls, start: bytes) -> bool:
        return start.startswith(b"{")

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        self._rest = b""

    def feed(self, data: bytes) -> Iterator[bytes | None]:
        *lines, self._rest = (self._rest + data).split(b"\n")
        self.awaits = UNFINISHED if self._rest else ""
        for line in *lines, self._rest:
            if len(line) > codec.MAX_MESSAGE:
                self._rest = b""
                raise Refusal(f"a message is limited to {codec.MAX_MESSAGE} bytes", "limit")
        for line in lines:
            yield line if line.strip() else None

    def write(self, message: m.Message) -> bytes:
        return codec.encode(message) + b"\n"

    def heartbeat(self, silence: int) -> bytes:
        """Often enough for a proxy that cuts a connection after a quiet minute."""
        return self.write(m.HeartbeatMessage()) if silence % 2 == 0 else b""
