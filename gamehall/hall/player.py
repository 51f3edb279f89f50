"""A person, or their program, on any wire: who they are, and where each request goes."""

from typing import Protocol, get_args

from twisted.logger import Logger

from gamehall.hall import arrivals, at_table, describe, names
from gamehall.hall import messages as m
from gamehall.hall.at_table import Pending
from gamehall.hall.audience import Line, Traits
from gamehall.hall.hall import Hall
from gamehall.hall.journal import PAUSED
from gamehall.hall.limits import Allowance
from gamehall.hall.news import Keyed, Report
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.store.club.members import Member

log = Logger()

#: A player's allowance of messages.
BURST, PER_SECOND = 1000, 50
#: Messages earned by an accepted answer, so that play, mistakes and all, is never slowed.
EARNED = 30
#: What the costlier requests take from an allowance. Any other takes 1.
COSTS: dict[type, int] = {m.GamesRequest: 5, m.RulesRequest: 5, m.HintRequest: 20}
COSTS |= dict.fromkeys(
    (
        m.LobbyRequest, m.OpenRequest, m.JoinRequest, m.WatchRequest, m.ResumeRequest,
        m.PeekRequest, m.HurryRequest, m.ClaimRequest, m.PlayRequest, Keyed,
        *(each for each in get_args(m.Request) if issubclass(each, m.ClubRequest)),
    ),
    10,
)  # fmt: skip


class Relay(Protocol):
    """The way to another node, for a player whose table is there."""

    def forward(self, request: m.Request) -> Pending: ...

    def become(self, member: Member | None) -> None: ...

    def close(self) -> None: ...


class Player:
    """A request either does what it asks, or raises `Refusal` and changes nothing."""

    __slots__ = (
        "address", "allowance", "detailed", "gone", "hall", "ip", "line", "member", "offence",
        "relay", "room", "seat", "seen", "wire",
    )  # fmt: skip

    def __init__(self, hall: Hall, line: Line, wire: type[Traits], address: str) -> None:
        self.hall, self.line, self.wire, self.detailed = hall, line, wire, wire.detailed
        #: The network address that limits count against, or "" if they spare it.
        self.address = address
        #: The client's own IP address, at the node that has the connection.
        self.ip = ""
        self.allowance = Allowance(BURST, PER_SECOND)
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
                self.answer(request)
            case m.PingRequest():
                self.line.reply(m.PongMessage())
            case m.HallRequest():
                self.line.reply(describe.hall(context))
            case m.GamesRequest():
                self.line.reply(describe.games(context))
            case m.RulesRequest():
                self.line.reply(describe.rules(request, context))
            case m.LobbyRequest():
                return arrivals.show_lobby(self)
            case m.PeekRequest(code):
                return arrivals.peek(self, code)
            case m.OpenRequest() | m.JoinRequest():
                return arrivals.sit(self, request)
            case m.WatchRequest(code):
                return arrivals.watch(self, code)
            case m.ResumeRequest(token):
                return arrivals.resume(self, token.strip())
            case m.ClaimRequest(token):
                return arrivals.claim(self, token.strip())
            case m.PlayRequest(event):
                return arrivals.play(self, event)
            case _ if self.room is None:
                raise Refusal("you are not at a table")
            case _:
                return at_table.serve(context, self.room, self, request)
        return None

    def answer(self, request: m.AnswerRequest) -> None:
        room, answer = self.room, request.answer
        if room is None or self.seat is None:
            raise Refusal("log in first" if room is None else "you are only watching")
        room.answer(self.seat, (answer,) if isinstance(answer, str) else answer, request.prompt)
        self.allowance.left += EARNED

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
            arrivals.own_seat(self)
        elif self.room and (
            self.hall.doorman.keeps_out("")
            or (self.seat is not None and self.room.seating.seats[self.seat].member)
        ):
            self.room.drop(self)
            self.line.tell(m.LeftMessage("this device has been signed out"))

    def move_to(self, room: Room | None, seat: int | None) -> None:
        """With a relay, the table is at another node."""
        self.room, self.seat = room, seat
        inside = room is not None or self.relay is not None
        (self.hall.lobby.discard if inside or self.gone else self.hall.lobby.add)(self)
        self.line.moved(inside)

    def check_free(self) -> None:
        self.hall.journal.check_open()
        if self.gone:
            raise Refusal("the connection has closed")
        if self.seat is not None:
            raise Refusal("you already have a seat: leave that table first")

    def stop_watching(self) -> None:
        if self.room is not None:
            self.room.drop(self)

    async def _once_briefed(self, request: m.Request | Report | Keyed) -> None:
        await self.hall.doorman.brief()
        if (pending := self.handle(request)) is not None:
            await pending

    async def _sign_in_for(self, keyed: Keyed) -> None:
        await self.hall.desk(self, m.SignInRequest(keyed.key))
        if (pending := self.serve(keyed.login)) is not None:
            await pending
