"""A room for one fixture with remote entrants. Where a hall would forgive, it records a forfeit."""

from collections.abc import Callable, Sequence

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.threads import deferToThread

from gamehall.arena.fixtures import Fixture, Forfeit, Outcome, Terms
from gamehall.arena.stable import Stable
from gamehall.hall.dealer import Dealer
from gamehall.hall.house import House
from gamehall.hall.names import new_code, new_match_id
from gamehall.hall.player import Player
from gamehall.hall.room import Room
from gamehall.hall.worker import Reply
from gamehall.kit import Refusal
from gamehall.kit.match import Match, Step
from gamehall.kit.prompts import Answer
from gamehall.store.records import SeatRecord, TableRecord


class Court(Room):
    """It waits, however full, until `call`. Local entrants sit as robots."""

    def __init__(
        self,
        house: House,
        terms: Terms,
        fixture: Fixture,
        stable: Stable,
        send_on: Callable[[Player, str], object],
    ) -> None:
        seats = [
            SeatRecord() if entrant.login else SeatRecord(f"Robot{number}", robot="entrant")
            for number, entrant in enumerate(fixture.seats, 1)
        ]
        record = TableRecord(
            new_code(), terms.game, dict(terms.settings), False, terms.seconds_a_move, "", seats,
            "waiting", None, 0, house.clock.seconds(),
        )  # fmt: skip
        super().__init__(house, house.games[terms.game], record, lambda room: None)
        self.terms, self.fixture, self.stable = terms, fixture, stable
        self.outcome = Outcome(fixture)
        self.over: Deferred[Outcome] = Deferred()
        self._send_on = send_on
        self._called = False

    def missing(self) -> list[int]:
        return [number for number, seat in enumerate(self.seats) if seat.status == "empty"]

    def call(self) -> None:
        """Start as soon as everyone is here."""
        self._called = True
        self._settle()

    def forfeit(self, forfeit: Forfeit) -> None:
        """End the game here. Whoever is still at the table goes on to their next."""
        if self.over.called:
            return
        forfeit = self.outcome.forfeit = self.outcome.forfeit or forfeit
        if self.dealer is not None:
            self.dealer.stop()
        self.announce(f"Seat {forfeit.seat + 1} forfeits: {forfeit.fault}")
        started, self.state = self.state == "playing", "stopped"
        self.over.callback(self.outcome)
        for number, seat in enumerate(self.seats):
            if (player := seat.player) is None:
                continue
            if started and (number == forfeit.seat or not player.resumable):
                self._detach(player)
                player.dismissed("the game was forfeited")
            else:
                self.again(number)

    def again(self, number: int) -> None:
        player, login = self.seats[number].player, self.fixture.seats[number].login
        if self.over.called and player is not None and login is not None:
            self._detach(player)
            try:
                self._send_on(player, login)
            except Refusal as refusal:
                player.dismissed(refusal.reason)

    def add_robots(self, number: int | None, robot: str | None = None) -> None:
        """The fixture says who plays."""

    def drop(self, player: Player, for_good: bool = False) -> None:
        number = player.seat
        self._detach(player)
        if number is not None and self.state == "waiting":
            self.seats.replace(number, SeatRecord())
        elif number is not None and (offence := getattr(player, "offence", "")):
            # A wire with no error message judges moves itself, and the table never sees them.
            self.forfeit(Forfeit(number, "illegal move", offence))
        elif number is not None:
            self.forfeit(Forfeit(number, "left", "it left, or its connection ended"))

    def out_of_time(self, number: int) -> None:
        seconds = self.terms.seconds_a_move
        self.forfeit(Forfeit(number, "time-out", f"no answer within {seconds:g} s"))

    def finish(self) -> None:
        assert self.dealer is not None
        self.outcome.result = self.dealer.match.result
        self._between_games("finished")
        self.over.callback(self.outcome)

    def crashed(self) -> None:
        super().crashed()
        self.over.errback(Refusal(f"game {self.fixture.number} has an error in its rules"))

    def _settle(self) -> None:
        if self.state == "waiting" and self._called and not self.missing():
            self.dealer = _Umpire(self)
            self.match_id, self.state = self.dealer.id, "playing"
            self._tell(lambda each: each.game_begun(False))
            self.dealer.review()

    def _end_match(self, result: object) -> None:
        """Nothing is stored."""


class _Umpire(Dealer):
    def __init__(self, court: Court) -> None:
        match = Match(court.game, court.settings, court.fixture.seed)
        super().__init__(court, match, new_match_id())
        self._court = court
        self._asked_at: dict[int, float] = {}

    def answer(self, seat: int, answer: Sequence[str], number: int | None = None) -> None:
        if self._court.fixture.seats[seat].login and seat in self._asked_at:
            seconds = self._house.clock.seconds() - self._asked_at.pop(seat)
            self._court.outcome.times.append((seat, seconds))
        try:
            super().answer(seat, answer, number)
        except Refusal as refusal:
            if refusal.cause == "illegal":
                # The game stops now, but the wire has yet to tell the program what was wrong.
                self.stop()
                forfeit = self._court.outcome.forfeit = Forfeit(
                    seat, "illegal move", refusal.reason
                )
                self._house.clock.callLater(0, self._court.forfeit, forfeit)
            raise

    def suggest(self, seat: int, hint: bool = False) -> Deferred[Answer]:
        court = self._court
        if hint:
            raise Refusal("the arena gives no hints")

        def heard(reply: Reply | Forfeit) -> Answer:
            if isinstance(reply, Forfeit):
                court.forfeit(reply)
                raise CancelledError
            court.outcome.times.append((seat, reply.cpu_seconds))
            return reply.answer

        entrant, turn = court.fixture.seats[seat], court.outcome.turn(self.match, seat)
        return deferToThread(court.stable.ask, entrant, turn).addCallback(heard)

    def _publish(self, step: Step) -> None:
        self._court.outcome.note(step, self._court.terms.record)
        for seat in self.match.table.prompts:
            self._asked_at.setdefault(seat, self._house.clock.seconds())
        super()._publish(step)
