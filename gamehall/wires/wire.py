"""A wire is a codec with no I/O: bytes to requests, and messages to bytes."""

from collections.abc import Iterable, Mapping
from typing import Any, Protocol, Self

from twisted.plugin import IPlugin
from zope.interface import directlyProvides

from gamehall.hall import messages as m
from gamehall.hall.audience import Traits, Why
from gamehall.hall.news import Keyed, Report
from gamehall.wires.interfaces import IWire


class Peer(Protocol):
    def vet(self, headers: Mapping[str, str]) -> None:
        """Note the address that a trusted proxy gives. Refuse a page of another site."""


class AtOnce(bytes):
    """A reply that has nothing to do with any game, and so need not wait for the journal."""


class Wire(Traits):
    """Subclass this with a `name`: the class is the plugin, and an instance one connection's."""

    __slots__ = ("awaits", "done", "peer")

    #: As in the hall's `Line`. It is read when the player comes to a table.
    voice = ""

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            directlyProvides(cls, IWire, IPlugin)

    @classmethod
    def recognises(cls, start: bytes) -> bool:
        raise NotImplementedError

    @classmethod
    def connect(cls, link: Peer) -> Self:
        return cls(link)

    def __init__(self, peer: Peer) -> None:
        self.peer = peer
        #: What the client has 30 seconds to do, if anything, such as "finish a message".
        self.awaits = ""
        #: Set this to have the connection closed.
        self.done = False

    def feed(self, data: bytes) -> Iterable[Any]:
        """The whole frames that these bytes complete, with None for filler such as a blank line.

        A `Refusal` is written as an error, and ends the connection.
        """
        raise NotImplementedError

    def read(self, frame: Any) -> m.Request | Report | Keyed | bytes | None:
        """A frame's request, or bytes to send in reply, or None. A `Refusal` becomes an error.

        All that the frame before it caused has been through `write`.
        """
        raise NotImplementedError

    def write(self, message: Any) -> bytes:
        """The bytes for a message, which holds only what this player may know. It may be none."""
        raise NotImplementedError

    def heartbeat(self, silence: int) -> bytes:
        """What to send to a client that has said nothing for so many rounds of 15 seconds."""
        return b""

    def goodbye(self, why: Why) -> bytes:
        """The connection's last bytes."""
        return b""


UNFINISHED = "finish a message"
