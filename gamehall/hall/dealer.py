"""Runs one game at a table: journals each step, tells it, and keeps the game moving.

Robots and clocks run only while the store works and, unless the table is unattended, a person is
connected. A prompt's clock is set once, and can only stand still or run down.
"""

from collections.abc import Mapping, Sequence
from math import inf
from typing import Protocol

from msgspec import Struct
from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall import guard
from gamehall.hall import describe
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener, clock_for, tell_each, tell_step
from gamehall.hall.clock import Alarm, Stopwatch
from gamehall.hall.context import Context
from gamehall.hall.formats import Format
from gamehall.hall.seating import HURRY_TIME, Seating
from gamehall.kit import Prompt, Refusal, Result
from gamehall.kit.events import Deal, Pause
from gamehall.kit.match import Maker, Match, Step
from gamehall.kit.prompts import Answer

log = Logger()


class Asked(Struct, gc=False):
    """An open prompt. Its times are the stopwatch's."""

    #: The seat's number for the step that asked it.
    id: int
    prompt: Prompt
    since: float
    deadline: float
    #: What was left of its time when the table last had no clock, or was put away.
    banked: float = inf
    hurried: bool = False
    #: Its time has run out, and a robot is to answer it.
    late: bool = False


class Host(Protocol):
    """A room, as its dealer knows it."""

    players: list[Listener]
    seating: Seating
    format: Format
    offset: int

    def dealt(self) -> None: ...

    def stepped(self, newly_asked: list[int], /) -> None:
        """Only at an unattended table."""

    def out_of_time(self, seat: int, asked: Asked, /) -> None: ...

    def game_over(self, result: Result | None) -> None: ...


class Dealer:
    __slots__ = (
        "__weakref__", "_alarm", "_bell", "_context", "_host", "_hurrying", "_on_step", "_pause",
        "_robots", "_running", "_seconds", "_unattended", "_watch", "asked", "calm", "id", "match",
        "stopped",
    )  # fmt: skip

    #: With no pace, this many pauses pass before other tables get their turn.
    PAUSES_AT_ONCE = 20

    def __init__(
        self, context: Context, host: Host, match: Match, match_id: str, left: Mapping[int, float]
    ) -> None:
        """`left` has the seconds that open prompts had when the table was put away."""
        self.match, self.id = match, match_id
        self._context, self._host = context, host
        self._on_step, self._unattended = host.format.on_step, host.format.unattended
        self.asked = {
            seat: Asked(self.n(seat), prompt, 0, inf, left.get(seat, inf))
            for seat, prompt in match.table.prompts.items()
        }
        self.stopped = self._running = self._hurrying = False
        #: The seating's, kept here so that a move need not look at the seats.
        self.calm = False
        self._seconds = inf
        #: Once time is up, the robot that plays every seat.
        self._bell = ""
        self._watch = Stopwatch(context.journal)
        self._alarm = Alarm(context.clock, self._check_clocks)
        self._pause = Alarm(context.clock, self._go_on)
        self._robots: dict[int, Deferred[None]] = {}

    def n(self, seat: int | None) -> int:
        """How many steps this seat has been told of, over all the table's games."""
        return self._host.offset + self.match.steps_told(seat)

    def clocks(self) -> dict[int, float]:
        """By seat, the seconds that are left to answer, on clocks that run or have run."""
        now = self._watch.seconds()
        left = {seat: min(each.banked, each.deadline - now) for seat, each in self.asked.items()}
        return {seat: max(0, seconds) for seat, seconds in left.items() if seconds < inf}

    @property
    def busy(self) -> bool:
        """Whether the game can go on without any person."""
        return not self.stopped and (not self.asked or any(map(self.is_robots_turn, self.asked)))

    def is_robots_turn(self, seat: int) -> bool:
        asked, holder = self.asked[seat], self._host.seating.seats[seat]
        formality = asked.prompt.automatic and self._unattended and not holder.connected
        return bool(holder.robot or self._bell) or asked.late or formality

    def show(self, player: Listener) -> None:
        """The whole game so far, and any open prompt."""
        match, seat = self.match, player.seat
        waiting = match.waiting(seat) if self.asked else []
        left = clock_for(seat, self._clocks_shown(), match)
        player.line.tell(m.ViewMessage(self.n(seat), match.table.view.seen_by(seat), waiting, left))
        if seat in self.asked:
            self._ask(player, self.asked[seat])

    def answer(
        self, seat: int, answer: Sequence[str], number: int | None, by: Maker = "owner"
    ) -> None:
        """Take an answer to the prompt with this number, or with none, to whichever is open."""
        asked = self.asked.get(seat)
        if number is not None and (asked is None or asked.id != number):
            raise Refusal("that prompt is no longer open", "stale")
        if asked is None:
            raise Refusal("it is not your turn")
        move = self.match.steps + 1
        try:
            step = guard.call(self.match.answer, seat, answer)
            step.by = by
            self._publish(step)
        except Refusal:
            raise
        except Exception as error:
            self._crash(error, move, seat)
        else:
            if not self.asked:
                self._after(step)

    async def suggest(self, seat: int, robot: str) -> Answer:
        """A robot's answer. One that runs away stops the game, and this is then cancelled."""
        if (prompt := self.asked[seat].prompt).automatic:
            return prompt.choices
        try:
            return await self._host.format.suggest(self.match, seat, robot)
        except CancelledError:
            raise
        except Exception as error:
            if not self.stopped:
                self._crash(error, self.match.steps + 1, seat)
            raise CancelledError from None

    def hurry(self, by: int) -> bool:
        """Put the other people who are asked on a clock. Returns whether that is news.

        A secret wait is hurried once and whole, or hurrying would count who is asked in it.
        """
        seats, secret = self._host.seating.seats, self.match.secret is not None
        slow = [a for n, a in self.asked.items() if n != by and not (a.hurried or seats[n].robot)]
        if self._hurrying or not (slow or secret):
            return False
        self._hurrying = secret
        self._put_on_clock(slow)
        return True

    def play_out(self, robot: str) -> bool:
        """This robot finishes the game at once, whoever is there. Returns whether that is news."""
        if self._bell or self.stopped:
            return False
        self._bell = robot
        self._pause.cancel()
        for seat in list(self._robots):
            self._call_off_robot(seat)
        self.set_clocks()
        self.review()
        return True

    def set_clocks(self) -> None:
        """Start or stop the clocks, after a change at the seats or in the store."""
        seating = self._host.seating
        self.calm = seating.calm and not self._bell
        wanted = seating.anyone_connected or self._unattended or bool(self._bell)
        self._running = wanted and not self._context.journal.trouble
        self._watch.run(self._running)
        self._seconds, now = seating.clock or inf, self._watch.seconds()
        for asked in self.asked.values():
            if not asked.hurried:
                left = min(asked.banked, asked.deadline - now, self._seconds)
                asked.deadline, asked.banked = (now + left, inf) if seating.clock else (inf, left)
        self._set_alarm()

    def review(self) -> None:
        """Then start or stop the robots, and go on from a pause."""
        for seat in list(self.asked):
            if self._running and self.is_robots_turn(seat):
                self._call_robot(seat)
            else:
                self._call_off_robot(seat)
        if not self.asked and self._pause.due == inf:
            self._go_on()

    def stop(self) -> None:
        if not self.stopped:
            self.stopped, self._running, self.calm, self.asked = True, False, False, {}
            for seat in list(self._robots):
                self._call_off_robot(seat)
            self._alarm.retire()
            self._pause.retire()
            try:
                guard.call(self.match.stop)
            except Exception as error:
                self._log_fault(error, self.match.steps, None)

    def _clocks_shown(self) -> dict[int | None, float]:
        clocks = self.clocks().items()
        return {seat: round(left, 1) for seat, left in clocks if self.asked[seat].deadline < inf}

    def _put_on_clock(self, prompts: list[Asked]) -> None:
        for asked in prompts:
            asked.deadline, asked.hurried = self._watch.seconds() + HURRY_TIME, True
        self._set_alarm()

    def _publish(self, step: Step) -> None:
        host, match = self._host, self.match
        self._context.journal.step(self.id, match.steps, step)
        if self._on_step is not None:
            self._on_step(step)

        n, now, seconds = host.offset + match.steps, self._watch.seconds(), self._seconds
        before = self.asked
        asked: dict[int, Asked] = {}
        self.asked = asked
        newly = []
        for seat, prompt in match.table.prompts.items():
            if seat in before and seat != step.seat and before[seat].prompt == prompt:
                asked[seat] = before[seat]
            elif prompt.choices or len(prompt.pieces) >= prompt.count:
                number = self.n(seat) if match.discreet else n
                asked[seat] = Asked(number, prompt, now, now + seconds)
                newly.append(seat)
            else:
                raise ValueError("a prompt has no legal answer")
        if self._robots:
            for seat in before:
                if asked.get(seat) is not before[seat]:
                    self._call_off_robot(seat)

        if self._hurrying:
            self._hurrying = match.secret is not None
            self._put_on_clock([asked[seat] for seat in newly if self._hurrying])

        waiting = [*asked]
        if newly == waiting and not match.discreet:
            left = seconds if newly and seconds < inf else None
            tell_step(host.players, m.EventsMessage(n, step.events, waiting, left), match)
        elif newly or match.discreet:
            told = m.EventsMessage(n, step.events, [], None)
            tell_each(host.players, told, match, self._clocks_shown())
        else:
            left = clock_for(None, self._clocks_shown(), match)
            tell_step(host.players, m.EventsMessage(n, step.events, waiting, left), match)
        for seat in () if self._bell else newly:
            for player in host.players:
                if player.seat == seat:
                    self._ask(player, asked[seat])
                    break
        if self._alarm.due == inf > seconds:  # One that is set will ring sooner.
            self._set_alarm()
        if self._unattended or not self.calm:
            self._follow_up(step, newly)

    def _follow_up(self, step: Step, newly_asked: list[int]) -> None:
        host = self._host
        for seat in filter(self.is_robots_turn, newly_asked if self._running else ()):
            self._call_robot(seat)
        if host.seating.votes_lapse < inf and any(type(event) is Deal for event in step.events):
            self._context.clock.callLater(0, host.dealt)
        if self._unattended:
            host.stepped(newly_asked)

    @property
    def _pace(self) -> float:
        return self._context.policy.pace if self._host.players and not self._bell else 0

    def _ask(self, player: Listener, asked: Asked) -> None:
        # A client answers an automatic prompt by itself, which would pass for its player's return.
        if not (asked.prompt.automatic and self._host.seating.seats[asked.prompt.seat].robot):
            player.line.tell(describe.prompt(asked.id, asked.prompt))

    def _after(self, step: Step) -> None:
        """After a step that asks nothing: finish, or see out the pause."""
        pause = step.events[-1] if step.events else None
        if self.match.result is None and type(pause) is Pause and self._pace:
            self._pause.within(pause.beats * self._pace)
        else:
            self._go_on()

    def _go_on(self) -> None:
        for _ in range(self.PAUSES_AT_ONCE):
            if self.match.result is not None and not self.stopped:
                return self._host.game_over(self.match.result)
            if not self._running:
                return None
            move = self.match.steps + 1
            try:
                self._publish(step := guard.call(self.match.resume))
            except Exception as error:
                return self._crash(error, move, None)
            if self.asked:
                return None
            if self._pace and step.events and type(step.events[-1]) is Pause:
                return self._after(step)
        return self._pause.within(0)

    def _call_robot(self, seat: int) -> None:
        if seat not in self._robots:
            self._robots[seat] = Deferred.fromCoroutine(self._robot_move(seat))

    def _call_off_robot(self, seat: int) -> None:
        if seat in self._robots:
            self._robots.pop(seat).cancel()

    async def _robot_move(self, seat: int) -> None:
        """However short the clock, a robot keeps to the pace."""
        clock, asked = self._context.clock, self.asked[seat]
        pace = 0 if asked.prompt.automatic else self._pace
        due = (asked.since if asked.late else self._watch.seconds()) + pace
        try:
            await deferLater(clock, 0)
            answer = await self.suggest(seat, self._bell or self._host.seating.seats[seat].robot)
            if (early := due - self._watch.seconds()) > 0:
                await deferLater(clock, early)
            del self._robots[seat]
            holder = self._host.seating.seats[seat]
            by: Maker = "standin" if holder.robot or asked.late else "owner"  # Or a formality.
            by = by if holder.token else "robot"
            by = "bell" if self._bell else by
            try:
                self.answer(seat, answer, None, by)
            except Refusal:  # A line of text, which only the rules can test.
                self.answer(seat, asked.prompt.default, None, by)
        except CancelledError:
            pass
        except Exception as error:
            self._crash(error, self.match.steps + 1, seat)

    def _set_alarm(self) -> None:
        deadlines = [asked.deadline for asked in self.asked.values() if not asked.late]
        if self._running and deadlines:
            self._alarm.within(min(deadlines) - self._watch.seconds())

    def _check_clocks(self) -> None:
        for seat, asked in list(self.asked.items()):
            due = not asked.late and asked.deadline <= self._watch.seconds() + 0.001
            if due and self._running:
                asked.late = True
                self._call_robot(seat)
                if not self._host.seating.seats[seat].robot:
                    self._host.out_of_time(seat, asked)
        self._set_alarm()

    def _crash(self, error: Exception, move: int, seat: int | None) -> None:
        self._log_fault(error, move, seat)
        if seat is not None:
            self._robots.pop(seat, None)  # This may be that robot's own doing.
        self._host.game_over(None)

    def _log_fault(self, error: Exception, move: int, seat: int | None) -> None:
        what, where = guard.describe(error)
        log.error(
            "Game {game} {match} {what} at move {move} ({mover}); its table is stopped\n{where}",
            game=self.match.game.name,
            match=self.id,
            what=what,
            move=move,
            mover="after a pause" if seat is None else f"seat {seat + 1}",
            where=where,
        )
