"""What the checks of all the games share."""

from collections.abc import Iterable
from typing import Any

from gamehall.testing import Position


class Disagreement(Exception):
    pass


def agree(what: str, ours: object, theirs: object) -> None:
    if ours != theirs:
        raise Disagreement(f"{what}: we say {ours}, and they say {theirs}")


def same_turn(table: Position, seat: int, ours: Iterable[str], theirs: Iterable[str]) -> None:
    agree("the seat to move", table.prompt.seat, seat)
    agree("the legal moves", sorted(ours), sorted(theirs))


def actions(state: Any) -> dict[str, int]:
    """OpenSpiel's legal actions, by the last word of their names."""
    return {state.action_to_string(each).split()[-1]: each for each in state.legal_actions()}
