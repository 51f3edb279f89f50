"""One game, as its settings, its seed and its steps.

Playing, recovering, replaying and checking a game are all the same fold over those.
"""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from gamehall.kit.chance import Chance
from gamehall.kit.events import Deal, Event, facts, seen_by
from gamehall.kit.interfaces import IGame, options_of
from gamehall.kit.options import settle
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Turn
from gamehall.kit.rules import Rules
from gamehall.kit.view import Result

#: Who made a step: the seat's owner, a robot on their behalf, a robot in its own seat, or one
#: that finished the game when an event's round ran out of time.
Maker = Literal["owner", "standin", "robot", "bell"]


class Step(Struct, array_like=True, gc=False):
    """A seat's answer or, with no seat, the end of a pause; and all that followed, unhidden."""

    seat: int | None
    answer: Sequence[str]
    events: list[Event]
    #: None at the end of a pause, and where it was not recorded.
    by: Maker | None = None


class Diverged(Exception):
    """The rules no longer play a recorded game the way it went."""


class Match:
    #: The most events that a robot is reminded of, in a game that never starts a new deal.
    MEMORY = 2000

    def __init__(
        self,
        game: IGame,
        settings: Mapping[str, object],
        seed: bytes,
        *,
        version: int | None = None,
        chance: Chance | None = None,
    ) -> None:
        self.game = game
        self.settings = settle(options_of(game), settings)
        self.seed = seed
        self.version = game.version if version is None else version
        self.table = game.table(self.settings, chance or Chance(seed), self.version)
        self.steps = 0
        #: The events since the deal began, unhidden.
        self.recent: list[Event] = []
        #: The open prompts if any of them is secret, and otherwise None.
        self.secret: dict[int, Prompt] | None = None
        #: Whether seats differ in what they know of the steps taken, or of who is asked.
        self.discreet = False
        #: Who must not be told of the last step, since they may not know that it was taken.
        #: None among them stands for the spectators.
        self.passed_over: tuple[int | None, ...] = ()
        self._missed: dict[int | None, int] = {}

    @property
    def result(self) -> Result | None:
        return self.table.view.result

    @property
    def paused(self) -> bool:
        return not self.table.prompts and self.table.view.result is None

    def answer(self, seat: int, answer: Sequence[str]) -> Step:
        return self._step(seat, answer, self.table.answer(seat, answer))

    def resume(self) -> Step:
        return self._step(None, (), self.table.resume())

    def steps_told(self, seat: int | None) -> int:
        """How many steps this seat knows of."""
        return self.steps - self._missed.get(seat, 0)

    def waiting(self, seat: int | None) -> list[int]:
        """The seats that this seat knows are being asked."""
        return _waiting(self.table.prompts, seat)

    def hearers(self, seat: int, channel: str) -> tuple[int, ...]:
        """Who reads what this seat writes in a channel. The refusal tells nothing about others'."""
        seats = self.table.view.channels.get(channel, ())
        if seat not in seats:
            raise Refusal(f"you are in no channel called {channel[:40]!r}", "not_found")
        return seats

    def stop(self) -> None:
        """No step will follow. The table can still be looked at."""
        if isinstance(self.table, Rules):
            self.table._drop_script()

    def replay(self, steps: Iterable[Step], *, verbatim: bool = False) -> None:
        """Take recorded steps again, and make sure that the same things happen.

        They may be told in other words, unless the replay is to be `verbatim`.
        """
        for step in steps:
            at = self.steps + 1
            try:
                again = self.resume() if step.seat is None else self.answer(step.seat, step.answer)
            except Refusal:
                raise Diverged(f"step {at} is now refused") from None
            now, then, places = again.events, step.events, self.table.view.places
            if now != then and (verbatim or facts(now, places) != facts(then, places)):
                raise Diverged(f"step {at} now has another outcome")

    def turn(self, seat: int) -> Turn:
        """What a robot in this seat is given. Its seed tells nothing about the dealer's."""
        view = self.table.view
        seed = blake2b(b"%d/%d" % (self.steps, seat), key=self.seed[:64], digest_size=7).digest()
        return Turn(
            self.table.prompts[seat],
            view.seen_by(seat),
            seen_by(seat, self.recent, view.places),
            dict(self.settings),
            int.from_bytes(seed),
        )

    def _step(self, seat: int | None, answer: Sequence[str], events: list[Event]) -> Step:
        self.steps += 1
        recent = self.recent
        for event in events:
            if type(event) is Deal:
                recent.clear()
            recent.append(event)
        if len(recent) > self.MEMORY:
            del recent[: -self.MEMORY]
        if self.secret is not None:
            self._keep_secret(self.secret, seat, events)
        else:
            for prompt in self.table.prompts.values():
                if prompt.secret:
                    self.secret, self.discreet = dict(self.table.prompts), True
        return Step(seat, answer, events)

    def _keep_secret(
        self, before: dict[int, Prompt], mover: int | None, events: list[Event]
    ) -> None:
        """Between the first secret prompt and the last, a seat is told only what concerns it."""
        after = dict(self.table.prompts)
        self.secret = after if any(prompt.secret for prompt in after.values()) else None
        self.passed_over = tuple(
            seat
            for seat in (None, *range(int(self.settings["seats"])))
            if self.secret is not None
            and seat != mover
            and (seat is None or before.get(seat) == after.get(seat))
            and _waiting(before, seat) == _waiting(after, seat)
            and not seen_by(seat, events, self.table.view.places)
        )
        for seat in self.passed_over:
            self._missed[seat] = self._missed.get(seat, 0) + 1
        self.discreet = self.secret is not None or bool(self._missed)


def _waiting(prompts: Mapping[int, Prompt], seat: int | None) -> list[int]:
    return [asked for asked, prompt in prompts.items() if asked == seat or not prompt.secret]
