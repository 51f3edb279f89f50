"""The club's parts, put together and joined to a hall."""

from collections.abc import Awaitable, Callable
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.logger import Logger

from gamehall.club import mine, waker
from gamehall.club.eraser import Eraser
from gamehall.club.membership import Membership
from gamehall.club.push import Push
from gamehall.club.renamer import Renamer
from gamehall.club.roll import Roll, signed_in
from gamehall.club.scorer import Scorer
from gamehall.hall import messages as m
from gamehall.hall import names
from gamehall.hall.hall import Hall
from gamehall.hall.player import Player
from gamehall.kit import Refusal
from gamehall.looping import looping
from gamehall.store.interfaces import StoreError
from gamehall.store.none import NoClub

log = Logger()

#: Serves one type of request. What it returns is the reply, and a `Refusal` becomes an error.
Handler = Callable[[Player, Any], Awaitable[m.Message | None]]


class Club:
    def __init__(self, hall: Hall) -> None:
        self.hall, self.store = hall, hall.store.club
        self.roll = Roll(hall)
        self.membership = membership = Membership(hall, self.roll)
        self.scorer = scorer = Scorer(hall)
        self.eraser = Eraser(hall, self.roll)
        self.renamer = Renamer(hall, self.roll)
        self.push = push = Push(hall)
        self.handlers: dict[type[m.ClubRequest], Handler] = {
            m.SignUpRequest: membership.sign_up,
            m.SignInRequest: membership.sign_in,
            m.LinkUpRequest: membership.link_up,
            m.SignOutRequest: membership.sign_out,
            m.RenameRequest: self._rename,
            m.LinkRequest: membership.link,
            m.DevicesRequest: membership.devices,
            m.RevokeRequest: membership.revoke,
            m.EraseRequest: self._erase,
            m.MineRequest: self._mine,
            m.PushRequest: push.describe,
            m.SubscribeRequest: push.subscribe,
            m.UnsubscribeRequest: push.unsubscribe,
        }
        #: What is done from the start, with the seconds between one time and the next.
        self.chores: dict[Callable[[], Awaitable[None]], float] = {
            partial(waker.wake, hall): 5,
            scorer.sweep: 60,
            self.roll.check_all: 60,
            hall.doorman.make_rounds: 60,
        }
        self._loops: list[LoopingCall] = []
        hall.desk = self._serve
        hall.context.on_ended = lambda match: self.aside(partial(scorer.settle, match))
        hall.context.on_asked = lambda *asked: self.aside(partial(push.asked, *asked))
        hall.context.on_claimed = lambda member, match, seat: self.aside(
            partial(scorer.settle, match, (seat, member))
        )

    def start(self) -> None:
        if isinstance(self.store, NoClub):
            return
        for chore, seconds in self.chores.items():
            self._loops.append(loop := looping(self.hall.clock, partial(self.aside, chore)))
            loop.start(seconds)

    def stop(self) -> None:
        while self._loops:
            self._loops.pop().stop()

    def aside(self, work: Callable[[], Awaitable[None]]) -> Deferred[None]:
        """For work that nobody waits for, and that a chore makes up for if the store fails."""

        async def see_through() -> None:
            try:
                await work()
            except StoreError as error:
                if self._loops and not self.hall.journal.trouble:
                    log.warn("The club's work is put off: {why}", why=str(error))
            except Exception:
                log.failure("The club's work failed")

        return Deferred.fromCoroutine(see_through())

    async def _serve(self, player: Player, request: m.ClubRequest) -> None:
        if type(request) not in self.handlers:
            raise Refusal("this hall does not offer that")
        self.hall.journal.check_open()
        try:
            reply = await self.handlers[type(request)](player, request)
        except StoreError as error:
            log.error("A member's request failed: {error}", error=str(error))
            raise Refusal("the server cannot use its store just now", "unavailable") from None
        if reply is not None:
            player.line.reply(reply)

    async def _mine(self, player: Player, request: m.MineRequest) -> m.MineMessage:
        member = signed_in(player)
        await self.hall.journal.safe()
        await self.scorer.caught_up()
        return await mine.mine(self.hall, member.id, request.before)

    async def _rename(self, player: Player, request: m.RenameRequest) -> m.MemberMessage | None:
        member = signed_in(player)
        if await self.renamer.rename(member.id, request.name) != member.name:
            return None  # Each of their devices has been told.
        return m.MemberMessage(member.name, None, member.id, member.organiser)

    async def _erase(self, player: Player, request: m.EraseRequest) -> None:
        member = signed_in(player)
        if names.key(request.name) != names.key(member.name):
            raise Refusal(f"to erase yourself, give your name: {member.name}", "malformed")
        await self.eraser.erase(member.id)
