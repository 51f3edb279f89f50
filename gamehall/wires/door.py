"""The one port: lets connections in, picks each one's wire, and looks in on them."""

import re
from codecs import BOM_UTF8
from collections.abc import Callable, Iterable
from functools import partial
from http import HTTPStatus
from typing import Any

from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Protocol, ServerFactory
from twisted.logger import Logger
from twisted.web.server import Site

from gamehall.hall.hall import Hall
from gamehall.hall.messages import LeftMessage
from gamehall.kit import Refusal
from gamehall.looping import looping
from gamehall.wires.admission import Admission
from gamehall.wires.classic import ClassicWire
from gamehall.wires.classic.framing import rejection
from gamehall.wires.connection import Connection
from gamehall.wires.heads import Rejection
from gamehall.wires.interfaces import IWire
from gamehall.wires.json.lines import LinesWire
from gamehall.wires.json.websocket import WebSocketWire
from gamehall.wires.link import Link, Links
from gamehall.wires.wire import Wire

log = Logger()

_HTTP = re.compile(rb"[A-Z]+ +\S+ +HTTP/\d(\.\d)?\s*?\n")


class Door(ServerFactory):
    noisy = False

    #: Seconds between looks at the deadlines, and how many of those it takes to visit every link.
    TICK, ROUND = 1, 15

    def __init__(
        self, hall: Hall, site: Site, wires: Iterable[IWire], admission: Admission
    ) -> None:
        self.hall, self.site = hall, site
        self.wires = [*map(IWire, (ClassicWire, LinesWire, WebSocketWire)), *wires]
        self.links = Links(hall, admission)
        self._to_visit: list[Link] = []
        self._ticks = 0
        self._ticker = looping(hall.clock, self._tick)
        hall.doorman.on_ban = self._show_out_the_banned

    def startFactory(self) -> None:
        self._ticker.start(self.TICK, now=False)

    def stopFactory(self) -> None:
        self._ticker.stop()

    def buildProtocol(self, addr: IAddress | None) -> Any:
        return Link(self.links, partial(_Greeter, self))

    def find_taker(self, link: Link, start: bytes) -> Callable[[bytes], None] | None:
        """What gives a link to the wire that begins so: at first, or after any web request."""
        for wire in self.wires:
            with log.failuresHandled("Wire {wire} raised", wire=wire.name):
                if wire.recognises(start):
                    return partial(self._give, link, wire)
        return None

    def close_all(self) -> None:
        for link in list(self.links):
            if isinstance(link.protocol, Connection):
                link.protocol.close("stopping")
            else:
                link.hang_up()

    def _show_out_the_banned(self) -> None:
        """The doorman stops their requests, but not a game's moves and news."""
        for link in list(self.links):
            if isinstance(connection := link.protocol, Connection):
                player = connection.player
                try:
                    self.hall.doorman.forbid("ban", player.member_id, link.ip)
                except Refusal as refusal:
                    if player.room is not None or player.relay is not None:
                        connection.reply(LeftMessage(refusal.reason))
                        connection.close("refused")
                    else:
                        connection.fail(refusal)

    def _give(self, link: Link, wire: IWire, data: bytes) -> None:
        if not isinstance(link.protocol, _Greeter):
            link.allow("log in", link.LOGIN_TIME)
        taker = wire.connect(link)
        link.hand_to(Connection(link, taker) if isinstance(taker, Wire) else taker, data)

    def _tick(self) -> None:
        for link, task in self.links.overdue():
            if isinstance(link.protocol, Connection) and not link.closing:
                link.protocol.fail(Refusal(f"you took too long to {task}", "limit"))
            else:
                link.abort()
        # A share of the links each second, so that heartbeats never come in one burst.
        if self._ticks % self.ROUND == 0:
            self._to_visit = list(self.links)
        for link in self._to_visit[self._ticks % self.ROUND :: self.ROUND]:
            if link.silence and isinstance(link.protocol, Connection) and not link.closing:
                link.protocol.heartbeat(link.silence)
            link.silence += 1
        self._ticks += 1


class _Greeter(Protocol):
    """Holds a link's first bytes until they show which wire it speaks."""

    MAX_START = 8 * 1024

    def __init__(self, door: Door, link: Link) -> None:
        self._door, self._link = door, link
        self._start = b""
        self._heard = 0

    def connectionMade(self) -> None:
        link = self._link
        try:
            if len(link.links) > link.links.admission.connections:
                reason = "the server is full; try again later"
                raise Rejection(HTTPStatus.SERVICE_UNAVAILABLE, reason, "limit")
            link.count(link.peer)
        except Rejection as refusal:
            link.outlet.write(rejection(refusal))
            link.outlet.close()
            link.closing = True
            link.transport.loseConnection()

    def dataReceived(self, data: bytes) -> None:
        try:
            self._hear(data)
        except Rejection as refusal:
            self._link.outlet.write(rejection(refusal))
            self._link.hang_up()

    def _hear(self, data: bytes) -> None:
        door, link = self._door, self._link
        link.count(link.peer)  # The PROXY protocol gives the address only now.
        self._heard += len(data)
        self._start = start = (self._start + data).lstrip().removeprefix(BOM_UTF8).lstrip()
        if start and (taker := door.find_taker(link, start)):
            taker(start)
        elif _HTTP.match(start) and (web := door.site.buildProtocol(link.transport.getPeer())):  # type: ignore[no-untyped-call]
            link.clear_deadlines()  # The web has its own, for each request.
            web.find_taker = partial(door.find_taker, link)
            link.hand_to(web, start)
        elif self._heard > self.MAX_START:
            raise Rejection(HTTPStatus.REQUEST_URI_TOO_LONG, "the line is too long")
        elif b"\n" in start or (start[:1] < b" " and start):
            reason = "no protocol of this server begins so; try POST /gamehandler HTTP/1.0"
            raise Rejection(HTTPStatus.BAD_REQUEST, reason)
