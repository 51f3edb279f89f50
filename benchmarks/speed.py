"""What a card costs on gamehall, on Colyseus and on boardgame.io.

    python benchmarks/speed.py                  every case, in about half an hour
    python benchmarks/speed.py fast human       some of them
    python benchmarks/speed.py --server classic --tables 100 --seconds 5 --repeats 1
    python benchmarks/speed.py --server websocket --under "py-spy record -o flame.svg --"

The servers take turns, each time in a fresh process, so that the machine's noise falls on all
alike. Ours runs with its defaults and the admin endpoint, and with no pauses, as the peers have
none. With "robots", each table is one person and three experts, at the default pace.
"""

import argparse
import shlex
import signal
import sys
from dataclasses import replace
from pathlib import Path
from statistics import median
from typing import NamedTuple

from servers import PEERS, SERVERS, Figures, Load, Setup, install_peers, measure

from gamehall.kit import Refusal
from gamehall.load import WIRES

FAST = Load(tables=100, think_ms=0, seconds=5)
HUMAN = Load(tables=1000, think_ms=1000, seconds=10)
FEW = Load(tables=400, think_ms=1000, seconds=8)
MANY = Load(tables=4000, think_ms=1000, seconds=5)
#: About as long as a deal, because a robot's early cards cost more than its late ones.
SOLO = Load(tables=60, think_ms=1000, seconds=55)

Run = tuple[str, Load]

CASES: dict[str, list[Run]] = {
    "fast": [(server, FAST) for server in ("classic", "colyseus", "websocket", "boardgame.io")],
    "human": [(server, HUMAN) for server in ("classic", "colyseus", "websocket")],
    "scale": [(wire, load) for wire in WIRES for load in (FEW, MANY)],
    "tls": [("tls", HUMAN)],
    "robots": [("robots", SOLO)],
}


class Target(NamedTuple):
    """Our `figure` under `load` is at most `limit` times a peer's or, with none, ours at FEW."""

    title: str
    figure: str
    load: Load
    peer: str | None
    limit: float


TARGETS = [
    Target("CPU a card, full speed, to Colyseus", "cpu_us_a_card", FAST, "colyseus", 1),
    Target("CPU a card, human pace, to Colyseus", "cpu_us_a_card", HUMAN, "colyseus", 1.1),
    Target("memory a table, to Colyseus", "kib_a_table", HUMAN, "colyseus", 0.3),
    Target("p50 latency, human pace, to Colyseus", "p50_ms", HUMAN, "colyseus", 1.5),
    Target("p99 latency, human pace, to Colyseus", "p99_ms", HUMAN, "colyseus", 1),
    Target("CPU a card, 4,000 tables to 400", "cpu_us_a_card", MANY, None, 1.25),
    Target("memory a table, 4,000 tables to 400", "kib_a_table", MANY, None, 1.25),
]

COLUMNS = [
    "server".ljust(12), "tables", "think ms", "cards/s", "CPU µs/card", "of it system",
    "KiB/table", "p50 ms", "p99 ms",
]  # fmt: skip


def row(run: Run, figures: Figures) -> str:
    (server, load), (rate, cpu, system, kib, p50, p99) = run, figures
    return (
        f"| {server:12} | {load.tables:6} | {load.think_ms:8g} | {rate:7.0f} | {cpu:11.1f} "
        f"| {system:12.1f} | {kib:9.1f} | {p50:6.2f} | {p99:6.2f} |"
    )


def heading(*columns: str) -> str:
    return f"\n| {' | '.join(columns)} |\n|{' --- |' * len(columns)}"


def medians(runs: list[Run], repeats: int, setup: Setup) -> dict[Run, Figures]:
    taken: dict[Run, list[Figures]] = {run: [] for run in runs}
    print(heading(*COLUMNS), file=sys.stderr)
    for _ in range(repeats):
        for run, figures in taken.items():
            figures.append(measure(*run, setup))
            print(row(run, figures[-1]), file=sys.stderr)
    return {run: Figures(*map(median, zip(*each, strict=True))) for run, each in taken.items()}


def ratios(results: dict[Run, Figures]) -> list[str]:
    """A row for every target that these results bear on."""
    rows = []
    for title, figure, load, peer, limit in TARGETS:
        cells = []
        for wire in WIRES:
            ours = results.get((wire, load))
            base = results.get((peer, load) if peer else (wire, FEW))
            if ours and base:
                ratio = getattr(ours, figure) / getattr(base, figure)
                cells.append(f"{ratio:.3f}" + (" (missed)" if ratio > limit else ""))
        if len(cells) == len(WIRES):
            rows.append(f"| {title} | {limit:.3f} | {' | '.join(cells)} |")
    return rows


def arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    add = parser.add_argument
    add("cases", nargs="*", metavar="CASE", help=f"any of {', '.join(CASES)}; all by default")
    add("--repeats", type=int, default=5, help="runs behind each median (5)")
    add("--under", type=shlex.split, default=[], help="a command to start our server under")
    add("--profile", type=Path, metavar="FILE", help="save cProfile's statistics of our server")
    add("--flags", type=shlex.split, default=[], help='more for our server: --flags="--store none"')
    add("--workdir", type=Path, default=Path.home() / ".cache/gamehall-benchmark",
        help="for the peers' modules and our journal; on a real disk (%(default)s)")  # fmt: skip
    add = parser.add_argument_group("a case of your own, in place of those").add_argument
    add("--server", action="append", choices=SERVERS, help="a wire of ours or a peer; may repeat")
    add("--tables", type=int, help=f"({FAST.tables})")
    add("--think-ms", type=float, help=f"the mean pause before each move ({FAST.think_ms})")
    add("--seconds", type=float, help=f"how long to measure ({FAST.seconds})")
    add("--warmup", type=float, help=f"seconds of play before that ({FAST.warmup})")
    args = parser.parse_args()

    given = {name: value for name in vars(FAST) if (value := getattr(args, name)) is not None}
    args.load = load = replace(FAST, **given)
    if set(args.cases) - set(CASES):
        parser.error(f"the cases are {', '.join(CASES)}")
    if args.cases if args.server else given:
        parser.error("name cases, or give --server and its load")
    if min(args.repeats, load.tables, load.seconds) <= 0 or min(load.think_ms, load.warmup) < 0:
        parser.error("--repeats, --tables and --seconds must be positive, and the rest at least 0")
    return args


def main() -> None:
    args = arguments()
    # A background job ignores SIGINT, and so would the servers, which are stopped by it.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    if args.server:
        cases = [[(server, args.load) for server in args.server]]
    else:
        cases = [CASES[name] for name in args.cases or CASES]
    setup = Setup(args.workdir.resolve(), args.under, args.flags, args.profile)
    setup.workdir.mkdir(parents=True, exist_ok=True)
    if any(server in PEERS for runs in cases for server, _ in runs):
        install_peers(setup.workdir)

    results: dict[Run, Figures] = {}
    for runs in cases:
        results |= medians(runs, args.repeats, setup)
    print(f"\nMedians of {args.repeats}:\n{heading(*COLUMNS)}")
    print("\n".join(row(run, figures) for run, figures in results.items()))
    if rows := ratios(results):
        print(heading("ratio", "at most", *WIRES), *rows, sep="\n")


if __name__ == "__main__":
    try:
        main()
    except Refusal as refusal:
        sys.exit(f"speed.py: {refusal.reason}")
