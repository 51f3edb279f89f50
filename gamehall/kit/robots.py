"""A robot is a function from what one seat knows to an answer."""

from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import Any, NamedTuple, TypeVar

from msgspec import Struct

from gamehall.kit.events import Event
from gamehall.kit.prompts import Answer, Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.view import View


class Turn(Struct, frozen=True):
    """All that a robot is given. The same turn should always get the same answer."""

    prompt: Prompt
    view: View
    #: What the seat has been told since the deal began.
    events: list[Event]
    settings: dict[str, Any]
    seed: int
    #: How much of its usual thinking the robot may do, from 0 to 1. It falls under load.
    effort: float = 1.0

    @property
    def seat(self) -> int:
        return self.prompt.seat

    def random(self) -> Random:
        """A new generator for this turn, which has nothing to do with the dealer's."""
        return Random(self.seed)


Robot = Callable[[Turn], str | Sequence[str]]
R = TypeVar("R", bound=Robot)


def instant(robot: R) -> R:
    """Promise that a robot answers well within a millisecond, so it needs no process of its own."""
    robot.__dict__["instant"] = True
    return robot


class Valuation(NamedTuple):
    """What a robot thinks that some or all of a turn's answers are worth. More is better."""

    worths: Mapping[Answer, float]
    unit: str = "points"


def valuing(
    worths: Callable[..., Mapping[Answer, float]], unit: str = "points", given_answer: bool = False
) -> Callable[[R], R]:
    """Say how a robot values answers, so that it can review a player's game.

    `worths` is given a turn and, where there are too many to value all, the player's answer too.
    """

    def valuation(turn: Turn, played: Answer) -> Valuation:
        return Valuation(worths(turn, played) if given_answer else worths(turn), unit)

    def decorate(robot: R) -> R:
        robot.__dict__["valuation"] = valuation
        return robot

    return decorate


def is_instant(robot: Robot) -> bool:
    return getattr(robot, "instant", False) is True


def consult(robot: Robot, turn: Turn) -> tuple[str, ...]:
    """The robot's answer, or a refusal if it is not a legal one."""
    answer = robot(turn)
    picked: tuple[str, ...] | None = None
    try:
        picked = (answer,) if isinstance(answer, str) else tuple(answer)
        return turn.prompt.check(picked)
    except (Refusal, TypeError):
        said = f"it answered {answer!r:.60}"
    # What is left is to tell the robot's author why, which takes a look at the place.
    if picked is None or not all(isinstance(each, str) for each in picked):
        raise TypeError(f"{said}: an answer is a string, or a list of strings")
    try:
        return turn.prompt.check(picked, turn.view.places.get(turn.prompt.place or "", ()))
    except Refusal as refusal:
        raise Refusal(f"{said}: {refusal.reason}", "illegal") from None


@instant
def at_random(turn: Turn) -> Sequence[str]:
    """Any legal answer."""
    return turn.prompt.sample(turn.random())
