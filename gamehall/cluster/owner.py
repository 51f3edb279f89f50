"""The end of a node link at the node that has the table. It serves players whom another carries."""

from __future__ import annotations

from functools import partial

from msgspec import json, msgpack
from twisted.internet.defer import Deferred
from twisted.internet.protocol import connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.cluster.nodelink import (
    Arrival,
    Call,
    Closed,
    Left,
    NodeLink,
    Outcome,
    Served,
    Word,
    encode,
)
from gamehall.hall import messages as m
from gamehall.hall.audience import Traits, Why
from gamehall.hall.directory import Elsewhere
from gamehall.hall.news import News
from gamehall.hall.player import Player
from gamehall.kit import Refusal
from gamehall.store.club.members import Member
from gamehall.store.interfaces import StoreError
from gamehall.wires.door import Door

log = Logger()
_encode = json.Encoder().encode
_decode = json.Decoder(m.Request).decode
_decode_member = msgpack.Decoder(Member | None).decode


class Inbound(NodeLink):
    def __init__(self, door: Door, links: set[Inbound]) -> None:
        super().__init__(door.hall.clock)
        self.hall = door.hall
        #: The front's id, once it has said.
        self.front: int | None = None
        self.lines: dict[int, RemoteLine] = {}
        self._wires = {wire.name: wire for wire in door.wires}
        self._links = links
        self._turning_away = False

    def connectionMade(self) -> None:
        super().connectionMade()
        self._links.add(self)

    def heard(self, word: int, number: int, data: bytes) -> None:
        if line := self.lines.get(number):
            if word == Word.REQUEST:
                Deferred.fromCoroutine(line.serve(data))
            elif word == Word.MEMBER:
                line.become(_decode_member(data))
            elif word == Word.GONE:
                line.end()
        elif word == Word.ARRIVE and self._turning_away:
            self.say(Word.NEWS, number, _encode(Left(())))
        elif word == Word.ARRIVE and self in self._links:
            try:
                arrival = msgpack.decode(data, type=Arrival)
                wire = self._wires.get(arrival.wire)
                if not (isinstance(wire, type) and issubclass(wire, Traits)):
                    raise LookupError(f"this node has no wire {arrival.wire}")
            except Exception as error:
                log.error("A player from another node cannot be served: {error}", error=str(error))
                self.say(Word.ABORT, number)
            else:
                self.lines[number] = RemoteLine(self, number, wire, arrival)
        elif word == Word.HELLO:
            self.front = number
        elif word == Word.CALL:
            Deferred.fromCoroutine(self._obey(number, data))

    async def _obey(self, number: int, data: bytes) -> None:
        try:
            call = msgpack.decode(data, type=Call)
            outcome = Outcome(await self.hall.nodes.obey(call.topic, call.data))
        except Refusal as refusal:
            outcome = Outcome(refusal=refusal.reason, cause=refusal.cause)
        except StoreError as error:
            outcome = Outcome(refusal=str(error))
        except Exception:
            log.failure("Another node's call failed")
            outcome = Outcome(refusal="it failed, and its log says why")
        self.say(Word.OUTCOME, number, encode(outcome))

    def turn_away(self) -> None:
        """Send back every login, from now on too, so that its front tries again."""
        self._turning_away = True
        for number, line in list(self.lines.items()):
            if line.player.room is None:
                self.say(Word.NEWS, number, _encode(Left(line.player.seen)))
                line.end()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self._links.discard(self)
        lines, self.lines = self.lines, {}
        for line in lines.values():
            line.end()


class RemoteLine:
    """The way to a player at the front, for one request or for as long as they are at a table."""

    def __init__(self, link: Inbound, number: int, wire: type[Traits], arrival: Arrival) -> None:
        self._link, self._number, self._gate = link, number, link.hall.gate
        self.player = Player(link.hall, self, wire, arrival.address)
        self.player.seen, self.player.member = arrival.seen, arrival.member
        self._serving = self._told = self._over = False
        #: The front is told that a request is served once all that came of it has been sent.
        self._owed: Served | None = None

    async def serve(self, data: bytes) -> None:
        player, request, handled, accepted = self.player, None, True, False
        if self._over:
            return
        self._serving, self._told = True, False
        try:
            if (pending := player.serve(request := _decode(data))) is not None:
                await pending
            accepted = True
        except Elsewhere:
            handled = False
        except Refusal as refusal:
            player.refuse(refusal, request)
        except Exception:
            log.failure("A request failed")
            self.close("error")
        self._serving = False
        if player.room is None:
            self._send(Served(handled, accepted, False, player.seen), self._told, last=True)
        else:
            self._owed = served = Served(handled, accepted, True, ())
            player.hall.journal.when_safe(partial(self._settle_up, served))
            self._settle_up_if_paused()

    def become(self, member: Member | None) -> None:
        serving, self._serving = self._serving, True  # So that `left` is told before the end.
        self.player.become(member)
        self._serving = serving
        self.moved(self.player.room is not None)

    @property
    def voice(self) -> str:
        return "relayed in detail" if self.player.detailed else "relayed"

    def tell(self, news: News) -> bytes:
        self.repeat(data := _encode(news) + b"\n")
        return data

    def repeat(self, data: bytes) -> None:
        self._told = True
        if not self._over:
            self._gate.hold(self, data)

    def reply(self, news: News, relayed: bool = False) -> None:
        self._send(news, hold=False)
        self._settle_up_if_paused()

    def moved(self, at_table: bool) -> None:
        if not (at_table or self._serving):
            self._send(Left(self.player.seen), last=True)

    def close(self, why: Why) -> None:
        self._send(Closed(why), last=True)

    def write(self, data: bytes | bytearray) -> None:
        if self._link.lines.get(self._number) is self:
            self._link.say(Word.NEWS, self._number, bytes(data))

    def abort(self) -> None:
        self._link.say(Word.ABORT, self._number)
        self.end()

    def end(self) -> None:
        self._over = True
        self._link.lines.pop(self._number, None)
        self.player.disconnect()

    def _settle_up(self, served: Served | None) -> None:
        if served is not None and served is self._owed:
            self._owed = None
            self.write(_encode(served))

    def _settle_up_if_paused(self) -> None:
        """Or the front would hold back the requests that should be refused."""
        if self.player.hall.journal.trouble:
            self._settle_up(self._owed)

    def _send(self, item: object, hold: bool = True, last: bool = False) -> None:
        if not self._over:
            (self._gate.hold if hold else self._gate.reply)(self, _encode(item) + b"\n")
            if last:
                self._over = True
                self._link.hall.journal.when_safe(self.end)
