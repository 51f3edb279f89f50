"""Joins a link, its wire and its player: requests in order, within rates, and none at length."""

from collections import deque
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall.hall import messages as m
from gamehall.hall.at_table import Pending
from gamehall.hall.audience import Why
from gamehall.hall.directory import Elsewhere
from gamehall.hall.news import Keyed, News, Report
from gamehall.hall.player import BURST, COSTS, PER_SECOND, Player
from gamehall.kit import Refusal
from gamehall.wires.link import Link
from gamehall.wires.wire import AtOnce, Wire

log = Logger()


class _Backlog(deque[Any]):
    """Frames that wait their turn, and perhaps last the refusal that ends the connection."""

    #: Roughly how many bytes they come to.
    size = 0


class Connection:
    """The link's protocol, and the player's `Line`. Whatever goes wrong ends only this one."""

    __slots__ = ("_awaits", "_backlog", "_gate", "_outlet", "link", "player", "voice", "wire")

    #: After so many requests, or so many bytes of replies, the other connections get a turn.
    AT_ONCE, BYTES_AT_ONCE = 8, 32 * 1024
    #: Roughly how many bytes of frames may wait their turn.
    MAX_BACKLOG = 128 * 1024

    def __init__(self, link: Link, wire: Wire) -> None:
        self.link, self.wire = link, wire
        self.player = Player(link.links.hall, self, type(wire), link.address)
        self._gate, self._outlet = link.links.hall.gate, link.outlet
        self._awaits = self.voice = ""
        self._backlog: _Backlog | None = None

    # From the link

    def makeConnection(self, transport: object) -> None:
        pass

    def dataReceived(self, data: bytes) -> None:
        working, pending, heard = self._backlog is not None, None, False
        if self._backlog and isinstance(self._backlog[-1], Refusal):
            return
        try:
            for frame in self.wire.feed(data):
                self._spend(0.25 if frame is None else 1)
                if frame is None:
                    continue
                if heard or working:
                    self._queue(frame)
                else:
                    pending = self._handle(frame)
                heard = True
                if self.link.closing:
                    break
        except Refusal as refusal:
            self._queue(refusal)
        except (Exception, SystemExit):
            self._break()
        if self.wire.done or self.wire.awaits or self._awaits:
            self._heed(afresh=heard)
        if not working and (pending is not None or self._backlog):
            self._backlog = self._backlog or _Backlog()
            Deferred.fromCoroutine(self._work_off(self._backlog, pending))

    def input_ended(self) -> None:
        if self._backlog is None:
            self.close("asked")

    def heartbeat(self, silence: int) -> None:
        try:
            if data := self.wire.heartbeat(silence):
                self._outlet.write(data)
        except (Exception, SystemExit):
            self._break()
        self._heed()

    def fail(self, refusal: Refusal) -> None:
        self.player.refuse(refusal)
        self.close("refused")

    def connectionLost(self, reason: object = None) -> None:
        self.player.disconnect()
        self.player.line = _NOBODY  # So that both are freed without the collector.

    # From the hall

    def tell(self, news: News) -> bytes:
        wire = self.wire
        try:
            if data := wire.write(news):
                self._gate.held[self._outlet] += data
        except (Exception, SystemExit):
            self._break()
            return b""
        if wire.done or wire.awaits is not self._awaits:
            self._heed()
        return data

    def repeat(self, data: bytes) -> None:
        self._gate.held[self._outlet] += data

    def reply(self, news: News, relayed: bool = False) -> None:
        try:
            data = self.wire.write(news)
            if data and (relayed or self.player.relay is not None):
                self._outlet.write(data)  # This node's journal has no part in it.
            elif data:
                self._gate.reply(self._outlet, data)
        except (Exception, SystemExit):
            self._break()
        self._heed()

    def moved(self, at_table: bool) -> None:
        self.link.allow("log in", None if at_table else self.link.LOGIN_TIME)
        if at_table:
            self.voice = self.wire.voice
            self.link.read_with_others()

    def close(self, why: Why) -> None:
        if not self.link.closing:
            with log.failuresHandled("A wire raised"):
                if data := self.wire.goodbye(why):
                    self._gate.reply(self._outlet, data)
            self.link.close()
            self.wire, self.voice, self.player.gone = _NOBODY, "", True
            self.player.hall.clock.callLater(0, self.player.disconnect)

    def _handle(self, frame: Any) -> Pending:
        request = None
        try:
            request = self.wire.read(frame)
            if type(request) is m.AnswerRequest and self.player.relay is None:
                self.player.answer(request)
            elif (pending := self._handle_other(request)) is not None:
                return self._see_through(
                    pending, request.login if type(request) is Keyed else request
                )
        except Refusal as refusal:
            self.player.refuse(refusal, request)
        except (Exception, SystemExit):
            self._break()
        return None

    def _handle_other(self, request: m.Request | Report | Keyed | bytes | None) -> Pending:
        player = self.player
        if type(request) is m.AnswerRequest:
            return player.handle(request)
        if isinstance(request, bytes) and (type(request) is AtOnce or player.relay is not None):
            self._outlet.write(request)
        elif isinstance(request, bytes):
            self._gate.hold(self._outlet, request)
        elif request is not None:
            player.address, player.ip = self.link.address, self.link.ip
            if player.room is None and player.relay is None:
                self.moved(at_table=False)
            try:
                self._spend(COSTS.get(type(request), 1) - 1)
            except Refusal as refusal:
                self.fail(refusal)
            else:
                before = self._gate.holding(self._outlet)
                pending = player.handle(request)
                # A long game's view is dear, so each 4 KiB of a reply past 16 counts as a message.
                size = self._gate.holding(self._outlet) - before
                player.allowance.left -= max(0, size // 4096 - 4)
                return pending
        return None

    async def _see_through(self, pending: Pending, request: Any) -> None:
        try:
            while pending is not None:
                try:
                    await pending
                    pending = None
                except Elsewhere as elsewhere:
                    assert self.link.links.seek is not None
                    pending = self.link.links.seek(self.player, request, elsewhere.node)
        except Refusal as refusal:
            self.player.refuse(refusal, request)
        except (Exception, SystemExit):
            self._break()

    async def _work_off(self, backlog: _Backlog, pending: Pending) -> None:
        hall, count = self.player.hall, 0
        while True:
            if pending is not None:
                await pending
            count += 1
            full = self._gate.holding(self._outlet) > self.BYTES_AT_ONCE
            if backlog and (full or count % self.AT_ONCE == 0):
                await deferLater(hall.clock, 0)
                if not hall.journal.trouble:
                    await hall.journal.safe()
            if self.link.closing or not backlog:
                break
            frame = backlog.popleft()
            backlog.size -= _size_of(frame)
            if isinstance(frame, Refusal):
                self.fail(frame)
                break
            pending = self._handle(frame)
            self._heed()
        self._backlog = None
        if self.link.input_ended:
            self.close("asked")

    def _queue(self, frame: Any) -> None:
        if self._backlog is None:
            self._backlog = _Backlog()
        self._backlog.append(frame)
        self._backlog.size += _size_of(frame)
        if self._backlog.size > self.MAX_BACKLOG:
            self._backlog.clear()
            self.fail(Refusal("too much was sent without waiting for an answer", "limit"))

    def _spend(self, cost: float) -> None:
        allowance = self.player.allowance
        if allowance.left > BURST:  # It has earned, and the time does not matter.
            allowance.left = BURST - cost
        elif not allowance.spend(self.player.hall.clock.seconds(), cost):
            limit = f"{BURST} at once and {PER_SECOND} a second"
            raise Refusal(f"too many messages: the limit is {limit}", "limit")

    def _heed(self, afresh: bool = False) -> None:
        """Do what the wire's attributes ask."""
        awaits = self.wire.awaits
        if self.wire.done:
            self.close("asked")
        elif afresh or awaits != self._awaits:
            self.link.allow(self._awaits, None)
            self.link.allow(awaits, self.link.MESSAGE_TIME if awaits else None)
        self._awaits = awaits

    def _break(self) -> None:
        log.failure("A connection raised, and is closed")
        self.close("error")


def _size_of(frame: object) -> int:
    return len(frame if isinstance(frame, bytes) else repr(frame))


class _Nobody:
    """Stands for the wire of a connection that is closing, and the line of one that has gone."""

    done, awaits, voice = False, "", ""

    def tell(self, *_: object, **__: object) -> None:
        pass

    reply = moved = close = write = tell


_NOBODY: Any = _Nobody()
