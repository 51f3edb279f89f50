"""Events in the store, which is their only truth, and this node's copies of them.

A change reads the record, applies a function and writes it back, all in one transaction. So any
node may make any change, and no node is in charge.
"""

from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from msgspec import json

from gamehall.events import course, describe
from gamehall.events.records import Event
from gamehall.hall import messages as m
from gamehall.kit import Refusal
from gamehall.store.club import events as kept
from gamehall.store.club.sql import ClubStore, Sql
from gamehall.store.interfaces import StoreError

NO_EVENT = "there is no such event"
MOST_LIVE = 100

_decode = json.Decoder(Event).decode


@dataclass(frozen=True)
class Copy:
    """An event as it was at one version. Nothing changes it."""

    event: Event
    version: int
    names: describe.Names

    @cached_property
    def standings(self) -> m.EventStandingsMessage:
        return describe.standings(self.event, self.names)


class Shelf:
    def __init__(self, store: ClubStore) -> None:
        #: By id: the live events, and others for as long as they are wanted.
        self.copies: dict[str, Copy] = {}
        self._store = store

    async def get(self, event: str) -> Copy:
        """As it is now."""
        return self._keep(await self._store.read(_read, event, self.copies.get(event)))

    async def add(self, event: Event) -> Copy:
        """If one has its id already, that stays as it is."""
        return self._keep(await self._store.write(_add, event))

    async def change(self, event: str, change: Callable[[Event], None]) -> Copy:
        """`change` runs in the store's thread. If it refuses, nothing has changed."""
        return self._keep(await self._store.write(_change, event, change))

    async def listed(self, member: str | None, everything: bool) -> list[Event]:
        def job(sql: Sql) -> list[Event]:
            return list(map(_decode, kept.listed(sql, member, everything)))

        return sorted(await self._store.read(job), key=lambda event: not event.live)

    async def refresh(self, wanted: Iterable[str]) -> None:
        """Catch up with other nodes, and let go of what is neither live nor wanted."""
        versions = await self._store.read(kept.versions, list(wanted))
        self.copies = {event: copy for event, copy in self.copies.items() if event in versions}
        for event, version in versions.items():
            if event not in self.copies or self.copies[event].version < version:
                with suppress(StoreError):  # A damaged record holds up no other event.
                    await self.get(event)

    def sealed(self) -> frozenset[str]:
        """As of the last refresh, which will do for offering replays but not for guarding them."""
        return frozenset(match for copy in self.copies.values() for match in copy.event.sealed)

    def _keep(self, copy: Copy) -> Copy:
        self.copies[copy.event.id] = copy
        return copy


def _read(sql: Sql, event: str, known: Copy | None) -> Copy:
    if (found := kept.get(sql, event, known.version if known else 0)) is None:
        raise Refusal(NO_EVENT, "not_found")
    version, record = found
    if record is not None:
        return _copy(sql, _decode(record), version)
    assert known is not None
    renamed = _copy(sql, known.event, version)
    return known if renamed.names == known.names else renamed


def _add(sql: Sql, event: Event) -> Copy:
    if not event.daily and kept.count_live(sql) >= MOST_LIVE:
        raise Refusal(f"a hall can have {MOST_LIVE} unfinished events: end one first", "limit")
    kept.add(sql, event.id, json.encode(event), event.daily, event.created)
    return _read(sql, event.id, None)


def _change(sql: Sql, event_id: str, change: Callable[[Event], None]) -> Copy:
    version, before = kept.get(sql, event_id) or (0, None)
    if before is None:
        raise Refusal(NO_EVENT, "not_found")
    event = _decode(before)
    entrants = set(event.entrants)
    if event.live:
        for erased in set(event.active) - kept.names(sql, event.active).keys():
            course.withdraw(event, erased)
    change(event)
    if (after := json.encode(event)) == before:
        return _copy(sql, event, version)
    kept.put(sql, event_id, after, event.live)
    now = event.entrants.keys()
    kept.change_entrants(sql, event_id, now - entrants, entrants - now)
    return _copy(sql, event, version + 1)


def _copy(sql: Sql, event: Event, version: int) -> Copy:
    members = {*event.entrants, *(correction.by for correction in event.corrections)}
    return Copy(event, version, kept.names(sql, list(members)))
