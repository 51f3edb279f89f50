"""Games with remote entrants, one at a time, in a hall that seats by the fixtures.

Whatever table a program asks for, it is seated at its next game, and waits there.
"""

from collections.abc import Callable, Sequence
from contextlib import closing
from typing import Any

from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import deferLater
from twisted.python.failure import Failure

from gamehall.arena.court import Court
from gamehall.arena.fixtures import Fixture, Forfeit, Outcome, Terms
from gamehall.arena.stable import Stable
from gamehall.hall.hall import Hall
from gamehall.hall.player import Player
from gamehall.hall.policy import Policy
from gamehall.hall.room import Room
from gamehall.hall.thinker import Thinker
from gamehall.kit import IGame, Refusal
from gamehall.plugins import discover
from gamehall.server import ports
from gamehall.server.options import CannotStart
from gamehall.store.none import NoStore
from gamehall.web.site import make_site
from gamehall.wires.admission import Admission
from gamehall.wires.door import Door
from gamehall.wires.interfaces import IWire


class _Grounds(Hall):
    def __init__(
        self, reactor: Any, game: IGame, terms: Terms, fixtures: Sequence[Fixture], stable: Stable
    ) -> None:
        super().__init__(reactor, {game.name: game}, NoStore(), Thinker(reactor), Policy(pace=0))
        self._game, self._terms, self._stable = game, terms, stable
        self._to_play = {fixture.number: fixture for fixture in fixtures}
        self._courts: dict[int, Court] = {}
        #: Those who did not come for a game, and are not waited for again until they do.
        self._absent: set[str | None] = set()

    async def play(self, fixture: Fixture, wait: float) -> Outcome:
        court = self._court(fixture)

        def give_up() -> None:
            if court.state == "waiting":
                self._absent |= {fixture.seats[seat].login for seat in court.missing()}
                court.forfeit(Forfeit(court.missing()[0], "absent", "it was not connected"))

        hopeless = any(fixture.seats[seat].login in self._absent for seat in court.missing())
        timer = self.house.clock.callLater(0 if hopeless else wait, give_up)
        court.call()
        outcome = await court.over
        if timer.active():
            timer.cancel()
        await deferLater(self.house.clock, 0)  # The court has yet to send its players on.
        del self._to_play[fixture.number], self._courts[fixture.number]
        return outcome

    async def open(self, player: Player, name: str, *_: Any, **__: Any) -> Room:
        self._check_free(player)
        return self._seat(player, name.casefold())

    async def join_any(self, player: Player, name: str, *_: Any, **__: Any) -> None:
        await self.open(player, name)

    join = join_any

    def _seat(self, player: Player, login: str) -> Court:
        player.check_game(self._game, self._terms.settings)
        for fixture in self._to_play.values():
            seats = [n for n, entrant in enumerate(fixture.seats) if entrant.login == login]
            if seats and (court := self._court(fixture)).state == "waiting":
                for seat in sorted(set(seats) & set(court.missing())):
                    self._absent.discard(login)
                    name = fixture.seats[seat].name.partition(" (")[0]
                    court.sit(player, f"{name[:14]}{seat + 1}" if seat != seats[0] else name, seat)
                    return court
        raise Refusal(f"the arena has no game left for {login}", "not_found")

    def _court(self, fixture: Fixture) -> Court:
        if fixture.number not in self._courts:
            court = Court(self.house, self._terms, fixture, self._stable, self._seat)
            self._courts[fixture.number] = court
        return self._courts[fixture.number]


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
    reactor.suggestThreadPoolSize(1)  # The stable is asked one thing at a time.
    stable = Stable(game, terms)
    grounds = _Grounds(reactor, game, terms, fixtures, stable)
    wires = discover(IWire, "gamehall.wires", terms.plugin_folders).named.values()
    door = Door(grounds, make_site(grounds.store, lambda: succeed(None)), wires, Admission())
    try:
        listening(ports.url_of(ports.listen(reactor, endpoint, door), endpoint))
    except CannotStart as error:
        raise Refusal(str(error).removeprefix("gamehall: "), "unavailable") from None

    async def play() -> None:
        for fixture in fixtures:
            played(await grounds.play(fixture, wait))
        await deferLater(reactor, 0.5)  # For the last result to be sent and acknowledged.

    endings: list[Failure | None] = []

    def begin() -> None:
        Deferred.fromCoroutine(play()).addBoth(endings.append).addBoth(lambda _: reactor.stop())

    reactor.callWhenRunning(begin)
    with closing(stable):
        reactor.run()
    if not endings:
        raise KeyboardInterrupt
    if endings[0] is not None:
        endings[0].raiseException()
