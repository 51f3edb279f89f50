"""One table, driven through every request, drop, time-out, restart and operator's command."""

import json
from itertools import count
from unittest.mock import patch

import msgspec
from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from twisted.internet.defer import Deferred

from gamehall.admin import messages as admin
from gamehall.admin.commands import Commands
from gamehall.client.follow import follow
from gamehall.hall.audience import Traits
from gamehall.kit import DECK, Refusal, Rules, View
from gamehall.kit.events import Event
from gamehall.wires.bazaar import BazaarWire
from gamehall.wires.classic import ClassicWire
from gamehall.wires.json.lines import LinesWire
from tests.memory import Json, Venue

GRACE = 60
ORDERS = "remove", "lock", "mute"
anyone = st.integers(0, 5)


class Discards(Rules):
    """Two deals. All discard at once, and then in turn."""

    name = "discards"
    seat_counts = (3,)

    def play(self):
        hands, pile = self.places("hand", "hand", "owner"), self.place("pile", "stack", "none")
        for _ in range(2):
            self.new_deal()
            deck = self.chance.shuffled(DECK)
            for seat, hand in enumerate(hands):
                self.move(deck[3 * seat : 3 * seat + 3], None, hand)
            cards = yield [self.pick(seat, hand, hand) for seat, hand in enumerate(hands)]
            for card, hand in zip(cards, hands, strict=True):
                self.move(card, hand, pile)
            for seat, hand in enumerate(hands):
                self.move((yield self.pick(seat, hand, hand)), hand, pile)
            yield self.pause()
        return 0


def venue(store=None):
    return Venue(Discards, store=store, chores=False, pace=1, grace=GRACE)


def seated_like(wire):
    """The hall treats it as that wire, but tells it in JSON, so that all it knows can be read."""
    names = "resumable", "holds_seat", "needs_robots", "ousts_robots"
    return type(wire.name, (Traits,), {name: getattr(wire, name) for name in names})


TRAITS = {wire.name: seated_like(wire) for wire in (LinesWire, ClassicWire, BazaarWire)}


class Person(Json):
    """Knows only what it is told."""

    def __init__(self, venue, before=None, wire="json"):
        super().__init__(venue)
        self.wire = before.wire if before else wire
        self.write(b'{"type": "ping"}\n').read()
        self.link.protocol.player.wire = TRAITS[self.wire]
        self.token, self.chat = (before.token, before.chat) if before else (None, {})
        self.seat = self.view = self.match = self.voted = None
        self.at_table = False
        #: The hands that this connection has been shown while each game was being played.
        self.hands = {}

    def listen(self):
        start = len(self.messages)
        super().listen()
        for message in self.messages[start:]:
            self.note(message)
        return self

    def note(self, message):
        match message["type"]:
            case "seated":
                self.at_table, self.seat, self.view = True, message["seat"], None
                self.token, self.prompt, self.voted = message["token"] or self.token, None, None
            case "left":
                self.at_table, self.seat, self.view, self.prompt = False, None, None, None
            case "table":
                playing = message["table"]["state"] == "playing"
                self.match = message["match"] if playing else None
            case "view":
                self.view, self.prompt = (
                    msgspec.json.decode(json.dumps(message["view"]), type=View),
                    None,
                )
            case "events":
                for event in msgspec.convert(message["events"], list[Event]):
                    follow(self.view, event, self.seat)
                self.prompt = self.prompt if self.seat in message["waiting"] else None
            case "prompt":
                self.prompt = message
            case "chat":
                self.chat[message["n"]] = message["text"]
            case "history":
                self.chat |= {line["n"]: line["text"] for line in message["lines"]}
        for name, place in self.view.places.items() if self.view and self.match else ():
            if set(place) - {"?"}:
                self.hands.setdefault(self.match, set()).add(name)


class Table(RuleBasedStateMachine):
    @initialize(
        public=st.booleans(),
        clock=st.sampled_from([None, 30, 100, 3600]),
        guests=anyone,
        wires=st.just(["json"] * 6) | st.lists(st.sampled_from([*TRAITS]), min_size=6, max_size=6),
    )
    def open(self, public, clock, guests, wires):
        seeds = (number.to_bytes(32) for number in count())
        self.seeded = patch("gamehall.hall.formats.new_seed", lambda: next(seeds))
        self.seeded.start()
        self.venue, self.names = venue(), count()
        self.people = [Person(self.venue, wire=wire) for wire in wires]
        self.people[0].send("open", name="Host", game="discards", public=public, clock=clock)
        self.code = self.people[0].code
        self.said, self.clocks, self.dropped = [], {}, {}
        self.match, self.absent, self.ended, self.cause = None, set(), set(), None
        self.stand_ins, self.muting = set(), False
        for who in range(1, guests % 3 + 1):
            self.join(who, None)

    def teardown(self):
        self.seeded.stop()

    @property
    def room(self):
        return self.venue.hall.directory.rooms.get(self.code)

    @property
    def seats(self):
        return self.room.seating.seats if self.room else []

    @property
    def now(self):
        """It stands still while the store is lost."""
        return self.venue.hall.journal.seconds()

    def seated(self):
        return [each for each in self.people if each.listen().at_table and each.seat is not None]

    def ask(self, who, kind, **fields):
        self.cause = kind
        self.people[who].send(kind, **fields)
        self.check_beginnings_and_ends()

    def operate(self, command):
        self.cause = type(command)
        done = Deferred.fromCoroutine(Commands(self.venue.club, None).obey(command))
        done.addErrback(lambda failure: failure.trap(Refusal) and None)
        self.venue.wait()
        assert done.called and not hasattr(done.result, "trap")
        self.check_beginnings_and_ends()

    # What can happen

    @rule(who=anyone, seat=st.none() | st.integers(0, 3))
    def join(self, who, seat):
        self.ask(who, "join", name=f"P{next(self.names)}", table=self.code, seat=seat)

    @rule(who=anyone, whose=st.none() | anyone)
    def resume(self, who, whose):
        person, token = self.people[who], self.people[who if whose is None else whose].token
        votes = [each.voted for each in self.seated() if each.token == token]
        self.ask(who, "resume", token=token or "")
        if votes and person.token == token:  # The seat was never empty, so its vote stands.
            person.voted = votes[0]

    @rule(who=anyone, kind=st.sampled_from(["watch", "peek"]))
    def look(self, who, kind):
        self.ask(who, kind, table=self.code)

    @rule(who=anyone, kind=st.sampled_from(["leave", "sync", "hint", "hurry", "back", "lobby"]))
    def request(self, who, kind):
        if kind == "leave" and (seat := self.people[who].listen().seat) is not None:
            self.dropped.pop(self.room.seating.seats[seat].token, None)
        self.ask(who, kind)

    @rule(who=anyone, seat=st.none() | st.integers(0, 3))
    def robot(self, who, seat):
        if self.people[who] in self.seated() and self.room.seating.phase == "waiting":
            seats = enumerate(self.room.seating.seats)
            self.stand_ins |= {s.name for n, s in seats if s.state == "away" and seat in (n, None)}
        self.ask(who, "robot", seat=seat)

    @rule(who=anyone, seat=st.none() | st.integers(0, 3), kind=st.sampled_from(ORDERS))
    def keep_order(self, who, seat, kind):
        self.muting |= kind == "mute"
        self.ask(who % 3, kind, **{"locked": bool(seat)} if kind == "lock" else {"seat": seat})

    @rule(who=anyone, times=st.integers(1, 2))
    def again(self, who, times):
        for _ in range(times):
            self.people[who].voted = self.now, self.match, self.deals()
            self.ask(who, "again")

    @rule(gap=st.sampled_from([0, 20, 61]))
    def all_vote(self, gap):
        for person in self.seated():
            self.again(self.people.index(person), 1)
            self.wait(gap)

    @rule(who=anyone, whose=st.none() | anyone)
    def try_another_seat(self, who, whose):
        self.request(who % 3, "leave")
        self.join(who % 3, None) if whose is None else self.resume(who % 3, whose % 3)

    @rule()
    def all_play_out(self):
        self.robot(0, None)
        self.play(30, None)

    @rule(who=anyone)
    def chat(self, who):
        self.ask(who, "chat", text=(text := f"line {next(self.names)}"))
        self.said += [text] * (text in self.people[who].chat.values())

    @rule(moves=st.sampled_from([1, 2, 5, 30]), silent=anyone)
    def play(self, moves, silent):
        for _ in range(moves):
            for who, person in enumerate(self.people):
                if who != silent and (prompt := person.listen().prompt):
                    self.ask(who, "answer", prompt=prompt["id"], answer=prompt["pieces"][0])
                    break
            else:
                self.wait(1)

    @rule(who=anyone)
    def drop(self, who):
        person, self.cause = self.people[who].listen(), "drop"
        if person.seat is not None:
            self.dropped[self.room.seating.seats[person.seat].token] = self.now
        person.drop()
        self.people[who] = Person(self.venue, person)
        self.check_beginnings_and_ends()

    @rule(seconds=st.sampled_from([1, 6, 29, 61, 130]))
    def wait(self, seconds):
        self.cause = "time"
        for _ in range(0, seconds, 10):
            self.venue.wait(min(10, seconds))
            self.check_beginnings_and_ends()

    @rule(who=anyone, kind=st.sampled_from(["answer", "leave", "again", "chat"]))
    def lose_the_store_for_a_while(self, who, kind):
        dealer, self.venue.store.broken = self.room and self.room.dealer, True
        self.venue.hall.journal.doubt_store()
        self.venue.wait()
        before, told = dealer and dealer.clocks(), [len(p.listen().messages) for p in self.people]
        self.venue.wait(100)
        assert before == (dealer and dealer.clocks())
        prompt = self.people[who].prompt
        answer = {"prompt": None, "answer": prompt["pieces"][0] if prompt else "QS"}
        if kind == "leave":
            self.request(who, kind)
        else:
            self.ask(who, kind, **answer if kind == "answer" else {})
        for person, count_ in zip(self.people, told, strict=True):
            assert {each["type"] for each in person.listen().messages[count_:]} <= {
                "error",
                "notice",
            }
        self.venue.store.broken = False
        self.wait(1)

    @rule(command=st.sampled_from(["1", "2", "3", "announce", "tables"]))
    def command(self, command):
        others = {"announce": admin.Announce("Hello"), "tables": admin.Tables()}
        self.operate(others.get(command, admin.Remove(self.code, command)))

    @precondition(lambda self: len(self.ended) > 1)
    @rule()
    def close(self):
        self.operate(admin.Close(self.code))
        assert self.room is None and self.venue.store.tables[self.code] is None

    @rule(killed=st.booleans())
    def restart(self, killed):
        """A table loaded from the store equals the one that was saved, if all can come back."""
        before = self.room and contents(self.room)
        lost = any(seat.token and not seat.resumable for seat in self.seats)
        for person in self.seated():
            self.dropped[self.room.seating.seats[person.seat].token] = self.now
        if not killed:
            self.venue.hall.close("Restarting")
            self.venue.wait()
        now, self.venue = self.now, venue(self.venue.store)
        self.venue.clock.rightNow = now
        self.people = [Person(self.venue, person) for person in self.people]
        self.clocks = {}  # Downtime costs nobody their turn.
        if before:
            Deferred.fromCoroutine(self.venue.hall.directory.find(self.code))
            self.venue.wait()
            assert all(seat.resumable for seat in self.seats if seat.token)
            assert lost or contents(self.room) == before

    @precondition(lambda self: self.seated())
    @rule(who=anyone)
    def outlast_the_silent(self, who):
        """However silent the others are, one person can get to another game."""
        seated = self.seated()
        who, first = self.people.index(seated[who % len(seated)]), self.room.table.match
        for _ in range(200):
            person = self.people[who].listen()
            table = person.last["table"]
            if self.room.table.match != first:
                return
            if person.prompt:
                self.ask(who, "answer", prompt=None, answer=person.prompt["pieces"][0])
                continue
            if table["table"]["state"] != "playing":
                self.again(who, 1)
            self.robot(who, None)
            self.ask(who, "hurry")
            self.cause, table = "time", person.last["table"]
            for _ in range(400):
                if person.listen().prompt or person.last["table"] is not table:
                    break
                self.venue.wait(max(10, table["clock"] / 4))
                self.check_beginnings_and_ends()
        raise AssertionError("the table is held up")

    # What must hold

    def deals(self):
        steps = self.venue.store.steps.get(self.match, [])
        return sum(type(event).__name__ == "Deal" for step in steps for event in step.events)

    def check_beginnings_and_ends(self):
        if self.venue.store.broken:
            return
        store, room, seated = self.venue.store, self.room, self.seated()
        for match in set(store.ended) - self.ended:
            self.ended.add(match)
            if store.ended[match].result is None and room is not None:
                assert self.cause == "again", "a game was thrown away unasked"
                for person in seated:
                    when, game, deal = person.voted
                    assert (game, deal) == (match, self.deals()) and self.now - when <= 60 * len(
                        seated
                    )
                for token in self.absent:
                    assert self.now - self.dropped.get(token, -GRACE) >= GRACE
        if room is not None and room.table.match != self.match:
            self.match = room.table.match
            here = {person.seat for person in seated}
            for number, seat in enumerate(room.seating.seats):
                gone = seat.token and number not in here and seat.name not in self.stand_ins
                assert not gone, "a game began with someone who has gone"
            self.stand_ins = set()
        self.absent = {seat.token for seat in self.seats if seat.token and not seat.connected}

    @invariant()
    def no_clock_is_wound_back(self):
        dealer = self.room and self.room.dealer
        for seat, asked in dealer.asked.items() if dealer else ():
            key, left = (dealer.id, seat, asked.id), dealer.clocks().get(seat, float("inf"))
            assert left <= self.clocks.get(key, left) + 1e-6
            self.clocks[key] = left

    @invariant()
    def a_move_passes_by_no_seat_that_it_concerns(self):
        if self.room and self.room.dealer and self.room.dealer.calm:
            assert self.room.seating.calm

    @invariant()
    def nobody_sees_two_hands(self):
        for person in self.people:
            assert all(len(hands) == 1 for hands in person.listen().hands.values())

    @invariant()
    def everyone_knows_what_they_would_have_by_staying(self):
        for person in self.people:
            if person.listen().at_table:
                heard = list(dict(sorted(person.chat.items())).values())
                assert heard == [line for line in self.said if line in heard or not self.muting]
                table = msgspec.json.decode(msgspec.json.encode(self.room.describe()))
                assert person.last["table"]["table"] == table["table"]
            if person.match and person.at_table:
                dealer = self.room.dealer
                assert person.view == dealer.match.table.view.seen_by(person.seat)
                assert bool(person.prompt) == (person.seat in dealer.asked)


def contents(room):
    """Votes aside, since they belong to people who are there."""
    record, dealer = room.record(), room.dealer
    seats = [msgspec.structs.replace(seat, again=False) for seat in record.seats]
    game = dealer and (dealer.match.table.view, dealer.match.table.prompts, dealer.n(None))
    whole = msgspec.structs.replace(record, seats=seats), game, room.chat.lines
    return msgspec.to_builtins(whole)


TestTable = Table.TestCase
TestTable.settings = settings(max_examples=200, stateful_step_count=40)
