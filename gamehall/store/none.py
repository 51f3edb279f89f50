"""`--store none`: a table lasts as long as it stays in memory."""

import time
from typing import Any

from twisted.internet.defer import Deferred, fail, succeed
from zope.interface import implementer

from gamehall.kit import Refusal
from gamehall.store.calendar import Calendar, Reckoning
from gamehall.store.club.sql import ClubStore
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import Batch, MatchRecord, StoredMatch, StoredTable


class NoClub:
    WHY = "this hall has no members or slow games: it runs with --store none"

    def read(self, job: object, /, *args: object, **named: object) -> Deferred[Any]:
        return fail(Refusal(self.WHY, "unknown"))

    write = read


@implementer(IStore)
class NoStore:
    calendar = Calendar(time.monotonic, time.time, Reckoning(time.time()))
    club: ClubStore = NoClub()

    def commit(self, batch: Batch) -> Deferred[None]:
        return succeed(None)

    def table(self, code: str) -> Deferred[StoredTable | None]:
        return succeed(None)

    def finished(self, match_id: str) -> Deferred[StoredMatch | None]:
        return succeed(None)

    def recent(self, limit: int) -> Deferred[list[MatchRecord]]:
        return succeed([])

    def prune(
        self, tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> Deferred[None]:
        return succeed(None)

    def backup(self, path: str) -> Deferred[None]:
        return fail(StoreError("there is nothing to back up: the server runs with --store none"))

    def check(self) -> Deferred[None]:
        return succeed(None)

    def probe(self) -> Deferred[None]:
        return succeed(None)

    def close(self) -> Deferred[None]:
        return succeed(None)
