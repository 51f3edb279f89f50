"""The format of a fixture with remote entrants. Where a casual table forgives, it forfeits."""

from collections.abc import Callable
from functools import partial

from twisted.internet.defer import CancelledError, Deferred
from twisted.internet.threads import deferToThread

from gamehall.arena.fixtures import Fixture, Forfeit, Outcome, Terms
from gamehall.arena.processes import Processes
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.context import Context
from gamehall.hall.formats import Fault, Format
from gamehall.hall.names import new_code
from gamehall.hall.room import Room
from gamehall.kit import Refusal, Result
from gamehall.kit.match import Match, Step
from gamehall.kit.prompts import Answer
from gamehall.robots.worker import Reply
from gamehall.store.records import SeatRecord, StoredTable, TableRecord


class FixtureFormat(Format):
    """Its table waits, however full, until `call`. Local entrants sit as robots."""

    #: The same deals are played again at other tables.
    shows_seed = False
    hosted = False

    def __init__(
        self,
        context: Context,
        terms: Terms,
        fixture: Fixture,
        processes: Processes,
        send_on: Callable[[Listener, str], object],
    ) -> None:
        seats = [
            SeatRecord() if entrant.login else SeatRecord(f"Robot{number}", robot="entrant")
            for number, entrant in enumerate(fixture.seats, 1)
        ]
        game, record = context.games[terms.game], TableRecord(
            new_code(), terms.game, dict(terms.settings), False, terms.seconds_a_move, "", seats,
            "waiting", None, 0, context.wall(),
        )  # fmt: skip
        super().__init__(context, game, record)
        self.fixture, self.outcome = fixture, Outcome(fixture)
        self.over: Deferred[Outcome] = Deferred()
        self.on_step = self._note
        self._terms, self._processes, self._send_on = terms, processes, send_on
        self._called = False
        self._asked_at: dict[int, float] = {}
        self._open = partial(Room, context, game, self, StoredTable(record, None))
        self._room = self._open()

    @property
    def room(self) -> Room:
        """A table that its entrants have all left before the game is laid again."""
        if self._room.closed and not self.over.called:
            self._room = self._open()
        return self._room

    def missing(self) -> list[int]:
        return [n for n, seat in enumerate(self.room.seating.seats) if seat.state == "empty"]

    def call(self) -> None:
        """Start as soon as everyone is here."""
        self._called = True
        if self.room.players:
            self.room.review()

    def forfeit(self, forfeit: Forfeit) -> None:
        """End the game here. Whoever is still at the table goes on to their next."""
        if self.over.called:
            return
        room, forfeit = self.room, self.outcome.forfeit or forfeit
        self.outcome.forfeit, started = forfeit, room.dealer is not None
        self.over.callback(self.outcome)
        room.announce(f"Seat {forfeit.seat + 1} forfeits: {forfeit.fault}")
        for player in list(room.players):
            if started and (player.seat == forfeit.seat or not player.wire.resumable):
                room.detach(player, "the game was forfeited")
            else:
                self._next_game(player)
        room.close(None, forget=True)

    # What the room asks

    def may_start(self) -> bool:
        return self._called and not self.over.called

    def seed(self, last: bytes | None) -> bytes:
        return self.fixture.seed

    def holds_seat(self, player: Listener) -> bool:
        return False

    def suggest(self, match: Match, seat: int, robot: str) -> Deferred[Answer]:
        def heard(reply: Reply | Forfeit) -> Answer:
            if isinstance(reply, Forfeit):
                self.forfeit(reply)
                raise CancelledError
            self.outcome.times.append((seat, reply.cpu_seconds))
            return reply.answer

        entrant, turn = self.fixture.seats[seat], self.outcome.turn(match, seat)
        return deferToThread(self._processes.ask, entrant, turn).addCallback(heard)

    def takes(self, player: Listener, request: m.Request) -> bool:
        """The fixture says who plays, and how often."""
        if isinstance(request, m.HintRequest):
            raise Refusal("the arena gives no hints")
        if isinstance(request, m.AgainRequest) and self.over.called:
            self._next_game(player)
        return isinstance(request, m.AgainRequest | m.RobotRequest | m.HurryRequest)

    def forfeits(self, seat: int, fault: Fault, detail: str) -> bool:
        if self.outcome.forfeit is None and not self.over.called:
            forfeit = Forfeit(seat, fault, detail or "it left, or its connection ended")
            # The game stops now, but the wire has yet to tell the program what was wrong.
            self.outcome.forfeit = forfeit
            self.room.playing().stop()
            self._context.clock.callLater(0, self.forfeit, forfeit)
        return True

    def ended(self, result: Result | None) -> None:
        self.outcome.result = result
        if result is None:
            self.over.errback(Refusal(f"game {self.fixture.number} has an error in its rules"))
        else:
            self.over.callback(self.outcome)

    def _note(self, step: Step) -> None:
        now = self._context.clock.seconds()
        self.outcome.note(step, self._terms.record)
        if step.seat is not None:
            asked_at = self._asked_at.pop(step.seat, now)
            if self.fixture.seats[step.seat].login:
                self.outcome.times.append((step.seat, now - asked_at))
        for seat in self.room.playing().match.table.prompts:
            self._asked_at.setdefault(seat, now)

    def _next_game(self, player: Listener) -> None:
        login = None if player.seat is None else self.fixture.seats[player.seat].login
        self.room.drop(player, for_good=True)
        try:
            self._send_on(player, login or "")
        except Refusal as refusal:
            player.line.tell(m.LeftMessage(refusal.reason))
