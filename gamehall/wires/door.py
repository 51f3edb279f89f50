"""The one port: lets connections in, picks each one's wire, and keeps their deadlines."""

import re
from codecs import BOM_UTF8
from collections import Counter
from collections.abc import Callable, Iterable
from functools import partial
from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Protocol, ServerFactory
from twisted.internet.task import LoopingCall
from twisted.web.server import Site

from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.leases import Node
from gamehall.wires.admission import Admission
from gamehall.wires.classic import ClassicWire
from gamehall.wires.classic.framing import rejection
from gamehall.wires.connection import Connection, Pending
from gamehall.wires.intake import Intake
from gamehall.wires.interfaces import IWire
from gamehall.wires.json.lines import LinesWire
from gamehall.wires.json.websocket import WebSocketWire
from gamehall.wires.link import Link

_HTTP = re.compile(rb"[A-Z]+ +\S+ +HTTP/\d(\.\d)?\s*?\n")


class Door(ServerFactory):
    noisy = False

    #: Seconds for the door to look in on every link.
    ROUND = 15

    #: Set in a hall of several nodes: gets a message handled by another of them.
    seek: Callable[[Connection[Any], object, Node], Pending]

    def __init__(
        self, hall: Hall, site: Site, wires: Iterable[IWire], admission: Admission
    ) -> None:
        self.hall = hall
        self.site = site
        self.wires: list[IWire] = [ClassicWire(), LinesWire(), WebSocketWire(), *wires]
        self.admission = admission
        self.links: set[Link] = set()
        self.intake = Intake(hall.house.clock, hall.outbox.gather, hall.house.policy.batch_time)
        self._by_address: Counter[str] = Counter()
        self._deadlines: dict[str, dict[Link, float]] = {}
        self._to_visit: list[Link] = []
        self._ticks = 0
        self._ticker = LoopingCall(self._tick)
        self._ticker.clock = hall.house.clock

    def startFactory(self) -> None:
        self._ticker.start(1, now=False)

    def stopFactory(self) -> None:
        self._ticker.stop()

    def buildProtocol(self, addr: IAddress | None) -> Link:
        return Link(self)

    def admit(self, link: Link) -> None:
        self.links.add(link)
        self.set_deadline(link, "log in", link.LOGIN_TIME)
        link.hand_to(_Greeter(link))
        try:
            if len(self.links) > self.admission.connections:
                raise Refusal("the server is full; try again later", "limit")
            self.count(link, link.peer)
        except Refusal as refusal:
            link.outlet.write(rejection(HTTPStatus.SERVICE_UNAVAILABLE, "000", refusal.reason))
            link.outlet.close()
            link.closing = True
            link.transport.loseConnection()

    def find_taker(self, link: Link, start: bytes) -> Callable[[bytes], None] | None:
        """What gives a link to the wire that begins so: at first, or after any web request."""
        for wire in self.wires:
            if wire.recognises(start):
                return partial(self._give, link, wire)
        return None

    def _give(self, link: Link, wire: IWire, data: bytes) -> None:
        if not isinstance(link.protocol, _Greeter):
            self.set_deadline(link, "log in", link.LOGIN_TIME)
        link.hand_to(wire.connect(link), data)

    def count(self, link: Link, host: str) -> None:
        """Count a link under this address from now on, or refuse it."""
        address = self.admission.counted_as(host)
        if address != link.address:
            if address and self._by_address[address] >= self.admission.connections_per_address:
                raise Refusal("too many connections from your address", "limit")
            self._uncount(link)
            link.address = address
            self._by_address[address] += bool(address)

    def forget(self, link: Link) -> None:
        self.links.discard(link)
        self.clear_deadlines(link)
        self._uncount(link)

    def close_all(self) -> None:
        for link in list(self.links):
            if isinstance(link.protocol, Connection):
                link.protocol.close()
            else:
                link.hang_up()

    def set_deadline(self, link: Link, task: str, seconds: float | None) -> None:
        """Give a link so long to do something, or with None, no limit."""
        deadlines = self._deadlines.setdefault(task, {})
        deadlines.pop(link, None)
        if seconds is not None and link in self.links:
            deadlines[link] = self.hall.house.clock.seconds() + seconds

    def clear_deadlines(self, link: Link) -> None:
        for deadlines in self._deadlines.values():
            deadlines.pop(link, None)

    def _uncount(self, link: Link) -> None:
        if link.address:
            self._by_address[link.address] -= 1
            if not self._by_address[link.address]:
                del self._by_address[link.address]
            link.address = ""

    def _tick(self) -> None:
        now = self.hall.house.clock.seconds()
        for task, deadlines in list(self._deadlines.items()):
            for link in [link for link, due in deadlines.items() if due <= now]:
                deadlines.pop(link, None)
                if isinstance(link.protocol, Connection) and not link.closing:
                    link.protocol.fail(Refusal(f"you took too long to {task}", "limit"))
                else:
                    link.abort()
        # A share of the links each second, so that pings never come in one burst.
        if self._ticks % self.ROUND == 0:
            self._to_visit = list(self.links)
        for link in self._to_visit[self._ticks % self.ROUND :: self.ROUND]:
            if link.silence and isinstance(link.protocol, Connection) and not link.closing:
                link.protocol.keep_alive()
            link.silence += 1
        self._ticks += 1


class _Greeter(Protocol):
    """Holds a link's first bytes until they show which wire it speaks."""

    MAX_START = 8 * 1024

    def __init__(self, link: Link) -> None:
        self._link = link
        self._start = b""
        self._heard = 0

    def dataReceived(self, data: bytes) -> None:
        link = self._link
        try:
            link.door.count(link, link.peer)  # The PROXY protocol gives the address only now.
        except Refusal as refusal:
            return self._turn_away(HTTPStatus.SERVICE_UNAVAILABLE, "000", refusal.reason)
        self._heard += len(data)
        self._start = start = (self._start + data).lstrip().removeprefix(BOM_UTF8).lstrip()
        if start and (taker := link.door.find_taker(link, start)):
            return taker(start)
        if _HTTP.match(start) and (web := link.door.site.buildProtocol(link.transport.getPeer())):  # type: ignore[no-untyped-call]
            link.door.clear_deadlines(link)  # The web has its own, for each request.
            web.find_taker = partial(link.door.find_taker, link)
            return link.hand_to(web, start)
        if self._heard > self.MAX_START:
            return self._turn_away(HTTPStatus.REQUEST_URI_TOO_LONG, "001", "the line is too long")
        if b"\n" in start or (start[:1] < b" " and start):
            reason = "no protocol of this server begins so; try POST /gamehandler HTTP/1.0"
            return self._turn_away(HTTPStatus.BAD_REQUEST, "001", reason)
        return None

    def _turn_away(self, status: HTTPStatus, code: str, reason: str) -> None:
        self._link.outlet.write(rejection(status, code, reason))
        self._link.hang_up()
