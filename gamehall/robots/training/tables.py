"""Many tables played in step, so that a network is asked about all their turns at once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from gamehall.kit import IGame, Robot, Settings
from gamehall.kit.events import Deal, Event, seen_by
from gamehall.kit.learned.features import Features, Floats, Ints, Rows
from gamehall.kit.learned.mind import press
from gamehall.kit.learned.network import Weights, consider
from gamehall.kit.learned.sight import Eye, Option, Sight
from gamehall.kit.match import Match
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import consult
from gamehall.kit.searching.playing import Dice
from gamehall.kit.searching.study import study

#: A network's weights, or a robot.
Player = Weights | Robot


@dataclass
class Decided:
    """A network's decisions at several tables. Each array has an entry for each."""

    rows: Rows
    chosen: Ints
    odds: Floats
    #: What it expected of the option that it chose, and of the position.
    worth: Floats
    outlook: Floats


@dataclass
class Trail:
    """A seat's decisions in one bout, by their numbers, and how it stood at each and at the end."""

    decisions: list[int] = field(default_factory=list)
    standings: list[float] = field(default_factory=list)


class Table:
    """It is played in bouts: a deal each, or a whole game where there are no deals."""

    #: Steps after which a bout is judged as it stands.
    LONGEST = 600

    def __init__(self, game: IGame, settings: Settings, random: Random) -> None:
        self._game, self._settings, self._random = game, settings, random
        self._seats = range(settings["seats"])
        self._study = study(game, len(self._seats))
        self._steps = 0
        self._new_game()

    def begin(self, players: Sequence[Player]) -> None:
        if self._match.result is not None or self._steps >= self.LONGEST:
            self._new_game()
        self.players, self.trails = players, [Trail() for _ in self._seats]
        self._eyes = [Eye(seat, len(self._seats)) for seat in self._seats]
        self._events, self._heard = list[Event](self._match.recent), [0] * len(self._seats)
        self._steps, self._over, self._picked = 0, False, list[str]()
        self._before = [self.standing(seat) for seat in self._seats]

    def standing(self, seat: int) -> float:
        """Winning the game is left out of a deal's worth, since a network is not told the score."""
        known = self._study
        yardstick = known.yardstick._replace(prize=0) if known.by_deals else known.yardstick
        return yardstick.worth(self._match.table.view, seat, known.together)

    def gain(self, seat: int) -> float:
        return self.standing(seat) - self._before[seat]

    def next_sight(self) -> Sight | None:
        """Play on until a network has something to decide, or the bout is over."""
        match = self._match
        while not self._over:
            if not (prompts := match.table.prompts):
                self._note(match.resume().events)
                continue
            self.seat = seat = min(prompts)
            prompt, player = prompts[seat], self.players[seat]
            if len(prompt.pieces) + len(prompt.choices) == 1 and prompt.most is None:
                self._note(match.answer(seat, prompt.default).events)
            elif callable(player):
                self._note(match.answer(seat, consult(player, match.turn(seat))).events)
            else:
                view, eye = match.table.view, self._eyes[seat]
                eye.hear(seen_by(seat, self._events[self._heard[seat] :], view.places), view)
                self._heard[seat] = len(self._events)
                return eye.look(view, prompt, self._picked)
        return None

    def press(self, option: Option) -> None:
        if press(option, self._match.table.prompts[self.seat], self._picked):
            answer, self._picked = self._picked, []
            self._note(self._match.answer(self.seat, answer).events)

    def _new_game(self) -> None:
        dice = Dice(Random(self._random.getrandbits(64)), self._random.randrange(2))
        self._match = Match(self._game, self._settings, self._random.randbytes(8), chance=dice)
        while self._match.paused and self._match.steps < self.LONGEST:
            self._match.resume()
        if self._match.result is not None:
            raise Refusal(f"{self._game.name} can end before anyone is asked anything")

    def _note(self, events: list[Event]) -> None:
        self._steps += 1
        self._events += events
        ended = self._match.table.view.result is not None or Deal in map(type, events)
        self._over = ended or self._steps >= self.LONGEST


def play_bouts(
    tables: Sequence[Table], features: Features, learner: Weights, rng: np.random.Generator | None
) -> Iterator[Decided]:
    """Yields the learner's decisions. Without `rng`, a network takes the option it likes best."""
    playing, made = list(tables), 0
    while playing:
        waiting: dict[int, list[tuple[Table, Sight]]] = {}
        for table in playing:
            if sight := table.next_sight():
                waiting.setdefault(id(table.players[table.seat]), []).append((table, sight))
        playing = [table for group in waiting.values() for table, _ in group]
        for group in waiting.values():
            weights = group[0][0].players[group[0][0].seat]
            assert not callable(weights)
            decided = _decide(weights, features.rows([sight for _, sight in group]), rng)
            for (table, sight), chosen in zip(group, decided.chosen.tolist(), strict=True):
                if weights is learner:
                    table.trails[table.seat].decisions.append(made)
                    table.trails[table.seat].standings.append(table.standing(table.seat))
                    made += 1
                table.press(sight.options[chosen])
            if weights is learner:
                yield decided
    for table in tables:
        for seat, trail in enumerate(table.trails):
            trail.standings.append(table.standing(seat))


def _decide(weights: Weights, rows: Rows, rng: np.random.Generator | None) -> Decided:
    odds, worths, *_ = consider(weights, rows)
    starts = rows.starts
    keys = odds if rng is None else odds / rng.exponential(size=len(odds))
    is_best = keys == np.repeat(np.maximum.reduceat(keys, starts), rows.counts)
    best = np.maximum.reduceat(np.arange(len(keys)) * is_best, starts)
    outlook = np.add.reduceat(odds * worths, starts)
    return Decided(rows, best - starts, odds[best], worths[best], outlook)
