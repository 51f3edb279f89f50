"""Monte Carlo tree search, for games with nothing hidden. It proves what it can."""

from collections import defaultdict
from math import log, sqrt
from random import Random

from gamehall.kit.interfaces import ITable
from gamehall.kit.prompts import Answer
from gamehall.kit.searching.playing import Budget, Dice
from gamehall.kit.searching.study import Study, candidates
from gamehall.kit.searching.worlds import Worlds


class _Node:
    """A position, which may be reached in more than one way."""

    __slots__ = ("certain", "children", "seat", "totals", "untried", "visits")

    def __init__(self) -> None:
        #: Who is asked here.
        self.seat = self.visits = 0
        self.totals: list[float] = []
        self.children: dict[Answer, _Node] = {}
        self.untried: list[Answer] | None = None
        #: Each seat's worth under best play, once that is known.
        self.certain: list[float] | None = None

    def worth(self, seat: int) -> float:
        return self.totals[seat] / self.visits if self.certain is None else self.certain[seat]

    def add(self, worths: list[float]) -> None:
        self.totals = [*map(float.__add__, self.totals, worths)] if self.visits else worths
        self.visits += 1


class Tree:
    #: How far it favours answers that it has seldom tried, as a share of a win.
    CURIOSITY = 0.8

    def __init__(self, study: Study, worlds: Worlds, random: Random, budget: Budget) -> None:
        self._study, self._worlds, self._random, self._budget = study, worlds, random, budget
        self._prize = study.yardstick.prize
        self._nodes: defaultdict[object, _Node] = defaultdict(_Node)

    def worths(
        self, seat: int, answers: list[Answer], played: Answer | None
    ) -> dict[Answer, float]:
        """The answers that were tried, the best first."""
        root, world = _Node(), self._worlds.another()
        root.seat, root.untried = seat, answers
        while self._budget.left > 0:
            in_doubt = played in root.children and root.children[played].certain is None
            if root.certain and not in_doubt:
                break
            first = played if in_doubt and (root.certain or root.visits % 3 == 0) else None
            replay = self._worlds.enter(world)
            replay.dice = Dice(self._random)
            path = self._descend(root, replay.table, first)
            worths = path[-1].certain or self._judge(path[-1], replay.table, replay.dice)
            path[-1].add(worths)
            for node, child in zip(path[-2::-1], path[:0:-1], strict=True):
                sure = self._prove(node)
                if sure is not None and sure[node.seat] >= child.worth(node.seat):
                    worths = sure
                node.add(worths)

        def merit(answer: Answer) -> float:
            child = root.children[answer]
            return child.worth(seat) - (
                0 if child.certain else self._prize / sqrt(child.visits) / 2
            )

        ranked = sorted(root.children, key=merit, reverse=True)
        return {answer: root.children[answer].worth(seat) for answer in ranked}

    def _descend(self, node: _Node, table: ITable, first: Answer | None) -> list[_Node]:
        """Answer until a position is new, or needs no more thought."""
        path = [node]
        while table.prompts and (node.visits or len(path) == 1):
            if node.untried is None:
                node.seat, prompt = next(iter(table.prompts.items()))
                node.untried = candidates(prompt, self._random)
            if first is not None:
                answer, first = first, None
            elif self._prove(node) and node.certain:
                break
            else:
                answer = node.untried.pop() if node.untried else self._most_promising(node)
            table.answer(node.seat, answer)
            self._budget.spend(2)
            while not table.prompts and table.view.result is None and self._budget.spend():
                table.resume()
            node.children[answer] = self._nodes[len(path), _position(table)]
            path.append(node := node.children[answer])
        return path

    def _judge(self, node: _Node, table: ITable, dice: Dice) -> list[float]:
        view, ended = table.view, table.view.result is not None
        dice.play_on(table, self._study.horizon, self._budget)
        worths = [float(self._study.worth(view, seat)) for seat in range(len(view.totals))]
        node.certain = worths if ended else None
        return worths

    def _most_promising(self, node: _Node) -> Answer:
        reach, seat = self.CURIOSITY * self._prize * sqrt(log(node.visits)), node.seat
        return max(
            (child.totals[seat] / child.visits + reach / sqrt(child.visits), answer)
            for answer, child in node.children.items()
            if child.certain is None
        )[1]

    def _prove(self, node: _Node) -> list[float] | None:
        """The best that is sure. That settles a position if it wins, or if nothing is in doubt."""
        known = [child.certain for child in node.children.values() if child.certain]
        if not known:
            return None
        best = max(known, key=lambda worths: worths[node.seat])
        if best[node.seat] >= self._prize or (
            not node.untried and len(known) == len(node.children)
        ):
            node.certain = best
        return best


def _position(table: ITable) -> object:
    view = table.view
    return (
        *(tuple(place.pieces) for place in view.places.values()),
        *(counter.value for counter in view.counters.values()),
        *((seat, prompt.pieces, prompt.choices) for seat, prompt in table.prompts.items()),
        *view.notes.values(),
        view.caption,
        view.totals,
        view.result,
    )
