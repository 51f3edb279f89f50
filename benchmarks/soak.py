"""Plays many short games against a real server, with clients that drop, stall and babble.

    python benchmarks/soak.py [--games 10000] [-- MORE FLAGS FOR THE SERVER]

Prints the server's memory and descriptors as the games mount up. Fails if the server logs an
error, or holds any table or connection once everyone has gone. Needs Linux.
"""

import asyncio
import json
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Awaitable, Callable
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from typing import TextIO
from urllib.parse import urlsplit

from prometheus_client.parser import text_string_to_metric_families
from visitors import Visitors

FLAGS = [
    "--listen=0", "--admin=0", "--log-format=json", "--pace=0", "--grace=1", "--turn-clock=2",
    "--fill-after=0", "--robot=hearts=steady", "--option=hearts.deals=1",
    "--robot=bazaar=random", "--option=bazaar.rounds=5",
]  # fmt: skip
PARTIES, CALLERS = 60, 40
COLUMNS = {
    "moves": "gamehall_moves_total",
    "tables": "gamehall_tables",
    "connections": "gamehall_connections",
    "descriptors": "process_open_fds",
    "KiB": "process_resident_memory_bytes",
}


class Watch:
    """Follows the server's log, and reads its metrics."""

    def __init__(self, server: subprocess.Popen[bytes], log: TextIO) -> None:
        self.games = 0
        self.errors: list[str] = []
        self.ports: list[int] = []
        self._server, self._log, self._unread = server, log, ""
        self._started = time.monotonic()

    async def until(self, done: Callable[[], bool]) -> None:
        while not done():
            await asyncio.sleep(0.2)
            if self._server.poll() is not None:
                sys.exit(f"the server has stopped: {self._log.read()}")
            self.read_log()

    def read_log(self) -> None:
        *lines, self._unread = (self._unread + self._log.read()).split("\n")
        for entry in map(json.loads, lines):
            self.games += entry.get("how") == "ended"
            if "url" in entry:
                self.ports.append(urlsplit(entry["url"]).port)
            if entry["level"] in ("error", "critical") or "traceback" in entry:
                self.errors.append(entry["message"] + entry.get("traceback", ""))

    def figures(self) -> dict[str, int]:
        with closing(HTTPConnection("127.0.0.1", self.ports[0])) as admin:
            admin.request("GET", "/metrics")
            families = text_string_to_metric_families(admin.getresponse().read().decode())
        values = {sample.name: sample.value for family in families for sample in family.samples}
        values[COLUMNS["KiB"]] /= 1024
        return {column: int(values[name]) for column, name in COLUMNS.items()}

    def is_empty(self) -> bool:
        figures = self.figures()
        return not figures["tables"] and not figures["connections"]

    def report(self) -> None:
        seconds = int(time.monotonic() - self._started)
        row = seconds, self.games, *self.figures().values(), len(self.errors)
        print(*(f"{number:11,}" for number in row), flush=True)


async def soak(watch: Watch, games: int, seed: int) -> None:
    async def keep(visit: Callable[[], Awaitable[None]]) -> None:
        while watch.games < games:
            await visit()

    await watch.until(lambda: len(watch.ports) == 2)
    visitors = Visitors(watch.ports[1], seed)
    print(*(f"{name:>11}" for name in ("seconds", "games", *COLUMNS, "errors")))
    watch.report()
    async with asyncio.TaskGroup() as crowd:
        for visit in [visitors.party] * PARTIES + [visitors.caller] * CALLERS:
            crowd.create_task(keep(visit))
        for tenth in range(1, 11):
            await watch.until(lambda: watch.games * 10 >= games * tenth)  # noqa: B023
            watch.report()
    try:
        await asyncio.wait_for(watch.until(watch.is_empty), 60)
    except TimeoutError:
        watch.errors.append("a table or a connection is left")
    watch.report()
    print(", ".join(f"{kind}: {times:,}" for kind, times in visitors.tally.most_common()))


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--games", type=int, default=10_000, help="games to play to their end")
    parser.add_argument("--seed", type=int, default=0, help="for the clients' behaviour")
    parser.add_argument("flags", nargs="*", help="for the server, after --")
    args = parser.parse_args()
    twistd = Path(sys.executable).with_name("twistd")
    command = [str(twistd), "-n", "--pidfile=", "gamehall", *FLAGS, *args.flags]
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "log")
        with path.open("w") as out, path.open() as log:
            server = subprocess.Popen(command, cwd=folder, stdout=out)
            watch = Watch(server, log)
            try:
                asyncio.run(soak(watch, args.games, args.seed))
            finally:
                server.terminate()
                server.wait()
            watch.read_log()
    if watch.errors:
        sys.exit("\n".join(dict.fromkeys(watch.errors)))


if __name__ == "__main__":
    main()
