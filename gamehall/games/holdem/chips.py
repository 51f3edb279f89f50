"""The chips in one deal of Hold'em: who may bet what, and who can win it."""

from collections.abc import Sequence
from typing import NamedTuple

#: How a seat's deal ended, on the score sheet, if it was not with a showdown.
FOLDED, UNOPPOSED = "Folded", "The others folded"


class Pot(NamedTuple):
    chips: int
    seats: list[int]


class Stakes:
    def __init__(self, stacks: Sequence[int], order: Sequence[int], big_blind: int) -> None:
        self.stacks = list(stacks)
        #: The seats that have not folded, from the dealer's left.
        self.live = list(order)
        self.big_blind = big_blind
        #: By seat, what was bet in earlier rounds, and what has been in this one.
        self.paid, self.bets = [0] * len(stacks), [0] * len(stacks)
        self.high = self.full_raise = big_blind
        self.acted: set[int] = set()

    def most(self, seat: int) -> int:
        return self.bets[seat] + self.stacks[seat]

    def put(self, seat: int, total: int) -> None:
        """Bring a seat's bet up to this total, or as near as its chips go."""
        most = self.most(seat)
        self.bets[seat] = min(total, most)
        self.stacks[seat] = most - self.bets[seat]

    def bet(self, seat: int, total: int) -> None:
        """Check, call or raise."""
        self.put(seat, total)
        self.full_raise = max(self.full_raise, total - self.high)
        self.high = max(self.high, total)
        self.acted.add(seat)

    def cover(self, seat: int) -> int:
        """The highest bet that any of a seat's rivals could match."""
        return max((self.most(other) for other in self.live if other != seat), default=0)

    def to_call(self, seat: int) -> int:
        return max(min(self.high, self.most(seat), self.cover(seat)) - self.bets[seat], 0)

    def is_due(self, seat: int) -> bool:
        if seat not in self.live or not self.stacks[seat]:
            return False
        return self.to_call(seat) > 0 or (seat not in self.acted and bool(self.raises(seat)))

    def raises(self, seat: int) -> range:
        """The totals that a seat may raise to. Less than a full raise does not reopen betting."""
        reopened = seat not in self.acted or self.high - self.bets[seat] >= self.full_raise
        if not reopened or min(self.most(seat), self.cover(seat)) <= self.high:
            return range(0)
        return range(min(self.high + self.full_raise, self.most(seat)), self.most(seat) + 1)

    def end_round(self) -> None:
        """Give back what nobody called, and put the rest in the pot."""
        called = sorted(self.bets)[-2]
        for seat, bet in enumerate(self.bets):
            self.put(seat, min(bet, called))
            self.paid[seat] += self.bets[seat]
        self.bets, self.acted = [0] * len(self.bets), set()
        self.high, self.full_raise = 0, self.big_blind

    def pots(self) -> list[Pot]:
        """The main pot, and then a side pot above each seat that is all in for less."""
        pots, floor = [], 0
        for level in sorted({self.paid[seat] for seat in self.live}):
            chips = sum(min(paid, level) - min(paid, floor) for paid in self.paid)
            pots.append(Pot(chips, [seat for seat in self.live if self.paid[seat] >= level]))
            floor = level
        return pots


def shares(chips: int, winners: Sequence[int]) -> dict[int, int]:
    """Odd chips go one each to the first winners."""
    each, odd = divmod(chips, len(winners))
    return {seat: each + (at < odd) for at, seat in enumerate(winners)}
