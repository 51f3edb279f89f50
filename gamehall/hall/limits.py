"""Rates, and what each network address has used. An address of "" is spared."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from math import inf

from twisted.internet.interfaces import IReactorTime

from gamehall.kit import Refusal


class Allowance:
    """A rate that allows a burst."""

    __slots__ = ("_burst", "_checked", "_rate", "left")

    def __init__(self, burst: float, per_second: float) -> None:
        self.left = self._burst = burst
        self._rate = per_second
        self._checked = 0.0

    def spend(self, now: float, cost: float = 1) -> bool:
        """Take the cost, if there is enough left."""
        left = self.left + (now - self._checked) * self._rate
        if left > self._burst:
            left = self._burst
        self._checked = now
        enough = cost <= left
        self.left = left - cost if enough else left
        return enough

    def has(self, now: float, amount: float = 1) -> bool:
        """Whether so much is left or, of more than a burst, all."""
        return self.spend(now, 0) and self.left >= min(amount, self._burst)


class AddressLimits:
    """These outlast connections, so a client gains nothing by making a new one."""

    #: What each table that an address may have adds to its rates, at once and a second.
    REQUESTS, GAMES = (80, 25), (2, 1 / 300)
    SIGN_UPS, GUESSES = (1, 1 / 3600), (1 / 4, 1 / 640)

    def __init__(self, clock: IReactorTime, tables: int) -> None:
        self._clock, self._most = clock, tables
        #: How many tables in memory each address has opened, or had loaded.
        self.tables = Counter[str]()
        self._requests, self._games, self._sign_ups, self._guesses = (
            defaultdict[str, Allowance](partial(Allowance, *(n * max(64, tables) for n in rate)))
            for rate in (self.REQUESTS, self.GAMES, self.SIGN_UPS, self.GUESSES)
        )

    def request(self, address: str, cost: float) -> None:
        if address and not self._requests[address].spend(self._clock.seconds(), cost):
            raise Refusal("too many requests from your address; wait a moment", "limit")

    @contextmanager
    def signing_up(self, address: str) -> Iterator[None]:
        """Only a sign-up that works is counted."""
        allowance = self._sign_ups[address]
        if address and not allowance.spend(self._clock.seconds()):
            raise Refusal("too many have signed up from your address; try again later", "limit")
        try:
            yield
        except BaseException:
            allowance.left += 1
            raise

    @contextmanager
    def guessing(self, address: str) -> Iterator[None]:
        """Only a key or a link that is not found is counted, so a crowd can sign in together."""
        if address in self._guesses and not self._guesses[address].has(self._clock.seconds()):
            raise Refusal("too many wrong keys or links from your address; wait a moment", "limit")
        try:
            yield
        except Refusal as refusal:
            if address and refusal.cause == "not_found":
                self._guesses[address].spend(self._clock.seconds())
            raise

    def check_games(self, address: str) -> None:
        if address in self._games and not self._games[address].has(self._clock.seconds()):
            raise Refusal("your address has left too many games unfinished; wait a moment", "limit")

    def count_game(self, addresses: set[str], change: int) -> None:
        """A game takes one as it begins, since it is stored, and gives it back if played out."""
        for address in filter(None, addresses):
            games = self._games[address]
            games.spend(self._clock.seconds(), 0)
            games.left = max(0, games.left + change)

    def check_tables(self, address: str) -> None:
        if self.tables[address] >= self._most:
            raise Refusal(f"your address already has {self._most} tables open", "limit")

    def tidy(self) -> None:
        now = self._clock.seconds()
        self.tables = +self.tables
        for allowances in self._requests, self._games, self._sign_ups, self._guesses:
            for address in [address for address, each in allowances.items() if each.has(now, inf)]:
                del allowances[address]
