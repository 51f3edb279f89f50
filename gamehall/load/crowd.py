"""The players' loop: sockets, think times and the tally."""

import gc
import resource
import selectors
from array import array
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from heapq import heappop, heappush
from random import random, sample
from secrets import token_hex
from time import perf_counter
from typing import Self

from gamehall.client.address import PATIENCE, Address
from gamehall.kit import Refusal

SEATS = 4
#: Players who arrive together: few enough for any listen backlog.
BATCH = 40


class Tally:
    """What happened in one stretch of play."""

    def __init__(self) -> None:
        #: For each card, the seconds from sending it to seeing it confirmed.
        self.latencies = array("d")
        self.games = 0
        self.refusals = 0
        self.last_refusal = ""

    @property
    def cards(self) -> int:
        return len(self.latencies)

    def milliseconds(self, *percentiles: float) -> list[float]:
        ranked = sorted(self.latencies)
        return [1000 * ranked[int(each / 100 * (len(ranked) - 1))] for each in percentiles]


class Player:
    """One connection. A subclass speaks a wire."""

    def __init__(self, crowd: "Crowd", name: str) -> None:
        self.crowd, self.name = crowd, name
        self.socket = crowd.address.connect()
        self.socket.setblocking(False)
        self.seat: int | None = None
        self.unread = b""
        #: When the card that awaits confirming was sent, or 0.
        self.sent_at = 0.0

    def arrive(self) -> None:
        """Ask for a seat at a public table."""
        raise NotImplementedError

    def read(self, data: bytes) -> bytes:
        """Act on every whole message, and return the bytes left over."""
        raise NotImplementedError

    def send(self, data: bytes) -> None:
        # A player has one short request out at a time, so the kernel always has room for it.
        self.socket.sendall(data)

    def move(self, request: bytes, is_card: bool) -> None:
        if is_card:
            self.sent_at = perf_counter()
        self.send(request)

    def confirmed(self) -> None:
        self.crowd.tally.latencies.append(perf_counter() - self.sent_at)
        self.sent_at = 0.0

    def refused(self, reason: str) -> None:
        if self.seat is None:
            raise Refusal(f"the server refused a seat: {reason!r}")
        self.sent_at = 0.0
        self.crowd.tally.refusals += 1
        self.crowd.tally.last_refusal = reason


def pick(pieces: Sequence[str], count: int) -> list[str]:
    return [pieces[int(random() * len(pieces))]] if count == 1 else sample(pieces, count)


class Crowd:
    """Players at one server. Each waits from 0 to twice `think` seconds before a move."""

    def __init__(self, address: Address, wire: type[Player], think: float, game: str) -> None:
        self.address, self.wire, self.think, self.game = address, wire, think, game
        self.tally = Tally()
        self._selector = selectors.DefaultSelector()
        self._closing = ExitStack()
        #: Moves wait here until play begins, and then there is no list.
        self._held: list[tuple[Player, bytes, bool]] | None = []
        self._thinking: list[tuple[float, int, Player, bytes, bool]] = []

    def __enter__(self) -> Self:
        self._closing.callback(self._selector.close)
        if gc.isenabled():  # Play makes no cycles, and a collection would pass for latency.
            gc.disable()
            self._closing.callback(gc.enable)
        return self

    def __exit__(self, *error: object) -> None:
        self._closing.close()

    def seat(self, tables: int) -> None:
        """Fill this many tables of four. Nobody moves until `play`."""
        players, crowd_name = tables * SEATS, token_hex(3)
        _allow_descriptors(players + 64)
        for first in range(0, players, BATCH):
            numbers = range(first, min(first + BATCH, players))
            batch = [self._admit(f"L{crowd_name}{number}") for number in numbers]
            deadline = perf_counter() + PATIENCE
            while any(player.seat is None for player in batch):
                if perf_counter() > deadline:
                    reason = f"the server gave no seat for {PATIENCE} s, after {first} players"
                    raise Refusal(reason, "unavailable")
                self._serve(0.1)

    def play(self, seconds: float) -> Tally:
        """Play on for this long, starting a new game wherever one ends."""
        self.tally = Tally()
        held, self._held = self._held or [], None
        thinking, end = self._thinking, perf_counter() + seconds
        try:
            for move in held:
                self.act(*move)
            while (now := perf_counter()) < end:
                while thinking and thinking[0][0] <= now:
                    _, _, player, request, is_card = heappop(thinking)
                    player.move(request, is_card)
                self._serve(min(thinking[0][0] if thinking else end, end) - now)
        except OSError as error:
            raise _dropped(error.strerror) from None
        return self.tally

    def act(self, player: Player, request: bytes, is_card: bool = False) -> None:
        if self._held is not None:
            self._held.append((player, request, is_card))
        elif self.think:
            when = perf_counter() + random() * 2 * self.think
            heappush(self._thinking, (when, id(player), player, request, is_card))
        else:
            player.move(request, is_card)

    def _admit(self, name: str) -> Player:
        player = self.wire(self, name)
        self._closing.callback(player.socket.close)
        self._selector.register(player.socket, selectors.EVENT_READ, player)
        with suppress(OSError):  # The next read reports it.
            player.arrive()
        return player

    def _serve(self, timeout: float) -> None:
        try:
            for key, _ in self._selector.select(timeout):
                player = key.data
                data = player.socket.recv(16384)
                if not data:
                    raise _dropped("closed")
                player.unread = player.read(player.unread + data)
        except OSError as error:
            raise _dropped(error.strerror) from None


def _dropped(how: str | None) -> Refusal:
    return Refusal(f"the server dropped a player's connection ({how})", "unavailable")


def _allow_descriptors(wanted: int) -> None:
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    if 0 <= soft < wanted:
        try:
            resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
        except (ValueError, OverflowError, OSError):
            reason = f"so many tables need {wanted} open files, and the limit is {hard} (ulimit -n)"
            raise Refusal(reason, "limit") from None
