"""The work of one process: spells of self-play, and trials against a robot."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np

from gamehall.kit import IGame, Settings
from gamehall.kit.general import robot_of
from gamehall.kit.learned.features import Features, Vocabulary
from gamehall.kit.learned.network import Weights
from gamehall.kit.learned.sight import Sight
from gamehall.kit.robots import at_random
from gamehall.robots.training.learning import Learner
from gamehall.robots.training.tables import Player, Table, play_bouts


@dataclass(frozen=True)
class Course:
    game: str
    #: The file that holds the game, or else the folders of plugins in which it is also sought.
    file: Path | None
    folders: Sequence[Path]
    settings: Settings
    #: The robot that it is measured against, and sometimes plays with.
    rival: str


def survey(game: IGame, settings: Settings) -> tuple[Vocabulary, float]:
    """From some play at random, the names to learn by, and the size of a usual gain."""
    random, gains = Random(0), list[float]()
    table = Table(game, settings, random)

    def sights() -> Iterator[Sight]:
        seen = 0
        while seen < 15_000 and len(gains) < 2000:
            table.begin([{}] * settings["seats"])
            while sight := table.next_sight():
                seen += len(sight.options)
                yield sight
                table.press(random.choice(sight.options))
            gains.extend(map(table.gain, range(settings["seats"])))

    return Vocabulary.of(sights()), fmean(gain**2 for gain in gains) ** 0.5 or 1


class Pupil:
    #: About how many decisions are played between lessons.
    DECISIONS = 4000
    #: The shares of tables at which some seats go to an older self, the rival, or `random`.
    OLDER, RIVAL, RANDOM = 0.15, 0.04, 0.01

    def __init__(self, game: IGame, course: Course, words: Vocabulary, scale: float) -> None:
        self._game, self._settings, self._scale = game, course.settings, scale
        self._rival, self._features = robot_of(game, course.rival), Features(words)
        self._seats = range(course.settings["seats"])
        self._tables: list[Table] = []
        self._wanted = 16

    def practise(
        self, learner: Learner, older: Weights, seconds: float, left: float, seed: int
    ) -> tuple[Learner, int]:
        """Returns the learner, and the number of bouts that it has played."""
        random, rng = Random(seed), np.random.default_rng(seed)
        until, bouts = time.monotonic() + seconds, 0
        while not bouts or time.monotonic() < until:
            while len(self._tables) < self._wanted:
                self._tables.append(Table(self._game, self._settings, Random(random.random())))
            tables = self._tables[: self._wanted]
            for table in tables:
                table.begin(self._company(learner.weights, older, random))
            if decided := list(play_bouts(tables, self._features, learner.weights, rng)):
                trails = (trail for table in tables for trail in table.trails)
                learner.learn(decided, trails, self._scale, left, rng)
            made = sum(len(each.chosen) for each in decided)
            self._wanted = max(8, min(512, len(tables) * self.DECISIONS // max(1, made)))
            bouts += len(tables)
        return learner, bouts

    def trial(self, weights: Weights, numbers: range) -> list[float]:
        """The gain of one seat among rivals, in bouts that are the same at every trial."""
        tables = [Table(self._game, self._settings, Random(f"trial {n}")) for n in numbers]
        seats = [number % len(self._seats) for number in numbers]
        for table, own in zip(tables, seats, strict=True):
            table.begin([weights if seat == own else self._rival for seat in self._seats])
        for _ in play_bouts(tables, self._features, weights, None):
            pass
        return [table.gain(seat) for table, seat in zip(tables, seats, strict=True)]

    def _company(self, own: Weights, older: Weights, random: Random) -> list[Player]:
        others: list[Player] = [older, self._rival, at_random, own]
        shares = [self.OLDER, self.RIVAL, self.RANDOM, 1 - self.OLDER - self.RIVAL - self.RANDOM]
        [other], parity = random.choices(others, shares), random.choice(self._seats) % 2
        return [own if seat % 2 == parity else other for seat in self._seats]
