"""Playing a table on at random, within a budget."""

import time
from collections.abc import Iterable, Sequence
from random import Random
from typing import TypeVar

from gamehall.kit.chance import Chance
from gamehall.kit.events import Deal, Event
from gamehall.kit.interfaces import ITable

T = TypeVar("T")


class Budget:
    """Work is counted in steps, so that a turn gets the same answer however busy the machine is."""

    def __init__(self, steps: float, most_seconds: float = 1.5) -> None:
        """After so much CPU it is spent anyway, for rules that are slower than they look."""
        self.left = steps
        self._until = time.process_time() + most_seconds
        self._calls = 0

    def spend(self, steps: float = 1) -> bool:
        """Is anything left?"""
        self.left -= steps
        self._calls += 1
        if not self._calls % 32 and time.process_time() > self._until:
            self.left = 0
        return self.left > 0


class Dice(Chance):
    """Chance for games that are only imagined. It is much quicker than the dealer's."""

    def __init__(self, random: Random, first: int = 0) -> None:
        self.random, self._first = random, first

    @property
    def first(self) -> int:
        return self._first

    def below(self, limit: int) -> int:
        return self.random.randrange(limit)

    def choice(self, items: Sequence[T]) -> T:
        return self.random.choice(items)

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pile = list(items)
        self.random.shuffle(pile)
        return pile

    def step(self, table: ITable) -> list[Event]:
        """End a pause, or give any answer to the first prompt."""
        for seat, prompt in table.prompts.items():
            if prompt.count == 1 and prompt.most is None:
                return table.answer(seat, (self.random.choice(prompt.pieces + prompt.choices),))
            return table.answer(seat, prompt.sample(self.random))
        return table.resume()

    def play_on(self, table: ITable, answers: int, budget: Budget) -> None:
        """Stop after so many answers, or at the end of the deal or of the game."""
        for _ in range(4 * answers):
            answers -= bool(table.prompts)
            if table.view.result is not None or answers < 0:
                return
            budget.spend()
            if Deal in map(type, self.step(table)):
                return
