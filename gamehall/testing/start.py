"""Starts a game from a stated position, which its script takes for its own setting up."""

from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from gamehall.kit import ITable, Piece, Place, Rules
from gamehall.kit.events import Event
from gamehall.kit.pieces import in_order
from gamehall.kit.tabletop import Tabletop

#: A counter's value, a place's pieces, or a board's pieces by cell.
Contents = int | Iterable[Piece] | Mapping[Any, Piece | Iterable[Piece]]


@contextmanager
def holding(table: ITable, start: Mapping[str, Contents]) -> Iterator[None]:
    """Meanwhile, whatever the script does to these places and counters is at once put right."""
    if not isinstance(table, Rules):
        raise TypeError("only a game with a script can be given a start")
    # It acts on the table, but with none of the methods that a game may have overridden.
    mender = Tabletop(len(table.seats))
    view, emit = table.view, table.emit
    vars(mender).update(view=view, emit=emit)

    def emit_and_mend(event: Event) -> None:
        emit(event)
        for name, stated in start.items():
            if isinstance(stated, int):
                if name in view.counters and view.counters[name].value != stated:
                    mender.set_count(view.counters[name], stated)
            elif name in view.places:
                _fill(mender, view.places[name], stated)

    vars(table)["emit"] = emit_and_mend
    yield
    del vars(table)["emit"]
    for name, stated in start.items():
        kind, known = (
            ("counter", view.counters) if isinstance(stated, int) else ("place", view.places)
        )
        if name not in known:
            raise ValueError(f"there is no {kind} {name!r} to start; there are: {', '.join(known)}")


def _fill(mender: Tabletop, place: Place, stated: Iterable[Any]) -> None:
    if not place.rows:
        pieces = _listed(stated)
        if place.pieces != (in_order(pieces) if place.shape == "hand" else pieces):
            mender.lay(place, pieces)
    elif not isinstance(stated, Mapping):
        raise TypeError(f"{place.name} is a board: start it with {{cell: piece}}")
    elif place.pieces:  # A board that has only just been opened has no cells yet.
        piles = {place.cell(cell): _listed(pieces) for cell, pieces in stated.items()}
        for cell in place.cells():
            if place.pile(cell) != piles.get(cell, []):
                mender.put(place, cell, piles.get(cell, []))


def _listed(pieces: Piece | Iterable[Piece]) -> list[Piece]:
    return list(filter(None, [pieces] if isinstance(pieces, str) else pieces))
