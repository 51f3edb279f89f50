"""Runs one game in a room: journals each step, tells it, and keeps the game moving."""

from __future__ import annotations

import traceback
from collections.abc import Sequence
from typing import TYPE_CHECKING

import msgspec
from twisted.internet.defer import CancelledError, Deferred, succeed
from twisted.internet.interfaces import IDelayedCall
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall.hall.clock import TurnClock
from gamehall.hall.names import new_match_id
from gamehall.hall.player import Telling
from gamehall.kit import Prompt, Refusal
from gamehall.kit.chance import alternated, new_seed
from gamehall.kit.events import Pause
from gamehall.kit.interfaces import robots_of
from gamehall.kit.match import Match, Step
from gamehall.kit.prompts import Answer
from gamehall.store.records import MatchRecord

if TYPE_CHECKING:
    from gamehall.hall.room import Room

log = Logger()
_encode = msgspec.json.Encoder().encode


class Dealer:
    """Robots and the clock run only while a person is present and the store works."""

    #: With no pace, this many pauses pass before other tables get their turn.
    PAUSES_AT_ONCE = 20

    def __init__(self, room: Room, match: Match, match_id: str) -> None:
        self.room = room
        self.match = match
        self.id = match_id
        #: The open prompts by seat, each with that seat's number for the step that asked it.
        self.asked = {at: (self.n_for(at), prompt) for at, prompt in match.table.prompts.items()}
        self._house = room.house
        self._stopped = False
        self._running = False
        self._robots: dict[int, Deferred[None]] = {}
        #: The open prompts, as in `asked`, that have run out of time.
        self._late: tuple[tuple[int, Prompt], ...] = ()
        self._beats: float = 0
        self._pause: IDelayedCall | None = None
        self._clock = TurnClock(room.house.clock, self._out_of_time)

    @classmethod
    def begin(cls, room: Room) -> Dealer:
        """A new game, entered in the journal."""
        game, match_id = room.game, new_match_id()
        last = None if room.dealer is None else room.dealer.match.seed
        match = Match(game, room.settings, alternated(new_seed(), last, len(room.seats)))
        room.settings = match.settings  # With any option that the game has gained since.
        room.house.outbox.batch.begun.append(
            MatchRecord(
                match_id, room.code, game.name, game.title, match.version, room.settings,
                match.seed, room.seats.names, room.public, room.house.clock.seconds(),
            )
        )  # fmt: skip
        return cls(room, match, match_id)

    @property
    def n(self) -> int:
        """The number of the latest step, counted over all the room's games."""
        return self.room.offset + self.match.steps

    def n_for(self, seat: int | None) -> int:
        """The same, less the steps that this seat may not know of."""
        return self.room.offset + self.match.steps_told(seat)

    @property
    def time_left(self) -> float | None:
        return self._clock.left if self.asked else None

    def answer(self, seat: int, answer: Sequence[str], number: int | None = None) -> None:
        """Take an answer to the prompt with this number, or with none, to whichever is open."""
        asked = self.asked.get(seat)
        if number is not None and (asked is None or asked[0] != number):
            raise Refusal("that prompt is no longer open", "stale")
        if asked is None:
            raise Refusal("it is not your turn")
        move = self.match.steps + 1
        try:
            step = self.match.answer(seat, answer)
            self._house.outbox.moves += 1
            self._publish(step)
        except Refusal:
            raise
        except Exception as error:
            self._crash(error, move, seat)
        else:
            if not self.asked:
                self._go_on()

    def suggest(self, seat: int, hint: bool = False) -> Deferred[Answer]:
        """What the seat's robot would answer or, for a hint, the game's best."""
        room, prompt = self.room, self.asked[seat][1]
        if prompt.automatic:
            return succeed(prompt.choices)
        robots = robots_of(room.game)
        robot = next(iter(robots)) if hint else room.seats[seat].robot
        robot = robot if robot in robots else room.robot
        return self._house.thinker.think(room.game, robot, self.match.turn(seat))

    def review(self) -> None:
        """Start or stop robots and the clock, after a change at the seats or in the store."""
        if self._stopped:
            return
        seats = self.room.seats
        self._running = self.room.seats.anyone_present and not self._house.outbox.trouble
        if not self._running:
            self._late = ()
        for seat, asked in self.asked.items():
            if self._running and (seats[seat].robot or asked in self._late):
                self._call_robot(seat, self._house.policy.pace)
            else:
                self._call_off_robot(seat)
        self._clock.allow(self.room.turn_clock if self._running else 0)
        if not self.asked and self._pause is None:
            self._resume()

    def stop(self) -> None:
        self._stopped, self._running, self.asked = True, False, {}
        for seat in list(self._robots):
            self._call_off_robot(seat)
        self._clock.retire()
        self.match.stop()
        if self._pause is not None and self._pause.active():
            self._pause.cancel()

    def _publish(self, step: Step) -> None:
        room, match, outbox = self.room, self.match, self._house.outbox
        table = match.table
        n, discreet = room.offset + match.steps, match.discreet
        outbox.batch.steps.append((self.id, match.steps, msgspec.Raw(_encode(step))))
        outbox.wake()

        before, self.asked = self.asked, {}
        newly = []
        for seat, prompt in table.prompts.items():
            if seat != step.seat and seat in before and before[seat][1] == prompt:
                self.asked[seat] = before[seat]
            else:
                self.asked[seat] = self.n_for(seat) if discreet else n, prompt
                newly.append(prompt)
        if self._robots:
            for seat in before:
                if self.asked.get(seat) is not before[seat]:
                    self._call_off_robot(seat)
        if newly:
            self._clock.restart()
        left = (self._clock.seconds or None) if newly else self.time_left

        events = step.events
        telling = Telling(n, events, table.view, [*self.asked], left, {})
        for player in room.players:
            if not discreet:
                player.told(telling)
            elif (at := player.seat) not in match.passed_over:
                clock = left if match.shows_clock(at) else None
                player.told(
                    Telling(self.n_for(at), events, table.view, match.waiting(at), clock, {})
                )
        for prompt in newly:
            self._ask(*self.asked[prompt.seat])
        self._beats = events[-1].beats if events and type(events[-1]) is Pause else 0

    def _ask(self, number: int, prompt: Prompt) -> None:
        if len(prompt.pieces) < prompt.count and not prompt.choices:
            raise ValueError("a prompt has no legal answer")
        seat = self.room.seats[prompt.seat]
        if seat.player is not None:
            seat.player.asked(number, prompt)
        elif seat.robot and self._running:
            self._call_robot(prompt.seat, self._house.policy.pace)

    def _go_on(self) -> None:
        """After a step that asks nothing: finish, or see out the pause."""
        for _ in range(self.PAUSES_AT_ONCE):
            if self.match.result is not None:
                self.room.finish()
                return
            if self._beats and self._house.policy.pace:
                break
            if not self._take_step():
                return
        seconds = max(0, self._beats) * self._house.policy.pace
        self._pause = self._house.clock.callLater(seconds, self._resume)

    def _resume(self) -> None:
        self._pause, self._beats = None, 0
        if self._running:
            self._go_on()

    def _take_step(self) -> bool:
        """Go on from a pause. Returns whether there is still nothing to ask."""
        move = self.match.steps + 1
        try:
            self._publish(self.match.resume())
        except Exception as error:
            self._crash(error, move, None)
            return False
        return not self.asked

    def _call_robot(self, seat: int, seconds: float) -> None:
        if seat not in self._robots:
            self._robots[seat] = Deferred.fromCoroutine(self._robot_move(seat, seconds))

    def _call_off_robot(self, seat: int) -> None:
        if seat in self._robots:
            self._robots.pop(seat).cancel()

    async def _robot_move(self, seat: int, seconds: float) -> None:
        clock = self._house.clock
        due = clock.seconds() + (0 if self.asked[seat][1].automatic else seconds)
        try:
            await deferLater(clock, 0)
            answer = await self.suggest(seat)
            if (early := due - clock.seconds()) > 0:
                await deferLater(clock, early)
            del self._robots[seat]
            try:
                self.answer(seat, answer)
            except Refusal:  # A line of text, which only the rules can test.
                self.answer(seat, self.asked[seat][1].default)
        except CancelledError:
            pass
        except Exception as error:
            self._robots.pop(seat, None)
            self._crash(error, self.match.steps + 1, seat)

    def _out_of_time(self) -> None:
        self._late = tuple(self.asked.values())
        for seat in list(self.asked):
            if seat in self.asked and not self.room.seats[seat].robot:
                self.room.out_of_time(seat)
        if self._running:
            for seat in self.asked:
                self._call_robot(seat, 0)

    def _crash(self, error: Exception, move: int, seat: int | None) -> None:
        """Stop this table alone. The exception's own words may name hidden cards, so the log gets
        its type and where it was raised."""
        log.error(
            "Game {game} {match} raised {error} at move {move} ({mover}); its table is stopped\n"
            "{where}",
            game=self.room.game.name,
            match=self.id,
            error=type(error).__name__,
            move=move,
            mover="after a pause" if seat is None else f"seat {seat + 1}",
            where="".join(traceback.format_tb(error.__traceback__)).rstrip(),
        )
        self.room.crashed()
