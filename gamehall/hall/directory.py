"""The tables in memory, and the loading of others from the store when they are asked for."""

import time
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from functools import partial
from itertools import islice

from msgspec import structs
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall import guard
from gamehall.hall import matches
from gamehall.hall.context import Context
from gamehall.hall.formats import FAIR_CLOCK, format_of
from gamehall.hall.room import Room
from gamehall.kit import IGame, Refusal
from gamehall.kit.match import Diverged, Match
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.leases import Node
from gamehall.store.none import NoClub
from gamehall.store.records import Ending, StoredTable, TableRecord

log = Logger()

NO_TABLE = "there is no such table: it may have closed"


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
    #: Seconds of replaying a stored game before the other tables get their turn.
    SLICE = 0.005

    def __init__(self, context: Context, store: IStore) -> None:
        #: The tables in memory, by code.
        self.rooms: dict[str, Room] = {}
        #: Public slow tables that want players, in memory or not. The store adds other nodes'.
        self.slow_and_wanting: dict[str, TableRecord] = {}
        self._context, self._store, self._limits = context, store, context.limits
        self._wanting: dict[str, Room] = {}
        self._public: dict[str, Room] = {}
        self._openers: dict[str, str] = {}
        #: Who waits for each code that is held. A DeferredLock would recurse through a crowd.
        self._held: dict[str, list[Deferred[None]]] = {}

    async def find(self, code: str, address: str = "") -> Room | None:
        """A table that has to be loaded counts against the address."""
        if code not in self.rooms:
            async with self.holding(code):
                stored = None if code in self.rooms else await self._read(code)
                if stored is not None and code not in self.rooms:
                    await self._load(stored, address)
        return self.rooms.get(code)

    async def peek(self, code: str) -> Room | TableRecord:
        """Without loading it."""
        if code in self.rooms:
            return self.rooms[code]
        async with self.holding(code):
            stored = await self._read(code)
        if stored is None:
            raise Refusal(NO_TABLE, "not_found")
        return stored.record

    async def close(self, code: str, reason: str) -> str:
        """End a table for good, whether or not it can be loaded. Returns its game's name."""
        async with self.holding(code):
            stored = None if code in self.rooms else await self._read(code)
            if room := self.rooms.get(code):
                room.close(reason, forget=True)
                return room.game.name
            if stored is None:
                raise Refusal(NO_TABLE, "not_found")
            self.check_holding(code)
            record, context = stored.record, self._context
            over = record.state == "finished" or (stored.match and stored.match.record.ending)
            if record.match is not None and not over:
                names = [seat.name for seat in record.seats]
                ending = Ending(context.wall(), names, None, record.tenures, void=True)
                matches.end(context, record.game, record.match, ending)
            context.journal.forget(code)
            return record.game

    def open(self, game: IGame, record: TableRecord, address: str) -> Room:
        """A new table, whose code is new or one that `find` has just not found. Sit at it now."""
        self._context.check_not_draining()
        self._limits.check_tables(address)
        self._limits.check_games(address)
        if record.days is not None:
            if isinstance(self._store.club, NoClub):
                raise Refusal(NoClub.WHY)
            self._limits.count_game({address}, -1)  # It is soon out of memory, but stays stored.
        return self._add(game, StoredTable(record, None), None, address)

    async def wanting_players(self, game: IGame) -> list[Room]:
        """The public tables of a game that have people waiting at them, oldest first."""
        rooms = [room for room in self._wanting.values() if room.game is game]
        return sorted(rooms, key=lambda room: room.table.opened)

    async def lobby(self) -> list[TableRecord]:
        """Public tables: those that want players, and then the newest of the others."""
        rooms = list(islice(self._wanting.values(), self.LOBBY_SIZE))
        others = (
            room
            for room in reversed(self._public.values())
            if room.code not in self._wanting and room.seating.anyone_connected
        )
        rooms += islice(others, self.LOBBY_SIZE - len(rooms))
        return [room.record() for room in rooms]

    async def listing(self) -> list[TableRecord]:
        """The lobby, and the slow tables that want players while nobody is at them."""
        tables = await self.lobby()
        codes = {table.code for table in tables}
        tables += [table for code, table in self.slow_and_wanting.items() if code not in codes]
        tables.sort(key=lambda table: all(seat.name for seat in table.seats))
        return tables[: self.LOBBY_SIZE]

    @asynccontextmanager
    async def holding(self, code: str) -> AsyncIterator[None]:
        """One at a time may read a code's table and act on it, so nobody acts on what is stale."""
        while code in self._held:
            self._held[code].append(turn := Deferred[None]())
            await turn
        self._held[code] = []
        try:
            yield
        finally:
            for turn in self._held.pop(code):
                turn.callback(None)

    def changed(self, room: Room) -> None:
        clock, seating = room.table.clock, room.seating
        fair = clock is None or FAIR_CLOCK[0] <= clock <= FAIR_CLOCK[1]
        if room.table.public and fair and not room.closed and seating.wants_filling:
            self._wanting[room.code] = room
        else:
            self._wanting.pop(room.code, None)
        if room.table.public and room.table.days:
            self.slow_and_wanting.pop(room.code, None)
            if seating.phase == "waiting" and seating.wants_filling:
                self.slow_and_wanting[room.code] = room.record()
        if room.closed:
            del self.rooms[room.code]
            self._public.pop(room.code, None)
            if opener := self._openers.pop(room.code, ""):
                self._limits.tables[opener] -= 1

    def check_holding(self, code: str) -> None:
        """Raise if a code that is held has been lost since, and what was read may be stale."""

    async def _read(self, code: str) -> StoredTable | None:
        await self._context.journal.safe()  # A table that has just left memory may be on its way.
        with reading():
            return await self._store.table(code)

    def _add(self, game: IGame, stored: StoredTable, match: Match | None, address: str) -> Room:
        context, record = self._context, stored.record
        room = Room(context, game, format_of(context, game, record), stored, match, self.changed)
        self.rooms[room.code] = room
        if record.public:
            self._public[room.code] = room
        if address:
            self._openers[room.code] = address
            self._limits.tables[address] += 1
        return room

    async def _load(self, stored: StoredTable, address: str) -> None:
        self._limits.check_tables(address)
        record, match = stored.record, None
        game = self._context.games.get(record.game)
        ending = stored.match and stored.match.record.ending
        over = record.state == "finished" or ending is not None
        try:
            if game is None:
                raise Diverged(f"the game {record.game} is not installed")
            if record.state != "waiting":
                match = await self._replay(game, stored)
        except Diverged as error:
            if game is None or not over:
                self.check_holding(record.code)
                self._set_aside(record, str(error))
        assert game is not None
        self.check_holding(record.code)
        if match is not None and not over:
            stored = structs.replace(stored, record=structs.replace(record, state="playing"))
        self._add(game, stored, match, address).wait_for_players()

    async def _replay(self, game: IGame, stored: StoredTable) -> Match:
        if stored.match is None:
            raise Diverged("its record cannot be read")
        record, rest = stored.match.record, time.thread_time() + self.SLICE
        try:
            begin = partial(Match, game, record.settings, record.seed, version=record.version)
            match = guard.call(begin)
            for step in stored.match.steps:
                guard.call(match.replay, [step])
                if time.thread_time() > rest:
                    await deferLater(self._context.clock, 0)
                    rest = time.thread_time() + self.SLICE
        except Diverged as error:
            raise Diverged(f"its rules have changed, and {error}") from None
        except Exception as error:
            what, _ = guard.describe(error)
            raise Diverged(f"its rules have changed, and the game {what}") from None
        return match

    def _set_aside(self, record: TableRecord, why: str) -> None:
        """Such a table is never pruned, and resumes if its game replays again."""
        log.error(
            "Game {game} {match} is set aside: {why}", game=record.game, match=record.match, why=why
        )
        if record.state == "playing":
            self._context.journal.save(structs.replace(record, state="stopped"))
        raise Refusal(f"that game is kept, but cannot go on: {why}", "not_found")
