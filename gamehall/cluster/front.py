"""The end of a node link at the node that has the socket, where the player's wire runs.

A player goes back to the front on leaving a table, and a request that is not for the owner is
passed back, so a player is never more than one node from their table.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from msgspec import ValidationError, json
from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol, wrapClientTLS
from twisted.internet.protocol import connectionDone
from twisted.internet.ssl import CertificateOptions
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.cluster.nodelink import (
    Arrival,
    Call,
    Closed,
    Left,
    NodeLink,
    Seen,
    Served,
    Word,
    encode,
)
from gamehall.hall import messages as m
from gamehall.hall.directory import Elsewhere
from gamehall.hall.news import News
from gamehall.hall.player import EARNED, Player
from gamehall.kit import Refusal
from gamehall.store.club.members import Member
from gamehall.store.leases import LEASE, ILeases, Node

log = Logger()
_decode = json.Decoder(News | Served | Left | Closed).decode


class Relays:
    #: Seconds that a login waits for a table whose owner cannot be reached, and between tries.
    PATIENCE = 4 * LEASE
    RETRY = 0.25

    def __init__(self, reactor: Any, leases: ILeases, tls: CertificateOptions) -> None:
        self.links: dict[int, Outbound] = {}
        self._reactor = reactor
        self._leases = leases
        self._tls = tls
        self._quiet_until = 0.0

    async def seek(self, player: Player, request: m.Request, node: Node | None) -> None:
        """Get a request served: by this node, or wherever its table turns out to be."""
        deadline, pause = self._reactor.seconds() + self.PATIENCE, 0.0
        while not player.gone:
            if node is not None:
                if await Visit(self, self.link_to(node), player).ask(request):
                    return
                if self._reactor.seconds() >= deadline:
                    self._complain(node, "a login has given up waiting for it")
                    raise Refusal("that table's server cannot be reached just now", "unavailable")
                await deferLater(self._reactor, pause)
                pause = min(self.RETRY, 2 * pause + 0.01)
            try:
                if (pending := player.serve(request)) is not None:
                    await pending
                return
            except Elsewhere as elsewhere:
                node = elsewhere.node
            finally:
                if player.relay is not None and player.room is not None:
                    player.relay.close()  # A spectator there has come to a table here.

    def link_to(self, node: Node) -> Outbound:
        if node.id not in self.links:
            complain = partial(self._complain, node)
            link = self.links[node.id] = Outbound(self._reactor, self.links, node.id, complain)
            link.say(Word.HELLO, self._leases.node)
            Deferred.fromCoroutine(self._connect(link, node))
        return self.links[node.id]

    async def _connect(self, link: Outbound, node: Node) -> None:
        try:
            await deferLater(self._reactor, 0)
            host, _, port = node.address.rpartition(":")
            endpoint = HostnameEndpoint(self._reactor, host, int(port), timeout=LEASE)
            await connectProtocol(wrapClientTLS(self._tls, endpoint), link)  # type: ignore[no-untyped-call]
        except Exception:
            link.drop(Failure())  # type: ignore[no-untyped-call]

    def _complain(self, node: Node, why: str) -> None:
        if (now := self._reactor.seconds()) >= self._quiet_until:
            self._quiet_until = now + LEASE
            log.warn(
                "Node {node} cannot be reached at {address}: {why}",
                node=node.id,
                address=node.address,
                why=why,
            )


class Outbound(NodeLink):
    def __init__(
        self, reactor: Any, links: dict[int, Outbound], owner: int, complain: Callable[[str], None]
    ) -> None:
        super().__init__(reactor)
        self.visits: dict[int, Visit] = {}
        self.numbers = count(1)
        self._calls: dict[int, Deferred[bytes]] = {}
        self._links, self._owner, self._complain = links, owner, complain

    def connectionMade(self) -> None:
        if self._links.get(self._owner) is self:
            super().connectionMade()
        else:
            self.drop()

    def call(self, call: Call) -> Deferred[bytes]:
        """Fires with its outcome, or fails with `ConnectionError`."""
        number = next(self.numbers)
        self.say(Word.CALL, number, encode(call))
        self._calls[number] = Deferred(lambda _: self._calls.__delitem__(number))
        return self._calls[number]

    def heard(self, word: int, number: int, data: bytes) -> None:
        if visit := self.visits.get(number):
            visit.heard(word, data)
        elif word == Word.OUTCOME and number in self._calls:
            self._calls.pop(number).callback(data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        if self._links.get(self._owner) is self:
            del self._links[self._owner]
        if self.visits and reason is not connectionDone:
            self._complain(reason.getErrorMessage())
        for visit in list(self.visits.values()):
            visit.cut_off()
        while self._calls:
            self._calls.popitem()[1].errback(ConnectionError())


class Visit:
    """A player's stay at another node: for one request, or for as long as they are at a table."""

    def __init__(self, relays: Relays, link: Outbound, player: Player) -> None:
        self._relays, self._link, self._player = relays, link, player
        self._number = next(link.numbers)
        self._reply: Deferred[bool] | None = None
        self._answering = False
        self._member = player.member
        link.visits[self._number] = self
        arrival = Arrival(player.wire.name, player.address, player.seen, player.member)
        link.say(Word.ARRIVE, self._number, encode(arrival))

    def ask(self, request: m.Request) -> Deferred[bool]:
        """Fires with whether the owner has dealt with the request."""
        self._link.say(Word.REQUEST, self._number, json.encode(request))
        self._reply, self._answering = Deferred(), type(request) is m.AnswerRequest
        return self._reply

    async def forward(self, request: m.Request) -> None:
        if not await self.ask(request):
            await self._relays.seek(self._player, request, None)

    def become(self, member: Member | None) -> None:
        self._member = member
        self._link.say(Word.MEMBER, self._number, encode(member))

    def close(self) -> None:
        self._link.say(Word.GONE, self._number)
        self._end(handled=True)

    def heard(self, word: int, data: bytes) -> None:
        player = self._player
        if word == Word.ABORT:
            player.line.close("error")
            self._end(handled=True)
        for line in data.splitlines() if word == Word.NEWS else ():
            try:
                item = _decode(line)
            except ValidationError:  # From a later release.
                continue
            match item:
                case Served(handled, accepted, True):
                    player.allowance.left += EARNED * (accepted and self._answering)
                    if player.relay is not self:
                        self._move_in()
                    self._answer(handled)
                case Served(handled, _, _, seen):
                    self._end(handled, seen)
                case Left(seen):
                    self._end(False, seen)
                case Closed(why):
                    player.line.close(why)
                    self._end(handled=True)
                case _:
                    player.line.reply(item, relayed=True)

    def cut_off(self) -> None:
        """A player at a table must reconnect. A login is tried again."""
        if self._player.relay is self:
            self.heard(Word.ABORT, b"")
        else:
            self._end(handled=False)

    def _move_in(self) -> None:
        player = self._player
        if player.gone:
            self.close()
            return
        if player.relay is not None:
            player.relay.close()
        player.stop_watching()
        player.relay = self
        player.move_to(None, None)
        if player.member != self._member:  # It has changed while the login was on its way.
            self.become(player.member)

    def _end(self, handled: bool, seen: Seen = ()) -> None:
        player = self._player
        self._link.visits.pop(self._number, None)
        player.seen = seen or player.seen
        if player.relay is self:
            player.relay = None
            player.move_to(player.room, player.seat)
        self._answer(handled)

    def _answer(self, handled: bool) -> None:
        reply, self._reply = self._reply, None
        if reply is not None:
            reply.callback(handled)
