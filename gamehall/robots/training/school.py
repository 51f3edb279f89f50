"""A training run. Each core learns for a short spell, and then their networks are averaged."""

import os
import time
from collections.abc import Generator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from random import Random
from statistics import fmean, stdev

import numpy as np

from gamehall.kit import IGame
from gamehall.kit.learned.features import Features, Vocabulary
from gamehall.kit.learned.mind import FORMAT, About, Mind
from gamehall.kit.learned.network import Weights, untrained
from gamehall.plugins import find_games, games_in
from gamehall.robots import worker
from gamehall.robots.children import Children
from gamehall.robots.training.learning import Learner
from gamehall.robots.training.pupil import Course, Pupil, survey

#: Seconds in a spell, and the trials in a run.
SPELL, TRIALS = 2.0, 8
#: The share of the time that trials may take, and the fewest and most bouts in one.
TRIAL_SHARE, FEWEST_BOUTS, MOST_BOUTS = 0.08, 24, 1000

_pupil: Pupil


@dataclass(frozen=True)
class Progress:
    #: The share of the time that has gone.
    done: float = 0
    bouts: int = 0
    cpu_seconds: float = 0
    #: After a trial, its mean gain and the reach of the 95% interval, and whether it was saved.
    strength: tuple[float, float] | None = None
    saved: bool = False


def train(
    game: IGame, course: Course, mind: Mind | None, out: Path, seconds: float, jobs: int
) -> Generator[Progress, None, None]:
    """`out` holds the best network so far from the first trial on, which comes before any spell."""
    began, random = time.monotonic(), Random()
    words, scale = survey(game, course.settings)
    boldness = 1 if mind is None else 0.4  # Long strides would undo what it already knows.
    if mind is None:
        about = About(FORMAT, game.name, game.version, words)
        mind = Mind(about, untrained(Features(words).widths))
    learners, past = [Learner(mind.weights)] * jobs, [mind.weights]
    progress, trials, best = Progress(), 0, list[float]()
    os.environ.update(worker.ONE_THREAD)
    with Children(game.name, jobs, partial(_move_in, course, mind.about.vocabulary, scale)) as pool:
        while True:
            weights = learners[0].weights
            if progress.done >= trials / TRIALS:
                trials = int(progress.done * TRIALS) + 1
                gains = _trial(pool, jobs, weights, len(best), seconds * TRIAL_SHARE / TRIALS)
                if saved := not best or not _is_clearly_worse(gains, best):
                    Mind(mind.about, weights).save(out)
                best = gains if not best or fmean(gains) > fmean(best) else best
                past.append(weights)
                yield replace(progress, strength=(fmean(gains), _reach(gains)), saved=saved)
            if progress.done == 1:
                return
            spell, left = min(SPELL, seconds / 2 / TRIALS), boldness * (1 - progress.done)
            older = random.choice(past[-4:])
            seeds = [random.getrandbits(32) for _ in learners]
            spells = pool.map(partial(_practise, older, spell, left), learners, seeds)
            taught, bouts, cpu = zip(*spells, strict=True)
            mean = {name: np.mean([each.weights[name] for each in taught], 0) for name in weights}
            learners = [replace(each, weights=mean) for each in taught]
            done = min(1, (time.monotonic() - began) / seconds)
            progress = Progress(done, progress.bouts + sum(bouts), progress.cpu_seconds + sum(cpu))
            yield progress


def _trial(pool: Children, jobs: int, weights: Weights, bouts: int, seconds: float) -> list[float]:
    """The first, with no number of bouts, plays as many as its time allows."""
    until, gains = time.monotonic() + seconds, list[float]()
    while len(gains) < (bouts or MOST_BOUTS):
        numbers = range(len(gains), bouts or len(gains) + FEWEST_BOUTS * jobs)
        size = -(-len(numbers) // jobs)
        parts = [numbers[at : at + size] for at in range(0, len(numbers), size)]
        gains += (gain for part in pool.map(_try, [weights] * jobs, parts) for gain in part)
        if not bouts and len(gains) > FEWEST_BOUTS * jobs and time.monotonic() > until:
            break
    return gains


def _is_clearly_worse(gains: list[float], best: list[float]) -> bool:
    """Where a trial cannot tell two networks apart, the one that has learned longer is better."""
    behind = [old - new for new, old in zip(gains, best, strict=True)]
    return fmean(behind) > _reach(behind)


def _reach(samples: list[float]) -> float:
    return 1.96 * stdev(samples) / float(len(samples) ** 0.5)


def _move_in(course: Course, words: Vocabulary, scale: float) -> None:
    global _pupil
    found = games_in(course.file) if course.file else find_games(course.folders)
    _pupil = Pupil(found.named[course.game], course, words, scale)


def _practise(
    older: Weights, seconds: float, left: float, learner: Learner, seed: int
) -> tuple[Learner, int, float]:
    began = time.process_time()
    older = dict(older)  # It may have arrived as the learner's own weights.
    return *_pupil.practise(learner, older, seconds, left, seed), time.process_time() - began


def _try(weights: Weights, numbers: range) -> list[float]:
    return _pupil.trial(weights, numbers)
