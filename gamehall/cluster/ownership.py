"""The directory of a hall with several nodes. A table is in memory only where it is owned."""

import random
from collections import Counter
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from gamehall.hall.context import Context
from gamehall.hall.directory import Directory, Elsewhere, reading
from gamehall.hall.room import Room
from gamehall.kit import IGame
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import Fenced, ISharedStore, Node, Standing
from gamehall.store.records import TableRecord


class SharedDirectory(Directory):
    """Raises `Elsewhere` for whatever another node should do."""

    def __init__(self, context: Context, store: ISharedStore) -> None:
        super().__init__(context, store)
        #: The other nodes that take on tables.
        self.heirs: list[Node] = []
        self._leases = store.leases
        self._standings: dict[str, Standing] = {}
        self._in_hand: Counter[str] = Counter()
        self._to_release: set[str] = set()
        self._releasing = False
        #: The codes that were in hand when the lease ended.
        self._forfeited: set[str] = set()

    def open(self, game: IGame, record: TableRecord, address: str) -> Room:
        self._check_not_handing_over()
        room = super().open(game, record, address)
        self._post(room)
        return room

    async def wanting_players(self, game: IGame) -> list[Room]:
        """Only the node that holds a game's name may find that there is none, and so open one."""
        if self._handing_over or not any(room.game is game for room in self._wanting.values()):
            await self._context.journal.safe()
            await self._check_none_wanting_elsewhere(game)
            self._check_not_handing_over()
            async with self._owning(f"*{game.name}"):
                await self._check_none_wanting_elsewhere(game)
        return await super().wanting_players(game)

    async def lobby(self) -> list[TableRecord]:
        try:
            tables = (
                [] if self._context.journal.trouble else await self._leases.lobby(self.LOBBY_SIZE)
            )
        except StoreError:
            tables = []
        tables += [(table.code in self._wanting, table) for table in await super().lobby()]
        tables.sort(key=lambda each: (0, each[1].opened) if each[0] else (1, -each[1].opened))
        return list({table.code: table for _, table in tables}.values())[: self.LOBBY_SIZE]

    def forfeit(self) -> None:
        """The lease has ended: close every table, and let no login that is under way load one."""
        self._forfeited |= set(self._in_hand)
        for room in list(self.rooms.values()):
            room.close(None, forget=False)

    @asynccontextmanager
    async def holding(self, code: str) -> AsyncIterator[None]:
        await self._context.journal.safe()  # So that replies keep their order across nodes.
        if self._handing_over:
            # To claim the code, however briefly, would keep it from the heir that is asked next.
            with reading():
                owner = await self._leases.owner(code)
            if owner is not None and owner.id != self._leases.node:
                raise Elsewhere(owner)
            self._check_not_handing_over()
        async with super().holding(code), self._owning(code):
            yield

    def check_holding(self, code: str) -> None:
        if code in self._forfeited:
            raise Fenced("this node has lost its lease")

    def changed(self, room: Room) -> None:
        super().changed(room)
        if room.closed:
            self._standings.pop(room.code, None)
            self._release_soon(room.code)
        elif room.table.public:
            self._post(room)

    def _post(self, room: Room) -> None:
        """It goes with the next commit, which has the table's record."""
        listed = room.table.public and room.seating.anyone_connected
        wanting = room.code in self._wanting
        standing = Standing(room.code, room.game.name, room.table.opened, listed, wanting)
        if self._standings.get(room.code) != standing:
            self._standings[room.code] = standing
            self._leases.post(standing)

    @property
    def _handing_over(self) -> bool:
        return self._context.draining and bool(self.heirs)

    def _check_not_handing_over(self) -> None:
        if self._handing_over:
            raise Elsewhere(random.choice(self.heirs))

    async def _check_none_wanting_elsewhere(self, game: IGame) -> None:
        with reading():
            if node := await self._leases.wanting(game.name):
                raise Elsewhere(node)

    @asynccontextmanager
    async def _owning(self, code: str) -> AsyncIterator[None]:
        """Own a code through the block and the rest of its turn, and then while it has a table."""
        ours = True
        self._in_hand[code] += 1
        try:
            with reading():
                owner = await self._leases.claim(code)
                if not (ours := owner.id == self._leases.node):
                    raise Elsewhere(owner)
                yield
                self.check_holding(code)
        finally:
            self._in_hand[code] -= 1
            if not self._in_hand[code]:
                del self._in_hand[code]
                self._forfeited.discard(code)
            if ours:
                self._release_soon(code)

    def _release_soon(self, code: str) -> None:
        self._to_release.add(code)
        if not self._releasing:
            Deferred.fromCoroutine(self._release())

    async def _release(self) -> None:
        """Let go of codes that are not in use, once all that was done under them is committed."""
        self._releasing, pause = True, 0
        while self._to_release:
            await deferLater(self._context.clock, pause)
            codes, self._to_release = self._to_release, set()
            await self._context.journal.safe()
            used = self.rooms, self._in_hand, self._to_release
            codes = {code for code in codes if not any(code in each for each in used)}
            try:
                if codes:
                    await self._leases.release(codes)
                pause = 0
            except StoreError:
                self._to_release |= codes
                pause = 1
        self._releasing = False
