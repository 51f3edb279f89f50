"""Standings and single games, on standard output."""

import csv
import json
import sys
from dataclasses import asdict, fields
from textwrap import indent
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Column, Table

from gamehall.arena.fixtures import Outcome, Terms
from gamehall.arena.standings import Results, Standing, winning_seats
from gamehall.kit import IGame, Place
from gamehall.kit.events import Move, Score
from gamehall.kit.match import Match
from gamehall.kit.words import plain


def figures(row: Standing, unit: str) -> dict[str, str]:
    """A row as people read it, by its columns' heads."""
    margin = _figure(row.margin, "+.2f")
    if row.margin is not None and row.margin_high is not None:
        margin += f" ±{row.margin_high - row.margin:.2f}"
    cells = {
        "games": str(row.games),
        f"margin a {unit}": margin,
        "wins": f"{row.win_rate:.1%}",
        "rating": f"{row.rating:.1f} ±{row.rating_sigma:.1f}",
        "forfeits": str(row.forfeits),
        "ms a move": _figure(row.mean_ms, ".2f"),
        "p99": _figure(row.p99_ms, ".1f"),
    }
    return cells if row.games else dict.fromkeys(cells, "-")


def as_table(terms: Terms, seed: int, results: Results) -> None:
    columns = [Column(head, justify="right") for head in figures(results.rows[0], results.unit)]
    columns.insert(0, Column("entrant", overflow="fold"))
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, padding=(0, 0, 0, 1))
    for row in results.rows:
        table.add_row(row.entrant, *figures(row, results.unit).values())
    print(f"{terms.game}: {len(results.outcomes):,} games from seed {seed}\n", flush=True)
    width = None if sys.stdout.isatty() else 200
    Console(markup=False, emoji=False, highlight=False, width=width).print(table)
    alike: dict[tuple[str, str], list[dict[str, Any]]] = {}
    for forfeit in _forfeits(results):
        alike.setdefault((forfeit["entrant"], forfeit["fault"]), []).append(forfeit)
    if alike or results.unloaded:
        print()
    for _, (first, *rest) in sorted(alike.items()):
        games = f"game {first['game']}" + (f" and {len(rest):,} more" if rest else "")
        print(f"{first['entrant']} forfeits {games}, {first['fault']}: {first['detail']}")
    for name, why in results.unloaded.items():
        print(f"{name} did not load: {why.detail}")


def as_json(terms: Terms, seed: int, results: Results) -> None:
    document = {
        "game": terms.game,
        "settings": terms.settings,
        "seed": seed,
        "standings": [asdict(row) for row in results.rows],
        "forfeits": _forfeits(results),
        "unloaded": [
            {"entrant": name, "detail": why.detail, "traceback": why.traceback}
            for name, why in results.unloaded.items()
        ],
        "games": [
            {
                "game": outcome.fixture.number,
                "round": outcome.fixture.round + 1,
                "seats": outcome.names,
                "totals": outcome.result and outcome.result.totals,
                "winners": winning_seats(outcome),
                "match": outcome.match,
            }
            for outcome in results.outcomes
        ],
    }
    print(json.dumps(document))


def as_csv(terms: Terms, seed: int, results: Results) -> None:
    columns = [field.name for field in fields(Standing)]
    columns.insert(columns.index("place"), "seed")
    writer = csv.DictWriter(sys.stdout, columns, lineterminator="\n")
    writer.writeheader()
    for row in results.rows:
        writer.writerow({key: _cell(value) for key, value in asdict(row).items()} | {"seed": seed})


FORMATS = {"table": as_table, "json": as_json, "csv": as_csv}


def move_by_move(game: IGame, terms: Terms, outcome: Outcome) -> None:
    """With each hand whenever it gains something, and the whole table at a forfeit."""
    match, names = Match(game, terms.settings, outcome.fixture.seed), outcome.names

    def show(place: Place) -> None:
        whose = "" if place.owner is None else f"seat {place.owner + 1}'s "
        print(f"    {whose}{place.name.partition('.')[0]}: {plain(' '.join(place.pieces))}")

    def tell_forfeits() -> None:
        for forfeit in outcome.forfeits:
            if forfeit.step == match.steps:
                print(f"{names[forfeit.seat]} forfeits, {forfeit.fault}: {forfeit.detail}")
                if prompt := match.table.prompts.get(forfeit.seat):
                    offered = plain(" ".join((*prompt.pieces, *prompt.choices)))
                    print(f"    asked: {plain(prompt.text, names)}\n    offered: {offered}")
                for place in match.table.view.places.values():
                    if any(place.pieces):
                        show(place)
                if forfeit.traceback:
                    print(indent(forfeit.traceback, "    "))

    tell_forfeits()
    for step in outcome.steps(match):
        if step.seat is not None:
            who = names[step.seat] + ("'s stand-in" if step.by == "standin" else "")
            print(f"seat {step.seat + 1}, {who}: {plain(' '.join(step.answer))}")
        for event in step.events:
            if isinstance(event, Score):
                print("totals:", *event.totals)
        gained = {event.target for event in step.events if isinstance(event, Move)}
        for place in match.table.view.places.values():
            if place.name in gained and place.seen == "owner" and place.pieces:
                show(place)
        tell_forfeits()
    print("won by:", ", ".join(names[seat] for seat in winning_seats(outcome)) or "nobody")


def _forfeits(results: Results) -> list[dict[str, Any]]:
    return [
        {"game": each.fixture.number, "entrant": each.names[forfeit.seat]} | asdict(forfeit)
        for each in results.outcomes
        for forfeit in each.forfeits
    ]


def _cell(value: str | float | None) -> str | float | None:
    if isinstance(value, str):  # A spreadsheet would take some texts for formulas.
        return f"'{value}" if value.startswith(("=", "+", "-", "@")) else value
    return value and round(value, 4)


def _figure(value: float | None, form: str) -> str:
    return "-" if value is None else format(value, form)
