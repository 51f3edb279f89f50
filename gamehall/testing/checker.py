"""Plays a game at random, at each seat count and with each value of each option."""

import warnings
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import count
from random import Random
from typing import cast

from zope.interface.verify import verifyObject

from gamehall.kit import IGame, Option, Rules, Settings
from gamehall.kit.interfaces import options_of, validate
from gamehall.kit.options import Value, settle
from gamehall.kit.robots import is_instant
from gamehall.testing.appearance import unread_brackets
from gamehall.testing.problems import WARNINGS, Kind, Problem, Waivers
from gamehall.testing.restart import replay_elsewhere
from gamehall.testing.source import never_yielded, replaced_state, varying_counts
from gamehall.testing.trial import Trial

#: Unless told how many games to play, a check stops at whichever of these comes first.
MOST_GAMES, MOST_STEPS = 1000, 30_000
#: Of a longer range, only the ends and the default are tried.
MOST_VALUES = 12
#: The top of a long range may well mean a very long game, so only its start is played.
OPENING_STEPS = 300
REPLAYED_ELSEWHERE = 20
#: Instant robots are tried in each variation, and in at least this many games.
ROBOT_GAMES = 30
#: Each of the first games is played again this often, with something hidden changed.
TWINS, TWINNED_GAMES = 2, 20


@dataclass
class Report:
    games: int = 0
    moves: int = 0
    #: The shortest case of each kind.
    problems: dict[Kind, Problem] = field(default_factory=dict)
    warnings: dict[Kind, Problem] = field(default_factory=dict)
    #: The game's waivers that were needed, with their reasons.
    waived: dict[str, str] = field(default_factory=dict)

    def add(self, problem: Problem | None) -> None:
        if problem is not None:
            found = self.warnings if problem.kind in WARNINGS else self.problems
            known = found.get(problem.kind, problem)
            found[problem.kind] = min(known, problem, key=lambda each: len(each.moves))

    def fails(self, strict: bool) -> bool:
        return bool(self.problems or (strict and self.warnings))

    def describe(self, target: str) -> str:
        return "\n\n".join(
            each.describe(target) for each in (self.problems | self.warnings).values()
        )


def check(game: IGame | type[Rules], games: int | None = None, *, strict: bool = False) -> None:
    """Play many random games, and raise `AssertionError` with all that the rules get wrong.

    What is only doubtful is a Python warning, unless the check is `strict`.
    """
    __tracebackhide__ = True
    verifyObject(IGame, game)
    game = cast(IGame, game)
    validate(game)
    if (report := examine(game, games)).fails(strict):
        raise AssertionError(report.describe(game.name))
    if report.warnings:
        warnings.warn(report.describe(game.name), stacklevel=2)


def examine(
    game: IGame,
    games: int | None = None,
    fixed: Mapping[str, object] | None = None,
    seed: int | None = None,
) -> Report:
    """Every variation is played at least once. With a seed, only that one game is."""
    waivers = Waivers(game)
    report, steps, passed = Report(waived=waivers.used), 0, list[Trial]()
    chosen: Settings = settle(options_of(game), fixed or {})
    free = [option for option in options_of(game) if not _is_among(option, fixed or {})]
    planned = [chosen] if seed is not None else _variations(chosen, free)
    doubts = [*varying_counts(game), *replaced_state(game), *unread_brackets(game)]
    for kind, lines in (Kind.DROPPED, never_yielded(game)), (Kind.DOUBTFUL, doubts):
        if detail := "\n".join(line for line in lines if not waivers.excuse(kind, line)):
            report.add(Problem(kind, detail, chosen, seed or 0, []))
    for number, settings in enumerate(_then_mixed(planned, chosen, free)):
        if number >= len(planned):
            enough = number >= games if games else number >= MOST_GAMES or steps >= MOST_STEPS
            if enough or report.problems or seed is not None:
                break
        trial = Trial(game, settings, number if seed is None else seed, waivers)
        long = any(_is_far_end(option, settings[option.name]) for option in options_of(game))
        usual = number < len(planned) and settings == {**chosen, "seats": settings["seats"]}
        robots = _robots(game, usual) if number < max(len(planned), ROBOT_GAMES) else []
        problem = trial.run(
            robots, OPENING_STEPS if long else None, TWINS * (number < TWINNED_GAMES)
        )
        report.games, report.moves = number + 1, report.moves + len(trial.moves)
        steps += len(trial.steps)
        for found in problem, *trial.warnings.values():
            report.add(found)
        if Kind.ENDLESS in report.problems:
            break
        if len(passed) < REPLAYED_ELSEWHERE:
            passed.append(trial)
    differs = None if report.problems else replay_elsewhere(game, passed)
    if differs and not waivers.excuse(differs.kind, differs.detail):
        report.add(differs)
    return report


def _robots(game: IGame, usual: bool) -> list[str]:
    """Robots that take time to think are tried at each seat count, but not with each option."""
    return [name for name, robot in game.robots.items() if usual or is_instant(robot)]


def _is_among(option: Option, given: Mapping[str, object]) -> bool:
    return option.name.replace("-", "_") in [
        name.strip().lower().replace("-", "_") for name in given
    ]


def _is_far_end(option: Option, value: Value) -> bool:
    values = option.values
    long = isinstance(values, range) and len(values) > MOST_VALUES
    return long and value == _values(option)[-1] != option.default


def _values(option: Option) -> list[Value]:
    values = option.values
    if isinstance(values, range) and len(values) > MOST_VALUES:
        return sorted({values[0], values[1], int(option.default), values[-1]})
    return list(values)


def _variations(chosen: Settings, free: list[Option]) -> list[Settings]:
    """At each seat count, the defaults and then one option changed at a time."""
    counts = next((_values(each) for each in free if each.name == "seats"), [chosen["seats"]])
    changes = [
        {option.name: value}
        for option in free
        for value in _values(option)
        if option.name != "seats" and value != option.default
    ]
    return [{**chosen, "seats": seats, **change} for seats in counts for change in [{}, *changes]]


def _then_mixed(
    planned: list[Settings], chosen: Settings, free: list[Option]
) -> Iterator[Settings]:
    yield from planned
    for random in map(Random, count()):
        yield {**chosen, **{option.name: random.choice(_values(option)) for option in free}}
