"""The hall's parts, put together."""

from collections.abc import Awaitable, Callable, Coroutine, Mapping
from typing import Any, NoReturn

from twisted.internet.interfaces import IReactorTime

from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.context import Context
from gamehall.hall.directory import Directory
from gamehall.hall.doorman import Doorman
from gamehall.hall.gate import Gate
from gamehall.hall.journal import Journal
from gamehall.hall.limits import AddressLimits, Allowance
from gamehall.hall.nodes import Nodes
from gamehall.hall.policy import Policy
from gamehall.hall.room import Room
from gamehall.hall.usher import Usher, find_seat
from gamehall.kit import IGame, Refusal
from gamehall.looping import looping
from gamehall.robots.pool import RobotPool
from gamehall.store.interfaces import IStore, StoreError


class Hall:
    def __init__(
        self,
        clock: IReactorTime,
        games: Mapping[str, IGame],
        store: IStore,
        robots: RobotPool,
        policy: Policy,
        wall: Callable[[], float] | None = None,
    ) -> None:
        self.clock, self.store = clock, store
        self.journal = Journal(clock, store)
        self.journal.on_trouble = self._store_changed
        self.gate = Gate(self.journal)
        self.limits = AddressLimits(clock, policy.tables_per_address)
        self.context = Context(
            clock, wall or clock.seconds, self.journal, robots, games, policy, self.limits
        )
        self.directory = Directory(self.context, store)
        self.usher: Usher = lambda *login: find_seat(self.context, self.directory, *login)
        self.nodes = Nodes()
        self.doorman = Doorman(self.context, store.club, self.nodes)
        #: Serves the requests that are about no table. A club puts its own here.
        self.desk: Callable[[Any, m.ClubRequest], Coroutine[Any, Any, None]] = _no_desk
        #: Gives a member's table and seat in an event, for them to take at once.
        self.find_fixture: Callable[[Any, str], Awaitable[tuple[Room, int]]] = _no_desk
        #: Everyone who is connected and at no table.
        self.lobby: set[Listener] = set()
        #: How much clients may have written to the log, all together.
        self.reports = Allowance(500, 1)
        self._chores = {looping(self.clock, self.journal.check_progress): 1}
        self._chores[looping(self.clock, self.limits.tidy)] = 60

    def start(self) -> None:
        for chore, seconds in self._chores.items():
            chore.start(seconds, now=False)

    def close(self, notice: str) -> None:
        """Tell the tables, and put them away as they stand. The journal has yet to commit."""
        self.context.draining = True
        for chore in self._chores:
            if chore.running:
                chore.stop()
        for room in list(self.directory.rooms.values()):
            room.announce(notice)
            room.close(None, forget=False)

    def announce(self, text: str) -> None:
        for room in self.directory.rooms.values():
            room.announce(text)
        for player in self.lobby:
            if not self.doorman.keeps_out(player.member.id if player.member else ""):
                player.line.reply(m.NoticeMessage(text))

    async def check_health(self) -> None:
        if self.journal.trouble:
            raise StoreError(self.journal.trouble)
        await self.store.check()

    def _store_changed(self) -> None:
        paused = "The server cannot save moves just now. The game is paused, and nothing is lost."
        for room in list(self.directory.rooms.values()):
            room.announce(paused if self.journal.trouble else "The server is back. Play on.")
            room.review()


async def _no_desk(player: object, request: object) -> NoReturn:
    raise Refusal("this hall has no members")
