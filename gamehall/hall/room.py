"""A table's people: who sits where, who comes and goes, and when a game starts."""

from __future__ import annotations

from collections.abc import Callable
from typing import Literal

from twisted.logger import Logger

from gamehall.hall import names
from gamehall.hall.clock import Reminders
from gamehall.hall.dealer import Dealer
from gamehall.hall.house import House, robot_named
from gamehall.hall.player import Player
from gamehall.hall.seats import Seat, Seats
from gamehall.kit import IGame, Refusal, Result
from gamehall.kit.interfaces import robots_of
from gamehall.store.records import Ending, SeatRecord, TableRecord

log = Logger()


class Room:
    """Every change ends in `_settle`, which works out what follows from it and saves the table."""

    #: A table that sets a clock outside these seconds gets only players who choose it.
    FAIR_CLOCK = 15, 600

    def __init__(
        self, house: House, game: IGame, record: TableRecord, on_change: Callable[[Room], None]
    ) -> None:
        self.house = house
        self.game = game
        self.code = record.code
        self.settings = record.settings
        self.public = record.public
        self.state = record.state
        self.offset = record.offset
        self.opened = record.opened
        self.match_id = record.match
        self.seats = Seats(map(Seat, record.seats))
        #: Everyone connected, spectators included.
        self.players: list[Player] = []
        #: The game being played, or the last one.
        self.dealer: Dealer | None = None
        #: Once closed, a room is no longer in the hall's memory.
        self.closed = False
        self._clock = record.clock
        self._robot = record.robot
        self._on_change = on_change
        #: What will be done unless a game begins first.
        self._unless_begun = Reminders(house.clock)
        for seat in self.seats:
            if seat.token:  # Nobody's time runs while a table is only in the store.
                self._start_grace(seat)

    @property
    def wants_players(self) -> bool:
        """Whether strangers may be sent here, to people who wait for a seat to be taken."""
        least, most = self.FAIR_CLOCK
        fair = self._clock is None or least <= self._clock <= most
        return fair and self.state != "playing" and self.seats.want_filling

    @property
    def robot(self) -> str:
        """The robot that fills seats here."""
        known = self._robot in robots_of(self.game)
        return self._robot if known else self.house.default_robot(self.game)

    @property
    def turn_clock(self) -> float:
        policy = self.house.policy
        for seconds in self._clock, policy.turn_clock:
            if seconds is not None:
                return seconds
        people = sum(seat.status in ("present", "away") for seat in self.seats)
        return policy.public_clock if self.public and people > 1 else 0

    def record(self) -> TableRecord:
        return TableRecord(
            self.code, self.game.name, self.settings, self.public, self._clock, self._robot,
            [seat.record() for seat in self.seats], self.state, self.match_id, self.offset,
            self.opened,
        )  # fmt: skip

    # Coming

    def seat_for(self, player: Player, name: str, wanted: int | None, oust: bool) -> int:
        """Where this player would sit: an empty seat or, with `oust`, a robot's. Or a refusal."""
        player.check_game(self.game, self.settings)
        if self.state == "playing" and player.walked_out == self.match_id:
            raise Refusal("you already have a seat in this game: take it back with its token")
        return self.seats.free(name if player.unique_name else None, wanted, oust)

    def sit(self, player: Player, name: str, number: int) -> None:
        """Give the player the seat that `seat_for` found."""
        token, playing = names.new_token(self.code), self.state == "playing"
        self.seats[number] = Seat(
            SeatRecord(name, names.token_hash(token), again=not playing, held=player.holds_seat)
        )
        if player.needs_robots and self.public:
            self._unless_begun.add(self.house.policy.fill_after, self._fill_up)
        if self.state in ("finished", "stopped"):
            self._hurry_the_rest()
        self._admit(player, number, token, rebuild=playing)

    def reclaim(self, player: Player, number: int, token: str) -> None:
        seat = self.seats[number]
        if (older := seat.player) is not None:
            self._detach(older)
            older.dismissed("your seat has been taken back from another connection")
        seat.end_grace()
        seat.robot, seat.held = "", player.holds_seat
        self._admit(player, number, token, rebuild=True)

    def watch(self, player: Player) -> None:
        player.room, player.seat = self, None
        self.players.append(player)
        player.seated(None)
        self._tell_watchers_changed(player)
        player.rebuild()

    def _admit(self, player: Player, number: int, token: str, rebuild: bool) -> None:
        player.room, player.seat = self, number
        self.seats[number].player = player
        self.players.append(player)
        player.seated(token)
        self._tell_seats()
        if rebuild:
            player.rebuild()
        self._settle()

    # Going

    def drop(self, player: Player, for_good: bool = False) -> None:
        """The connection has gone or, `for_good`, the player has chosen to."""
        number = player.seat
        self._detach(player)
        if number is None:
            self._tell_watchers_changed(None)
            return
        seat = self.seats[number]
        self._tell(lambda each: each.dropped(number))
        if self.state != "playing" and (for_good or not seat.held):
            self.seats.replace(number, SeatRecord())
            self._tell_seats()
        elif for_good or not player.resumable:
            player.walked_out = self.match_id or ""
            seat.token = seat.token if player.resumable else ""
            self._stand_in(seat)
            if seat.token:  # The table stays a while, since loading it again means replaying it.
                self._start_grace(seat)
            self._tell_seats()
        else:
            self._start_grace(seat)
            self._tell_table()
        self._settle()

    def remove(self, number: int, reason: str) -> None:
        """Take a seat from its owner for good. In mid-game, a robot gets it."""
        seat = self.seats[self.seats.number(number)]
        if not seat.token:
            raise Refusal(f"no person has seat {number + 1}", "not_found")
        if (player := seat.player) is not None:
            self._detach(player)
            player.walked_out = self.match_id or ""
            player.dismissed(reason)
            self._tell(lambda each: each.dropped(number))
        self.seats.replace(
            number, self.seats.new_robot(self.robot) if self.state == "playing" else SeatRecord()
        )
        self._tell_seats()
        self._settle()

    def out_of_time(self, number: int) -> None:
        seat = self.seats[number]
        if (player := seat.player) is not None and not player.resumable:
            reason = f"you did not answer within {self.turn_clock:g} seconds"
            self.drop(player)
            player.dismissed(reason)
        else:
            assert self.dealer is not None
            for each in self.players:
                if number in self.dealer.match.waiting(each.seat):
                    each.notice(f"{seat.name} ran out of time, so a robot makes this move")

    def _detach(self, player: Player) -> None:
        self.players.remove(player)
        if player.seat is not None:
            self.seats[player.seat].player = None
        player.room = player.seat = None

    def _start_grace(self, seat: Seat) -> None:
        seat.grace = self.house.clock.callLater(self.house.policy.grace, self._grace_over, seat)

    def _grace_over(self, seat: Seat) -> None:
        if self.house.outbox.trouble:  # They could not have come back.
            seat.grace = self.house.clock.callLater(
                max(1, self.house.policy.grace), self._grace_over, seat
            )
        else:
            seat.grace = None
            self._settle()

    # Robots

    def add_robots(self, number: int | None, robot: str | None = None) -> None:
        """Seat a robot at one seat where nobody is, or at all of them."""
        robot = self.robot if robot is None else robot_named(self.game, robot)
        numbers = range(len(self.seats)) if number is None else [self.seats.number(number)]
        if number is not None and self.seats[number].player is not None:
            raise Refusal(f"{self.seats[number].name} is sitting there")
        vacant = [n for n in numbers if self.seats[n].status in ("empty", "away")]
        for n in vacant:
            if self.seats[n].token:
                self._stand_in(self.seats[n], robot)
            else:
                self.seats.replace(n, self.seats.new_robot(robot))
        if vacant:
            self._tell_seats()
            self._settle()

    def _fill_up(self) -> None:
        if self.state != "playing":
            self.add_robots(None)

    def _stand_in(self, seat: Seat, robot: str = "") -> None:
        seat.end_grace()
        seat.robot = robot or self.robot
        self.announce(f"A robot plays for {seat.name}")

    # Talk

    def chat(self, number: int, text: str, sound: str | None, channel: str | None = None) -> None:
        self.house.check_open()
        text = names.read_chat(text, sound)
        to = None
        if channel is not None:
            if self.dealer is None:
                raise Refusal("the game has not begun")
            to = self.dealer.match.hearers(number, channel)
        self.seats[number].spend_on_chat(self.house.clock.seconds())
        for player in self.players:
            if to is None or player.seat in to:
                player.heard(number, text, sound, channel)

    def announce(self, text: str) -> None:
        self._tell(lambda each: each.notice(text))

    # Games

    def again(self, number: int) -> None:
        """Ask for a new game: after one, or as a vote to cut this one short."""
        self.house.check_open()
        self.house.check_not_draining()
        seat = self.seats[number]
        asked_before, seat.again = seat.again, True
        if self.state == "playing":
            text = f"{seat.name} votes to start a new game"
            for player in [p for p in self.players if p is seat.player or not asked_before]:
                player.notice(text)
            self._tell_table()
        else:
            if self.state != "waiting":
                self._hurry_the_rest()
            if self.state != "waiting" and self.seats.clear_leavers():
                self._tell_seats()
            else:
                self._tell(lambda p: p.seats_changed() if p is seat.player else p.table_changed())
        self._settle()

    def _hurry_the_rest(self) -> None:
        """At a public table, nobody keeps the others from a new game for longer than a turn."""
        if self.public and self.turn_clock:
            self._unless_begun.add(self.turn_clock, self._unseat_the_silent)

    def _unseat_the_silent(self) -> None:
        if any(seat.player and seat.again for seat in self.seats):
            for number, seat in enumerate(list(self.seats)):
                if seat.player and not seat.again and self.state != "playing":
                    self.remove(number, "the others are playing again, and your seat is needed")

    def finish(self) -> None:
        assert self.dealer is not None
        self._end_match(self.dealer.match.result)
        self._between_games("finished")

    def crashed(self) -> None:
        self.announce("This game has stopped because of an error in its rules")
        self._end_match(None)
        self._between_games("stopped")

    def _between_games(self, state: Literal["finished", "stopped"]) -> None:
        assert self.dealer is not None
        self.dealer.stop()
        self.state = state
        self.seats.forget_votes()
        self._tell_table()
        self._settle()

    def _begin(self) -> None:
        restarted = self.state in ("playing", "stopped")
        self._end_match(None)
        if self.dealer is not None:
            self.offset = self.dealer.n
        try:
            self.dealer = Dealer.begin(self)
        except Exception:
            log.failure("Game {game} could not make a table", game=self.game.name)
            self.close("this game has an error in its rules, and cannot start", forget=True)
            return
        self.match_id, self.state = self.dealer.id, "playing"
        log.info("Game {game} {match} began", game=self.game.name, match=self.match_id)
        self.seats.forget_votes()
        self._unless_begun.cancel()
        self._tell(lambda each: each.game_begun(restarted))
        self._settle()

    def _end_match(self, result: Result | None) -> None:
        if self.dealer is not None:
            self.dealer.stop()
        if self.match_id is not None and self.state == "playing":
            ending = Ending(self.house.clock.seconds(), self.seats.names, result)
            self.house.outbox.batch.ended[self.match_id] = ending
            how = "was abandoned" if result is None else "ended"
            log.info("Game {game} {match} {how}", game=self.game.name, match=self.match_id, how=how)

    # What follows from a change

    def _settle(self) -> None:
        if self.closed:
            return
        if self._deal_with_overdue():
            self._tell_seats()
        if not any(seat.player or seat.grace for seat in self.seats):
            resumable = self.state in ("waiting", "playing") and any(s.token for s in self.seats)
            self.close("everyone has left the table", forget=not resumable)
        elif self.seats.ready and not self.house.draining:
            self._begin()
        else:
            self._save(self.record())
            if self.state == "playing" and self.dealer is not None:
                self.dealer.review()

    def _deal_with_overdue(self) -> bool:
        """Returns whether a seat changed. Where nobody is waiting, a held seat stays as it is."""
        changed = False
        for number, seat in enumerate(self.seats):
            if not seat.overdue:
                continue
            if self.state == "playing":
                if self.seats.anyone_present:
                    self._stand_in(seat)
                    changed = True
            elif not seat.held or (
                self.seats.anyone_present and (self.public or self.state != "waiting")
            ):
                self.seats.replace(number, SeatRecord())
                changed = True
        return changed

    def close(self, reason: str | None, forget: bool) -> None:
        """Leave memory, dismissing those present if there is a reason to give them.

        Unless it is forgotten, the table can be loaded from the store again.
        """
        if forget:
            self._end_match(None)
        elif self.dealer is not None:
            self.dealer.stop()
        self.closed = True
        self._save(None if forget else self.record())
        self._unless_begun.cancel()
        for seat in self.seats:
            seat.end_grace()
        for player in list(self.players):
            self._detach(player)
            if reason is not None:
                player.dismissed(reason)
        self.dealer = None

    def _save(self, record: TableRecord | None) -> None:
        self.house.outbox.batch.tables[self.code] = record
        self.house.outbox.wake()
        self._on_change(self)

    def _tell(self, tell: Callable[[Player], None]) -> None:
        for player in self.players:
            tell(player)

    def _tell_seats(self) -> None:
        self._tell(lambda each: each.seats_changed())

    def _tell_watchers_changed(self, newcomer: Player | None) -> None:
        """Other spectators are not told, or a crowd's arrival would cost its square."""
        for player in *(seat.player for seat in self.seats), newcomer:
            if player is not None:
                player.table_changed()

    def _tell_table(self) -> None:
        self._tell(lambda each: each.table_changed())
