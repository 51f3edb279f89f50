"""A person, or their program, on any wire: what each of their requests does."""

from collections.abc import Coroutine
from contextlib import suppress
from typing import Any, Protocol, get_args

from twisted.internet.defer import CancelledError
from twisted.logger import Logger

from gamehall.hall import claims, describe, manners, names
from gamehall.hall import messages as m
from gamehall.hall.audience import Line, Traits
from gamehall.hall.context import robot_named
from gamehall.hall.directory import NO_TABLE
from gamehall.hall.hall import Hall
from gamehall.hall.journal import PAUSED
from gamehall.hall.limits import Allowance
from gamehall.hall.news import Keyed, Report
from gamehall.hall.room import UNKNOWN_TOKEN, Room
from gamehall.hall.usher import Login
from gamehall.kit import Refusal
from gamehall.store.club.members import Member

log = Logger()

#: What serving a request returns: nothing, or the rest of the work if it must wait.
Pending = Coroutine[Any, Any, object] | None

#: What the costlier requests take from an allowance. Any other takes 1.
COSTS: dict[type, int] = {m.GamesRequest: 5, m.RulesRequest: 5, m.HintRequest: 20}
COSTS |= dict.fromkeys((m.LobbyRequest, m.OpenRequest, m.WatchRequest, m.ResumeRequest), 10)
COSTS |= dict.fromkeys((m.JoinRequest, m.PeekRequest, m.HurryRequest, m.ClaimRequest, Keyed), 10)
COSTS[m.PlayRequest] = 10
COSTS |= dict.fromkeys(
    (each for each in get_args(m.Request) if issubclass(each, m.ClubRequest)), 10
)


class Relay(Protocol):
    """The way to another node, for a player whose table is there."""

    def forward(self, request: m.Request) -> Pending: ...

    def become(self, member: Member | None) -> None: ...

    def close(self) -> None: ...


class Player:
    """A request either does what it asks, or raises `Refusal` and changes nothing."""

    __slots__ = (
        "address", "allowance", "gone", "hall", "ip", "line", "member", "offence", "relay", "room",
        "seat", "seen", "wire",
    )  # fmt: skip

    BURST, PER_SECOND = 1000, 50
    #: Messages earned by an accepted answer, so that play, mistakes and all, is never slowed.
    EARNED = 30

    def __init__(self, hall: Hall, line: Line, wire: type[Traits], address: str) -> None:
        self.hall, self.line, self.wire = hall, line, wire
        #: The network address that limits count against, or "" if they spare it.
        self.address = address
        #: The client's own IP address, at the node that has the connection.
        self.ip = ""
        self.allowance = Allowance(self.BURST, self.PER_SECOND)
        self.member: Member | None = None
        self.room: Room | None = None
        self.seat: int | None = None
        self.seen: tuple[tuple[str, int], ...] = ()
        self.relay: Relay | None = None
        #: Set once the connection has gone, so that a login that was under way takes no seat.
        self.gone = False
        #: The last refusal, on a wire for which that is a dismissal.
        self.offence = ""
        hall.lobby.add(self)

    @property
    def member_id(self) -> str:
        return self.member.id if self.member else ""

    def handle(self, request: m.Request | Report | Keyed) -> Pending:
        """Here, or at the node that has the player's table."""
        if type(request) is m.AnswerRequest and self.relay is None:
            self._answer(request)
            return None
        if type(request) is not m.AnswerRequest:
            if not self.hall.doorman.briefed:
                return self._once_briefed(request)
            self.hall.limits.request(self.address, COSTS.get(type(request), 1))
            self.hall.doorman.check(request, self.member_id, self.ip)
        if isinstance(request, Report):
            if self.hall.reports.spend(self.hall.clock.seconds()):
                log.info("A client reports: {text!r}", text=names.one_line(request.text)[:200])
            return None
        if isinstance(request, Keyed):
            return self._sign_in_for(request)
        if isinstance(request, m.ClubRequest):
            return self.hall.desk(self, request)
        if self.relay is None or isinstance(request, m.PingRequest | m.HallRequest):
            return self.serve(request)
        return self.relay.forward(request)

    def serve(self, request: m.Request) -> Pending:
        context = self.hall.context
        match request:
            case m.AnswerRequest():
                self._answer(request)
            case m.PingRequest():
                self.line.reply(m.PongMessage())
            case m.HallRequest():
                self.line.reply(describe.hall(context))
            case m.GamesRequest():
                self.line.reply(describe.games(context))
            case m.RulesRequest():
                self.line.reply(describe.rules(request, context))
            case m.LobbyRequest():
                return self._show_lobby()
            case m.PeekRequest(code):
                return self._peek(code)
            case m.OpenRequest() | m.JoinRequest():
                return self._sit(request)
            case m.WatchRequest(code):
                return self._watch(code)
            case m.ResumeRequest(token):
                return self._resume(token.strip())
            case m.ClaimRequest(token):
                return self._claim(token.strip())
            case m.PlayRequest(event):
                return self._play(event)
            case _ if self.room is None:
                raise Refusal("you are not at a table")
            case _ if not self.room.format.takes(self, request):
                return self._serve_at_table(self.room, request)
        return None

    def refuse(self, refusal: Refusal, request: object = None) -> None:
        # While paused, a refusal goes round the gate, and could tell of a move that it holds.
        if self.hall.journal.trouble and refusal.cause in ("illegal", "stale", "not_now"):
            refusal = Refusal(PAUSED, "unavailable")
        if not self.wire.resumable:
            self.offence = refusal.reason
        self.line.reply(describe.error(refusal, request))

    def disconnect(self) -> None:
        self.gone = True
        if self.room is not None:
            self.room.drop(self, offence=self.offence)
        if self.relay is not None:
            self.relay.close()
        self.hall.lobby.discard(self)

    def become(self, member: Member | None) -> None:
        """Signed in, renamed or signed out. Their seat follows: a member's is for no guest."""
        self.member = member
        if self.relay is not None:
            self.relay.become(member)
        elif member is not None:
            self._own_seat()
        elif self.room and (
            self.hall.doorman.keeps_out("")
            or (self.seat is not None and self.room.seating.seats[self.seat].member)
        ):
            self.room.drop(self)
            self.line.tell(m.LeftMessage("this device has been signed out"))

    def move_to(self, room: Room | None, seat: int | None) -> None:
        """With a relay, the table is at another node."""
        self.room, self.seat = room, seat
        at_table = room is not None or self.relay is not None
        (self.hall.lobby.discard if at_table or self.gone else self.hall.lobby.add)(self)
        self.line.moved(at_table)

    def check_free(self) -> None:
        self.hall.journal.check_open()
        if self.gone:
            raise Refusal("the connection has closed")
        if self.seat is not None:
            raise Refusal("you already have a seat: leave that table first")

    def stop_watching(self) -> None:
        if self.room is not None:
            self.room.drop(self)

    # In the lobby

    async def _show_lobby(self) -> None:
        tables = await self.hall.directory.listing()
        self.line.reply(m.LobbyMessage([describe.listed(t, self.hall.context) for t in tables]))

    async def _peek(self, code: str) -> None:
        self.hall.journal.check_open()
        found = await self.hall.directory.peek(names.read_code(code))
        if isinstance(found, Room):
            self.line.tell(m.LobbyMessage([found.describe().table]))
        else:
            self.line.tell(m.LobbyMessage([describe.listed(found, self.hall.context, "away")]))

    async def _sit(self, request: Login) -> None:
        read = names.one_line if self.wire.own_names else names.read_name
        request.name = read(request.name) if self.member is None else self.member.name
        self.check_free()
        room, number = await self.hall.usher(self, request)
        self.check_free()
        self.stop_watching()
        room.sit(self, request.name, number)
        self._own_seat()
        if isinstance(request, m.OpenRequest) and request.fill and self.room is room:
            self.serve(m.RobotRequest())

    async def _watch(self, code: str) -> None:
        room = await self._find(names.read_code(code), NO_TABLE)
        room.check_unlocked(watching=True)
        if len(room.players) >= room.MOST:
            raise Refusal("that table has as many spectators as it can take", "limit")
        self.stop_watching()
        room.watch(self)

    async def _resume(self, token: str) -> None:
        room = await self._find(names.code_in(token), UNKNOWN_TOKEN)
        number = room.seat_of(self, token)
        self.stop_watching()
        room.reclaim(self, number, token)
        self._own_seat()

    def _own_seat(self) -> None:
        if self.member is not None and self.room is not None and self.seat is not None:
            with suppress(Refusal):  # They have another, so this one stays a guest's.
                claims.claim(self.hall.context, self.room, self.member, self.seat)

    async def _once_briefed(self, request: m.Request | Report | Keyed) -> None:
        await self.hall.doorman.brief()
        if (pending := self.handle(request)) is not None:
            await pending

    async def _play(self, event: str) -> None:
        self.hall.journal.check_open()
        room, number = await self.hall.find_fixture(self, event)
        if self.gone or self.member is None:
            raise Refusal("sign in first")
        self.wire.check_game(room.game, room.table.settings)
        if self.room is room:
            room.detach(self)
        self.stop_watching()
        room.sit(self, self.member.name, number)

    async def _sign_in_for(self, keyed: Keyed) -> None:
        await self.hall.desk(self, m.SignInRequest(keyed.key))
        if (pending := self.serve(keyed.login)) is not None:
            await pending

    async def _claim(self, token: str) -> None:
        self.hall.journal.check_open()
        code = names.code_in(token)
        room = None if code is None else await self.hall.directory.find(code, self.address)
        if self.member is None:
            raise Refusal("sign in first")
        if room is None:
            raise Refusal(UNKNOWN_TOKEN, "not_found")
        if room.seating.seat_of(self.member.id) is None:
            claims.claim(self.hall.context, room, self.member, room.guests_seat(token))
        self.line.tell(m.ClaimedMessage(room.code))

    async def _find(self, code: str | None, missing: str) -> Room:
        self.check_free()
        room = None if code is None else await self.hall.directory.find(code, self.address)
        if room is None:
            raise Refusal(missing, "not_found")
        self.check_free()
        return room

    # At a table

    def _answer(self, request: m.AnswerRequest) -> None:
        room, answer = self.room, request.answer
        if room is None or self.seat is None:
            raise Refusal("log in first" if room is None else "you are only watching")
        room.answer(self.seat, (answer,) if isinstance(answer, str) else answer, request.prompt)
        self.allowance.left += self.EARNED

    def _serve_at_table(self, room: Room, request: m.Request) -> Pending:
        if isinstance(request, m.LeaveRequest):
            room.drop(self, for_good=request.for_good or not room.format.unattended)
            self.line.tell(m.LeftMessage("you have left the table"))
            return None
        self.hall.journal.check_open()
        if self.seat is not None:
            room.act(self.seat)
        match request:
            case m.SyncRequest():
                room.sync(self)
            case _ if self.seat is None:
                raise Refusal("you are only watching")
            case m.RobotRequest(number, robot):
                room.call_robots(number, robot and robot_named(room.game, robot))
            case m.ChatRequest():
                room.say(self.seat, request)
            case m.AgainRequest(match) if match in (None, room.table.match):
                self.hall.context.check_not_draining()
                if room.seating.phase in ("playing", "stopped"):
                    self.hall.limits.check_games(self.address)
                room.vote(self, self.seat)
            case m.HurryRequest():
                room.hurry(self.seat)
            case m.HintRequest():
                return self._hint(room, self.seat)
            case m.MuteRequest() | m.RemoveRequest() | m.LockRequest():
                manners.serve(room, self, self.seat, request)
        return None

    async def _hint(self, room: Room, seat: int) -> None:
        if sum(bool(each.token) for each in room.seating.seats) > 1:
            raise Refusal("hints are only for a table with no other person")
        if room.dealer is None or seat not in room.dealer.asked:
            raise Refusal("it is not your turn")
        number, robot = room.dealer.asked[seat].id, self.hall.context.default_robot(room.game)
        try:
            self.line.tell(m.HintMessage(number, await room.dealer.suggest(seat, robot)))
        except CancelledError:
            raise Refusal("the game has stopped") from None
