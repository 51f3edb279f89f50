"""Where local entrants think.

A Python file gets a new process for each seat of each game, so that it can remember no other hand.
The game's own robots and networks are trusted: they keep a process, or need none.
"""

import os
import signal
import time
from collections import Counter
from contextlib import suppress

from msgspec import DecodeError, json

from gamehall.arena import booth
from gamehall.arena.booth import Order, Reply
from gamehall.arena.entrants import Entrant, printable
from gamehall.arena.fixtures import Fault, Terms
from gamehall.arena.nursery import Nursery
from gamehall.kit import IGame, Refusal, Turn
from gamehall.kit.general import robots_of
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import at_random, is_instant


class Failed(Exception):
    def __init__(self, fault: Fault, detail: str, traceback: str = "") -> None:
        self.fault, self.detail = fault, printable(detail[: 2 * booth.MOST_DETAIL])
        lines = traceback[: 2 * booth.MOST_TRACEBACK].splitlines()
        self.traceback = "\n".join(map(printable, lines))


class _Process:
    #: Bytes in a reply.
    LONGEST = 1 << 19

    def __init__(self, nursery: Nursery) -> None:
        self._nursery = nursery
        self._id, self._line = nursery.fork()

    def put(self, question: Order | Turn, seconds: float) -> Reply:
        start, heard = time.monotonic(), b""
        try:
            self._line.settimeout(seconds)
            self._line.sendall(json.encode(question) + b"\n")
            while not heard.endswith(b"\n") and len(heard) < self.LONGEST:
                if heard:
                    self._line.settimeout(max(1e-6, start + seconds - time.monotonic()))
                if not (more := self._line.recv(1 << 16)):
                    raise ConnectionResetError
                heard += more
            reply = json.decode(heard, type=Reply)
        except TimeoutError:
            what = "it did not load" if isinstance(question, Order) else "no answer"
            raise Failed("time-out", f"{what} within {seconds:g} s") from None
        except OSError:
            raise Failed("crash", f"its process ended{self.end()}") from None
        except (DecodeError, UnicodeError, RecursionError):
            raise Failed("crash", "it wrote to the arena's own line") from None
        reply.cpu_seconds = min(max(0, reply.cpu_seconds), time.monotonic() - start)
        return reply

    def end(self) -> str:
        """Returns how it ended, if that is known."""
        if self._line.fileno() < 0:
            return ""
        try:
            status = self._nursery.end(self._id)
        except OSError:
            with suppress(OSError):
                os.killpg(self._id, signal.SIGKILL)
            return ""
        finally:
            self._line.close()
        return f": {signal.strsignal(-status)}" if status < 0 else f" with status {status}"


class Processes:
    """It serves one game at a time."""

    #: Seconds to load a robot, which do not count against its first move.
    START_TIME = 60
    #: An entrant that times out in each of its first so many games is not waited for again.
    HOPELESS = 5

    def __init__(self, game: IGame, terms: Terms) -> None:
        robots, self._terms = robots_of(game), terms
        self._instant = {name: robot for name, robot in robots.items() if is_instant(robot)}
        self._stand_in = robots[stand_in(game)]
        self._nurseries: dict[tuple[str, ...], Nursery] = {}
        self._libraries: dict[str | None, tuple[str, ...]] = {}
        #: By seat for this game's Python files, and otherwise by robot and file.
        self._running: dict[int | tuple[str, str | None], _Process] = {}
        self._timed_out: set[Entrant] = set()
        self._asked: set[Entrant] = set()
        self._hung, self._games = Counter[Entrant](), Counter[Entrant]()

    def try_out(self, entrant: Entrant) -> Failed | None:
        """Why it cannot be loaded, if it cannot."""
        try:
            if entrant.file is not None:
                self._start(entrant, 0).end()
        except Failed as failure:
            return failure
        return None

    def ask(self, entrant: Entrant, turn: Turn) -> Reply:
        """A legal answer. Raises `Failed`."""
        if entrant.file is None and entrant.robot in self._instant:
            return _checked(booth.ask(self._instant[entrant.robot], turn, Exception))
        key = turn.seat if entrant.is_script else (entrant.robot, entrant.file)
        try:
            if key not in self._running:
                if self._hung[entrant] == self._games[entrant] == self.HOPELESS:
                    raise Failed("time-out", f"not asked, after {self.HOPELESS} games running")
                self._asked.add(entrant)
                self._running[key] = self._start(entrant, turn.seed + 1)
            reply = _checked(self._running[key].put(turn, self._terms.seconds_a_move))
            try:
                turn.prompt.check(reply.answer)
            except Refusal as refusal:
                raise Failed("illegal move", refusal.reason) from None
        except Failed as failure:
            if failure.fault == "time-out" and entrant in self._asked:
                self._timed_out.add(entrant)
            if key in self._running:
                self._running.pop(key).end()
            raise
        return reply

    def stand_in(self, turn: Turn) -> Answer:
        """The answer for an entrant that has forfeited."""
        reply = booth.ask(self._stand_in, turn, Exception)
        return tuple(at_random(turn)) if reply.error else reply.answer

    def end_game(self) -> None:
        for seat in [key for key in self._running if isinstance(key, int)]:
            self._running.pop(seat).end()
        self._games.update(self._asked)
        self._hung.update(self._timed_out)
        self._asked, self._timed_out = set(), set()

    def close(self) -> None:
        for nursery in self._nurseries.values():
            nursery.close()
        while self._running:
            self._running.popitem()[1].end()

    def _start(self, entrant: Entrant, seed: int) -> _Process:
        terms, process = self._terms, self._fork(self._libraries.get(entrant.file, ()))
        order = Order(
            terms.game, [os.fsencode(folder.resolve()) for folder in terms.plugin_folders],
            entrant.robot, os.fsencode(entrant.file) if entrant.file else None, seed,
            terms.gigabytes, terms.confined,
        )  # fmt: skip
        try:
            libraries = _checked(process.put(order, self.START_TIME)).libraries
        except Failed:
            process.end()
            raise
        if entrant.is_script:
            names = (name for name in libraries if name.replace(".", "").isidentifier())
            self._libraries.setdefault(entrant.file, tuple(n for n in names if len(n) < 200))
        return process

    def _fork(self, libraries: tuple[str, ...]) -> _Process:
        """A nursery that an entrant has killed is replaced, at no cost to the next."""
        if libraries in self._nurseries:
            try:
                return _Process(self._nurseries[libraries])
            except OSError:
                self._nurseries.pop(libraries).close()
        try:
            self._nurseries[libraries] = Nursery(libraries)
            return _Process(self._nurseries[libraries])
        except OSError as error:
            if libraries:
                raise Failed("crash", "the libraries that it imports did not load") from None
            raise Refusal(f"cannot start a robot's process: {error!r}", "unavailable") from None


def stand_in(game: IGame) -> str:
    """Who plays on for an entrant that forfeits: the game's first robot that answers at once."""
    return next((name for name, robot in robots_of(game).items() if is_instant(robot)), "random")


def _checked(reply: Reply) -> Reply:
    if reply.error:
        raise Failed("illegal move" if reply.illegal else "crash", reply.error, reply.traceback)
    return reply
