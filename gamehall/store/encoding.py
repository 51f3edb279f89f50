"""Records and steps as every store holds them: JSON, with a game's steps one to a line."""

import zlib
from collections.abc import Iterable
from contextlib import suppress
from importlib.resources import files

import msgspec
from msgspec import structs

from gamehall.store.calendar import Reckoning
from gamehall.store.records import ChatLine, Ending, MatchRecord, TableRecord

#: What reading a damaged record raises.
DAMAGE = (msgspec.DecodeError, UnicodeDecodeError, zlib.error)

encode = msgspec.json.Encoder().encode
decode_table = msgspec.json.Decoder(TableRecord).decode
_decode_match = msgspec.json.Decoder(MatchRecord).decode
_decode_ending = msgspec.json.Decoder(Ending).decode
_decode_line = msgspec.json.Decoder(ChatLine).decode


def decode_match(record: bytes, ending: bytes | None) -> MatchRecord:
    match = _decode_match(record)
    return match if ending is None else structs.replace(match, ending=_decode_ending(ending))


def decode_matches(rows: Iterable[tuple[bytes, bytes | None]]) -> list[MatchRecord]:
    """Those that are not damaged."""
    matches = []
    for record, ending in rows:
        with suppress(*DAMAGE):
            matches.append(decode_match(record, ending))
    return matches


def decode_chat(rows: Iterable[tuple[bytes]]) -> list[ChatLine]:
    """The lines that are not damaged."""
    lines = []
    for [line] in rows:
        with suppress(*DAMAGE):
            lines.append(_decode_line(line))
    return lines


def decode_reckoning(kept: bytes | None, latest: float) -> Reckoning:
    """A store that has kept none goes by the latest date in it."""
    with suppress(*DAMAGE):
        return msgspec.json.decode(kept or b"", type=Reckoning)
    return Reckoning(latest)


def abandoned(table: bytes, match: bytes, now: float) -> bytes:
    """The ending of a game that nobody came back to. A damaged one must not hold up pruning."""
    names, tenures = [], []
    with suppress(*DAMAGE):
        names = _decode_match(match).names
        tenures = decode_table(table).tenures
    return encode(Ending(now, names, None, tenures))


def join(runs: Iterable[tuple[int, bytes]]) -> bytes:
    """All of a game's lines, from runs in the order of their first steps. Runs may overlap."""
    parts, count = [], 0
    for first, lines in runs:
        repeated = count + 1 - first
        if repeated > 0:
            lines = b"".join(lines.splitlines(keepends=True)[repeated:])
        parts.append(lines)
        count += lines.count(b"\n")
    return b"".join(parts)


def pack(lines: bytes) -> bytes:
    return zlib.compress(lines, 3)


unpack = zlib.decompress


def explain(error: Exception) -> str:
    if isinstance(error, DAMAGE):
        return f"a record in the store is damaged: {error}"
    return f"the store failed: {error}"


def migrations(package: str) -> list[str]:
    """A store's scripts in order. Its version is the number of them that it has had."""
    scripts = (files(package) / "migrations").iterdir()
    return [s.read_text() for s in sorted(scripts, key=str) if s.name.endswith(".sql")]
