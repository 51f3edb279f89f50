"""A Yacht player who follows the plan with the highest mean score."""

from collections.abc import Sequence

from gamehall.games.yacht.plan import plan
from gamehall.kit import Turn, die, pips


def planner(turn: Turn) -> Sequence[str]:
    settings, dice = turn.settings, [*map(pips, turn.view.places["dice"])]
    chosen = plan(settings["rolls"], settings["straights"], settings["bonus"])
    best = chosen.best(dice, turn.prompt.choices, turn.view.counters["rolls"].value)
    return [best] if isinstance(best, str) else [die(face) for face in best]
