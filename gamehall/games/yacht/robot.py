"""Players of Yacht."""

from collections.abc import Sequence

from gamehall.games.yacht.plan import plan
from gamehall.games.yacht.rules import DICE, scores
from gamehall.kit import Turn, die, instant, pips, valuing


def worths(turn: Turn) -> dict[tuple[str, ...], float]:
    settings, dice = turn.settings, [*map(pips, turn.view.places["dice"])]
    chosen = plan(settings["rolls"], settings["straights"], settings["bonus"])
    found = chosen.worths(dice, turn.prompt.choices, turn.view.counters["rolls"].value)
    return {
        (answer,) if isinstance(answer, str) else tuple(map(die, answer)): worth
        for answer, worth in found.items()
    }


@valuing(worths)
def planner(turn: Turn) -> Sequence[str]:
    """Follows the plan with the highest mean score."""
    worth = worths(turn)
    best = max(worth, key=worth.__getitem__)
    return list(best)


@instant
def easy(turn: Turn) -> Sequence[str]:
    """Keeps the commonest number, and fills the box that gives the most."""
    dice = sorted(map(pips, turn.view.places["dice"]), reverse=True)
    points, face = scores(dice, turn.settings), max(dice, key=dice.count)
    box = max(turn.prompt.choices, key=points.__getitem__)
    if not turn.prompt.pieces or points[box] >= 30 or dice.count(face) == DICE:
        return [box]
    return [die(face)] * dice.count(face)
