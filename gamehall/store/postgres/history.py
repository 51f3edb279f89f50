"""All that is done off the commit path: reading, packing and pruning."""

from contextlib import suppress

from gamehall.store import encoding
from gamehall.store.calendar import Reckoning
from gamehall.store.postgres.session import Connection
from gamehall.store.records import MatchRecord, StoredMatch, StoredTable
from gamehall.store.steps import Steps

#: How many rows one job takes on, so that reads get their turn.
SLICE = 32


def table(db: Connection, code: str) -> StoredTable | None:
    if "\0" in code:
        return None
    row = db.execute("SELECT record FROM gamehall_tables WHERE code = %s", [code]).fetchone()
    if row is None:
        return None
    record = encoding.decode_table(row[0])
    match = None
    if record.match is not None and record.state != "waiting":
        with suppress(*encoding.DAMAGE):
            match = _match(db, record.match, ended=False)
    lines = db.execute("SELECT line FROM gamehall_chat WHERE code = %s ORDER BY n", [code])
    return StoredTable(record, match, encoding.decode_chat(lines))


def finished(db: Connection, match: str) -> StoredMatch | None:
    return None if "\0" in match else _match(db, match, ended=True)


def recent(db: Connection, limit: int) -> list[MatchRecord]:
    query = "SELECT record, ending FROM gamehall_matches WHERE listed ORDER BY ended DESC LIMIT %s"
    return encoding.decode_matches(db.execute(query, [limit]))


def reckoning(db: Connection, wall: float) -> Reckoning:
    [[kept, latest]] = db.execute(
        """SELECT (SELECT reckoning FROM gamehall_calendar), greatest(
            (SELECT max(touched) FROM gamehall_tables), (SELECT max(ended) FROM gamehall_matches)
        )"""
    )
    return encoding.decode_reckoning(kept, latest or wall)


def keep_reckoning(db: Connection, reckoning: Reckoning) -> None:
    db.execute(
        """INSERT INTO gamehall_calendar VALUES (1, %s)
        ON CONFLICT (id) DO UPDATE SET reckoning = excluded.reckoning""",
        [encoding.encode(reckoning)],
    )


def pack(db: Connection, match: str) -> None:
    runs = "SELECT first, lines FROM gamehall_runs WHERE match = %s ORDER BY first"
    db.execute(
        """WITH done AS (
            UPDATE gamehall_matches SET packed = %(packed)s WHERE id = %(match)s AND packed IS NULL
        ) DELETE FROM gamehall_runs WHERE match = %(match)s""",
        {"match": match, "packed": encoding.pack(encoding.join(db.execute(runs, [match])))},
    )


def pack_leftovers(db: Connection) -> bool:
    """Like the two below, this does a slice and says whether there may be more."""
    query = "SELECT id FROM gamehall_matches WHERE ended IS NOT NULL AND packed IS NULL LIMIT %s"
    ended = db.execute(query, [SLICE]).fetchall()
    for [match] in ended:
        pack(db, match)
    return len(ended) == SLICE


def forget_tables(db: Connection, node: int, before: float, keep: list[str], now: float) -> bool:
    idle = db.execute(
        """SELECT code, t.record, m.record FROM gamehall_tables AS t
        LEFT JOIN gamehall_matches AS m ON m.id = t.match AND ended IS NULL
        WHERE touched < %(before)s AND (state != 'stopped' OR m.id IS NULL)
        AND code != ALL (%(keep)s)
        AND NOT EXISTS (SELECT FROM gamehall_owners WHERE code = t.code)
        AND NOT EXISTS (SELECT FROM gamehall_runs WHERE match = t.match AND time >= %(before)s)
        LIMIT %(slice)s""",
        {"before": float(before), "keep": keep, "slice": SLICE},
    ).fetchall()
    for code, table, match in idle:
        ending = match and encoding.abandoned(table, match, now)
        db.execute("SELECT gamehall_forget(%s, %s, %s, %s, %s)", [node, code, before, ending, now])
    return len(idle) == SLICE


def forget_matches(db: Connection, before: float) -> bool:
    [[count]] = db.execute(
        """WITH old AS (
            DELETE FROM gamehall_matches WHERE id IN (
                SELECT id FROM gamehall_matches WHERE ended < %s LIMIT %s FOR UPDATE SKIP LOCKED
            ) RETURNING id
        ), runs AS (DELETE FROM gamehall_runs WHERE match IN (SELECT id FROM old))
        SELECT count(*) FROM old""",
        [float(before), SLICE],
    )
    return bool(count == SLICE)


def _match(db: Connection, match: str, *, ended: bool) -> StoredMatch | None:
    # One statement, since another node may pack the game at any moment.
    row = db.execute(
        """SELECT record, ending, packed, firsts, runs FROM gamehall_matches, LATERAL (
            SELECT array_agg(first ORDER BY first) firsts, array_agg(lines ORDER BY first) runs
            FROM gamehall_runs WHERE match = %(match)s
        ) AS steps WHERE id = %(match)s AND (ended IS NOT NULL OR NOT %(ended)s)""",
        {"match": match, "ended": ended},
        binary=True,
    ).fetchone()
    if row is None:
        return None
    record, ending, packed, firsts, runs = row
    if packed is None:
        lines = encoding.join(zip(firsts or [], runs or [], strict=True))
    else:
        lines = encoding.unpack(packed)
    return StoredMatch(encoding.decode_match(record, ending), Steps(lines))
