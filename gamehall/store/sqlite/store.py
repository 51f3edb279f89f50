"""A commit is a line in the -moves file, from which a thread feeds SQLite every second.

Whenever that file will not do (it is full, the disk has failed, the store has been touched), the
commit waits for the thread to put it into SQLite instead. A strict store's commits always do.
"""

import time
from collections.abc import Callable
from pathlib import Path
from sqlite3 import Connection
from typing import Any, ClassVar, TypeVar

from twisted.internet.defer import Deferred, succeed
from twisted.logger import Logger
from twisted.python.failure import Failure
from zope.interface import implementer

from gamehall.store.calendar import Calendar, WallClock
from gamehall.store.club.sql import ClubStore
from gamehall.store.encoding import DAMAGE, encode, explain
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import Batch, MatchRecord, StoredMatch, StoredTable
from gamehall.store.sqlite import backup, batches, file, history, moves
from gamehall.store.sqlite.club import SQLiteClub
from gamehall.store.sqlite.writer import Writer
from gamehall.store.worker import Worker

T = TypeVar("T")


@implementer(IStore)
class SQLiteStore:
    #: SQLite is fed at each `probe`, or sooner after so many bytes of commits or new games.
    #: Steps are cheaper to take in many at once, but a crowd's arrival would only swell the heap.
    TIDY_BYTES, TIDY_GAMES = 2 << 20, 40

    _log = Logger()
    #: SQLite's lock keeps out only other processes.
    _open: ClassVar[set[Path]] = set()

    def __init__(
        self, reactor: Any, path: Path, *, strict: bool, wall: WallClock = time.time
    ) -> None:
        self._path = path = path.expanduser().resolve()
        if path in self._open:
            raise StoreError(f"the store {path} is in use")
        self._writer = Writer(path)
        self._moves, self._guard = self._writer.moves, self._writer.guard
        backup.clear_up(path)
        with file.refusing(path):
            self._to_read, self._to_copy = file.join(path), file.join(path)
            self.calendar = Calendar(
                reactor.seconds, wall, history.reckoning(self._to_read, wall())
            )
        self._open.add(path)
        self._strict = strict
        self._writing = Worker(reactor, "store-writer", explain)
        self._reading = Worker(reactor, "store-reader", explain)
        self._copying = Worker(reactor, "store-copier", explain)
        self.club: ClubStore = SQLiteClub(self.read, self.write)
        #: How many commits wait for the writer. None may overtake them.
        self._waiting = 0
        self._untidy_bytes = self._untidy_games = 0
        self._tidying = self._closed = False
        #: For each pruning under way, the codes of the tables that must stay.
        self._kept: list[set[str]] = []
        self.check().addErrback(self._untidy)  # Which takes in whatever the last server left.
        self.write(history.keep_reckoning, self.calendar.reckoning).addErrback(self._untidy)
        self._tidy()

    def commit(self, batch: Batch) -> Deferred[None]:
        stamp = self.calendar.stamp
        commit = batches.Commit(self._moves.number + 1, stamp(), batch, {})
        for match, ending in batch.ended.items():
            commit.ended[match] = stamp(ending.time)
        line = encode(commit)
        if self._strict:
            done = self.write(batches.keep, [commit])
        elif (
            self._may_append()
            and (batch.only_steps or _reads_back(line))
            and self._moves.append(line)
        ):
            done = succeed(None)
        else:
            self._waiting += 1
            done = self._writing.run(self._writer.commit, commit).addBoth(self._waited)
        self._untidy_bytes += len(line)
        self._untidy_games += len(batch.begun)
        if self._untidy_bytes > self.TIDY_BYTES or self._untidy_games >= self.TIDY_GAMES:
            self._tidy()
        return done

    def read(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        """Run `job(db, *args)` in a thread, on a snapshot that has every earlier commit."""
        return self._writing.run(self._writer.catch_up).addCallbacks(
            lambda _: self._reading.run(_on_snapshot, self._to_read, job, *args),
            lambda _: self._writing.run(self._writer.read_unwritten, job, *args),
        )

    def write(self, job: Callable[..., T], *args: Any) -> Deferred[T]:
        """Run `job(db, *args)` in a thread, as one transaction after every earlier commit."""
        return self._writing.run(self._writer.write, job, *args)

    def table(self, code: str) -> Deferred[StoredTable | None]:
        self._spare(None, code)
        return self.read(history.table, code).addCallback(self._spare, code)

    def finished(self, match_id: str) -> Deferred[StoredMatch | None]:
        return self.read(history.finished, match_id)

    def recent(self, limit: int) -> Deferred[list[MatchRecord]]:
        return self.read(history.recent, limit)

    def prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> Deferred[None]:
        return Deferred.fromCoroutine(self._prune(tables_before, matches_before, keep))

    def backup(self, path: str) -> Deferred[None]:
        return self._copying.run(self._back_up, Path(path).absolute())

    def check(self) -> Deferred[None]:
        return self.commit(Batch())

    def probe(self) -> Deferred[None]:
        if self._untidy_bytes:
            self._tidy()
        if self._moves.pending and not self._waiting and not self._moves.ready():
            return self.check()  # Until then, a kill would lose what was in the file.
        return self._writing.run(self._writer.check)

    def close(self) -> Deferred[None]:
        return Deferred.fromCoroutine(self._close())

    def _may_append(self) -> bool:
        idle = not (self._waiting or self._closed)
        return idle and self._guard.all_is_well() and self._moves.ready()

    def _waited(self, outcome: T) -> T:
        self._waiting -= 1
        return outcome

    def _spare(self, result: T, code: str) -> T:
        """A table on its way into memory must not be pruned under its players."""
        for kept in self._kept:
            kept.add(code)
        return result

    def _back_up(self, target: Path) -> None:
        self._guard.check_not_overwritten()
        backup.back_up(self._to_copy, self._path, target, self._moves.pending[:])

    def _tidy(self) -> None:
        if not self._tidying and not self._closed:
            self._tidying, self._untidy_bytes, self._untidy_games = True, 0, 0
            self._writing.run(self._writer.tidy).addErrback(self._untidy).addBoth(self._tidied)

    def _tidied(self, _: object) -> None:
        self._tidying = False

    def _untidy(self, failure: Failure) -> None:
        """The next commit goes to SQLite, so that a store which cannot be fed pauses the hall."""
        self._moves.open = False
        self._log.warn("The store will be tidied later: {why}", why=failure.getErrorMessage())

    async def _prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> None:
        kept, now = set(keep), self.calendar.stamp()
        self._kept.append(kept)
        try:
            await self.write(history.keep_reckoning, self.calendar.reckoning)
            while await self.write(history.forget_tables, tables_before, frozenset(kept), now):
                pass
        finally:
            self._kept = [other for other in self._kept if other is not kept]
        await self._writing.run(self._writer.tidy)
        more = matches_before is not None
        while more:
            more = await self.write(history.forget_matches, matches_before)

    async def _close(self) -> None:
        if self._closed:
            return
        self._closed = True
        try:
            await self._writing.idle()
            await self._copying.stop()
            await self._reading.stop()
            await self._writing.stop(lambda: self._writer.close(self._to_read, self._to_copy))
        finally:
            self._open.discard(self._path)


def _on_snapshot(db: Connection, job: Callable[..., T], *args: Any) -> T:
    with file.transaction(db, "DEFERRED"):
        return job(db, *args)


def _reads_back(line: bytes) -> bool:
    """A record that does not, such as a plugin's odd result, would hold up all that follow it."""
    try:
        moves.decode(line)
    except DAMAGE:
        return False
    return True
