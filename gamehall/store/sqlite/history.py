"""Reading, packing and pruning. Each function is one transaction's work.

A game's steps are kept in runs, and soon after its end are packed into its row.
"""

from contextlib import suppress
from sqlite3 import Connection

from gamehall.store import encoding
from gamehall.store.calendar import Reckoning
from gamehall.store.records import MatchRecord, StoredMatch, StoredTable
from gamehall.store.steps import Steps

#: How many rows are pruned at once, because reads wait for the write that is under way.
SLICE = 32


def table(db: Connection, code: str) -> StoredTable | None:
    row = db.execute("SELECT record FROM tables WHERE code = ?", [code]).fetchone()
    if row is None:
        return None
    record = encoding.decode_table(row[0])
    match = None
    if record.match is not None and record.state != "waiting":
        with suppress(*encoding.DAMAGE):
            match = _match(db, record.match, ended=False)
    lines = db.execute("SELECT line FROM chat WHERE code = ? ORDER BY n", [code])
    return StoredTable(record, match, encoding.decode_chat(lines))


def finished(db: Connection, match_id: str) -> StoredMatch | None:
    return _match(db, match_id, ended=True)


def recent(db: Connection, limit: int) -> list[MatchRecord]:
    query = "SELECT record, ending FROM matches WHERE listed ORDER BY ended DESC LIMIT ?"
    return encoding.decode_matches(db.execute(query, [limit]))


def reckoning(db: Connection, wall: float) -> Reckoning:
    [[kept, latest]] = db.execute(
        """SELECT (SELECT reckoning FROM calendar), (SELECT max(stamp) FROM (
            SELECT max(touched) AS stamp FROM tables
            UNION SELECT max(ended) FROM matches WHERE ended IS NOT NULL
        ))"""
    )
    return encoding.decode_reckoning(kept, latest or wall)


def keep_reckoning(db: Connection, reckoning: Reckoning) -> None:
    db.execute("REPLACE INTO calendar VALUES (1, ?)", [encoding.encode(reckoning)])


def to_pack(db: Connection) -> list[str]:
    ended = db.execute(
        """SELECT id FROM matches INDEXED BY matches_to_pack
        WHERE ended IS NOT NULL AND packed IS NULL"""
    )
    return [match for [match] in ended]


def pack(db: Connection, match: str) -> None:
    packed = encoding.pack(_lines(db, match))
    db.execute("UPDATE matches SET packed = ? WHERE id = ?", [packed, match])
    db.execute("DELETE FROM runs WHERE match = ?", [match])


def forget_tables(db: Connection, before: float, keep: frozenset[str], now: float) -> bool:
    """Forget a slice of the idle tables, and say whether there may be more."""
    idle = db.execute(
        """SELECT code, tables.record, matches.id, matches.record FROM tables
        LEFT JOIN matches ON matches.id = tables.match AND ended IS NULL
        WHERE touched < :before AND (state != 'stopped' OR matches.id IS NULL)
        AND code NOT IN (SELECT value FROM json_each(:keep))
        AND NOT EXISTS (SELECT 1 FROM runs WHERE match = tables.match AND time >= :before)
        LIMIT :slice""",
        {"before": before, "keep": encoding.encode(keep).decode(), "slice": SLICE},
    ).fetchall()
    for code, table, match, record in idle:
        db.execute("DELETE FROM tables WHERE code = ?", [code])
        if match is not None:
            db.execute(
                "UPDATE matches SET ending = ?, ended = ? WHERE id = ?",
                [encoding.abandoned(table, record, now), now, match],
            )
    return len(idle) == SLICE


def forget_matches(db: Connection, before: float) -> bool:
    """Forget a slice of the old games, and say whether there may be more."""
    old = db.execute("SELECT id FROM matches WHERE ended < ? LIMIT ?", [before, SLICE]).fetchall()
    db.executemany("DELETE FROM matches WHERE id = ?", old)
    db.executemany("DELETE FROM runs WHERE match = ?", old)
    return len(old) == SLICE


def _match(db: Connection, match: str, *, ended: bool) -> StoredMatch | None:
    query = "SELECT record, ending, packed FROM matches WHERE id = ?"
    record, ending, packed = db.execute(query, [match]).fetchone() or [None] * 3
    if record is None or (ended and ending is None):
        return None
    lines = _lines(db, match) if packed is None else encoding.unpack(packed)
    return StoredMatch(encoding.decode_match(record, ending), Steps(lines))


def _lines(db: Connection, match: str) -> bytes:
    query = "SELECT first, lines FROM runs WHERE match = ? ORDER BY first"
    return encoding.join(db.execute(query, [match]).fetchall())
