"""A large club: how much longer it takes to start, and how soon `mine` and the standings answer.

python benchmarks/club.py [--store postgresql://...] [--members 100000] [--results 1000000]

Every game is a rated one of four members, all of Hearts, over three years. A hundredth of the
members take half of the seats, and one of those has 200 of the 10,000 slow tables.
"""

import argparse
import random
import re
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from timeit import repeat
from typing import Any
from urllib.request import urlopen

from openskill.models import PlackettLuce

from gamehall.client import Client
from gamehall.club.words import hashed
from gamehall.hall.policy import DAY
from gamehall.store.club.ratings import FOR_EVER
from gamehall.store.copy import held_open
from gamehall.store.encoding import encode
from gamehall.store.opening import is_url
from gamehall.store.records import SeatRecord, TableRecord

DAYS, SLOW, BUSY_ONES_TABLES, RUNS = 3 * 365, 10_000, 200, 11
NOW = time.time()
#: In days since the club began.
PERIODS = {
    "the last month": (DAYS - 30, None),
    "the last year": (DAYS - 365, None),
    "the first month": (0, 30),
    "the first two months": (0, 60),
    "the first year": (0, 365),
    "a week in the second year": (500, 507),
    "a quarter of the second year": (500, 590),
}

Rows = dict[str, list[Any]]


def games(ids: list[str], results: int) -> Rows:
    dice, model = random.Random(1), PlackettLuce()
    skill = {id: dice.gauss(0, 1) for id in ids}
    rows: Rows = {"results": [], "ratings": []}
    latest: dict[str, list[Any]] = {}
    for n in range(1, results // 4 + 1):
        ended, match = NOW - DAYS * DAY * (1 - 4 * n / results), dice.randbytes(16).hex()
        table = dice.sample(ids if n % 2 else ids[: max(4, len(ids) // 100)], 4)
        table.sort(key=lambda id: dice.gauss(skill[id], 2), reverse=True)
        old = [latest.get(id) or [0, 0, 0, 0, 0, model.mu, model.sigma, 0, 0, 0, 0] for id in table]
        new = model.rate([[model.rating(*row[5:7])] for row in old])
        for seat, (id, row, [now]) in enumerate(zip(table, old, new, strict=True)):
            outcome = "lost" if seat else "won"
            rows["results"].append(
                (match, seat, "hearts", ended, id, "", 0, 30 * seat, seat + 1, outcome, 0.0, n)
            )
            row[4], rating = ended, round(1000 + 40 * now.ordinal())
            record = row[8] + (not seat), 0, row[10] + bool(seat)
            latest[id] = ["hearts", id, n, ended, FOR_EVER, now.mu, now.sigma, rating, *record]
            rows["ratings"].append(latest[id])
    return rows


def slow_tables(ids: list[str]) -> Rows:
    dice = random.Random(2)
    rows: Rows = {"tables": [], "seats": [], "slow_tables": []}
    for n in range(SLOW):
        code, due = f"SLOW{n}", NOW + dice.uniform(1, 3) * DAY
        table = dice.sample(ids[1:], 4) if n >= BUSY_ONES_TABLES else ids[:4]
        seats = [SeatRecord(f"Member {id}", hashed(id), member=id) for id in table]
        record = TableRecord(
            code, "hearts", {"seats": 4}, False, 3 * DAY, "", seats, "playing", code, 0, NOW,
            days=3, asked=((n % 4, due),), wake=due,
        )  # fmt: skip
        rows["tables"].append((code, encode(record), "playing", code, due))
        rows["seats"] += [(code, id, 1) for id in table]
        rows["slow_tables"].append((code, due, None))
    return rows


def fill(store: str, ids: list[str], results: int) -> None:
    """A member's key is their id."""
    rows = games(ids, results) | slow_tables(ids)
    rows["members"] = [(id, f"Member {id}", id, id, NOW, 0) for id in ids]
    rows["devices"] = [(id, id, hashed(id), "", NOW, NOW, None) for id in ids]
    with held_open(store, create=True) as held:
        for part, some in rows.items():
            held.write(part, some)
    if is_url(store):  # As PostgreSQL would itself have done long since.
        subprocess.run(["psql", "-qc", "VACUUM ANALYZE", store], check=True)


@contextmanager
def serving(store: str, folder: str) -> Iterator[str]:
    command = [str(Path(sys.executable).with_name("twistd")), "-n", "--pidfile=", "gamehall"]
    command += ["--listen", "tcp:0:interface=127.0.0.1", "--store", store]
    with subprocess.Popen(command, cwd=folder, stdout=subprocess.PIPE, text=True) as server:
        try:
            found = (
                re.search(r"Listening on http://([\d.:]+)", line) for line in server.stdout or ()
            )
            yield next(filter(None, found))[1]
        finally:
            server.terminate()


def report(what: str, seconds: list[float]) -> None:
    print(f"| {what} | {1000 * median(seconds):.0f} | {1000 * max(seconds):.0f} |", flush=True)


def timed(what: str, work: Callable[[], object]) -> None:
    report(what, repeat(work, number=1, repeat=RUNS))


def start_up(what: str, store: str, folder: str) -> None:
    seconds = []
    for _ in range(3):
        began = time.perf_counter()
        with serving(store, folder):
            seconds.append(time.perf_counter() - began)
    report(what, seconds)


def fetch(address: str, path: str) -> None:
    with urlopen(f"http://{address}/api/{path}") as reply:
        reply.read()


def date(day: int | None) -> str:
    return "" if day is None else str(datetime.fromtimestamp(NOW + (day - DAYS) * DAY, UTC).date())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", help="an empty one; by default, a SQLite file")
    parser.add_argument("--members", type=int, default=100_000)
    parser.add_argument("--results", type=int, default=1_000_000)
    parser.add_argument("--filled", action="store_true", help="an earlier run has filled the store")
    args = parser.parse_args()
    ids = [hashed(str(n))[:16] for n in range(args.members)]
    print("| milliseconds | median | worst |\n| --- | --- | --- |")
    with TemporaryDirectory() as folder:
        store = args.store or f"{folder}/club.sqlite"
        if not args.filled:
            start_up("start-up, empty", store, folder)
            fill(store, ids, args.results)
        start_up("start-up", store, folder)
        with serving(store, folder) as address:
            for who, key in ("the busiest member", ids[0]), ("another", ids[-1]):
                with Client(address) as client:
                    client.sign_in(key)
                    timed(f"`mine`, for {who}", client.mine)
            get = partial(partial, fetch, address)
            timed("the busiest member's page", get(f"members/{ids[0]}"))
            timed("standings, all time", get("standings/hearts"))
            timed("standings, all time, page 100", get("standings/hearts?page=100"))
            for name, (first, last) in PERIODS.items():
                query = f"from={date(first)}&to={date(last)}"
                timed(f"standings, {name}", get(f"standings/hearts?{query}"))
            timed("5,000 rows of CSV", get("standings/hearts.csv"))


if __name__ == "__main__":
    main()
