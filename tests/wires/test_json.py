import json
from hashlib import sha256
from unittest.mock import ANY

import pytest

from gamehall.games.hearts import Hearts
from gamehall.kit import DECK
from tests.memory import NAMES, Classic, Json, Venue, play

pytestmark = pytest.mark.usefixtures("seeded")


def four(venue, **fields):
    return [Json(venue).send("join", name=name, **fields) for name in NAMES]


def test_games_are_listed_with_the_operators_defaults():
    venue = Venue(options={"hearts": {"target": 50}}, robots={"hearts": "random"})
    hearts = Json(venue).send("games").last["games"]["games"][0]
    options = {option["name"]: option for option in hearts["options"]}
    assert (options["target"]["default"], options["target"]["most"]) == (50, 1000)
    assert [options[name]["kind"] for name in ("seats", "jack")] == ["choice", "switch"]
    assert hearts["robots"][0] == "random"


def test_the_lobby_lists_public_tables_with_the_waiting_ones_first():
    venue = Venue()
    waiting = Json(venue).send("open", name="Ann", public=True)
    playing = Json(venue).send("open", name="Bob", public=True, fill=True)
    Json(venue).send("open", name="Cy")
    tables = Json(venue).send("lobby").last["lobby"]["tables"]
    assert [table["code"] for table in tables] == [waiting.code, playing.code]


@pytest.mark.parametrize(
    ("fields", "words"),
    [({"game": "go"}, "hearts, spades"), ({"options": {"goal": 1}}, "seats, target"),
     ({"options": {"target": 0}}, "from 1 to 1000"), ({"options": {"moon": "x"}}, "add, subtract"),
     ({"robot": "hal"}, "random"), ({"name": " \u200b"}, "a name is"), ({"clock": -1}, "clock")],
)  # fmt: skip
def test_a_table_that_cannot_be_opened_is_refused_with_what_is_valid(fields, words):
    venue = Venue()
    assert words in Json(venue).refusal("open", **{"name": "Ann", **fields})[1]
    assert not venue.rooms


@pytest.mark.parametrize(
    ("line", "cause"),
    [(b"{oops", "malformed"), (b'{"type": "dance"}', "unknown"), (b"{}", "malformed"),
     (b'{"type": "join"}', "malformed"), (b'{"type": "ping", "x": 1}', "malformed"),
     (b'{"type": "chat", "text": "\xff"}', "malformed"), (b'{"type": "sync"}', "not_now"),
     (b'{"type": "chat", "text": "\\ud800"}', "malformed"),
     (b'{"x":' + b"[" * 30_000 + b"]" * 30_000 + b', "type": "ping"}', "limit")],
)  # fmt: skip
def test_bad_json_gets_an_error_and_the_connection_stays(line, cause):
    client = Json(Venue()).write(line + b"\r\n\n")
    assert [message["cause"] for message in client.heard()] == [cause]
    assert client.ask("ping") == [{"type": "pong"}]


def test_an_endless_line_is_cut_off():
    client = Json(Venue()).write(b'{"' + b"x" * 66_000)
    assert client.heard()[0]["cause"] == "limit"
    assert client.closed


def test_simultaneous_answers_are_taken_and_a_repeated_one_is_stale():
    ann, bob, *_ = four(Venue())
    first = ann.listen().prompt
    bob.answer()
    again = {"prompt": first["id"], "answer": first["pieces"][:3]}
    assert ann.refusal("answer", **{**again, "answer": "QS"})[0] == "illegal"
    assert ann.ask("answer", **again)[0]["waiting"] == [2, 3]
    assert ann.refusal("answer", **again)[0] == "stale"


def test_steps_are_numbered_without_a_gap_from_game_to_game():
    ann = Json(Venue()).send("open", name="Ann", options={"deals": 1}, fill=True)
    play([ann])
    play([ann.send("again")])
    numbers = [message["n"] for message in ann.messages if message["type"] == "events"]
    assert numbers == list(range(1, 2 * 70 + 1))


def test_the_seed_is_pinned_at_the_start_and_shown_only_at_the_end():
    ann = Json(Venue()).send("open", name="Ann", options={"deals": 1}, fill=True)
    start = ann.last["table"]
    play([ann])
    assert start["seed"] is None
    assert sha256(bytes.fromhex(ann.last["table"]["seed"])).hexdigest() == start["seed_hash"]


def test_a_spectator_sees_no_hand_and_has_no_say():
    venue = Venue()
    ann, *others = four(venue)
    ann.send("leave")
    ann.heard()
    ann.send("watch", table=ann.code)
    play(others, 3)
    told = json.dumps([m for m in ann.heard() if m.get("n", 0) <= 5])
    assert "hand.0" in told
    assert not any(f'"{card}"' in told for card in DECK)
    for kind, fields in ("answer", {"prompt": 5, "answer": "2C"}), ("again", {}), ("robot", {}):
        assert ann.refusal(kind, **fields) == ("not_now", "you are only watching")


def rigged(swap):
    class Rigged(Hearts):
        name = "hearts"

        def __init__(self, settings, chance, version):
            super().__init__(settings, chance, version)
            hands = [DECK[seat::4] for seat in ((0, 1, 3, 2) if swap else range(4))]
            chance.shuffled = lambda _: [card for hand in hands for card in hand]

    return Rigged


def test_deals_that_differ_only_in_others_cards_look_the_same_byte_for_byte(seeded, monkeypatch):
    monkeypatch.setattr("secrets.token_hex", lambda size: "0" * size)
    told = []
    for swap in False, True:
        seeded()
        venue = Venue(rigged(swap))
        ann = Json(venue).send("join", name="Ann", table="T", create=True)
        watcher = Json(venue).send("watch", table="T")
        bob, *others = [Classic(venue).login(name, {"Game-Table": "T"}) for name in NAMES[1:]]
        play([ann, *others])
        bob.ask("1Bob")
        told.append((ann.send("sync").messages, watcher.send("sync").messages, bob.frames))
        told.append(others[0].hand)
    assert told[0] == told[2]
    assert told[1] != told[3]


def test_whoever_is_first_at_a_made_up_code_gets_the_seat_that_they_ask_for():
    venue = Venue()
    for seat in -1, 4:
        refusal = Json(venue).refusal("join", name="Ann", table="T", create=True, seat=seat)
        assert refusal == ("malformed", "this table has 4 seats")
    assert not venue.hall.directory.rooms
    for name, seat in ("Ann", 2), ("Bob", 0):
        told = Json(venue).send("join", name=name, table="T", create=True, seat=seat).last
        assert (told["seated"]["seat"], told["table"]["host"]) == (seat, 2)


def test_chat_and_sounds_cross_wires_as_one_line():
    venue = Venue()
    ann, bob = Json(venue).send("join", name="Ann"), Classic(venue).login("Bob")
    bob.ask("5<b>hi</b> sound2.wav")
    assert ann.heard()[-1] == {
        "type": "chat", "seat": 1, "name": "Bob", "text": "<b>hi</b>", "sound": "sound2.wav",
        "n": ANY,
    }  # fmt: skip
    ann.send("chat", text="a\r\n\x1b[2Jb")
    assert bob.heard() == ["Ia [2Jb"]
    assert ann.refusal("chat", sound="../x")[0] == "malformed"


def test_a_hint_is_only_for_a_table_with_no_other_person():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann", fill=True)
    (hint,) = ann.ask("hint")
    assert hint["prompt"] == ann.prompt["id"]
    assert set(hint["answer"]) < set(ann.prompt["pieces"])
    Json(venue).send("join", name="Bob", table=ann.code)
    assert "no other person" in ann.refusal("hint")[1]


def test_a_plain_place_has_its_first_fields_and_no_others():
    ann = Json(Venue()).send("open", name="Ann", fill=True).send("sync")
    assert ann.last["view"]["view"]["places"]["centre.0"] == {
        "name": "centre.0", "shape": "trick", "seen": "all", "owner": 0, "label": "", "columns": 0,
        "pieces": [], "marked": [],
    }  # fmt: skip
