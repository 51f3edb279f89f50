"""Games with remote entrants, one at a time, in a hall that seats by the fixtures.

Whatever table a program asks for, it is seated at its next game, and waits there.
"""

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from gamehall.arena.fixtures import Fixture, Outcome, Terms
from gamehall.arena.format import FixtureFormat
from gamehall.arena.processes import Processes
from gamehall.hall import names
from gamehall.hall.audience import Listener
from gamehall.hall.hall import Hall
from gamehall.hall.policy import Policy
from gamehall.hall.room import Room
from gamehall.hall.usher import Login
from gamehall.kit import IGame, Refusal
from gamehall.plugins import discover
from gamehall.robots.pool import RobotPool
from gamehall.server import ports
from gamehall.server.clock import make_steady
from gamehall.server.options import CannotStart
from gamehall.store.none import NoStore
from gamehall.web.site import make_site
from gamehall.wires.admission import Admission
from gamehall.wires.door import Door
from gamehall.wires.interfaces import IWire


class _Schedule:
    """The hall's usher: it seats each program at its next game."""

    def __init__(
        self, hall: Hall, terms: Terms, fixtures: Sequence[Fixture], processes: Processes
    ) -> None:
        self._hall, self._terms, self._processes = hall, terms, processes
        self._to_play = {fixture.number: fixture for fixture in fixtures}
        self._tables: dict[int, FixtureFormat] = {}
        #: Those who did not come for a game, and are not waited for again until they do.
        self._absent: set[str | None] = set()
        self._due: FixtureFormat | None = None

    async def play(self, fixture: Fixture, wait: float) -> Outcome:
        table, clock = self._table(fixture), self._hall.clock
        self._due = table
        timer = clock.callLater(wait, self._give_up, True)
        clock.callLater(0, self._give_up)
        table.call()
        outcome = await table.over
        if timer.active():
            timer.cancel()
        await deferLater(clock, 0)  # The table has yet to send its players on.
        del self._to_play[fixture.number], self._tables[fixture.number]
        return outcome

    def _give_up(self, late: bool = False) -> None:
        """Start the game that is due: if it is late, or lacks only those who were absent before."""
        if (table := self._due) and not table.done and table.room.seating.phase == "waiting":
            missing = {table.fixture.seats[seat].login for seat in table.missing()}
            if late or (missing and missing <= self._absent):
                self._absent |= missing
                table.start_without_the_missing()

    async def usher(self, player: Listener, request: Login) -> tuple[Room, int]:
        room, seat, request.name = self._seat_for(player, names.key(request.name))
        return room, seat

    def _send_on(self, player: Listener, login: str) -> None:
        room, seat, name = self._seat_for(player, login)
        room.sit(player, name, seat)

    def _seat_for(self, player: Listener, login: str) -> tuple[Room, int, str]:
        player.wire.check_game(self._hall.context.games[self._terms.game], self._terms.settings)
        for fixture in self._to_play.values():
            seats = [n for n, entrant in enumerate(fixture.seats) if entrant.login == login]
            if seats and not (table := self._table(fixture)).done:
                for seat in sorted(set(seats) & set(table.missing())):
                    self._absent.discard(login)
                    self._hall.clock.callLater(0, self._give_up)  # By when it has sat down.
                    name = fixture.seats[seat].name.partition(" (")[0]
                    return table.room, seat, f"{name[:14]}{seat + 1}" if seat != seats[0] else name
        raise Refusal(f"the arena has no game left for {login}", "not_found")

    def _table(self, fixture: Fixture) -> FixtureFormat:
        if fixture.number not in self._tables:
            self._tables[fixture.number] = FixtureFormat(
                self._hall.context, self._terms, fixture, self._processes, self._send_on
            )
        return self._tables[fixture.number]


def play_all(
    game: IGame,
    terms: Terms,
    fixtures: Sequence[Fixture],
    *,
    endpoint: str,
    wait: float,
    listening: Callable[[str], object],
    played: Callable[[Outcome], object],
) -> None:
    """Run the reactor until every fixture has been played."""
    from twisted.internet import reactor as installed

    reactor: Any = installed
    make_steady(reactor)
    reactor.suggestThreadPoolSize(1)  # The processes are asked one thing at a time.
    processes = Processes(game, terms)
    hall = Hall(
        reactor, {game.name: game}, NoStore(), RobotPool(reactor), Policy(pace=0), time.time
    )
    schedule = _Schedule(hall, terms, fixtures, processes)
    hall.usher = schedule.usher
    wires = discover(IWire, "gamehall.wires", terms.plugin_folders).named.values()
    door = Door(hall, make_site(hall.store, lambda: succeed(None)), wires, Admission())
    try:
        listening(ports.url_of(ports.listen(reactor, endpoint, door), endpoint))
    except CannotStart as error:
        raise Refusal(str(error).removeprefix("gamehall: "), "unavailable") from None

    async def play() -> None:
        for fixture in fixtures:
            played(await schedule.play(fixture, wait))
        await deferLater(reactor, 0.5)  # For the last result to be sent and acknowledged.

    endings: list[Failure | None] = []

    def begin() -> None:
        Deferred.fromCoroutine(play()).addBoth(endings.append).addBoth(lambda _: reactor.stop())

    reactor.callWhenRunning(begin)
    with closing(processes):
        reactor.run()
    if not endings:
        raise KeyboardInterrupt
    if endings[0] is not None:
        endings[0].raiseException()
