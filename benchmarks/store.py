"""What a commit costs, and whether start-up and resuming slow down with history.

python benchmarks/store.py [--games 100000] [--folder DIR]
"""

import argparse
import os
import time
from collections.abc import Iterator
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Raw, json
from twisted.internet.task import deferLater, react

from gamehall.games.hearts import Hearts
from gamehall.kit.match import Match, Step
from gamehall.kit.robots import at_random, consult
from gamehall.store.interfaces import IStore
from gamehall.store.opening import open_store
from gamehall.store.records import Batch, Ending, MatchRecord, SeatRecord, TableRecord
from gamehall.store.sqlite import rows

SEED, NAMES = bytes(32), ["Ann", "Bob", "Cat", "Dan"]


class Games:
    """One whole game of Hearts, to be stored again and again under new ids."""

    def __init__(self) -> None:
        self.match = match = Match(Hearts, {}, SEED)  # type: ignore[arg-type]
        steps: list[Step] = []
        while match.result is None:
            if (seat := next(iter(match.table.prompts), None)) is None:
                steps.append(match.resume())
            else:
                steps.append(match.answer(seat, consult(at_random, match.turn(seat))))
        self.steps = [Raw(json.encode(step)) for step in steps]
        self.half = self.steps[: len(steps) // 2]

    def begin(self, batch: Batch, code: str) -> str:
        game, settings, now = os.urandom(16).hex(), self.match.settings, time.time()
        seats = [SeatRecord(name, "0" * 64) for name in NAMES]
        batch.tables[code] = TableRecord(
            code, "hearts", settings, True, None, "", seats, "playing", game, 0, now
        )
        batch.begun.append(
            MatchRecord(game, code, "hearts", "Hearts", 1, settings, SEED, NAMES, True, now)
        )
        return game

    def end(self, batch: Batch, game: str) -> None:
        batch.ended[game] = Ending(time.time(), NAMES, self.match.result)

    def play(self, tables: int, size: int) -> Iterator[Batch]:
        """Tables that move in turn, in commits of this many steps. First games vary in length."""
        batch, whole = Batch(), len(self.steps)
        games = [[self.begin(batch, f"T{n}"), 0, 1 + n * whole // tables] for n in range(tables)]
        for turn in count():
            game: list[Any] = games[turn % tables]
            game[1] += 1
            batch.steps.append((game[0], game[1], self.steps[game[1] - 1]))
            if game[1] == game[2]:
                self.end(batch, game[0])
                game[:] = self.begin(batch, f"T{turn % tables}"), 0, whole
            if len(batch.steps) == size:
                yield batch
                batch = Batch()


async def commits(
    reactor: Any, store: IStore, batches: list[Batch], gap: float
) -> tuple[float, list[float]]:
    """The CPU seconds of all threads, and the seconds that each commit took."""
    cpu, waits = time.process_time(), []
    for batch in batches:
        began = time.perf_counter()
        await store.commit(batch)
        waits.append(time.perf_counter() - began)
        await deferLater(reactor, gap)
    await store.table("T0")  # Waits until SQLite has it all.
    return time.process_time() - cpu, waits


async def measure_commits(reactor: Any, games: Games, folder: Path) -> None:
    print("steps a commit   strict   CPU a step, over none   p50        p99        longest")
    for tables, size, number, strict in [
        (100, 100, 3000, False),
        (1000, 1, 20000, False),
        (1000, 1, 3000, True),
    ]:
        batches, cpu = list(islice(games.play(tables, size), number)), []
        for where in "none", str(folder / f"{size}-{strict}.sqlite"):
            store = open_store(reactor, where, strict=strict)
            used, waits = await commits(reactor, store, batches, 0.001)
            cpu.append(used * 1e6 / size / number)
            await store.close()
        cuts = [1000 * wait for wait in quantiles(waits, n=100)]
        print(
            f"{size:<16} {strict!s:<8} {cpu[1] - cpu[0]:6.1f} µs{'':14}"
            f" {cuts[49]:.3f} ms    {cuts[98]:.2f} ms    {1000 * max(waits):.0f} ms"
        )


async def fill(reactor: Any, games: Games, path: Path, numbers: range) -> None:
    """One game in a hundred is left half played. The rest are copies of a finished one's row."""
    store, batch = open_store(reactor, str(path), strict=False), Batch()
    game = games.begin(batch, "DONE")
    batch.steps += [(game, n, step) for n, step in enumerate(games.steps, 1)]
    games.end(batch, game)
    await store.commit(batch)
    for number in numbers[::100]:
        game = games.begin(batch := Batch(), f"T{number}")
        batch.steps += [(game, n, step) for n, step in enumerate(games.half, 1)]
        await store.commit(batch)
    await store.close()
    for start in range(0, len(numbers), 5000):
        with rows.held(path, create=False) as held:
            _, *finished = next(held.read("matches"))
            copies = [number for number in numbers[start : start + 5000] if number % 100]
            held.write("matches", ((os.urandom(16).hex(), *finished) for _ in copies))


async def measure_history(reactor: Any, games: Games, path: Path, most: int) -> None:
    print(f"\ngames of {len(games.steps)} steps   file       start-up   resume (read, replay)")
    stored = 0
    for total in 1000, most:
        await fill(reactor, games, path, range(stored, total))
        stored, starts, reads, replays = total, [], [], []
        for number in range(0, total, total // 1000 * 100):
            times = [time.perf_counter()]
            store = open_store(reactor, str(path), strict=False)
            await store.table("NONE")
            times.append(time.perf_counter())
            table = await store.table(f"T{number}")
            times.append(time.perf_counter())
            assert table is not None and table.match is not None
            Match(games.match.game, {}, SEED).replay(table.match.steps)
            starts.append(times[1] - times[0])
            reads.append(times[2] - times[1])
            replays.append(time.perf_counter() - times[2])
            await store.close()
        start, read, replay = (1000 * median(each) for each in (starts, reads, replays))
        size = path.stat().st_size / 1e6
        print(f"{total:<20,} {size:7,.1f} MB {start:6.1f} ms   {read:.1f} + {replay:.1f} ms")


async def main(reactor: Any, args: argparse.Namespace) -> None:
    with TemporaryDirectory(dir=args.folder) as folder:
        games = Games()
        await measure_commits(reactor, games, Path(folder))
        await measure_history(reactor, games, Path(folder, "history.sqlite"), max(1000, args.games))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--games", type=int, default=100_000, help="the size of the large store")
    parser.add_argument("--folder", help="where to put the stores, on the disk to be measured")
    react(main, [parser.parse_args()])
