"""Values answers where something is hidden or left to chance, by playing on at random.

All are tried in the same worlds and with the same luck. After each heat the worse half drops out.
"""

from math import ceil, log2
from random import Random
from statistics import fmean

from gamehall.kit.prompts import Answer
from gamehall.kit.searching.playing import Budget, Dice
from gamehall.kit.searching.study import Study
from gamehall.kit.searching.worlds import Worlds


class Race:
    def __init__(self, study: Study, worlds: Worlds, random: Random, budget: Budget) -> None:
        self._study, self._worlds, self._random, self._budget = study, worlds, random, budget
        self._results: dict[Answer, list[float]] = {}

    def worths(
        self, seat: int, answers: list[Answer], played: Answer | None
    ) -> dict[Answer, float]:
        """The answers that were tried, the best first."""
        budget, results = self._budget, self._results
        running, dropped = answers[::-1], list[Answer]()
        for heats_left in range(ceil(log2(len(running))), 0, -1):
            until = budget.left - budget.left / heats_left
            while budget.left > until:
                self._try(seat, running + [each for each in dropped if each == played])
            running = sorted(filter(results.get, running), key=lambda each: -fmean(results[each]))
            keep = ceil(len(running) / 2)
            running, dropped = running[:keep], running[keep:] + dropped
        return {answer: self._beside(answer, running[0]) for answer in running + dropped}

    def _try(self, seat: int, answers: list[Answer]) -> None:
        world, luck = self._worlds.another(), self._random.getrandbits(32)
        for answer in answers:
            if self._budget.left > 0 or answer in self._results:
                self._budget.spend(self._study.opening)
                replay = self._worlds.enter(world)
                replay.dice = Dice(Random(luck))
                replay.table.answer(seat, answer)
                Dice(Random(luck + 1)).play_on(replay.table, self._study.horizon, self._budget)
                worth = self._study.worth(replay.table.view, seat)
                self._results.setdefault(answer, []).append(worth)

    def _beside(self, answer: Answer, best: Answer) -> float:
        """An answer is compared with the best only in the worlds that they shared."""
        shared = zip(self._results[answer], self._results[best], strict=False)
        return fmean(self._results[best]) + min(0, fmean(own - other for own, other in shared))
