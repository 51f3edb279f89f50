"""The format of a fixture with remote entrants. Where a casual table forgives, it forfeits."""

from collections.abc import Callable, Sequence
from functools import partial

from twisted.internet.defer import Deferred
from twisted.internet.threads import deferToThread

from gamehall.arena import local
from gamehall.arena.entrants import printable
from gamehall.arena.fixtures import Fixture, Outcome, Terms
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
        #: Whether the table has no more to do with the game. Local entrants may still play it out.
        self.done = False
        self.on_step = self._note
        self._terms, self._processes, self._send_on = terms, processes, send_on
        self._called = False
        self._asked_at: dict[int, float] = {}
        self._open = partial(Room, context, game, self, StoredTable(record, None))
        self._room = self._open()

    @property
    def room(self) -> Room:
        """A table that its entrants have all left before the game is laid again."""
        if self._room.closed and not self.done:
            self._room = self._open()
        return self._room

    def missing(self) -> list[int]:
        return [n for n, seat in enumerate(self.room.seating.seats) if seat.state == "empty"]

    def call(self) -> None:
        """Start as soon as everyone is here."""
        self._called = True
        if self.room.players:
            self.room.review()

    def start_without_the_missing(self) -> None:
        missing = self.missing()
        for seat in missing:
            self.outcome.forfeit(seat, "absent", "it was not connected")
        self._replace(missing)

    def _replace(self, at_fault: Sequence[int]) -> None:
        """Stand-ins take every seat of those who have forfeited, and the game goes on."""
        if self.done:
            return
        room, outcome = self.room, self.outcome
        for seat in at_fault:
            if forfeit := outcome.forfeit_of(seat):
                room.announce(f"Seat {seat + 1} forfeits: {forfeit.fault}")
        remote = [n for n, entrant in enumerate(self.fixture.seats) if entrant.login]
        gone = [seat for seat in remote if outcome.forfeit_of(seat)]
        started, self.done = room.dealer is not None, gone == remote
        for player in [each for each in room.players if each.seat in gone]:
            if started and (player.seat in at_fault or not player.wire.resumable):
                room.detach(player, "the game was forfeited")
            else:
                self._next_game(player)
        if self.done:  # A room plays only while someone is connected.
            room.close(None, forget=True)
            rest = self._game, self._terms, self._processes, outcome
            deferToThread(local.play, *rest).chainDeferred(self.over)
            return
        for seat in gone:
            if room.seating.seats[seat].state == "empty":
                room.call_robots(seat, None)
            elif room.seating.seats[seat].state != "robot":
                room.remove(seat, "the game was forfeited")

    # What the room asks

    def may_start(self) -> bool:
        return self._called and not self.done

    def seed(self, last: bytes | None) -> bytes:
        return self.fixture.seed

    def holds_seat(self, player: Listener) -> bool:
        return False

    def suggest(self, match: Match, seat: int, robot: str) -> Deferred[Answer]:
        turn = self.outcome.turn(match, seat)
        return deferToThread(local.answer, self._processes, self.outcome, turn)

    def takes(self, player: Listener, request: m.Request) -> bool:
        """The fixture says who plays, and how often."""
        if isinstance(request, m.HintRequest):
            raise Refusal("the arena gives no hints")
        if isinstance(request, m.AgainRequest) and self.done:
            self._next_game(player)
        return isinstance(request, m.AgainRequest | m.RobotRequest | m.HurryRequest)

    def forfeits(self, seat: int, fault: Fault, detail: str) -> bool:
        if not self.done and self.outcome.forfeit_of(seat) is None:
            self.outcome.forfeit(
                seat, fault, printable(detail) or "it left, or its connection ended"
            )
            # The wire has yet to tell the program what was wrong.
            self._context.clock.callLater(0, self._replace, [seat])
        return True

    def ended(self, result: Result | None) -> None:
        self.outcome.result, self.done = result, True
        if result is None:
            self.over.errback(Refusal(f"game {self.fixture.number} has an error in its rules"))
        else:
            ending = deferToThread(self._processes.end_game)
            ending.addCallback(lambda _: self.outcome).chainDeferred(self.over)

    def _note(self, step: Step) -> None:
        now, dealer = self._context.clock.seconds(), self._room.playing()
        self.outcome.note(step)
        self.outcome.match = dealer.id
        if step.seat is not None:
            asked_at = self._asked_at.pop(step.seat, now)
            if self.fixture.seats[step.seat].login and not self.outcome.forfeit_of(step.seat):
                self.outcome.times.append((step.seat, now - asked_at))
        for seat in dealer.match.table.prompts:
            self._asked_at.setdefault(seat, now)

    def _next_game(self, player: Listener) -> None:
        login = None if player.seat is None else self.fixture.seats[player.seat].login
        self.room.drop(player, for_good=True)
        try:
            self._send_on(player, login or "")
        except Refusal as refusal:
            player.line.tell(m.LeftMessage(refusal.reason))
