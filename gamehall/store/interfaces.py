"""The contract that every store keeps."""

from twisted.internet.defer import Deferred
from zope.interface import Attribute, Interface

from gamehall.store.calendar import Calendar
from gamehall.store.club.sql import ClubStore
from gamehall.store.records import Batch, MatchRecord, StoredMatch, StoredTable


class StoreError(Exception):
    """The store cannot do this now. The message names the cause, and never a secret."""


class IStore(Interface):
    """No method blocks, and each fails with `StoreError`. A read sees every earlier commit."""

    calendar: Calendar = Attribute("Stamps what is kept. Pruning saves its reckoning.")
    club: ClubStore = Attribute("What is kept about members.")

    def commit(batch: Batch) -> Deferred[None]:
        """Keep all of a batch or none. One commit runs at a time.

        After a failure the same batch is offered again, and must then be kept exactly once.
        """

    def table(code: str) -> Deferred[StoredTable | None]:
        """A table that is to be played at again."""

    def finished(match_id: str) -> Deferred[StoredMatch | None]:
        """A game that has ended. One that could still resume is never given out."""

    def recent(limit: int) -> Deferred[list[MatchRecord]]:
        """The latest public games that ended with a result, newest first."""

    def prune(
        tables_before: float, matches_before: float | None, keep: frozenset[str]
    ) -> Deferred[None]:
        """Forget tables untouched since one time, and games that ended before another.

        A forgotten table's live game ends with no result. Tables whose codes are in `keep` stay,
        as do those that are being loaded, and so does a stopped table whose game has not ended.
        """

    def backup(path: str) -> Deferred[None]:
        """Write a consistent copy to a new, owner-only file, while play goes on."""

    def check() -> Deferred[None]:
        """Fail if the store cannot be used."""

    def probe() -> Deferred[None]:
        """Fail if the store is known to be lost. It costs little, and is asked every second."""

    def close() -> Deferred[None]:
        """Finish what is under way, and let go of the store."""
