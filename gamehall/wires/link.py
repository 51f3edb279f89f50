"""Clients' sockets, whichever wire they speak, and the limits that hold for all of them."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IHalfCloseableProtocol, IProtocol
from twisted.internet.protocol import Protocol, connectionDone
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.hall.at_table import Pending
from gamehall.hall.hall import Hall
from gamehall.hall.messages import Request
from gamehall.hall.player import Player
from gamehall.store.leases import Node
from gamehall.wires.admission import Admission
from gamehall.wires.heads import Rejection
from gamehall.wires.outlet import Outlet, tune
from gamehall.wires.reader import BatchReader


class Links(set["Link"]):
    """All that are open, with their addresses and their deadlines."""

    def __init__(self, hall: Hall, admission: Admission) -> None:
        self.hall, self.admission = hall, admission
        self.reader = BatchReader(hall.clock, hall.journal.gather, hall.context.policy.batch_time)
        #: In a hall of several nodes: gets a request served by another of them.
        self.seek: Callable[[Player, Request, Node], Pending] | None = None
        self.by_address: Counter[str] = Counter()
        #: By what the client has yet to do.
        self.deadlines: dict[str, dict[Link, float]] = {}

    def overdue(self) -> Iterator[tuple["Link", str]]:
        now = self.hall.clock.seconds()
        for task, deadlines in list(self.deadlines.items()):
            for link in [link for link, due in deadlines.items() if due <= now]:
                if deadlines.pop(link, None) is not None:
                    yield link, task


@implementer(IProtocol, IHalfCloseableProtocol)
class Link:
    """Passes bytes on to `protocol`, which the door chooses from the first of them."""

    __slots__ = (
        "_reader_key", "address", "closing", "input_ended", "ip", "links", "outlet", "protocol",
        "silence", "transport",
    )  # fmt: skip

    #: Seconds to reach a table, to finish a message, and to take the last words before a close.
    LOGIN_TIME = MESSAGE_TIME = 30
    CLOSING_TIME = 5

    def __init__(self, links: Links, greeter: Callable[["Link"], Protocol]) -> None:
        self.links = links
        self.protocol: Any = greeter(self)
        #: What limits count this client under, or "" if they spare it.
        self.address = ""
        #: Its own IP address, as far as that is known.
        self.ip = ""
        #: How many of the door's rounds have passed with nothing heard.
        self.silence = 0
        self.closing = self.input_ended = False
        self._reader_key: int | None = None

    def makeConnection(self, transport: Any) -> None:
        self.transport = transport
        self.connectionMade()

    def connectionMade(self) -> None:
        tune(self.transport)
        self.outlet = Outlet(self.transport)
        self.links.add(self)
        self.allow("log in", self.LOGIN_TIME)
        self.hand_to(self.protocol)

    def dataReceived(self, data: bytes) -> None:
        if not self.closing:
            self.silence = 0
            self.protocol.dataReceived(data)

    def readConnectionLost(self) -> None:
        """A client that has said all it has to say is still answered."""
        self.input_ended = True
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
        self.links.discard(self)
        self.clear_deadlines()
        self._count_under("")
        protocol, self.protocol = self.protocol, None
        if protocol is not None:
            protocol.connectionLost(reason)

    def hand_to(self, protocol: Any, data: bytes = b"") -> None:
        self.protocol = protocol
        protocol.makeConnection(self.transport)
        if data:
            self.dataReceived(data)

    def read_with_others(self) -> None:
        """Have the batch reader do the reading, which is cheaper."""
        if self._reader_key is None and not (self.input_ended or self.closing):
            self._reader_key = self.links.reader.adopt(self.transport)

    def _read_alone(self) -> None:
        if self._reader_key is not None:
            self.links.reader.release(self._reader_key, self.transport)

    # Limits

    @property
    def peer(self) -> str:
        return str(getattr(self.transport.getPeer(), "host", ""))

    def vet(self, headers: Mapping[str, str]) -> None:
        own, admission = self.transport.getHost(), self.links.admission
        host, port = getattr(own, "host", ""), getattr(own, "port", 0)
        if not admission.allows_origin(
            headers, f"[{host}]:{port}" if ":" in host else f"{host}:{port}"
        ):
            reason = "pages of other sites may not play here (see --origin)"
            raise Rejection(HTTPStatus.FORBIDDEN, reason, "not_now")
        if "x-forwarded-for" in headers:
            self.count(admission.client_behind(self.peer, headers))

    def count(self, host: str) -> None:
        """Count this client under this address from now on, or refuse it."""
        links, self.ip = self.links, host
        address = links.admission.counted_as(host)
        if address != self.address:
            if address and links.by_address[address] >= links.admission.connections_per_address:
                reason = "too many connections from your address"
                raise Rejection(HTTPStatus.SERVICE_UNAVAILABLE, reason, "limit")
            self._count_under(address)

    def _count_under(self, address: str) -> None:
        counts = self.links.by_address
        counts.update({address: 1} if address else {})
        counts[self.address] -= 1
        if counts[self.address] <= 0:
            del counts[self.address]
        self.address = address

    def allow(self, task: str, seconds: float | None) -> None:
        """Give the client so long to do something, or with None, no limit."""
        deadlines = self.links.deadlines.setdefault(task, {})
        if seconds is None:
            deadlines.pop(self, None)
        elif self in self.links and (task == "close" or not self.closing):
            deadlines[self] = self.links.hall.clock.seconds() + seconds

    def clear_deadlines(self) -> None:
        for deadlines in self.links.deadlines.values():
            deadlines.pop(self, None)

    # Closing

    def close(self) -> None:
        """Hear no more, and hang up once all that the gate holds has been sent."""
        if not self.closing:
            self.closing = True
            self.clear_deadlines()
            self.allow("close", self.CLOSING_TIME)
            self.links.hall.journal.safe().addCallback(lambda _: self.hang_up())

    def hang_up(self) -> None:
        """Hang up once what has been written has gone, without waiting for the gate."""
        self.closing = True
        if self.outlet.closed:
            return
        self.outlet.close()
        self._read_alone()
        self.allow("close", self.CLOSING_TIME)
        # Closing a socket with input unread resets it, and the client may lose our last words.
        if self.input_ended or not hasattr(type(self.transport), "loseWriteConnection"):
            self.transport.loseConnection()
        else:
            self.transport.loseWriteConnection()

    def abort(self) -> None:
        """Hang up now, and send nothing more."""
        self.closing = True
        self.outlet.close()
        self._read_alone()
        self.transport.abortConnection()
