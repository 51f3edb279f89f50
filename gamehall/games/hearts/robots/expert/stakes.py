"""What the outcome of a deal is worth: points, until the game's end is near, and then the game."""

import numpy as np

from gamehall.games.hearts.robots.expert.bits import Array
from gamehall.games.hearts.robots.expert.instinct import margins, softmax
from gamehall.games.hearts.robots.expert.simulator import Deals
from gamehall.games.hearts.rules import MOON
from gamehall.kit import Turn

#: Near the end, winning is worth this many points, and a point keeps this much of its worth.
WIN, POINT = 30, 0.3
#: In a deal, the highest total grows by about PACE, and luck moves each by about LUCK.
PACE, LUCK = 9, 5.5


class Stakes:
    def __init__(self, turn: Turn) -> None:
        self._seat, self._settings = turn.seat, turn.settings
        self._totals = np.array(turn.view.totals)
        self._deals_after = turn.settings["deals"] - len(turn.view.scores) - 1
        if turn.settings["deals"]:
            near = self._deals_after <= 1
        else:
            near = max(turn.view.totals) + MOON >= turn.settings["target"]
        #: Does the score sheet bear on this deal? An empty one never does.
        self.high = near and bool(turn.view.scores)

    def worth(self, deals: Deals, scores: Array) -> Array:
        """In points, for each deal, given the scores that it is expected to end with."""
        margin = margins(scores)[:, self._seat]
        if not self.high:
            return margin
        totals = self._totals + scores
        doubt = 0.05 + LUCK / MOON * (MOON - deals.points.sum(axis=1))
        if self._settings["moon"] != "add":
            moon = deals.points.max(axis=1) == MOON
            if self._settings["moon"] == "safe":
                shooter = totals[deals.rows, deals.points.argmax(axis=1)]
                moon &= (self._ending(totals, doubt) > 0.5) & (shooter > totals.min(axis=1))
            totals = totals - MOON * moon[:, None]
        if self._settings["deals"]:
            deals_after = np.full(len(deals), self._deals_after)
        else:
            deals_after = 0.7 + (self._settings["target"] - totals.max(axis=1)).clip(0) / PACE
        ending = self._ending(totals, doubt)
        now = self._lowest(totals, doubt)
        later = self._lowest(totals, np.sqrt(doubt**2 + deals_after * LUCK**2))
        worth: Array = POINT * margin + WIN * (ending * now + (1 - ending) * later)
        return worth

    def _ending(self, totals: Array, doubt: Array) -> Array:
        """The chance that this deal is the last."""
        if self._settings["deals"]:
            return np.full(len(totals), float(self._deals_after == 0))
        beyond = totals.max(axis=1) - self._settings["target"] + 0.5
        chance: Array = (1 + np.tanh(beyond / doubt)) / 2
        return chance

    def _lowest(self, totals: Array, doubt: Array) -> Array:
        """The chance of our total being the lowest, once so much luck has had its say."""
        return softmax(-totals / doubt[:, None], np.isfinite(totals))[:, self._seat]
