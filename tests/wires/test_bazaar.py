from collections import Counter

import pytest

from gamehall.games.bazaar import Bazaar, rules
from gamehall.wires.bazaar import BazaarWire
from gamehall.wires.bazaar.sexp import Reader, show
from tests.memory import Client, Json, Venue

pytestmark = pytest.mark.usefixtures("seeded")


def bazaar(rounds=30, seats=2, **policy):
    venue = Venue(Bazaar, options={"bazaar": {"seats": seats, "rounds": rounds}}, **policy)
    venue.door.wires.append(BazaarWire)
    return venue


class Trader(Client):
    """Keeps its own count of its pebbles and points, from what the wire tells it."""

    def __init__(self, venue, name):
        super().__init__(venue)
        self.pebbles, self.points, self.equations, self.informed = Counter(), 0, [], []
        self.sequences = Counter()
        self.write(b'"%s"' % name.encode())

    def heard(self):
        lines = self.read().splitlines(keepends=True)
        assert all(line.endswith(b"\n") for line in lines)
        return [int(x) if x[:1].isdigit() else next(Reader().feed(x)) for x in lines]

    def ask(self, message):
        return self.write(message if isinstance(message, bytes) else show(message)).heard()

    def dismissal(self, message=b""):
        *_, (word, reason) = self.ask(message)
        assert (word, self.closed) == ("inform", True)
        return reason.decode()

    def respond(self, buying=True):
        """See through whatever the server has begun. Returns whether there was anything."""
        waiting = self.heard()
        for kind, *rest in waiting:
            if isinstance(kind, bytes):
                self.pebbles[rest[0]] += 1
                self.equations = rest[1]
                continue
            self.sequences[kind] += 1
            if kind == "turn":
                assert self.pebbles.total() <= 10
                self.take_turn(rest if buying else [])
            elif kind == "punish":
                self.pebbles.subtract(rest[0])
                assert (self.pebbles.total(), -self.pebbles) == (10, {})
            else:
                self.informed.append(rest[0].decode())
            self.write(b"(done)")
        return bool(waiting)

    def take_turn(self, cards):
        trades = [(a, b) for a, b in rules.trades(self.equations) if Counter(a) <= self.pebbles]
        if trades and self.sequences["turn"] % 3 == 0:
            give, get = trades[-1]
            assert self.ask(["trade", give[::-1], get[::-1]]) == [["okay"]]
            self.pebbles = self.pebbles - Counter(give) + Counter(get)
            self.sequences["trade"] += 1
        else:
            [[okay, color]] = self.ask(b"[ROLL-DIE Blue]")
            assert okay == "okay"
            self.pebbles[color] += 1
        for price, stars in [card for card in cards if Counter(card[0]) <= self.pebbles][:1]:
            self.pebbles -= Counter(price)
            [points] = self.ask(["buy", [price[::-1], stars]])
            assert points == rules.POINTS[min(self.pebbles.total(), 3)][int(stars)]
            self.points += points
            self.sequences["buy"] += 1


def play(*traders, buying=True):
    while sum(trader.respond(buying) for trader in traders):
        pass


def pair(**policy):
    """Ann is on turn. Returns her first pebble, the equations and the cards as well."""
    venue = bazaar(**policy)
    ann, bob = Trader(venue, "ann"), Trader(venue, "bob")
    (_, pebble, equations), (_, *cards) = ann.heard()
    return ann, bob, pebble, equations, cards


def test_a_whole_game_goes_through_all_seven_sequences():
    venue = bazaar(rounds=80)
    ann, bob = Trader(venue, "ann"), Trader(venue, "bob")
    play(ann, bob)
    winner = "ann" if ann.points > bob.points else "bob"
    result = f"Game over: ann {ann.points}, bob {bob.points}. Winner: {winner}."
    assert ann.informed == bob.informed == [result]
    assert set(ann.sequences + bob.sequences) == {"turn", "trade", "buy", "punish", "inform"}
    assert (ann.sequences["turn"], ann.closed, bob.closed, venue.rooms) == (80, True, True, [])


def test_registration_is_answered_when_the_game_starts_with_the_name_as_sent():
    venue, name = bazaar(), " Zoë (ann@example.org) "
    first = Trader(venue, name)
    assert first.heard() == []
    [[echo, pebble, equations]] = Trader(venue, name).heard()
    assert (echo.decode(), pebble in rules.COLORS, len(equations)) == (name, True, 10)


@pytest.mark.parametrize("name", [b"", b"a" * 65, b"a\nb", b"\xff"])
def test_a_bad_name_is_refused(name):
    client = Client(bazaar()).write(b'"%s"' % name)
    assert b"1 to 64 printable" in client.read()
    assert client.closed


def test_robots_fill_a_public_table_after_a_while_but_never_a_private_one():
    venue = bazaar(seats=3, fill_after=20)
    ann, bob = Trader(venue, "ann"), Trader(venue, "bob@den")
    venue.wait(19)
    assert ann.heard() == []
    venue.wait(1)
    play(ann)
    venue.wait(600)
    assert (ann.sequences["turn"], bob.heard(), bob.closed) == (30, [], False)


def test_a_code_seats_a_trader_with_a_json_player_and_a_full_table_is_refused():
    venue = bazaar(rounds=3)
    eve = Json(venue).send("open", name='E"ve', game="bazaar")
    ann = Trader(venue, f"ann@{eve.code.lower()}")
    assert "that table is full" in Trader(venue, f"cy@{eve.code}").dismissal()
    while not ann.closed:
        while eve.listen().prompt:
            eve.answer()
        ann.respond()
    assert ann.informed[0].startswith("Game over: E've ")


def test_a_code_for_another_game_is_refused():
    venue = bazaar()
    code = Json(venue).send("open", name="Eve").code
    assert "plays hearts" in Trader(venue, f"ann@{code}").dismissal()


def test_the_next_turn_waits_for_done():
    ann, bob, *_ = pair()
    bob.heard()
    ann.ask(b"(roll-die red)")
    assert bob.heard() == []
    ann.ask(b"(done)")
    assert bob.heard()[0][0] == "turn"


def test_an_unacknowledged_punishment_holds_up_only_its_own_player():
    venue = bazaar(rounds=12)
    ann, bob = Trader(venue, "ann"), Trader(venue, "bob")
    for _ in range(9):
        ann.write(b"(roll-die red)(done)")
        bob.write(b"(roll-die red)(done)")
    ann.heard(), bob.heard()
    assert ann.ask(b"(roll-die red)(done)")[-1][0] == "punish"
    assert bob.heard()[0][0] == "turn"
    bob.write(b"(roll-die red)(done)")
    assert ann.heard() == []
    assert ann.ask(b"(done)")[0][0] == "turn"


@pytest.mark.parametrize(
    ("sent", "reason"),
    [
        (b"(done)", "(done), but that is out of sequence. Allowed now: (roll-die COLOR) or (trade"),
        (b'"again"', "out of sequence"),
        (b"(roll-die red)(roll-die red)", "out of sequence. Allowed now: (buy"),
        (b"(buy ((red red red red red) 2))", "out of sequence"),
        (b"(roll-die purple)", "one of red, green, white, yellow, blue"),
        (b"(roll-die (red))", "one of red, green, white, yellow, blue"),
        (b"(roll-die)", "the form of that message is (roll-die COLOR)"),
        (b"(trade () (red))", "the form of that message is (trade"),
        (b"(roll-die red)(buy ((red) 0))", "the form of that message is (buy"),
        (b"(trade (red) (red red))", "none of the equations, ((("),
        (b"(roll-die red)(buy ((red red red red red) 0))", "none of the cards face up, ((("),
        (b'(dance "\n")', "no such message"),
        (b"((done))", "no such message"),
        (b"()", "no such message"),
        (b"hello\xff", "a message begins with"),
        (b"(" * 100_000, "nested at most 8"),
    ],
    ids=lambda value: repr(value)[:40],
)
def test_a_client_that_babbles_or_cheats_is_told_why_and_the_other_finishes(sent, reason):
    ann, bob, *_ = pair(rounds=3)
    assert reason in ann.dismissal(sent)
    play(bob)
    assert (bob.sequences["turn"], bob.informed[0][:15]) == (3, "Game over: ann ")


def test_a_trade_needs_the_pebbles():
    ann, _, pebble, equations, _ = pair()
    get, give = equations[-1]
    assert f"you hold only ({pebble})" in ann.dismissal(["trade", give, get])


def test_a_purchase_needs_the_pebbles_and_the_cards_own_stars():
    ann, *_, cards = pair()
    assert "you hold only" in ann.write(b"(roll-die red)").dismissal(["buy", cards[0]])
    ann, *_, [(price, stars), *_] = pair()
    forged = ["buy", [price, str((int(stars) + 1) % 3)]]
    assert "none of the cards" in ann.write(b"(roll-die red)").dismissal(forged)


def test_speaking_out_of_turn_or_before_the_game_is_a_dismissal():
    assert "nothing until your turn" in pair()[1].dismissal(b"(roll-die red)")
    venue = bazaar()
    assert "out of sequence" in Trader(venue, "ann").dismissal(b"(done)")
    assert venue.rooms == []


@pytest.mark.parametrize("sent", [b"", b"(roll-die red)"])
def test_running_out_the_clock_is_a_dismissal(sent):
    ann, bob, *_ = pair(turn_clock=10)
    ann.write(sent).venue.wait(10)
    assert "within 10 seconds" in ann.dismissal()
    assert bob.heard()[-1][0] == "turn"


def test_a_message_must_be_finished_in_time():
    ann, *_ = pair(turn_clock=0)
    ann.write(b"(roll-die re").venue.wait(31)
    assert "too long to finish a message" in ann.dismissal()


def test_a_dropped_clients_seat_goes_to_a_robot_at_once():
    ann, bob, *_ = pair()
    ann.drop()
    assert bob.heard()[-1][0] == "turn"


def test_a_tie_is_shared_and_the_server_closes_on_its_acknowledgement_or_in_time():
    ann, bob, *_ = pair(rounds=1)
    ann.write(b"(roll-die red)(done)")
    result = bob.ask(b"(roll-die red)(done)")[-1]
    assert (result, bob.closed) == (
        ["inform", b"Game over: ann 0, bob 0. Winners: ann, bob."],
        False,
    )
    assert (bob.ask(b"(done)"), bob.closed, ann.closed) == ([], True, False)
    ann.venue.wait(31)
    assert (ann.closed, ann.venue.rooms) == (True, [])


def test_a_roll_is_not_shown_until_it_is_committed():
    ann, *_ = pair()
    ann.venue.store.broken = True
    assert ann.ask(b"(roll-die red)") == []
    ann.venue.store.broken = False
    ann.venue.wait(1)
    assert ann.heard()[0][0] == "okay"


def test_players_are_told_when_the_server_stops():
    ann, *_ = pair()
    ann.venue.hall.close("Restarting")
    ann.venue.door.close_all()
    assert ann.dismissal() == "The server is shutting down."


def test_players_are_told_when_the_rules_raise(monkeypatch):
    ann, bob, *_ = pair()
    monkeypatch.setattr(rules, "DIE", ())
    assert "error in its rules" in ann.dismissal(b"(roll-die red)")
    assert "error in its rules" in bob.dismissal()
    assert ann.venue.rooms == []
