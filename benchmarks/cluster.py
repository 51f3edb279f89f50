"""What a card costs on SQLite, on PostgreSQL, and through a second node. Linux only.

python benchmarks/cluster.py URL, with the URL of an empty database on this machine.
"""

import argparse
import os
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import NamedTuple

import psycopg

from gamehall.client.address import Address
from gamehall.load import WIRES, Crowd

BIN = Path(sys.executable).parent
#: Tables, and seconds of thought before a move.
LOADS = {"100 tables, full speed": (100, 0.0), "1,000 tables, human pace": (1000, 1.0)}


class Node(NamedTuple):
    pid: int
    port: int
    admin: str


@contextmanager
def node(folder: str, store: str, name: str) -> Iterator[Node]:
    log = Path(folder, f"{name}.log")
    flags = ["--listen", "0", "--admin", "0", "--pace", "0"]
    with log.open("w") as out:
        process = subprocess.Popen(
            [str(BIN / "twistd"), "-n", "--pidfile=", "gamehall", *flags],
            cwd=folder,
            stdout=out,
            stderr=out,
            env={**os.environ, "GAMEHALL_STORE": store},
        )
    try:
        ports = r"(?s)Admin at \S+:(\d+).*Listening on \S+:(\d+)\n"
        while not (found := re.search(ports, log.read_text())):
            if process.poll() is not None:
                sys.exit(log.read_text())
            time.sleep(0.1)
        yield Node(process.pid, int(found[2]), found[1])
    finally:
        process.terminate()
        process.wait()


def cpu(pid: int) -> float:
    """Seconds used by a process, and by those of its children that have ended."""
    with suppress(OSError):
        stat = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
        return sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK")
    return 0


def database_cpu(url: str) -> float:
    with psycopg.connect(url) as db:
        [[backend]] = db.execute("SELECT pg_backend_pid()")
        parent = Path(f"/proc/{backend}/stat").read_text().rpartition(")")[2].split()[1]
        children = Path(f"/proc/{parent}/task/{parent}/children").read_text().split()
        return sum(cpu(int(pid)) for pid in [parent, *children])


def measure(way: str, url: str, tables: int, think: float, seconds: float) -> list[float]:
    """Cards a second; microseconds a card at the owner, the front and the database; p50; p99."""
    with ExitStack() as stack:
        folder = stack.enter_context(TemporaryDirectory())
        front = owner = stack.enter_context(node(folder, "db" if way == "SQLite" else url, "owner"))
        if way == "second node":  # A drained node owns nothing, so every player is carried.
            front = stack.enter_context(node(folder, url, "front"))
            drain = [str(BIN / "gamehall"), "admin", "--admin", front.admin, "drain"]
            subprocess.run(drain, cwd=folder, check=True, capture_output=True)
            time.sleep(2)

        def used() -> list[float]:
            database = database_cpu(url) if way != "SQLite" else 0
            return [cpu(owner.pid), cpu(front.pid) if front is not owner else 0, database]

        address = Address("127.0.0.1", front.port)
        crowd = stack.enter_context(Crowd(address, WIRES["websocket"], think, "hearts"))
        crowd.seat(tables)
        crowd.play(5)
        before, tally, after = used(), crowd.play(seconds), used()
    costs = [(end - start) * 1e6 / tally.cards for start, end in zip(before, after, strict=True)]
    return [tally.cards / seconds, *costs, *tally.milliseconds(50, 99)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("url", metavar="URL", help="an empty database on this machine")
    parser.add_argument("--seconds", type=float, default=10)
    parser.add_argument("--repeats", type=int, default=3)
    args = parser.parse_args()
    ways = "SQLite", "PostgreSQL", "second node"
    columns = "cards/s", "owner µs", "front µs", "database µs", "p50 ms", "p99 ms"
    for load, (tables, think) in LOADS.items():
        print(f"{load:<26}", *(f"{column:>12}" for column in columns), flush=True)
        rounds = [
            [measure(way, args.url, tables, think, args.seconds) for way in ways]
            for _ in range(args.repeats)
        ]
        for way, runs in zip(ways, zip(*rounds, strict=True), strict=True):
            figures = (median(each) for each in zip(*runs, strict=True))
            print(f"  {way:<24}", *(f"{figure:12,.1f}" for figure in figures), flush=True)


if __name__ == "__main__":
    main()
