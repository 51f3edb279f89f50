"""Standings and single games, written out."""

import csv
import json
import sys
import time
from collections.abc import Sequence
from dataclasses import asdict, astuple, fields
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from gamehall.arena.fixtures import Outcome, Terms
from gamehall.arena.standings import Standing, keeps_score, standings
from gamehall.kit import IGame
from gamehall.kit.events import Score
from gamehall.kit.words import plain
from gamehall.store.export import export
from gamehall.store.records import Ending, MatchRecord, StoredMatch


def as_table(terms: Terms, seed: int, outcomes: Sequence[Outcome]) -> None:
    unit = "deal" if keeps_score(outcomes) and any(each.deals for each in outcomes) else "game"
    heads = ["games", f"margin a {unit}", "wins", "rating", "forfeits", "ms a move", "p99"]
    columns = [Column(head, justify="right") for head in heads]
    columns.insert(0, Column("entrant", overflow="fold"))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for row in standings(outcomes):
        margin = _figure(row.margin, "+.2f")
        if row.margin is not None and row.margin_high is not None:
            margin += f" ±{row.margin_high - row.margin:.2f}"
        table.add_row(
            row.entrant,
            str(row.games),
            margin,
            f"{row.win_rate:.1%}",
            f"{row.rating:.1f} ±{row.rating_sigma:.1f}",
            str(row.forfeits),
            _figure(row.mean_ms, ".2f"),
            _figure(row.p99_ms, ".1f"),
        )
    print(f"{terms.game}: {len(outcomes):,} games from seed {seed}\n", flush=True)
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)
    alike: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for forfeit in _forfeits(outcomes):
        alike.setdefault((forfeit["entrant"], forfeit["fault"]), []).append(forfeit)
    if alike:
        print()
    for _, (first, *rest) in sorted(alike.items()):
        games = f"game {first['game']}" + (f" and {len(rest):,} more" if rest else "")
        print(f"{first['entrant']} forfeits {games}, {first['fault']}: {first['detail']}")


def as_json(terms: Terms, seed: int, outcomes: Sequence[Outcome]) -> None:
    document = {
        "game": terms.game,
        "settings": terms.settings,
        "seed": seed,
        "standings": [asdict(row) for row in standings(outcomes)],
        "forfeits": _forfeits(outcomes),
        "games": [
            {
                "game": outcome.fixture.number,
                "round": outcome.fixture.round + 1,
                "seats": [entrant.name for entrant in outcome.fixture.seats],
                "totals": outcome.result and outcome.result.totals,
                "winners": outcome.result and outcome.result.winners,
            }
            for outcome in outcomes
        ],
    }
    print(json.dumps(document))


def as_csv(terms: Terms, seed: int, outcomes: Sequence[Outcome]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow([*(field.name for field in fields(Standing)), "seed"])
    for name, *figures in map(astuple, standings(outcomes)):
        # A spreadsheet would take some names for formulas.
        name = f"'{name}" if name.startswith(("=", "+", "-", "@")) else name
        writer.writerow([name, *(each and round(each, 4) for each in figures), seed])


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}


def move_by_move(outcome: Outcome) -> None:
    seats = outcome.fixture.seats
    for step in outcome.steps:
        if step.seat is not None:
            print(f"seat {step.seat + 1}, {seats[step.seat].name}: {plain(' '.join(step.answer))}")
        for event in step.events:
            if isinstance(event, Score):
                print("totals:", *event.totals)
    if forfeit := outcome.forfeit:
        print(f"{seats[forfeit.seat].name} forfeits, {forfeit.fault}: {forfeit.detail}")
    elif outcome.result:
        print("won by:", ", ".join(seats[seat].name for seat in outcome.result.winners) or "nobody")


def exported(game: IGame, terms: Terms, outcome: Outcome) -> bytes:
    """The game as a server exports one."""
    fixture, now = outcome.fixture, time.time()
    names = [entrant.name for entrant in fixture.seats]
    record = MatchRecord(
        f"arena-{fixture.number}", "", game.name, game.title, game.version, dict(terms.settings),
        fixture.seed, names, False, now, Ending(now, names, outcome.result),
    )  # fmt: skip
    return export(StoredMatch(record, outcome.steps))


def _forfeits(outcomes: Sequence[Outcome]) -> list[dict[str, Any]]:
    return [
        {"game": each.fixture.number, "entrant": each.fixture.seats[forfeit.seat].name}
        | asdict(forfeit)
        for each in outcomes
        if (forfeit := each.forfeit)
    ]


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
