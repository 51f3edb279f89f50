"""One game, as its settings, its seed and its steps.

Playing, recovering, replaying and checking a game are all the same fold over those.
"""

from collections.abc import Iterable, Mapping, Sequence
from hashlib import blake2b
from typing import Literal

from msgspec import Struct

from gamehall.kit.chance import Chance
from gamehall.kit.events import Deal, Event, seen_by
from gamehall.kit.interfaces import IGame, options_of
from gamehall.kit.options import settle
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Turn
from gamehall.kit.rules import Rules
from gamehall.kit.view import Result

#: Who made a step: the seat's owner, a robot on their behalf, or a robot in its own seat.
Maker = Literal["owner", "standin", "robot"]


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

    def stop(self) -> None:
        """No step will follow. The table can still be looked at."""
        if isinstance(self.table, Rules):
            self.table._drop_script()

    def replay(self, steps: Iterable[Step]) -> None:
        """Take recorded steps again, and make sure that the same things happen."""
        for step in steps:
            at = self.steps + 1
            try:
                again = self.resume() if step.seat is None else self.answer(step.seat, step.answer)
            except Refusal:
                raise Diverged(f"step {at} is now refused") from None
            if again.events != step.events:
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
        return Step(seat, answer, events)
