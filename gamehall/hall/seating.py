"""Who sits where, and when a game starts, as a state machine with no reactor and no I/O.

`Seating.happen` takes a happening and the time. It returns effects, and sets `deadline`, the time
at which it next wants a `Tick`. A happening that is refused changes nothing. It always holds that:

- A vote counts only while its person is present, and ends with the phase in which it was cast.
  At an unattended table, where nobody is expected to stay, a wish to start outlasts their visit.
- A game is thrown away only at the moment when the last of its people votes for that.
- A game never starts while the table waits for someone who has not asked for it.
"""

from math import inf
from typing import Literal, Protocol

from msgspec import Struct, structs

from gamehall.hall import happenings as h
from gamehall.hall import names
from gamehall.kit import Refusal
from gamehall.store.records import SeatRecord

Phase = Literal["waiting", "playing", "finished", "stopped"]
State = Literal["empty", "robot", "present", "idle", "away", "standin"]

#: What each state of a seat can become.
NEXT: dict[State, set[State]] = {
    "empty": {"present", "robot"},
    "robot": {"present", "robot"},
    # The owner is connected, and plays.
    "present": {"present", "idle", "away", "standin", "robot", "empty"},
    # The owner is connected but silent, and a robot plays until they do anything.
    "idle": {"present", "away", "standin", "robot", "empty"},
    # The owner has dropped, and the table waits.
    "away": {"present", "away", "standin", "robot", "empty"},
    # The owner has gone, and a robot plays until they come back.
    "standin": {"present", "robot", "empty"},
}

#: Seconds that votes in mid-game last after the latest, and that the silent have once hurried.
VOTE_TIME = HURRY_TIME = 60
#: For so many seconds, asking again for a new game is taken for the same press.
ECHO_TIME = 5
#: After so many time-outs running, a robot stands in.
TIME_OUTS = 2


class Terms(Protocol):
    """The questions of policy that seating asks. Times are in seconds."""

    #: Whether strangers meet here, so that nobody may keep a seat from them.
    public: bool
    #: How long the table stays in memory once everyone has gone.
    grace: float
    #: How long someone who cannot ask for robots waits for them, at a public table.
    fill_after: float
    #: Whether play goes on with nobody connected, so that to be away is no fault.
    unattended: bool
    #: What the table is told of someone who takes up a seat that was held for them.
    arrival: str

    def hold(self, playing: bool) -> float: ...

    def robot(self) -> str: ...

    def clock(self, people: int) -> float: ...

    def may_start(self) -> bool: ...


class Seat(Struct, gc=False):
    state: State = "empty"
    name: str = ""
    #: The hash of the owner's token. Every person's seat has one.
    token: str = ""
    robot: str = ""
    #: Whether the seat is held for its owner between games, and whether they can return at all.
    held: bool = True
    resumable: bool = True
    #: Whether the owner wants a new game, and when they last said so.
    again: bool = False
    voted: float = -inf
    #: Until when the table waits for an owner who has dropped.
    due: float = -inf
    time_outs: int = 0
    member: str = ""

    @property
    def connected(self) -> bool:
        return self.state in ("present", "idle")

    @property
    def given_up(self) -> bool:
        """Whether its owner has left, or has been waited for in vain. They may still come back."""
        return self.state == "standin" and self.due == -inf

    @property
    def calm(self) -> bool:
        """Whether its owner's move would end no run of time-outs, no robot's stint and no vote."""
        return not (self.time_outs or self.robot or self.voted > -inf)

    def record(self) -> SeatRecord:
        awaited = self.state in ("idle", "standin") and not self.given_up
        return SeatRecord(
            self.name, self.token, self.robot, self.again, self.held, self.resumable, awaited,
            self.member,
        )  # fmt: skip


class Seating:
    __slots__ = (
        "_closes", "_effects", "_fills", "_now", "_terms", "deadline", "hurry", "phase", "seats",
        "votes_lapse",
    )  # fmt: skip

    def __init__(self, terms: Terms, phase: Phase, seats: list[SeatRecord], now: float) -> None:
        """Nobody is connected yet. Nobody's time has run while the table was only in the store."""
        self.phase = phase
        self.seats = [Seat() for _ in seats]
        #: When those who have not asked for a new game stop holding it up.
        self.hurry = inf
        #: When the votes to throw the game away lapse, if there are any.
        self.votes_lapse = inf
        self.deadline = self._closes = self._fills = inf
        self._terms, self._now = terms, now
        self._effects: list[h.Effect] = []
        for number, record in enumerate(seats):
            name, token, robot, again, held, resumable, awaited, member = structs.astuple(record)
            seat = Seat("robot", name, token, robot, held, resumable, member=member)
            if seat.token:
                seat.state = "standin" if robot else "away"
                seat.due = self._due() if awaited or not robot else -inf
                seat.voted = now if again and phase != "playing" else -inf
                seat.again = again and phase != "playing" and terms.unattended
            if seat.name:
                self.seats[number] = seat
            if seat.state == "away" and not resumable:
                self._drop(number, for_good=True)

    @property
    def anyone_connected(self) -> bool:
        return any(seat.connected for seat in self.seats)

    @property
    def calm(self) -> bool:
        """Whether no move concerns the seating."""
        return self.votes_lapse == inf and all(seat.calm for seat in self.seats)

    @property
    def wants_filling(self) -> bool:
        """Whether someone here wants a game, and a seat is empty."""
        return any(s.again for s in self.seats) and any(s.state == "empty" for s in self.seats)

    @property
    def clock(self) -> float:
        return self._terms.clock(sum(s.state in ("present", "idle", "away") for s in self.seats))

    def seat_of(self, member: str) -> int | None:
        return next((n for n, seat in enumerate(self.seats) if seat.member == member), None)

    def free(self, name: str | None, wanted: int | None, oust: bool) -> int:
        """The lowest empty seat or, with `oust`, a robot's. A guest's name must be new here."""
        numbers = self._numbers(wanted)
        free = [n for n in numbers if self.seats[n].state == "empty"]
        free += [n for n in numbers if oust and self.seats[n].state == "robot"]
        if not free:
            raise Refusal("that table is full" if wanted is None else "that seat is taken")
        others = [
            names.key(s.name) for n, s in enumerate(self.seats) if n != free[0] and not s.member
        ]
        if name is not None and names.key(name) in others:
            raise Refusal(f"someone called {name} is already at that table")
        return free[0]

    def happen(self, happening: h.Happening, now: float) -> list[h.Effect]:
        self._now, self._effects = now, []
        match happening:
            case h.Sits(number, record, needs_robots):
                self._sit(number, record, needs_robots)
            case h.Returns(number, held):
                self.seats[number].held = held
                self._take_back(number)
            case h.Claims(number, member, name):
                self.seats[number].member, self.seats[number].name = member, name
            case h.Acts(number, moved):
                self._act(number, moved)
            case h.Drops(number, for_good):
                self._drop(number, for_good)
            case h.IsRemoved(number):
                self._give_up(number)
            case h.TimesOut(number, hurried):
                seat = self.seats[number]
                seat.time_outs += TIME_OUTS if hurried else 1
                if seat.time_outs >= TIME_OUTS and not seat.robot:
                    self._stand_in(number)
            case h.Votes(number):
                self._vote(number)
            case h.Hurries(number):
                self._hurry(number)
            case h.CallsRobots(wanted, robot):
                self._call_robots(wanted, robot)
            case h.Starts() if self.phase == "waiting":
                self._begin()
                for seat in self.seats:
                    seat.due = min(seat.due, self._due())
            case h.Deals():
                self.votes_lapse = now
            case h.Ends(phase):
                self._end(phase)
        self._settle()
        return self._effects

    # Coming and going

    def _sit(self, number: int, record: SeatRecord, needs_robots: bool) -> None:
        before, playing = self.seats[number], self.phase == "playing"
        if before.state == "robot":
            self._effects.append(h.Say(f"{record.name} takes over from {before.name}", number))
        seat = Seat("present", record.name, record.token, "", record.held, record.resumable)
        seat.member = record.member
        self._replace(number, seat)
        if needs_robots and self._terms.public:
            self._fills = min(self._fills, self._now + self._terms.fill_after)
        if not playing:
            self._want_a_game(number)

    def _take_back(self, number: int) -> None:
        seat = self.seats[number]
        if seat.state != "present" and (seat.robot or not self._terms.unattended):
            self._effects.append(h.Say(f"{seat.name} {self._terms.arrival}", number))
        self._become(seat, "present")
        seat.robot = ""
        if self.phase == "waiting" or (self.phase != "playing" and seat.voted > -inf):
            self._want_a_game(number)  # As they did before they dropped.

    def _act(self, number: int, moved: bool) -> None:
        seat = self.seats[number]
        seat.time_outs = 0
        if moved and not seat.again:
            seat.voted = -inf  # Whatever they ask for now, it is no echo.
        if seat.state == "idle":
            self._take_back(number)

    def _drop(self, number: int, for_good: bool) -> None:
        seat = self.seats[number]
        if self.phase != "playing" and (for_good or not seat.held):
            self._replace(number, Seat())
            return
        seat.again &= self._terms.unattended and self.phase != "playing"
        seat.due = -inf if for_good else self._due()
        self._become(seat, "standin" if seat.robot else "away")
        if (for_good or not seat.resumable) and not seat.robot:
            self._stand_in(number)
        if not seat.resumable:
            self._replace(number, Seat("robot", seat.name, robot=seat.robot, resumable=False))

    def _due(self) -> float:
        return self._now + self._terms.hold(self.phase == "playing")

    def _give_up(self, number: int) -> None:
        """The owner loses the seat. In mid-game a robot gets it."""
        seat = self.seats[number]
        if self.phase != "playing":
            self._replace(number, Seat())
        else:
            self._seat_robot(number, seat.robot or self._terms.robot())

    # Robots

    def _call_robots(self, wanted: int | None, robot: str) -> None:
        numbers = self._numbers(wanted)
        if wanted is not None and self.seats[wanted].connected:
            raise Refusal(f"{self.seats[wanted].name} is sitting there")
        patient = self._terms.unattended
        if wanted is not None and patient and self.seats[wanted].state == "away":
            raise Refusal(f"a slow table waits for {self.seats[wanted].name}")
        for number in numbers:
            if self.seats[number].state == "away" and not patient:
                self._stand_in(number, robot)
            elif self.seats[number].state == "empty":
                self._seat_robot(number, robot)

    def _stand_in(self, number: int, robot: str = "") -> None:
        seat = self.seats[number]
        self._become(seat, "idle" if seat.connected else "standin")
        seat.robot, seat.again = robot or self._terms.robot(), False
        self._effects.append(h.Say(f"A robot plays for {seat.name}"))

    def _seat_robot(self, number: int, robot: str) -> None:
        name = names.robot_name([seat.name for seat in self.seats])
        self._replace(number, Seat("robot", name, robot=robot))

    # The next game

    def _vote(self, number: int) -> None:
        seat = self.seats[number]
        if self._now < seat.voted + ECHO_TIME and (seat.again or self.phase == "playing"):
            return
        if self.phase == "playing":
            if not seat.again:
                self._effects.append(h.Say(f"{seat.name} votes to start a new game"))
                self.votes_lapse = self._now + VOTE_TIME
            seat.again, seat.voted = True, self._now
            if all(s.again or not (s.connected or s.due > self._now) for s in self.seats):
                self._begin()
        elif seat.again and self.phase != "waiting":
            self._hurry(number)
        else:
            self._want_a_game(number)
            self._clear_leavers()

    def _want_a_game(self, number: int) -> None:
        seat = self.seats[number]
        seat.again = True
        if self.phase != "waiting":
            seat.voted = self._now
            if self._terms.public and self.clock:
                self.hurry = min(self.hurry, self._now + self.clock)

    def _hurry(self, number: int) -> None:
        seat = self.seats[number]
        if not seat.again:
            raise Refusal("ask for a new game first")
        silent = [each.name for each in self.seats if each.state == "present" and not each.again]
        if silent and self.hurry == inf:
            self.hurry = self._now + HURRY_TIME
            self._effects.append(
                h.Say(f"The next game starts in {HURRY_TIME} seconds, with or without "
                      f"{' and '.join(silent)}")
            )  # fmt: skip

    def _clear_leavers(self) -> None:
        """Whoever has left loses their seat, to the robot that stood in if there was one."""
        for number, seat in enumerate(self.seats if self.phase != "waiting" else []):
            if seat.state == "standin" or (seat.state == "robot" and not seat.resumable):
                self._seat_robot(number, seat.robot)
            elif seat.state == "away" and not seat.held and self.phase != "playing":
                self._replace(number, Seat())

    def _begin(self) -> None:
        self._effects.append(h.Begin(restarted=self.phase in ("playing", "stopped")))
        self._clear_leavers()
        self._forget_votes()
        self.phase, self.hurry, self._fills = "playing", inf, inf

    def _end(self, phase: Phase) -> None:
        self.phase = phase
        self._forget_votes()
        for seat in self.seats:
            seat.due, seat.voted = min(seat.due, self._due()), -inf
            if seat.state == "idle" and self._terms.public:  # Strangers need the seat.
                self._become(seat, "present")
                seat.robot = ""

    def _forget_votes(self) -> None:
        self.votes_lapse = inf
        for seat in self.seats:
            seat.again = False

    # What follows from any happening

    def _settle(self) -> None:
        now, seats, playing = self._now, self.seats, self.phase == "playing"
        if not any(seat.again for seat in seats):
            self.hurry = self._fills = self.votes_lapse = inf
        elif playing and self.votes_lapse <= now:
            self._effects.append(h.Say("The vote to start a new game has lapsed"))
            self._forget_votes()
        for number, seat in enumerate(seats):
            if seat.state == "away" and seat.due <= now:
                self._stop_waiting_for(number)
            elif seat.state == "standin" and seat.due <= now:
                seat.due = -inf
            elif self.hurry <= now and seat.state == "present" and not seat.again:
                self._go_on_without(number)
            if self._fills <= now and seats[number].state == "empty":
                self._seat_robot(number, self._terms.robot())
        if self.hurry <= now:
            self.hurry = inf

        if self.anyone_connected:
            self._closes = inf
            ready = all(s.again or s.robot for s in seats) and any(s.again for s in seats)
            if ready and not playing and self._terms.may_start():
                self._begin()
        else:
            self._closes = min(self._closes, now + self._terms.grace)
            if not any(seat.token for seat in seats):
                self._effects.append(h.Close(forget=True))
            elif self._closes <= now:
                over = self.phase in ("finished", "stopped")
                self._effects.append(h.Close(over and self._terms.hold(False) < inf))

        graces = [seat.due for seat in seats if seat.state in ("away", "standin")]
        times = self.hurry, self._fills, self._closes, self.votes_lapse, *graces
        self.deadline = min((time for time in times if time > now), default=inf)

    def _stop_waiting_for(self, number: int) -> None:
        """Where nobody else is waiting, a held seat stays as it is."""
        wanted = self.anyone_connected and (self._terms.public or self.phase != "waiting")
        if self.phase == "playing":
            if wanted:
                self._stand_in(number)
                self.seats[number].due = -inf
        elif wanted or not self.seats[number].held:
            self._replace(number, Seat())

    def _go_on_without(self, number: int) -> None:
        if self._terms.public or not self.seats[number].resumable:
            reason = "the others are playing again, and your seat is needed"
            self._effects.append(h.Dismiss(number, reason))
            self._give_up(number)
        else:
            self._stand_in(number)

    def _numbers(self, wanted: int | None) -> list[int]:
        check_number(wanted, len(self.seats))
        return list(range(len(self.seats))) if wanted is None else [wanted]

    def _become(self, seat: Seat, state: State) -> None:
        assert state in NEXT[seat.state], f"{seat.state} cannot become {state}"
        seat.state = state

    def _replace(self, number: int, seat: Seat) -> None:
        self._become(self.seats[number], seat.state)
        self.seats[number] = seat


def check_number(seat: int | None, seats: int) -> None:
    if seat is not None and not 0 <= seat < seats:
        raise Refusal(f"this table has {seats} seats", "malformed")
