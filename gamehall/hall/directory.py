"""Finds tables: in memory, in the store when they are asked for, and by matchmaking."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice

from msgspec import structs
from twisted.logger import Logger

from gamehall.hall.dealer import Dealer
from gamehall.hall.house import House
from gamehall.hall.room import Room
from gamehall.kit import IGame, Refusal
from gamehall.kit.match import Diverged, Match
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.leases import Node
from gamehall.store.records import StoredTable, TableRecord

log = Logger()


class Elsewhere(Exception):
    """In a hall of several nodes, the request is for another of them. It has changed nothing."""

    def __init__(self, node: Node) -> None:
        self.node = node


@contextmanager
def reading() -> Iterator[None]:
    """Tells the log why the store failed, and the player only that it did."""
    try:
        yield
    except StoreError as error:
        log.error("A table could not be read: {error}", error=str(error))
        raise Refusal("the server cannot read its store just now", "unavailable") from None


class Directory:
    LOBBY_SIZE = 100

    def __init__(self, house: House, store: IStore) -> None:
        #: The tables in memory, by code.
        self.rooms: dict[str, Room] = {}
        self._house = house
        self._store = store
        self._wanting: dict[str, Room] = {}
        self._public: dict[str, Room] = {}
        self._openers: dict[str, str] = {}
        self._opened_by: Counter[str] = Counter()

    async def find(self, code: str) -> Room | None:
        if code not in self.rooms:
            stored = await self._read(code)
            if stored is not None and code not in self.rooms:
                self._load(stored)
        return self.rooms.get(code)

    async def open(self, game: IGame, record: TableRecord, address: str) -> Room:
        """A new table, whose code is new or one that `find` has just not found."""
        self._house.check_not_draining()
        if address:
            if self._opened_by[address] >= (most := self._house.policy.tables_per_address):
                raise Refusal(f"your address already has {most} tables open", "limit")
            self._opened_by[address] += 1
            self._openers[record.code] = address
        return self._add(game, record)

    async def wanting_players(self, game: IGame) -> Iterator[Room]:
        """The public tables of a game that have people waiting at them, oldest first."""
        rooms = [room for room in self._wanting.values() if room.game is game]
        return iter(sorted(rooms, key=lambda room: room.opened))

    async def lobby(self) -> list[TableRecord]:
        """Public tables: those that want players, and then the newest of the others."""
        rooms = list(islice(self._wanting.values(), self.LOBBY_SIZE))
        others = (
            room
            for room in reversed(self._public.values())
            if room.code not in self._wanting and room.seats.anyone_present
        )
        rooms += islice(others, self.LOBBY_SIZE - len(rooms))
        return [room.record() for room in rooms]

    async def _read(self, code: str) -> StoredTable | None:
        # A table that has just left memory may not have reached the store.
        await self._house.outbox.delivered()
        with reading():
            return await self._store.table(code)

    def _add(self, game: IGame, record: TableRecord) -> Room:
        room = self.rooms[record.code] = Room(self._house, game, record, self._changed)
        if room.public:
            self._public[room.code] = room
        return room

    def _changed(self, room: Room) -> None:
        if room.public and not room.closed and room.wants_players:
            self._wanting[room.code] = room
        else:
            self._wanting.pop(room.code, None)
        if room.closed:
            del self.rooms[room.code]
            self._public.pop(room.code, None)
            if address := self._openers.pop(room.code, None):
                self._opened_by[address] -= 1
                if not self._opened_by[address]:
                    del self._opened_by[address]

    def _load(self, stored: StoredTable) -> None:
        record, match = stored.record, None
        game = self._house.games.get(record.game)
        ending = stored.match and stored.match.record.ending
        over = record.state == "finished" or ending is not None
        try:
            if game is None:
                raise Diverged(f"the game {record.game} is not installed")
            if record.state != "waiting":
                match = _replay(game, stored)
        except Diverged as error:
            if game is None or not over:
                self._set_aside(record, str(error))
        assert game is not None
        room = self._add(game, record)
        if match is not None and record.match is not None:
            room.dealer = Dealer(room, match, record.match)
            if over:
                room.dealer.stop()
            else:
                room.state = "playing"

    def _set_aside(self, record: TableRecord, why: str) -> None:
        """Such a table is never pruned, and resumes if its game replays again."""
        log.error(
            "Game {game} {match} is set aside: {why}", game=record.game, match=record.match, why=why
        )
        if record.state == "playing":
            self._house.outbox.batch.tables[record.code] = structs.replace(record, state="stopped")
            self._house.outbox.wake()
        raise Refusal(f"that game is kept, but cannot go on: {why}", "not_found")


def _replay(game: IGame, stored: StoredTable) -> Match:
    if stored.match is None:
        raise Diverged("its record cannot be read")
    record = stored.match.record
    try:
        match = Match(game, record.settings, record.seed, version=record.version)
        match.replay(stored.match.steps)
    except Diverged as error:
        raise Diverged(f"its rules have changed, and {error}") from None
    except Exception as error:
        raise Diverged(f"its rules have changed, and raise {type(error).__name__}") from None
    return match
