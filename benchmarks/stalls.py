"""The longest that one request holds up everyone else, by the reactor or by the GIL.

python benchmarks/stalls.py [--deals 1000] [--store postgresql://...]
"""

import argparse
import socket
import sys
import time
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

from msgspec import Raw, json
from twisted.internet.task import LoopingCall, deferLater, react
from twisted.internet.utils import getProcessValue

from gamehall.games.hearts import Hearts
from gamehall.hall.hall import Hall
from gamehall.hall.names import token_hash
from gamehall.kit.match import Match
from gamehall.kit.robots import at_random, consult
from gamehall.server import service
from gamehall.store.interfaces import IStore
from gamehall.store.records import Batch, Ending, MatchRecord, SeatRecord, TableRecord

SEED, NAMES = bytes(32), ["Ann", "Bob", "Cat", "Dan"]
LIVE, FINISHED = "LIVE", "FINISHED"
TOKEN = f"{LIVE}-secret"
RUNS = 5

CLIENTS = """
import json, socket, sys
from contextlib import suppress

def connect():
    return socket.create_connection(("127.0.0.1", int(sys.argv[1]))).makefile("rwb")

def send(link, until, **request):
    link.write(json.dumps(request).encode() + b"\\n")
    link.flush()
    return json.loads(next(line for line in link if line.startswith(b'{"type":"' + until)))

def table():
    host = connect()
    seated = send(host, b"seated", type="open", name="Ann", robot="random", fill=True)
    return host, seated["table"]

def bursts(code):
    links = [connect() for _ in range(5)]
    for link in links:
        watch = json.dumps({"type": "watch", "table": code}).encode()
        link.write(watch + b'\\n{"type":"sync"}' * 980 + b'\\n{"type":"ping"}\\n')
        link.flush()
    for link in links:
        with suppress(ConnectionError):
            any(line.startswith(b'{"type":"pong') for line in link)

def restarts():
    host, code = table()
    send(host, b"prompt", type="sync")
    links = [connect() for _ in range(200)]
    for link in links:
        send(link, b"view", type="watch", table=code)
    for _ in range(10):
        prompt = send(host, b"prompt", type="again")
        send(host, b"events", type="answer", prompt=None, answer=prompt["pieces"][:3])
"""


@dataclass
class Scene:
    """A server in this process, whose store has a long game at each of two tables."""

    reactor: Any
    hall: Hall
    port: int


async def nothing(scene: Scene) -> None:
    await deferLater(scene.reactor, 0.5)


async def export(scene: Scene, *flags: str) -> None:
    url = f"http://127.0.0.1:{scene.port}/api/games/{FINISHED}"
    words = ["curl", "-sf", "--noproxy", "*", "-o", "/dev/null", *flags, url]
    if await getProcessValue("/usr/bin/env", words, env=None):  # type: ignore[no-untyped-call]
        raise SystemExit("curl could not fetch the game")


async def clients(scene: Scene, script: str) -> None:
    """They run in another process, with `connect` and `send` from CLIENTS."""
    words = ["-c", CLIENTS + script, str(scene.port)]
    if await getProcessValue(sys.executable, words, env=None):  # type: ignore[no-untyped-call]
        raise SystemExit("the clients failed")


async def resume(scene: Scene) -> None:
    if room := scene.hall.directory.rooms.get(LIVE):
        room.close(None, forget=False)
    await clients(scene, f"send(connect(), b'view', type='resume', token='{TOKEN}')")


CASES: dict[str, Callable[[Scene], Awaitable[None]]] = {
    "nothing, for comparison": nothing,
    "export a long game": export,
    "export it compressed": lambda scene: export(scene, "--compressed"),
    "resume a long game": resume,
    "five bursts of 980 sync, long game": lambda scene: clients(scene, f"bursts('{LIVE}')"),
    "five bursts of 980 sync, new game": lambda scene: clients(
        scene, "host, code = table(); bursts(code)"
    ),
    "ten restarts before 200 spectators": lambda scene: clients(scene, "restarts()"),
}


async def store_long_games(store: IStore, deals: int) -> int:
    """Returns how many steps each has."""
    match, steps = Match(Hearts, {"deals": deals}, SEED), []  # type: ignore[arg-type]
    while match.result is None:
        seat = next(iter(match.table.prompts), None)
        answer = () if seat is None else consult(at_random, match.turn(seat))
        steps.append(
            Raw(json.encode(match.resume() if seat is None else match.answer(seat, answer)))
        )
    seats, settings, now = (
        [SeatRecord(name, token_hash(TOKEN)) for name in NAMES],
        match.settings,
        time.time(),
    )
    for code in LIVE, FINISHED:
        table = TableRecord(
            code, "hearts", settings, False, None, "", seats, "playing", code, 0, now
        )
        record = MatchRecord(code, code, "hearts", "Hearts", 1, settings, SEED, NAMES, False, now)
        await store.commit(Batch({code: table}, [record]))
    for number, step in enumerate(steps[:-1], 1):  # A commit for each, as in play.
        await store.commit(Batch(steps=[(LIVE, number, step), (FINISHED, number, step)]))
    ending = Ending(now, NAMES, match.result)
    await store.commit(Batch(steps=[(FINISHED, len(steps), steps[-1])], ended={FINISHED: ending}))
    return len(steps)


async def longest_stall(work: Awaitable[None]) -> tuple[float, float, float]:
    """The longest gap between the ticks of a 1 ms timer, and the time and CPU of the work."""
    ticks: list[float] = []
    timer = LoopingCall(lambda: ticks.append(time.perf_counter()))
    timer.start(0.001)
    cpu = time.process_time()
    await work
    timer.stop()
    ticks.append(time.perf_counter())
    return max(b - a for a, b in pairwise(ticks)), ticks[-1] - ticks[0], time.process_time() - cpu


async def main(reactor: Any, args: argparse.Namespace) -> None:
    with TemporaryDirectory() as folder:
        with socket.create_server(("127.0.0.1", 0)) as free:
            port = free.getsockname()[1]
        server: Any = service([f"--listen={port}", f"--store={args.store or Path(folder, 'hall')}"])
        server.startService()
        scene = Scene(reactor, server.hall, port)
        print(f"games of {await store_long_games(server.store, args.deals):,} steps; {RUNS} runs")
        print(f"{'':32} longest stall: median    worst     takes       CPU")
        for name, case in CASES.items():
            stalls, took, cpu = zip(
                *[await longest_stall(case(scene)) for _ in range(RUNS)], strict=True
            )
            figures = (
                1000 * each for each in (median(stalls), max(stalls), median(took), median(cpu))
            )
            print("{:<44} {:6.1f} ms {:6.1f} ms {:6.0f} ms {:6.0f} ms".format(name, *figures))
        await server.stopService()


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--deals", type=int, default=1000, help="the length of the games")
    parser.add_argument("--store", help="an empty PostgreSQL database, in place of SQLite")
    react(main, [parser.parse_args()])
