"""The hall's front desk: every way for a player to come to a table."""

from collections.abc import Callable, Mapping

from twisted.internet.interfaces import IReactorTime
from twisted.internet.task import LoopingCall

from gamehall.hall import names
from gamehall.hall.directory import Directory
from gamehall.hall.house import House, robot_named
from gamehall.hall.outbox import Outbox
from gamehall.hall.player import Player
from gamehall.hall.policy import Policy
from gamehall.hall.room import Room
from gamehall.hall.seats import UNKNOWN_TOKEN
from gamehall.hall.thinker import Thinker
from gamehall.kit import IGame, Refusal
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import SeatRecord, TableRecord


class Hall:
    """A request either seats the player or raises `Refusal` and changes nothing."""

    MOST_AT_A_TABLE = 500

    def __init__(
        self,
        clock: IReactorTime,
        games: Mapping[str, IGame],
        store: IStore,
        thinker: Thinker,
        policy: Policy,
        wall: Callable[[], float] | None = None,
    ) -> None:
        #: Gives the date, for records. The clock's own seconds are only good for durations.
        self.wall = wall or clock.seconds
        self.store = store
        self.outbox = Outbox(clock, store)
        self.outbox.on_trouble = self._store_changed
        self.house = House(clock, self.outbox, thinker, games, policy)
        self.directory = Directory(self.house, store)
        self._progress = LoopingCall(self.outbox.check_progress)
        self._progress.clock = clock

    def start(self) -> None:
        self._progress.start(1, now=False)

    def close(self, notice: str) -> None:
        """Tell everyone, and put every table away as it stands. The outbox has yet to deliver."""
        self.house.draining = True
        if self._progress.running:
            self._progress.stop()
        self.announce(notice)
        for room in list(self.directory.rooms.values()):
            room.close(None, forget=False)

    def announce(self, text: str) -> None:
        for room in self.directory.rooms.values():
            room.announce(text)

    async def check_health(self) -> None:
        if self.outbox.trouble:
            raise StoreError(self.outbox.trouble)
        await self.store.check()

    async def open(
        self,
        player: Player,
        name: str,
        game_name: str | None = None,
        *,
        options: Mapping[str, object] = {},
        public: bool = False,
        robot: str | None = None,
        clock: float | None = None,
        code: str | None = None,
    ) -> Room:
        """Open a table, with a code that cannot be guessed unless one is given, and sit at it."""
        self._check_free(player)
        game = self.house.game(game_name)
        settings = self.house.settings(game, options)
        player.check_game(game, settings)
        record = TableRecord(
            code=code or names.new_code(),
            game=game.name,
            settings=settings,
            public=public,
            clock=clock,
            robot="" if robot is None else robot_named(game, robot),
            seats=[SeatRecord()] * int(settings["seats"]),
            state="waiting",
            match=None,
            offset=0,
            opened=self.wall(),
        )
        room = await self.directory.open(game, record, player.address)
        self._sit(player, name, room)
        return room

    async def join_any(self, player: Player, name: str, game_name: str | None = None) -> None:
        """Sit at the oldest public table that has room and suits the player, or open one."""
        self._check_free(player)
        for room in await self.directory.wanting_players(self.house.game(game_name)):
            try:
                return self._sit(player, name, room)
            except Refusal:
                continue
        await self.open(player, name, game_name, public=True)
        return None

    async def join(
        self,
        player: Player,
        name: str,
        code: str,
        game_name: str | None = None,
        *,
        create: bool = False,
        seat: int | None = None,
        oust: bool = False,
    ) -> None:
        """Sit at the table with this code. With `create`, a code not in use opens a private one.

        With `oust`, a robot gives up its seat if no other is free.
        """
        self._check_free(player)
        game = None if game_name is None else self.house.game(game_name)
        code = names.read_code(code)
        room = await (self.directory.find(code) if create else self.find(code))
        if room is None:
            await self.open(player, name, game_name, code=code)
        elif game is not None and game is not room.game:
            raise Refusal(f"that table plays {room.game.name}, not {game.name}")
        else:
            self._sit(player, name, room, seat, oust)

    async def resume(self, player: Player, token: str) -> None:
        self._check_free(player)
        token = token.strip()
        code = names.code_in(token)
        room = None if code is None else await self.directory.find(code)
        if room is None:
            raise Refusal(UNKNOWN_TOKEN, "not_found")
        self._check_free(player)
        number = room.seats.held_by(token)
        player.check_game(room.game, room.settings)
        self._stop_watching(player)
        room.reclaim(player, number, token)

    async def watch(self, player: Player, code: str) -> None:
        self._check_free(player)
        room = await self.find(code)
        self._check_free(player)
        if len(room.players) >= self.MOST_AT_A_TABLE:
            raise Refusal("that table has as many spectators as it can take", "limit")
        self._stop_watching(player)
        room.watch(player)

    async def find(self, code: str) -> Room:
        self.house.check_open()
        room = await self.directory.find(names.read_code(code))
        if room is None:
            raise Refusal("there is no such table: it may have closed", "not_found")
        return room

    def _sit(
        self, player: Player, name: str, room: Room, seat: int | None = None, oust: bool = False
    ) -> None:
        self._check_free(player)
        number = room.seat_for(player, name, seat, oust)
        self._stop_watching(player)
        room.sit(player, name, number)

    def _check_free(self, player: Player) -> None:
        self.house.check_open()
        if player.gone:
            raise Refusal("the connection has closed")
        if player.seat is not None:
            raise Refusal("you already have a seat: leave that table first")

    def _stop_watching(self, player: Player) -> None:
        if player.room is not None:
            player.room.drop(player)

    def _store_changed(self) -> None:
        paused = "The server cannot save moves just now. The game is paused, and nothing is lost."
        self.announce(paused if self.outbox.trouble else "The server is back. Play on.")
        for room in list(self.directory.rooms.values()):
            if room.dealer is not None:
                room.dealer.review()
