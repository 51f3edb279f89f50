"""One table in memory. It passes happenings to its seating, and carries out the effects."""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from math import inf

from msgspec import structs

from gamehall.hall import chat, describe, matches, names, news, tenures, turns
from gamehall.hall import happenings as h
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.clock import Alarm
from gamehall.hall.context import Context
from gamehall.hall.dealer import Asked, Dealer
from gamehall.hall.formats import Format
from gamehall.hall.seating import HURRY_TIME, Seating
from gamehall.kit import IGame, Refusal, Result, View
from gamehall.kit.chance import seed_hash
from gamehall.kit.match import Match
from gamehall.store.records import Ending, SeatRecord, StoredTable, TableRecord

#: So that a timer which fires on the dot is not found to be early.
_EARLY = 1e-6


class Room:
    __slots__ = (
        "__weakref__", "_alarm", "_context", "_on_change", "chat", "closed", "code", "dealer",
        "format", "game", "offset", "players", "seating", "table",
    )  # fmt: skip

    #: Players and spectators.
    MOST = 500
    #: How many games a connection is remembered to have seen a hand of.
    REMEMBERED = 32

    def __init__(
        self,
        context: Context,
        game: IGame,
        format: Format,
        stored: StoredTable,
        match: Match | None = None,
        on_change: Callable[["Room"], None] = lambda room: None,
    ) -> None:
        table = stored.record
        #: What does not change with the seats, as it was last saved.
        self.table = structs.replace(table, seats=[])
        self.game, self.format = game, format
        self.code, self.offset = table.code, table.offset
        self.seating = Seating(format, table.state, table.seats, context.journal.seconds())
        for seat, count in zip(self.seating.seats, table.time_outs, strict=False):
            seat.time_outs = count
        self.chat = chat.Chat(stored.chat)
        #: Everyone connected, spectators included.
        self.players: list[Listener] = []
        #: The game being played, or the last one.
        self.dealer: Dealer | None = None
        #: Once closed, a room is no longer in the hall's memory.
        self.closed = False
        self._context, self._on_change = context, on_change
        self._alarm = Alarm(context.clock, self.review)
        if match is not None and table.match is not None:
            left = turns.time_left(table, match.steps, context.wall())
            self.dealer = Dealer(context, self, match, table.match, left)
            if table.state != "playing":
                self.dealer.stop()

    def record(self) -> TableRecord:
        seats = [seat.record() for seat in self.seating.seats]
        record = structs.replace(self.table, seats=seats, state=self.seating.phase, clocks=None)
        if record.days or record.members:
            return turns.noted(record, self.seating, self.dealer, self._context.wall())
        return record

    def describe(self) -> m.TableMessage:
        seating, match = self.seating, self.dealer and self.dealer.match
        info = describe.listed(self.record(), self._context)
        for described, seat in zip(info.seats, seating.seats, strict=True):
            described.status = "standin" if seat.state == "idle" else seat.state
        info.clock = seating.clock
        shown = seating.phase == "finished" and self.format.shows_seed
        hurry = seating.hurry - self._context.journal.seconds()
        return m.TableMessage(
            table=info,
            watchers=len(self.players) - sum(seat.connected for seat in seating.seats),
            clock=info.clock,
            match=self.table.match,
            seed_hash=seed_hash(match.seed) if match else None,
            seed=match.seed.hex() if match and shown else None,
            names=self._credited() if match else None,
            hurry=None if hurry == inf else round(hurry, 1),
            host=self.host,
        )

    @property
    def host(self) -> int | None:
        seats = self.seating.seats
        order = (*self.table.arrivals, *range(len(seats))) if self.format.hosted else ()
        people = (n for n in order if seats[n].token and seats[n].resumable)
        return next((n for n in people if not seats[n].given_up), None)

    def muted_by(self, player: Listener) -> Sequence[str]:
        return () if player.seat is None else self.table.mutes.get(player.seat, ())

    def amend(self, table: TableRecord, hearers: Iterable[Listener]) -> None:
        """Change what the seating has no part in."""
        self.table = table
        self._context.journal.save(self.record())
        self._tell(hearers, self.describe())

    # Coming and going

    def sit(self, player: Listener, name: str, number: int) -> None:
        """Give the player the seat that `rights` found."""
        token, wire, held = names.new_token(self.code), player.wire, self.format.holds_seat(player)
        if self.seating.seats[number].member:
            return self.reclaim(player, number, token)
        seat = SeatRecord(
            name, names.token_hash(token), "", False, held, wire.resumable,
            member=player.member.id if player.member else "",
        )  # fmt: skip
        self.table = structs.replace(
            self.table,
            arrivals=[*(each for each in self.table.arrivals if each != number), number],
            mutes={each: muted for each, muted in self.table.mutes.items() if each != number},
        )
        self._attach(player, number, token)
        playing = self.seating.phase == "playing"
        self.happen(h.Sits(number, seat, wire.needs_robots), player, arrives=True, show=playing)
        return None

    def reclaim(self, player: Listener, number: int, token: str) -> None:
        self._dismiss(number, "your seat has been taken back from another connection")
        self._attach(player, number, token)
        self.happen(
            h.Returns(number, self.format.holds_seat(player)), player, arrives=True, show=True
        )

    def watch(self, player: Listener) -> None:
        self._attach(player, None, None)
        self._tell_watchers_changed(player)
        self._welcome(player, arrives=True, show=True)

    def drop(self, player: Listener, for_good: bool = False, offence: str = "") -> None:
        """The connection has gone or, `for_good`, the player has chosen to."""
        number = player.seat
        self.detach(player)
        if number is None:
            self._tell_watchers_changed(None)
        elif self.seating.phase != "playing" or not self.format.forfeits(
            number, "illegal move" if offence else "left", offence
        ):
            self._tell(self.players, news.Dropped(number))
            self.happen(h.Drops(number, for_good))

    def remove(self, number: int, reason: str) -> None:
        """Take a seat from its owner for good. In mid-game, a robot gets it."""
        self._dismiss(number, reason, missed=True)
        self.happen(h.IsRemoved(number))

    def detach(self, player: Listener, reason: str | None = None) -> None:
        """Take a player from the table, and tell them if there is a reason. Seating is not told."""
        self.players.remove(player)
        if player.seat is not None and self.seating.phase == "playing":
            seen = [each for each in player.seen if each[0] != self.table.match]
            player.seen = (*seen[1 - self.REMEMBERED :], (str(self.table.match), player.seat))
        if reason is not None:
            player.line.tell(m.LeftMessage(reason))
        player.move_to(None, None)

    def _attach(self, player: Listener, number: int | None, token: str | None) -> None:
        self.players.append(player)
        player.move_to(self, number)
        player.line.tell(m.SeatedMessage(self.code, number, token))

    def _dismiss(self, number: int, reason: str, missed: bool = False) -> None:
        for player in [player for player in self.players if player.seat == number]:
            self.detach(player, reason)
            if missed:
                self._tell(self.players, news.Dropped(number))

    # What players ask

    def playing(self) -> Dealer:
        if self.dealer is None:
            raise Refusal("the game has not begun")
        return self.dealer

    def answer(self, number: int, answer: Sequence[str], prompt: int | None) -> None:
        dealer = self.dealer or self.playing()
        if not (dealer.calm or self.seating.seats[number].calm):
            asked = dealer.asked.get(number)
            if asked is None or not asked.prompt.automatic:
                self.act(number, moved=True)
        try:
            dealer.answer(number, answer, prompt)
        except Refusal as refusal:
            if refusal.cause == "illegal":
                self.format.forfeits(number, "illegal move", refusal.reason)
            raise

    def act(self, number: int, moved: bool = False) -> None:
        seat, dealer = self.seating.seats[number], self.dealer
        if seat.state == "idle" and dealer is not None and number in dealer.asked:
            dealer.asked[number].late |= dealer.asked[number].prompt.automatic  # It was not sent.
        if moved or seat.time_outs or seat.robot:
            self.happen(h.Acts(number, moved))

    def sync(self, player: Listener) -> None:
        self._tell([player], self.describe())
        self._tell([player], news.Reseated())
        self._welcome(player, arrives=False, show=True)

    def call_robots(self, number: int | None, robot: str | None) -> None:
        self.happen(h.CallsRobots(number, robot or self.format.robot()))

    def vote(self, player: Listener, number: int) -> None:
        seat, playing = self.seating.seats[number], self.seating.phase == "playing"
        if playing and seat.again:
            player.line.reply(m.NoticeMessage(f"{seat.name} votes to start a new game"))
        before, match = self._standing(), self.table.match
        self.happen(h.Votes(number), None if playing else player)
        if playing and (before, match) == (self._standing(), self.table.match) and not self.closed:
            player.line.tell(self.describe())

    def hurry(self, number: int) -> None:
        if self.seating.phase != "playing" or self.dealer is None:
            self.happen(h.Hurries(number))
        elif self.seating.clock:
            raise Refusal("this table has a clock already")
        elif self.dealer.hurry(number):
            name = self.seating.seats[number].name
            self.announce(f"{name} is waiting, so a robot will play in {HURRY_TIME} seconds")
            for player in self.players:
                if not player.detailed:
                    self.dealer.show(player)

    def announce(self, text: str, but: int | None = None) -> None:
        message = m.NoticeMessage(text)
        for player in self.players:
            if but is None or player.seat != but:
                player.line.reply(message)

    # What the dealer reports

    def dealt(self) -> None:
        if self.seating.votes_lapse < inf:
            self.happen(h.Deals())

    def stepped(self, newly_asked: list[int]) -> None:
        context, record = self._context, self.record()
        context.journal.save(record)
        for number, _ in record.asked:
            seat = self.seating.seats[number]
            if number in newly_asked and seat.member and not seat.connected:
                context.journal.when_safe(partial(context.on_asked, seat.member, record))

    def out_of_time(self, number: int, asked: Asked) -> None:
        seat, hurried = self.seating.seats[number], asked.hurried
        notice = m.NoticeMessage(f"{seat.name} ran out of time, so a robot makes this move")
        late = f"answer within {HURRY_TIME if hurried else self.seating.clock:g} seconds"
        if self.format.forfeits(number, "time-out", f"no {late}"):
            return
        if asked.prompt.secret:  # Nobody else may learn of it, so it does not count either.
            self._tell([player for player in self.players if player.seat == number], notice)
        elif seat.resumable:
            self._tell(self.players, notice)
            self.happen(h.TimesOut(number, hurried))
        else:
            self._dismiss(number, f"you did not {late}", missed=True)
            self.happen(h.Drops(number, for_good=True))

    def game_over(self, result: Result | None) -> None:
        if result is None:
            self.announce("This game has stopped because of an error in its rules")
        else:
            self._context.limits.count_game(self._addresses(), 1)
        self._end_match(result, void=result is None)
        self.happen(h.Ends("stopped" if result is None else "finished"))
        self.format.ended(result)

    # What follows

    def wait_for_players(self) -> None:
        """After loading. Even with no grace, whoever asked for the table has time to sit."""
        if any(seat.token for seat in self.seating.seats):
            self._alarm.within(0)
        else:
            self.review()

    def review(self) -> None:
        """Time has passed, or something has changed that the format or the dealer asks about."""
        self.happen(h.Tick())

    def close(self, reason: str | None, forget: bool, keep_clocks: bool = False) -> None:
        """Leave memory. Those present are told the reason or, with none, have to reconnect.

        Unless it is forgotten, the table can be loaded again. After a restart its clocks start
        afresh, so that the server's downtime costs nobody their turn.
        """
        record, dealer = self.record(), self.dealer
        if dealer is not None and keep_clocks:
            record = structs.replace(record, clocks=(dealer.match.steps, dealer.clocks()))
        if not forget:
            self._context.journal.save(record)
        else:
            if self.seating.phase == "playing":
                self._note_tenures()
                self._end_match(None, void=True)
            self._context.journal.forget(self.code)
        if dealer is not None:
            dealer.stop()
        self.closed, self.dealer = True, None
        self._alarm.retire()
        for player in list(self.players):
            if reason is None:
                player.line.close("stopping")
            self.detach(player, reason)
        self._on_change(self)

    def happen(
        self,
        happening: h.Happening,
        asker: Listener | None = None,
        arrives: bool = False,
        show: bool = False,
    ) -> None:
        """Everyone is told the table if it changes, and the asker in any case."""
        if self.closed:
            return None
        journal, seating = self._context.journal, self.seating
        before, lineup = self._standing(), self._lineup()
        effects = seating.happen(happening, journal.seconds() + _EARLY * (happening == h.Tick()))
        begin = None
        for effect in effects:
            match effect:
                case h.Dismiss(number, reason):
                    self._dismiss(number, reason, missed=True)
                case h.Close(False) if self.format.unattended and self._in_use():
                    self._alarm.within(self.format.grace)
                case h.Close(forget):
                    return self.close("everyone has left the table", forget, keep_clocks=True)
                case h.Begin():
                    begin = effect
                    if not self._begin():
                        return None
        dealer = self.dealer if seating.phase == "playing" else None
        if dealer is not None:
            self._note_tenures()
            dealer.set_clocks()

        changed = begin is not None or self._standing() != before
        if changed:
            journal.save(self.record())
            self._on_change(self)
        askers = [] if asker is None else [asker]
        if hearers := self.players if changed else askers:
            self._tell(hearers, self.describe())
            reseated = changed and (arrives or self._lineup() != lineup)
            self._tell(self.players if reseated else askers, news.Reseated())
        if asker is not None:
            self._welcome(asker, arrives, show and begin is None)
        for effect in effects:
            if isinstance(effect, h.Say):
                self.announce(effect.text, effect.but)
        if begin is not None:
            if begin.restarted:
                self._tell(self.players, news.Restarted())
            blank = m.ViewMessage(self.offset, View(totals=(0,) * len(seating.seats)), [], None)
            self._tell(self.players, blank)

        if not journal.trouble:
            self._alarm.within(seating.deadline - journal.seconds())
        return None if dealer is None else dealer.review()

    def _note_tenures(self) -> None:
        if self.dealer is not None:
            step = self.dealer.match.steps + 1
            held = tenures.updated(self.table.tenures, self.seating.seats, step)
            self.table = structs.replace(self.table, tenures=held)

    def _in_use(self) -> bool:
        """With nobody seated: whether there is a spectator, or a robot has a move to make."""
        return bool(self.players or (self.dealer and self.dealer.busy))

    def _standing(self) -> object:
        """All of the seating that players are told, and the store keeps."""
        seats = [(seat.state, seat.record()) for seat in self.seating.seats]
        return seats, self.seating.phase, self.seating.hurry

    def _lineup(self) -> object:
        return [(seat.name, seat.robot) for seat in self.seating.seats]

    def _begin(self) -> bool:
        last = None
        if self.dealer is not None:
            last = self.dealer.match.seed
            if not self.dealer.stopped:
                people = {each.seat for each in self.table.tenures if not each.robot}
                left = [n for n in sorted(people) if not self.seating.seats[n].token]
                self._end_match(None, void=len(people) > 1, left=left)
            self.offset += self.dealer.match.steps
        context, match_id = self._context, self.format.match_id()
        table = structs.replace(self.table, seats=[seat.record() for seat in self.seating.seats])
        match = matches.begin(context, self.game, table, match_id, self.format.seed(last))
        if match is None:
            self.dealer = None
            self.close("this game has an error in its rules, and cannot start", forget=True)
            return False
        # The settings now have any option that the game has gained since the table was opened.
        self.table = structs.replace(
            self.table, settings=match.settings, match=match_id, offset=self.offset, tenures=[]
        )
        self.dealer = Dealer(context, self, match, match_id, {})
        context.limits.count_game(self._addresses(), -1)
        return True

    def _end_match(self, result: Result | None, *, void: bool, left: Sequence[int] = ()) -> None:
        if self.dealer is not None:
            self.dealer.stop()
            now, held = self._context.wall(), self.table.tenures
            ending = Ending(now, self._credited(), result, held, void, [*left])
            matches.end(self._context, self.game.name, self.dealer.id, ending)

    def _addresses(self) -> set[str]:
        return {player.address for player in self.players if player.seat is not None}

    def _credited(self) -> list[str]:
        steps = self.dealer.match.steps if self.dealer else 0
        return tenures.credited(self.table.tenures, self.seating.seats, steps)

    def _welcome(self, player: Listener, arrives: bool, show: bool) -> None:
        token = "" if player.seat is None else self.seating.seats[player.seat].token
        if arrives and (lines := self.chat.history(token, self.muted_by(player))):
            player.line.tell(m.HistoryMessage(lines))
        if show and self.dealer is not None:
            self.dealer.show(player)

    def _tell_watchers_changed(self, newcomer: Listener | None) -> None:
        """Other spectators are not told, or a crowd's arrival would cost its square."""
        hearers = [each for each in self.players if each.seat is not None or each is newcomer]
        self._tell(hearers, self.describe())

    def _tell(self, players: Iterable[Listener], told: news.News) -> None:
        for player in players:
            if player.detailed or not isinstance(told, news.Detail):
                player.line.tell(told)
            if player.seat in self.table.mutes and type(told) is m.TableMessage:
                muted, seats = self.muted_by(player), enumerate(self.seating.seats)
                numbers = [n for n, seat in seats if seat.token and chat.speaker(seat) in muted]
                player.line.tell(m.MutedMessage(numbers))
