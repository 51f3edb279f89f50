"""The JSON protocol over plain TCP, a message to a line."""

from twisted.protocols.basic import LineOnlyReceiver
from zope.interface import implementer

from gamehall.kit import Refusal
from gamehall.wires.interfaces import IWire
from gamehall.wires.json.session import Session
from gamehall.wires.link import Link


class LinesProtocol(LineOnlyReceiver, Session):
    framing = "lines"
    delimiter = b"\n"
    MAX_LENGTH = Session.MAX_MESSAGE

    def dataReceived(self, data: bytes) -> None:
        super().dataReceived(data)  # type: ignore[no-untyped-call]
        self.mid_message(bool(self._buffer))

    def lineReceived(self, line: bytes) -> None:
        if line.strip():
            self.receive(line)
        else:
            self.spend(0.25)

    def lineLengthExceeded(self, line: bytes) -> None:
        self.fail(Refusal(f"a message is limited to {self.MAX_MESSAGE} bytes", "limit"))

    def frame(self, payload: bytes) -> bytes:
        return payload + b"\n"


@implementer(IWire)
class LinesWire:
    name = "json"

    def recognises(self, start: bytes) -> bool:
        return start.startswith(b"{")

    def connect(self, link: Link) -> LinesProtocol:
        return LinesProtocol(link)
