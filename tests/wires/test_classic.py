import re

import pytest

from gamehall.games.hearts import Hearts
from gamehall.kit import DECK, Rules
from gamehall.wires.classic import display
from tests.memory import NAMES, Classic, Venue, frame, play

pytestmark = pytest.mark.usefixtures("seeded")

ONE_DEAL = {"hearts": {"deals": 1}}


def on_lead(clients):
    return next(client for client in clients if client.listen().prompt)


@pytest.mark.parametrize("game", ["hearts", "spades"])
@pytest.mark.parametrize("margin", ["", " "])
def test_the_short_cuts_for_cards_and_tricks_change_no_frame(game, margin, seeded, monkeypatch):
    told = []
    for _ in range(2):
        seeded()
        venue = Venue()
        clients = [Classic(venue).write(frame(f"{margin}1{n}", {"Game": game})) for n in NAMES]
        for _ in range(70):
            next(client for client in clients if client.listen().prompt).answer()
        told.append([[each[1:] for each in client.listen().frames[4:]] for client in clients])
        monkeypatch.setattr("gamehall.hall.details.in_brief", lambda *_: None)
    assert told[0] == told[1]


def test_everyone_is_told_of_each_login_and_the_fourth_starts_the_game():
    ann, bob, *_ = Venue().four()
    assert bob.heard()[:3] == ["A21Ann2Bob34", "A21Ann2Bob3Cy4", "A21Ann2Bob3Cy4Dee"]
    assert ann.heard()[4:] == ["B1HU13" + "".join(ann.hand), "B2HD13", "B3HD13", "B4HD13", "C3L"]
    assert ann.frames[1][1]["Game-Names"] == "Ann,Bob,,"


def test_the_cards_received_are_shown_and_then_the_whole_hand():
    clients = ann, bob, *_ = Venue().four()
    passed = ann.listen().hand[:3]
    play(clients, 3)
    assert bob.heard()[-1] == "C3L"
    play(clients, 1)
    own = [body for body in bob.heard() if body.startswith("B2")]
    assert own == ["B2SU3" + "".join(passed), "B2HU13" + "".join(bob.hand)]
    assert set(passed) < set(bob.hand)


def test_a_card_goes_to_all_with_its_hand_and_clears_the_show_area():
    clients = Venue().four()
    play(clients, 4)
    leader = on_lead(clients)
    n, other = leader.seat, clients[leader.seat - 2]
    assert leader.prompt == "D1M2C"
    other.heard()
    own = leader.ask("22c")
    assert set(own) == {f"B{n}CU12C", f"B{n}HU12" + "".join(leader.hand), f"B{n}SC0"}
    assert set(other.heard()) == {f"B{n}CU12C", f"B{n}HD12", f"B{other.seat}SC0"}
    assert clients[n % 4].heard()[-1].startswith("D1")


def test_a_trick_stays_up_for_the_pace():
    venue = Venue(pace=2)
    clients = venue.four()
    play(clients)
    assert re.fullmatch("J[1-4]", clients[0].heard()[-1])
    venue.wait(1.9)
    assert clients[0].heard() == []
    venue.wait(0.2)
    assert clients[0].heard()[:4] == ["B1CC0", "B2CC0", "B3CC0", "B4CC0"]


def test_a_whole_game_has_the_specified_shape():
    clients = Venue().four()
    play(clients)
    bodies = clients[0].heard()
    kinds = "".join(body[0] for body in bodies if body[0] in "CFGJ")
    assert re.fullmatch(r"(CJ{13}G)+CJ{13}FG", kinds)
    assert [body for body in bodies if body[0] == "C"][:5] == ["C3L", "C3R", "C3A", "C0N", "C3L"]
    assert {"B1HC0", "D1"} < set(bodies)
    assert any(body.startswith("D1N") for body in bodies)
    totals = [int(total) for total in re.findall("...", bodies[-1][1:])]
    assert max(totals) >= 100
    assert bodies[-2] == f"F{totals.index(min(totals)) + 1}"


def test_no_card_is_named_before_the_seat_may_know_it():
    clients = Venue(options=ONE_DEAL).four()
    play(clients)
    for client in clients:
        for body in client.heard():
            if body[0] == "B" and int(body[1]) != client.seat:
                assert re.fullmatch(r"B.(HD\d+|[HC]C0|CU1..)", body)


@pytest.mark.parametrize(
    ("totals", "body"),
    [((0, 13, 13, 0), "G000013013000"), ((-5, 0, 1, 2), "G-05000001002"),
     ((-104, 7, 1000, 0), "G-104000710000000")],
)  # fmt: skip
def test_totals_have_one_width(totals, body):
    assert display.scores(totals) == body


@pytest.mark.parametrize(
    ("body", "error"),
    [("2QS", "E000log in"), ("4Ann", "E000"), ("5hi", "E000"), ("61", "E000"), ("71", "E000"),
     ("1", "E001a name"), ("1Ann Lee", "E001"), ("1" + "a" * 17, "E001"), ("1<b>", "E001"),
     ("2QX", "E001'QX' is not a card"), ("2Q", "E001"), ("65", "E001"), ("", "E001"),
     ("8", "E002"), ("A1", "E002")],
)  # fmt: skip
def test_a_bad_message_gets_its_code_and_the_connection_stays(body, error):
    client = Classic(Venue())
    (reply,) = client.ask(body)
    assert reply.startswith(error)
    assert client.ask("1Ann") == ["A11Ann234"]


def test_a_refused_pass_leaves_the_prompt_open():
    ann, *_ = Venue().four()
    a, b, c, d = ann.listen().hand[:4]
    other = next(card for card in DECK if card not in ann.hand)
    for cards in a + b, a + b + c + d, a + a + b, a + b + other, "":
        assert [body[:4] for body in ann.ask("2" + cards)] == ["E003"]
    assert ann.ask(f"2{a} {b} {c}".lower()) == []
    assert ann.ask(f"2{a}{b}{c}") == ["E000it is not your turn"]


def test_a_refused_card_says_why():
    clients = Venue().four()
    play(clients, 4)
    leader = on_lead(clients)
    assert leader.ask("2" + leader.hand[-1]) == ["E003the lowest club, 2C, leads the first trick"]
    assert leader.ask("22C")[0] == f"B{leader.seat}CU12C"


def test_a_bare_answer_to_no_pass_is_ignored():
    clients = Venue(options={"hearts": {"passing": "none"}}).four()
    for client in clients:
        assert "C0N" in client.heard()
        assert client.ask("2") == []
    assert play(clients, 52) == 52


def test_a_clients_error_is_logged_on_one_line_and_never_answered(logged):
    assert Classic(Venue()).ask("3001no {cards}\nforged") == []
    assert logged[-1] == "A client reports: '001no {cards} forged'"


@pytest.mark.parametrize(
    "text", ["Hello sound2.wav", "Hello", "sound1.wav", "Hisound3.wav", "{x}%s"]
)
def test_chat_goes_to_the_whole_table_and_names_its_sender(text):
    venue = Venue()
    ann, bob, *_ = venue.four()
    stranger = Classic(venue).login("Eve")
    assert bob.ask("5" + text) == ["I" + text]
    assert ann.listen().frames[-1][1]["Game-From"] == "2"
    assert stranger.heard() == ["A11Eve234"]


def test_robots_take_one_seat_or_all_but_never_a_persons():
    venue = Venue()
    ann, _ = Classic(venue).login("Ann"), Classic(venue).login("Bob")
    assert ann.ask("62") == ["E000Bob is sitting there"]
    assert ann.ask("64") == ["A11Ann2Bob34Ada"]
    assert ann.ask("61")[0] == "A11Ann2Bob3Bolt4Ada"
    assert ann.prompt == "C3L"
    assert ann.ask("6") == []


def test_a_login_from_a_seat_is_answered_with_the_table():
    venue = Venue()
    ann = Classic(venue).login("Ann")
    assert ann.ask("1Other") == ["A11Ann234"]
    ann.ask("6")
    again = ann.ask("1Ann")
    assert (again[0][0], again[-2:]) == ("A", ["G000000000000", "C3L"])
    assert "B1HU13" + "".join(ann.hand) in again


def test_a_returning_client_gets_the_trick_so_far_and_its_prompt():
    clients = Venue().four()
    play(clients, 5)
    second = on_lead(clients)
    second.drop()
    bodies = second.come_back().heard()
    assert bodies[0] == f"A{second.seat}1Ann2Bob3Cy4Dee"
    assert f"B{(second.seat - 2) % 4 + 1}CU12C" in bodies
    assert bodies[-2:] == ["G000000000000", second.prompt]


def test_spades_bids_through_k_and_7():
    clients = Venue(options={"spades": {"target": 100}}).four({"Game": "Spades"})
    bidder = on_lead(clients)
    assert bidder.prompt[0] == "K"
    assert bidder.ask("799")[0].startswith("E003choose one of")
    play(clients)
    assert [body[0] for body in clients[0].heard()[-2:]] == ["F", "G"]
    assert clients[0].headers["Game-Winners"] in ("1,3", "2,4")


class Dice(Rules):
    name = "dice"
    seat_counts = (4,)

    def play(self):
        self.place("cup")
        yield self.choose(0, ["roll"])


def test_a_game_that_the_wire_cannot_show_is_refused_at_login():
    venue = Venue(Dice, options={Hearts.name: {"seats": 3}})
    for game in "dice", "hearts":
        assert Classic(venue).ask("1Ann", {"Game": game})[0].startswith("E000this protocol cannot")
    assert Classic(venue).ask("1Ann", {"Game": "go"}) == [
        "E000no game 'go'; there are: hearts, spades, dice"
    ]
    assert not venue.rooms


def test_a_returning_client_gets_totals_even_before_a_game():
    assert Classic(Venue()).login("Ann").come_back().heard() == ["A11Ann234", "G000000000000"]
