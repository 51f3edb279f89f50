"""A finished game as JSON that anyone can keep, read and check."""

from collections.abc import Iterator
from typing import Literal

import msgspec
from msgspec import Struct

from gamehall.kit.chance import seed_hash
from gamehall.kit.events import Event
from gamehall.kit.match import Maker
from gamehall.kit.options import Value
from gamehall.kit.view import Result
from gamehall.store.records import StoredMatch, Tenure


class ExportedStep(Struct):
    """A seat's answer or, with no seat, the end of a pause; and all that followed, unhidden."""

    seat: int | None
    answer: list[str]
    events: list[Event]
    by: Maker | None = None


class Export(Struct, kw_only=True):
    """It leaves out the table's code, which would let a reader walk in on the players."""

    format: Literal["gamehall"]
    format_version: int
    id: str
    game: str
    title: str
    rules_version: int
    settings: dict[str, Value]
    names: list[str]
    tenures: list[Tenure] = []
    seed: str
    seed_hash: str
    started: float
    ended: float
    #: None if the game was abandoned.
    result: Result | None
    steps: list[ExportedStep]


FORMAT_VERSION = 1
#: How many steps make one piece of an export.
_PIECE = 200


def export(stored: StoredMatch) -> bytes:
    return b"".join(export_in_pieces(stored))


def export_in_pieces(stored: StoredMatch) -> Iterator[bytes]:
    """Each piece is quick to make, however long the game."""
    record, ending = stored.record, stored.record.ending
    if ending is None:
        raise ValueError("a game that could still resume must keep its seed secret")
    without_steps = Export(
        format="gamehall",
        format_version=FORMAT_VERSION,
        id=record.id,
        game=record.game,
        title=record.title,
        rules_version=record.version,
        settings=record.settings,
        names=ending.names,
        tenures=ending.tenures,
        seed=record.seed.hex(),
        seed_hash=seed_hash(record.seed),
        started=record.started,
        ended=ending.time,
        result=ending.result,
        steps=[],
    )
    yield msgspec.json.encode(without_steps).removesuffix(b"]}")
    for at in range(0, len(stored.steps), _PIECE):
        steps = stored.steps[at : at + _PIECE]
        array = msgspec.json.encode(
            [ExportedStep(s.seat, list(s.answer), s.events, s.by) for s in steps]
        )
        yield (b"," if at else b"") + array[1:-1]
    yield b"]}"
