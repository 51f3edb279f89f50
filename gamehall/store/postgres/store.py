"""The commit path: each batch is one fenced statement, with a few more for members' tables."""

from collections.abc import Callable
from contextlib import nullcontext
from itertools import count
from typing import Any, TypeVar

import psycopg
from msgspec import Raw
from twisted.internet.defer import Deferred, fail, succeed
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.store.calendar import Calendar, WallClock
from gamehall.store.club import tables as club_tables
from gamehall.store.club.sql import ClubStore
from gamehall.store.encoding import encode
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import Fenced, ILeases, ISharedStore, Standing
from gamehall.store.postgres import history
from gamehall.store.postgres.club import PostgresClub, PostgresSql, transaction
from gamehall.store.postgres.leases import FENCED, Leases, join
from gamehall.store.postgres.session import Connection, Database, Session, migrate
from gamehall.store.records import CHAT_KEPT, Batch, MatchRecord, StoredMatch, StoredTable

T = TypeVar("T")

log = Logger()

_COMMIT = f"SELECT gamehall_commit_with_chat(%s, %s, %s, %s, %s, %s, {CHAT_KEPT})"


@implementer(ISharedStore)
class PostgresStore:
    def __init__(self, reactor: Any, url: str, wall: WallClock) -> None:
        database = Database(url)
        try:
            with database.connect() as db:
                secret = migrate(db)
                self.calendar = Calendar(reactor.seconds, wall, history.reckoning(db, wall()))
                history.keep_reckoning(db, self.calendar.reckoning)
                node = join(db)
        except psycopg.Error as error:
            raise StoreError(database.explain(error)) from None
        self._leases = Leases(reactor, database, node, secret)
        self.leases: ILeases = self._leases
        self._writer = Session(reactor, database, "store-writer")
        self._keeper = Session(reactor, database, "store-keeper")
        self._club = PostgresClub(Session(reactor, database, "store-club"), self._writer.idle)
        self.club: ClubStore = self._club
        self._attempts = count(1)
        #: The last attempt that succeeded, and the node that made it.
        self._confirmed = 0, node
        self._closed = False

    def commit(self, batch: Batch) -> Deferred[None]:
        standings = list(self._leases.posted.values())
        done = self._writer.run(
            self._commit,
            batch if not batch.only_steps and club_tables.concerns(batch) else None,
            self.leases.node,
            next(self._attempts),
            self.calendar.stamp(),
            _runs(batch.steps),
            _rest(batch, standings, self.calendar),
        )
        if standings or batch.ended:
            done.addCallback(self._committed, batch, standings)
        return done

    def table(self, code: str) -> Deferred[StoredTable | None]:
        return self._read(history.table, code)

    def finished(self, match_id: str) -> Deferred[StoredMatch | None]:
        return self._read(history.finished, match_id)

    def recent(self, limit: int) -> Deferred[list[MatchRecord]]:
        return self._read(history.recent, limit)

    def prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> Deferred[None]:
        return Deferred.fromCoroutine(self._prune(tables_before, matches_before, list(keep)))

    def backup(self, path: str) -> Deferred[None]:
        return fail(StoreError("this hall is kept in PostgreSQL: back it up with pg_dump"))

    def check(self) -> Deferred[None]:
        return self.commit(Batch())

    def probe(self) -> Deferred[None]:
        return succeed(None)

    def close(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._close())

    def _commit(
        self, db: Connection, for_club: Batch | None, node: int, attempt: int, *batch: object
    ) -> None:
        confirmed, by = self._confirmed
        values = node, confirmed if by == node else 0, attempt, *batch
        with nullcontext() if for_club is None else transaction(db):
            [[kept]] = db.execute(_COMMIT, values, prepare=True)
            if kept and for_club is not None:
                club_tables.keep(PostgresSql(db), for_club)
        if not kept:
            raise Fenced(FENCED)
        self._confirmed = attempt, node

    def _committed(self, _: None, batch: Batch, standings: list[Standing]) -> None:
        posted = self._leases.posted
        for standing in standings:
            if posted.get(standing.code) is standing:
                del posted[standing.code]
        for match in batch.ended:
            self._keeper.run(history.pack, match).addErrback(_unpacked)

    def _read(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        return self._writer.idle().addCallback(lambda _: self._keeper.run(job, *args))

    async def _prune(
        self, tables_before: float, matches_before: float | None, keep: list[str]
    ) -> None:
        node, now = self.leases.node, self.calendar.stamp()
        await self._read(history.keep_reckoning, self.calendar.reckoning)
        while await self._read(history.forget_tables, node, tables_before, keep, now):
            pass
        while matches_before is not None and await self._read(
            history.forget_matches, matches_before
        ):
            pass
        while await self._read(history.pack_leftovers):
            pass

    async def _close(self) -> None:
        if not self._closed:
            self._closed = True
            await self._writer.close()
            await self._leases.leave()
            await self._club.close()
            await self._keeper.close()


def _runs(steps: list[tuple[str, int, Raw]]) -> str:
    runs: dict[str, tuple[int, list[Raw]]] = {}
    for match, number, step in steps:
        if match in runs:
            runs[match][1].append(step)
        else:
            runs[match] = number, [step]
    return _text(
        [
            {"match": match, "first": first, "lines": b"\n".join(lines).decode() + "\n"}
            for match, (first, lines) in runs.items()
        ]
    )


def _rest(batch: Batch, standings: list[Standing], calendar: Calendar) -> str | None:
    """Records go as strings, so that PostgreSQL never looks inside them."""
    if batch.only_steps and not standings:
        return None
    tables = [
        {"code": code, "record": _text(table), "state": table.state, "match": table.match}
        for code, table in batch.tables.items()
        if table is not None
    ]
    begun = [{"id": m.id, "record": _text(m), "public": m.public} for m in batch.begun]
    ended = [
        {
            "id": match,
            "ending": _text(end),
            "time": calendar.stamp(end.time),
            "result": end.result is not None,
        }
        for match, end in batch.ended.items()
    ]
    chat = [{"code": code, "n": line.n, "line": _text(line)} for code, line in batch.chat]
    parts = {"tables": tables, "begun": begun, "ended": ended, "chat": chat}
    return _text({**parts, "forgotten": batch.to_delete(), "standings": standings})


def _text(value: object) -> str:
    return encode(value).decode()


def _unpacked(failure: Failure) -> None:
    log.warn("A game will be packed later: {why}", why=failure.getErrorMessage())
