"""Goes through a finished game for the decisions that cost one seat the most."""

import re
from collections.abc import Sequence
from heapq import nlargest

from msgspec import Struct, structs
from twisted.internet.task import deferLater

from gamehall import guard
from gamehall.kit import IGame, Piece, Prompt, Refusal, Turn
from gamehall.kit.general import robot_of
from gamehall.kit.interfaces import levels_of, robot_names
from gamehall.kit.match import Diverged, Match, Step
from gamehall.kit.prompts import Answer
from gamehall.robots.pool import RobotPool


class Decision(Struct):
    #: How many steps came before it.
    step: int
    text: str
    played: str
    preferred: str
    cost: float


class Report(Struct):
    robot: str
    #: Of the game's steps.
    total: int
    done: int = 0
    state: str = "working"
    unit: str = "points"
    decisions: list[Decision] = []


class _Doubt(Struct):
    cost: float
    step: int
    turn: Turn
    played: Answer


class Review:
    #: How many decisions are shown, and how many are looked at again to find them.
    SHOWN, RECONSIDERED = 3, 8
    #: Steps that are replayed between turns of the reactor.
    STRIDE = 20

    def __init__(self, pool: RobotPool, match: Match, steps: Sequence[Step], seat: int) -> None:
        """`match` is the game at its start."""
        self._pool, self._match, self._steps, self._seat = pool, match, steps, seat
        self.report = Report(reviewer(match.game), len(steps))

    async def run(self) -> None:
        """Of many estimates the highest are mostly luck, so a cost comes from a second look."""
        try:
            doubts = await self._doubts()
        finally:
            self._match.stop()
        found = []
        for doubt in doubts:
            turn = structs.replace(doubt.turn, seed=doubt.turn.seed + 1)
            verdict = await self._pool.appraise(
                self._match.game, self.report.robot, turn, doubt.played
            )
            if verdict is not None and (cost := round(verdict.cost, 1)) > 0:
                words = (_in_words(each, turn.prompt) for each in (doubt.played, verdict.best))
                found.append(Decision(doubt.step, turn.prompt.text, next(words), next(words), cost))
        self.report.decisions = nlargest(self.SHOWN, found, key=lambda each: each.cost)
        self.report.state = "done"

    async def _doubts(self) -> list[_Doubt]:
        match, report, doubts = self._match, self.report, list[_Doubt]()
        asked = valued = 0
        for number in range(len(self._steps)):
            step, prompt = self._steps[number], match.table.prompts.get(self._seat)
            turn = None
            own = step.seat == self._seat and step.by not in ("standin", "bell")
            if own and prompt and prompt.is_a_choice:
                turn = match.turn(self._seat)
            self._replay(step)
            if turn is not None:
                played, asked = turn.prompt.check(step.answer), asked + 1
                if verdict := await self._pool.appraise(match.game, report.robot, turn, played):
                    valued, report.unit = valued + 1, verdict.unit
                    doubts += [_Doubt(verdict.cost, number, turn, played)] * (verdict.cost > 0)
                    doubts = nlargest(self.RECONSIDERED, doubts, key=lambda each: each.cost)
            elif not number % self.STRIDE:
                await deferLater(self._pool.reactor, 0)
            report.done = number + 1
        if 2 * valued < asked:
            raise Refusal(f"no robot can judge the decisions of {match.game.title}")
        return doubts

    def _replay(self, step: Step) -> None:
        try:
            guard.call(self._match.replay, [step])
        except Diverged:
            raise Refusal("the rules have changed since this game was played") from None


def reviewer(game: IGame) -> str:
    """The strongest robot that can value answers. `search` always can."""
    names = robot_names(game)
    strongest_first = [*reversed(levels_of(game, names[0]).values()), *names]
    return next((n for n in strongest_first if hasattr(robot_of(game, n), "valuation")), "search")


def _in_words(answer: Answer, prompt: Prompt) -> str:
    if not answer:
        return "None"
    if len(answer) == 1 and answer[0] not in prompt.pieces:
        return re.sub(r"(?<![{\w])[2-9TJQKA][CDHS]\b", r"{\g<0>}", answer[0])
    return " ".join(_drawn(piece) for piece in answer)


def _drawn(piece: Piece) -> str:
    """An empty cell goes by its name, and a tile of text may hold pieces of its own."""
    return piece.removeprefix("@") if piece[0] == "@" or "{" in piece else f"{{{piece}}}"
