"""Two ways to value a turn's answers: a tree where all is open, and a race where it is not."""

from math import ceil, inf, log, log2, sqrt
from random import Random
from statistics import fmean

from gamehall.kit.events import Deal
from gamehall.kit.interfaces import ITable
from gamehall.kit.prompts import Answer, Prompt
from gamehall.kit.searching.playing import Budget, Dice
from gamehall.kit.searching.study import Study, candidates
from gamehall.kit.searching.worlds import Worlds

MOST_CANDIDATES = 64


class _Node:
    """The position after an answer, valued for the seat that gave it."""

    __slots__ = ("certain", "children", "seat", "total", "untried", "visits")

    def __init__(self, seat: int) -> None:
        self.seat, self.visits, self.total = seat, 0, 0.0
        self.children: dict[Answer, _Node] = {}
        self.untried: list[Answer] | None = None
        #: Each seat's worth under best play, once that is known.
        self.certain: list[float] | None = None

    @property
    def worth(self) -> float:
        return self.total / self.visits if self.certain is None else self.certain[self.seat]


class Lookahead:
    """Each method gives the answers that it tried, the best first, with what they are worth."""

    #: How far the tree favours answers that it has seldom tried, as a share of a win.
    CURIOSITY = 0.8

    def __init__(self, study: Study, worlds: Worlds, random: Random, budget: Budget) -> None:
        self._study, self._worlds, self._random, self._budget = study, worlds, random, budget

    def race(self, prompt: Prompt) -> dict[Answer, float]:
        """All are tried in the same worlds, and after each heat the worse half drops out."""
        budget, random = self._budget, self._random
        running = candidates(prompt, random, MOST_CANDIDATES)
        random.shuffle(running)
        results: dict[Answer, list[float]] = {answer: [] for answer in running}
        dropped: list[Answer] = []
        for heats_left in range(ceil(log2(len(running))), 0, -1):
            until = budget.left - budget.left / heats_left
            while budget.left > until:
                world, luck = self._worlds.another(), random.getrandbits(32)
                for answer in running:
                    if budget.left > 0 or results[answer]:
                        replay = self._worlds.enter(world)
                        replay.dice = Dice(Random(luck))
                        replay.table.answer(prompt.seat, answer)
                        self._play_on(replay.table, Dice(Random(luck + 1)))
                        results[answer].append(self._study.worth(replay.table.view, prompt.seat))
            running = sorted(filter(results.get, running), key=lambda a: -fmean(results[a]))
            keep = ceil(len(running) / 2)
            running, dropped = running[:keep], running[keep:] + dropped
        if not running:
            return {}
        best = results[
            running[0]
        ]  # The others are compared with it in the worlds that they shared.
        return {
            answer: fmean(best)
            - fmean(b - own for b, own in zip(best, results[answer], strict=False))
            for answer in running + dropped
        }

    def tree(self, prompt: Prompt) -> dict[Answer, float]:
        """Monte Carlo tree search, which also proves what it can."""
        root, world = _Node(prompt.seat), self._worlds.another()
        while self._budget.left > 0 and root.certain is None:
            replay = self._worlds.enter(world)
            replay.dice = dice = Dice(self._random)
            path = self._descend(root, replay.table, dice)
            view = replay.table.view
            ended = view.result is not None
            self._play_on(replay.table, dice)
            worths = [self._study.worth(view, seat) for seat in range(len(view.totals))]
            if ended:
                path[-1].certain = worths
            for node in reversed(path):
                node.visits += 1
                node.total += worths[node.seat]
                self._prove(node)
        ranked = sorted(root.children.items(), key=lambda item: self._merit(item[1]), reverse=True)
        return {answer: node.worth for answer, node in ranked}

    def _descend(self, node: _Node, table: ITable, dice: Dice) -> list[_Node]:
        path = [node]
        while table.view.result is None and (node.visits or len(path) == 1):
            [(seat, prompt), *_] = table.prompts.items()
            if node.untried is None:
                node.untried = candidates(prompt, self._random, MOST_CANDIDATES)
                self._random.shuffle(node.untried)
            if node.untried:
                node.children[answer := node.untried.pop()] = _Node(seat)
            else:
                answer = self._most_promising(node)
            table.answer(seat, answer)
            self._budget.spend(1.5)
            while not table.prompts and table.view.result is None and self._budget.spend():
                table.resume()
            path.append(node := node.children[answer])
            if not table.prompts:
                break
        return path

    def _most_promising(self, node: _Node) -> Answer:
        reach = self.CURIOSITY * self._study.yardstick.prize * sqrt(log(node.visits))
        best: Answer = ()
        most = -inf
        for answer, child in node.children.items():
            promise = child.worth + (reach / sqrt(child.visits) if child.certain is None else 0)
            if promise > most:
                best, most = answer, promise
        return best

    def _prove(self, node: _Node) -> None:
        """A position is certain once a winning answer is found in it, or all its answers are."""
        known = [child for child in node.children.values() if child.certain is not None]
        if known:
            best = max(known, key=lambda child: child.worth)
            whole = not node.untried and len(known) == len(node.children)
            if whole or best.worth >= self._study.yardstick.prize:
                node.certain = best.certain

    def _merit(self, node: _Node) -> float:
        """What an answer is worth, less some doubt if it has been little tried."""
        doubt = self._study.yardstick.prize / sqrt(node.visits) / 2
        return node.worth - (doubt if node.certain is None else 0)

    def _play_on(self, table: ITable, dice: Dice) -> None:
        answers = self._study.horizon
        for _ in range(4 * answers):
            answers -= bool(table.prompts)
            if table.view.result is not None or answers < 0:
                return
            self._budget.spend()
            if Deal in map(type, dice.step(table)):
                return
