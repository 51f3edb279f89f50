"""A turn's search, from the study of its game to the worth of its answers."""

from collections.abc import Iterator
from random import Random

from gamehall.kit.interfaces import IGame
from gamehall.kit.match import Match
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import Turn, Valuation
from gamehall.kit.searching.playing import Budget
from gamehall.kit.searching.race import Race
from gamehall.kit.searching.record import Record
from gamehall.kit.searching.study import candidates, study
from gamehall.kit.searching.tree import Tree
from gamehall.kit.searching.worlds import Worlds

#: About how long a turn takes at full effort, and the least effort that is worth making.
SECONDS, LEAST_EFFORT = 0.2, 0.05
#: How far into one game, and at how many of its turns, a game is tried for `shortcomings`.
TRIED_STEPS, TRIED_TURNS = 100, 6


def valuation(game: IGame, turn: Turn, played: Answer | None = None) -> Valuation:
    """The answers that were tried, the best first. There are none if no world was found.

    An answer that was `played` is looked into to the end, however poor it seems.
    """
    if not turn.prompt.is_a_choice:
        return Valuation({})
    known, random = study(game, len(turn.view.totals)), turn.random()
    budget = Budget(SECONDS * max(turn.effort, LEAST_EFFORT) * known.steps_a_second)
    worlds = Worlds(game, Record(turn), random, budget)
    if not worlds.find():
        return Valuation({})
    answers = candidates(turn.prompt, random)
    if played is not None:  # The last is tried first.
        answers = [*(answer for answer in answers if answer != played), played]
    lookahead = (Tree if known.open else Race)(known, worlds, random, budget)
    return Valuation(lookahead.worths(turn.seat, answers, played), known.yardstick.unit)


def shortcomings(game: IGame) -> Iterator[str]:
    """What keeps `search` and a trained robot from playing this game well, in words."""
    known = study(game, game.seat_counts[0])
    if not known.has_choices:
        yield "it cannot be searched or trained, since no prompt lists answers to choose between"
        return
    match, random, turns = Match(game, {}, b"search"), Random(0), list[Turn]()
    while match.result is None and match.steps < TRIED_STEPS:
        if match.paused:
            match.resume()
        else:
            turns.append(turn := match.turn(min(match.table.prompts)))
            match.answer(turn.seat, turn.prompt.sample(random))
    if any(turn.prompt.writing for turn in turns):
        yield "search and trained robots cannot write, and give a line's default"
    turns = [turn for turn in turns if turn.prompt.is_a_choice]
    turns = random.sample(turns, min(TRIED_TURNS, len(turns)))
    budgets = (Budget(SECONDS * known.steps_a_second) for _ in turns)
    lost = sum(not Worlds(game, Record(turn), random, next(budgets)).find() for turn in turns)
    if 2 * lost > len(turns):
        yield (
            f"it cannot be searched: in {lost} of {len(turns)} turns, search imagined no game that"
            " fits what its seat was told, and would answer at random"
        )
