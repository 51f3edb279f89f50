"""The servers that `speed.py` compares, and what each costs under load. Linux only."""

import json
import os
import re
import resource
import shutil
import signal
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from drivers import Soloist, TLSAddress, tls_endpoint

from gamehall.client.address import Address
from gamehall.kit import Refusal
from gamehall.load import WIRES, Crowd

SOURCES = Path(__file__).resolve().parent / "peers"
#: The prefix of each peer's files.
PEERS = {"colyseus": "colyseus", "boardgame.io": "boardgameio"}
#: Ours goes by the name of the wire that is loaded. "tls" and "robots" are on WebSocket.
SERVERS = [*WIRES, "tls", "robots", *PEERS]
NODE_ENV = {**os.environ, "NODE_ENV": "production"}


@dataclass(frozen=True)
class Load:
    tables: int
    think_ms: float
    seconds: float
    warmup: float = 5


@dataclass(frozen=True)
class Setup:
    #: Holds the peers' modules, and our journal while a run lasts.
    workdir: Path
    #: A command to start our server under, such as a profiler.
    under: Sequence[str] = ()
    flags: Sequence[str] = ()
    #: Where twistd saves cProfile's statistics.
    profile: Path | None = None


class Figures(NamedTuple):
    cards_a_second: float
    cpu_us_a_card: float
    system_us_a_card: float
    kib_a_table: float
    p50_ms: float
    p99_ms: float


class Usage(NamedTuple):
    user: float
    system: float
    kib: float


#: Gives the cards played in a stretch of play, and their median and 99th-percentile latency.
Report = Callable[[], tuple[int, float, float]]
#: Plays for some seconds.
Play = Callable[[float], Report]


def measure(server: str, load: Load, setup: Setup) -> Figures:
    """Start a fresh server, and load it."""
    with TemporaryDirectory(dir=setup.workdir) as folder:
        log = Path(folder, "log")
        with _running(_command(server, setup, Path(folder)), log) as process:
            port = _port(process, log)
            time.sleep(1)
            idle = usage(process.pid)
            with _driver(server, port, load, setup) as play:
                play(load.warmup)
                before = usage(process.pid)
                report = play(load.seconds)
                after = usage(process.pid)
                cards, p50, p99 = report()
    if not cards:
        raise Refusal(f"no card was played on {server} while measuring")
    user, system = after.user - before.user, after.system - before.system
    rate, kib = cards / load.seconds, (after.kib - idle.kib) / load.tables
    return Figures(rate, (user + system) * 1e6 / cards, system * 1e6 / cards, kib, p50, p99)


def usage(leader: int) -> Usage:
    """CPU seconds and resident memory of every thread and process in the leader's session.

    A leader that is neither Python nor Node is a profiler, and is left out.
    """
    user = system = pages = 0
    for pid in filter(str.isdigit, os.listdir("/proc")):
        with suppress(OSError):  # It has ended, and its parent now holds its times.
            stat = Path("/proc", pid, "stat").read_text().rpartition(")")[2].split()
            if int(stat[3]) != leader:
                continue
            program = Path("/proc", pid, "exe").readlink().name
            if int(pid) != leader or program.startswith(("python", "node")):
                user += int(stat[11]) + int(stat[13])
                system += int(stat[12]) + int(stat[14])
                pages += int(Path("/proc", pid, "statm").read_text().split()[1])
    ticks = os.sysconf("SC_CLK_TCK")
    return Usage(user / ticks, system / ticks, pages * resource.getpagesize() / 1024)


def install_peers(workdir: Path) -> None:
    """Copy the peers into the folder, and install their modules there if those have changed."""
    old = ["node", "--eval", "process.exit(+(parseInt(process.versions.node) < 22))"]
    if not (shutil.which("node") and shutil.which("npm")) or subprocess.run(old).returncode:
        raise Refusal("the peers need Node 22 or later, and npm")
    for source in SOURCES.iterdir():
        shutil.copyfile(source, workdir / source.name)
    wanted, stamp = (SOURCES / "package.json").read_text(), workdir / "node_modules/.installed"
    if not stamp.exists() or stamp.read_text() != wanted:
        install = ["npm", "install", "--no-package-lock", "--no-audit", "--no-fund", "--silent"]
        if subprocess.run(install, cwd=workdir, stdout=sys.stderr).returncode:
            raise Refusal(f"npm install failed in {workdir}")
        stamp.write_text(wanted)


def _command(server: str, setup: Setup, folder: Path) -> list[str]:
    if server in PEERS:
        return ["node", str(setup.workdir / f"{PEERS[server]}-server.js")]
    twistd = str(Path(sys.executable).with_name("twistd"))
    profile = [f"--profile={setup.profile}", "--savestats"] if setup.profile else []
    return [
        *setup.under, twistd, "-n", "--pidfile=", *profile, "gamehall",
        "--listen", tls_endpoint(folder) if server == "tls" else "tcp:0:interface=127.0.0.1",
        "--store", str(folder / "gamehall.sqlite"),
        "--admin", "tcp:0:interface=127.0.0.1",
        "--admin-key", str(folder / "admin.key"),
        *([] if server == "robots" else ["--pace", "0"]),
        *setup.flags,
    ]  # fmt: skip


@contextmanager
def _running(command: list[str], log: Path) -> Iterator[subprocess.Popen[bytes]]:
    with log.open("w") as out:
        process = subprocess.Popen(
            command, stdout=out, stderr=out, env=NODE_ENV, start_new_session=True
        )
    try:
        yield process
    except Refusal:
        print(log.read_text()[-2000:], file=sys.stderr)
        raise
    finally:
        with suppress(ProcessLookupError, subprocess.TimeoutExpired):
            os.killpg(process.pid, signal.SIGINT)  # Lets a profiler write its report.
            process.wait(30)
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def _port(process: subprocess.Popen[bytes], log: Path) -> int:
    deadline = time.monotonic() + 60
    while process.poll() is None and time.monotonic() < deadline:
        if found := re.search(r"(?m)(?:^port |Listening on \S+:)(\d+)\D", log.read_text()):
            return int(found[1])
        time.sleep(0.05)
    raise Refusal("the server did not start")


def _driver(server: str, port: int, load: Load, setup: Setup) -> AbstractContextManager[Play]:
    if server in PEERS:
        return _peers_driver(setup.workdir / f"{PEERS[server]}-driver.js", port, load)
    return _our_driver(server, port, load)


@contextmanager
def _our_driver(server: str, port: int, load: Load) -> Iterator[Play]:
    def play(seconds: float) -> Report:
        tally = crowd.play(seconds)
        if tally.refusals:
            raise Refusal(f"the server refused a move: {tally.last_refusal}")

        def report() -> tuple[int, float, float]:
            p50, p99 = tally.milliseconds(50, 99) if tally.cards else (0, 0)
            return tally.cards * seats_to_a_player, p50, p99

        return report

    address = (TLSAddress if server == "tls" else Address)("127.0.0.1", port)
    player = Soloist if server == "robots" else WIRES.get(server, WIRES["websocket"])
    seats_to_a_player = 4 if server == "robots" else 1
    with Crowd(address, player, load.think_ms / 1000, "hearts") as crowd:
        crowd.seat(-(-load.tables // seats_to_a_player))
        yield play


@contextmanager
def _peers_driver(script: Path, port: int, load: Load) -> Iterator[Play]:
    def ask(command: str, answer: str) -> str:
        assert driver.stdin and driver.stdout
        with suppress(BrokenPipeError):
            os.write(driver.stdin.fileno(), f"{command}\n".encode())
        for line in driver.stdout:
            if line.startswith(answer):
                return str(line)
        raise Refusal(f"{script.name} stopped early")

    def play(seconds: float) -> Report:
        ask("reset", "ok")
        time.sleep(seconds)
        report = json.loads(ask("report", "{"))
        return lambda: (report["cards"], report.get("p50", 0), report.get("p99", 0))

    command = ["node", str(script), str(port), str(load.tables), str(load.think_ms)]
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=NODE_ENV) as driver:
        try:
            ask("play", "ok")  # It reads no command until every table is seated.
            yield play
        finally:
            driver.kill()
