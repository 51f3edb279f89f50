"""One client's socket, whichever wire it speaks, and the limits that hold for all of them."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from twisted.internet.interfaces import IHalfCloseableProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.wires.direct import Outlet, tune

if TYPE_CHECKING:
    from gamehall.wires.door import Door


@implementer(IHalfCloseableProtocol)
class Link(Protocol):
    """Passes bytes on to `protocol`, which the door chooses from the first of them."""

    #: Seconds to reach a table, to finish a message, and to take the last words before a close.
    LOGIN_TIME = MESSAGE_TIME = 30
    CLOSING_TIME = 5

    transport: Any

    def __init__(self, door: Door) -> None:
        self.door = door
        self.protocol: Any = None
        #: What limits count this client under, or "" if they spare it.
        self.address = ""
        #: How many of the door's rounds have passed with nothing heard.
        self.silence = 0
        self.closing = False
        self._input_ended = False
        self._intake_key: int | None = None

    def connectionMade(self) -> None:
        tune(self.transport)
        self.outlet = Outlet(self.transport)
        self.door.admit(self)

    def dataReceived(self, data: bytes) -> None:
        if not self.closing:
            self.silence = 0
            self.protocol.dataReceived(data)

    def readConnectionLost(self) -> None:
        """A client that has said all it has to say is still answered."""
        self._input_ended = True
        if not self.closing and hasattr(self.protocol, "input_ended"):
            self.protocol.input_ended()
        elif not self.closing or self.outlet.closed:
            self.transport.loseConnection()

    def writeConnectionLost(self) -> None:
        pass

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.closing = True
        self.outlet.stopProducing()
        self._read_alone()
        self.door.forget(self)
        protocol, self.protocol = self.protocol, None
        if protocol is not None:
            protocol.connectionLost(reason)

    def hand_to(self, protocol: Any, data: bytes = b"") -> None:
        self.protocol = protocol
        protocol.makeConnection(self.transport)
        if data:
            self.dataReceived(data)

    def read_with_others(self) -> None:
        """Have the door's intake do the reading, which is cheaper."""
        if self._intake_key is None and not self._input_ended:
            self._intake_key = self.door.intake.adopt(self.transport)

    def _read_alone(self) -> None:
        if self._intake_key is not None:
            self.door.intake.release(self._intake_key, self.transport)

    @property
    def peer(self) -> str:
        return str(getattr(self.transport.getPeer(), "host", ""))

    def allows_origin(self, headers: Mapping[str, str]) -> bool:
        own = self.transport.getHost()
        host, port = getattr(own, "host", ""), getattr(own, "port", 0)
        address = f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        return self.door.admission.allows_origin(headers, address)

    def note_forwarding(self, headers: Mapping[str, str]) -> None:
        """Count this client under the address that a trusted proxy gives, or refuse it."""
        if "x-forwarded-for" in headers:
            self.door.count(self, self.door.admission.client_behind(self.peer, headers))

    def close(self) -> None:
        """Hear no more, and hang up once all that is in the outbox has been sent."""
        if not self.closing:
            self.closing = True
            self.door.clear_deadlines(self)
            self.door.set_deadline(self, "close", self.CLOSING_TIME)
            self.door.hall.outbox.delivered().addCallback(lambda _: self.hang_up())

    def hang_up(self) -> None:
        """Hang up once what has been written has gone, without waiting for the outbox."""
        self.closing = True
        if self.outlet.closed:
            return
        self.outlet.close()
        self._read_alone()
        self.door.set_deadline(self, "close", self.CLOSING_TIME)
        # Closing a socket with input unread resets it, and the client may lose our last words.
        if self._input_ended or not hasattr(type(self.transport), "loseWriteConnection"):
            self.transport.loseConnection()
        else:
            self.transport.loseWriteConnection()

    def abort(self) -> None:
        """Hang up now, and send nothing more."""
        self.closing = True
        self.outlet.close()
        self._read_alone()
        self.transport.abortConnection()
