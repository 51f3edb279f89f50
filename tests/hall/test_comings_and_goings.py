"""What follows when people leave, return, fall silent and ask for another game."""

import json

import pytest
from twisted.internet.defer import Deferred

from gamehall.admin import messages as admin
from gamehall.admin.commands import Commands
from gamehall.games.bazaar import Bazaar
from gamehall.kit import Rules
from gamehall.store.export import export
from gamehall.store.records import StoredMatch
from gamehall.wires.bazaar import BazaarWire
from tests.memory import Classic, Client, Json, Venue, play

pytestmark = pytest.mark.usefixtures("seeded")


def pair(venue=None, **fields):
    """Ann and Bob, in a deal of Hearts with two robots."""
    venue = venue or Venue()
    ann = Json(venue).send("open", name="Ann", **{"options": {"deals": 1}, **fields})
    bob = Json(venue).send("join", name="Bob", table=ann.code)
    return ann.send("robot"), bob.listen()


def match_of(client):
    return client.listen().last["table"]["match"]


def notices(client):
    return [message["text"] for message in client.heard() if message["type"] == "notice"]


def operate(venue, command):
    done = Deferred.fromCoroutine(Commands(venue.club, None).obey(command))
    venue.wait()
    return done


# Clocks


@pytest.mark.parametrize("away", [0, 10, 600], ids=["at once", "in memory", "from the store"])
def test_leaving_and_resuming_winds_no_clock_back(away):
    venue = Venue()
    ann = Json(venue).send("open", name="Ann", clock=30, fill=True)
    venue.wait(20)
    ann.send("leave").drop()
    venue.wait(away)
    assert ann.come_back().last["view"]["clock"] == 10


def test_a_clock_runs_on_whoever_else_comes_and_goes():
    ann, bob = pair(public=True)
    ann.venue.wait(100)
    bob.send("leave").send("resume", token=bob.last["seated"]["token"])
    assert ann.send("sync").last["view"]["clock"] == 20


def test_after_two_time_outs_running_a_robot_stands_in_until_the_player_does_anything():
    ann, bob = pair(clock=30, options={})
    for _ in range(2):
        assert bob.statuses[0] == "present"
        play([bob])
        bob.venue.wait(30)
    assert bob.statuses[0] == "standin"
    assert play([bob], 20) == 20
    assert ann.send("ping").statuses[0] == "standin"
    assert ann.send("chat", text="sorry").statuses[0] == "present"
    assert notices(bob)[-1] == "Ann is back"
    assert play([bob], 20) < 3


def test_time_outs_with_a_move_between_them_bring_no_stand_in():
    ann, bob = pair(clock=30)
    for _ in range(3):
        play([bob])
        bob.venue.wait(30)
        play([bob])
        ann.answer()
    assert bob.statuses[0] == "present"


def test_at_a_table_with_no_robot_too_a_move_ends_a_run_of_time_outs():
    ann, *others = Venue(turn_clock=30).four()
    for _ in range(3):
        play(others)
        ann.venue.wait(30)
        ann.listen().prompt = None
        while not ann.listen().prompt:
            assert play(others, 1)
        ann.answer()
    assert sum("ran out of time" in body for body in ann.heard()) == 3
    assert not any("A robot plays for" in body for body in others[0].heard())


def test_a_tiny_clock_does_not_get_round_the_pace():
    venue = Venue(pace=1)
    Json(venue).send("open", name="Ann", game="spades", clock=0.001, fill=True)
    venue.wait(20)
    (steps,) = venue.store.steps.values()
    makers = [step.by for step in steps]
    assert makers.count("standin") > 2
    assert len(steps) <= 21


def test_a_long_clock_holds_the_seat_of_someone_who_drops():
    ann, bob = pair(clock=86400)
    bob.drop()
    ann.answer()
    ann.venue.wait(3600)
    assert (ann.statuses[1], ann.last["events"]["waiting"]) == ("away", [1])
    assert bob.come_back().last["view"]["clock"] == 86400 - 3600


def test_a_seat_is_held_for_no_less_than_its_tables_own_clock():
    ann, bob = pair(clock=300)
    bob.drop()
    ann.venue.wait(299)
    assert ann.statuses[1] == "away"


def test_someone_silent_at_a_table_with_no_clock_can_be_hurried():
    ann, bob = pair()
    ann.answer()
    ann.venue.wait(600)
    assert ann.send("hurry").last["view"]["clock"] == bob.listen().last["view"]["clock"] == 60
    ann.venue.wait(60)
    assert ann.statuses[1] == "standin"
    play([ann])
    assert ann.last["table"]["table"]["state"] == "finished"


# Votes


@pytest.mark.parametrize("wait", [0, 600])
def test_a_robot_for_someone_who_dropped_does_not_throw_the_game_away(wait):
    ann, bob = pair()
    first = match_of(ann)
    ann.send("again").venue.wait(wait)
    bob.drop()
    assert match_of(ann.send("robot")) == first


@pytest.mark.parametrize("between", ["a minute", "a deal", "a drop"])
def test_a_vote_lapses(between):
    ann, bob = pair(options={})
    first = match_of(ann.send("again"))
    if between == "a minute":
        ann.venue.wait(60)
    elif between == "a deal":
        play([ann, bob], 30)
    else:
        ann.drop()
        ann.come_back()
    assert match_of(bob.send("again")) == first


def test_again_sent_twice_at_a_games_end_starts_one_game():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann", options={"deals": 1}, fill=True)
    play([ann])
    first = match_of(ann)
    ann.send("again").send("again")
    venue.wait(10)
    ann.send("again", match=first)
    assert len(venue.store.matches) == 2
    ann.send("again")
    assert len(venue.store.matches) == 3


@pytest.mark.parametrize("request_", ["hurry", "again"])
def test_friends_can_start_the_next_game_without_someone_idle(request_):
    ann, bob = pair()
    play([ann, bob])
    first = match_of(ann.send("again"))
    ann.venue.wait(600)
    assert ann.send(request_).last["table"]["hurry"] == 60
    ann.venue.wait(59)
    assert match_of(ann) == first
    ann.venue.wait(1)
    assert (match_of(ann) != first, ann.statuses[1]) == (True, "standin")
    assert bob.send("back").statuses[1] == "present"


def test_no_game_starts_with_someone_who_asked_for_it_and_has_gone():
    ann, bob = pair()
    play([ann, bob])
    first = match_of(bob.send("again"))
    bob.drop()
    assert match_of(ann.send("again")) == first
    assert match_of(bob.come_back().send("again")) != first


# Whose game it was


def test_a_result_keeps_the_names_of_those_who_played():
    ann, bob = pair()
    play([ann, bob])
    bob.send("leave")
    zoe = Json(ann.venue).send("join", name="Zoë", table=ann.code)
    assert zoe.last["table"]["table"]["seats"][1]["name"] == "Zoë"
    assert zoe.last["table"]["names"] == ["Ann", "Bob", "Ada", "Bolt"]


def test_an_export_says_who_held_each_seat_and_who_made_each_move():
    ann, bob = pair()
    play([ann, bob], 20)
    bob.send("leave")
    zoe = Json(ann.venue).send("join", name="Zoë", table=ann.code, seat=2)
    assert "Zoë takes over from Ada" in notices(ann)
    play([ann, zoe])
    store, match = ann.venue.store, match_of(ann)
    game = json.loads(export(StoredMatch(store.matches[match], store.steps[match])))
    assert game["names"] == ["Ann", "Bob", "Ada", "Bolt"]
    *first, last = game["tenures"]
    assert [(each["name"], each["robot"], each["first"]) for each in first] == [
        ("Ann", "", 1), ("Bob", "", 1), ("Ada", "expert", 1), ("Bolt", "expert", 1)
    ]  # fmt: skip
    assert (last["seat"], last["name"]) == (2, "Zoë")

    def makers(seat, steps):
        return list(dict.fromkeys(step["by"] for step in steps if step["seat"] == seat))

    steps, at = game["steps"], last["first"] - 1
    assert (makers(2, steps[:at]), makers(2, steps[at:])) == (["robot"], ["owner"])
    assert (makers(1, steps), makers(None, steps)) == (["owner", "standin"], [None])


def test_a_connection_that_has_seen_a_hand_gets_no_other_seat_in_that_game():
    ann, bob = pair()
    code, token = ann.code, bob.last["seated"]["token"]
    ann.come_back()
    assert "already have a seat" in ann.refusal("join", name="Eve", table=code)[1]
    assert "already have a seat" in ann.refusal("resume", token=token)[1]
    ann.send("open", name="Ann", fill=True).send("leave")
    assert "already have a seat" in ann.refusal("join", name="Eve", table=code)[1]


# Chat


def said(client):
    return [(line["name"], line["text"]) for line in client.last["history"]["lines"]]


def test_the_last_hundred_lines_outlast_a_restart_and_are_not_sent_as_new_chat():
    ann, bob = pair()
    for number in range(105):
        bob.send("chat", text=str(number)).venue.wait(1)
    restarted = Venue(store=ann.venue.store)
    back = ann.come_back(restarted)
    newcomer = Json(restarted).send("join", name="Zoë", table=ann.code)
    assert said(back) == said(newcomer) == [("Bob", str(number)) for number in range(5, 105)]
    assert "chat" not in back.last
    back.send("chat", text="new")
    assert back.last["chat"]["n"] > back.last["history"]["lines"][-1]["n"]


def test_a_classic_client_gets_old_chat_only_if_it_asks():
    venue, table = Venue(), {"Game-Table": "T"}
    Classic(venue).login("Ann", table).ask("5hello")
    assert Classic(venue).ask("1Bob", table) == ["A21Ann2Bob34"]
    _, headers, body = Classic(venue).login("Cy", {**table, "Game-History": "yes"}).frames[-1]
    assert (body, headers["Game-From"], headers["Game-History"]) == ("Ihello", "1", "yes")


def test_chat_goes_when_its_table_does():
    venue = Venue()
    Json(venue).send("join", name="Ann", table="T", create=True).send("chat", text="hi").send(
        "leave"
    )
    assert "history" not in Json(venue).send("join", name="Bob", table="T", create=True).last
    assert not venue.store.chat


@pytest.mark.parametrize("escaped", [False, True])
def test_the_longest_chat_of_emoji_is_delivered(escaped):
    ann, bob = pair()
    line = json.dumps({"type": "chat", "text": "😀" * 4096}, ensure_ascii=escaped)
    ann.write(line.encode() + b"\n")
    assert (bob.heard()[-1]["text"], ann.closed) == ("😀" * 4096, False)


# Names


@pytest.mark.parametrize("name", ["Ann\u200b", "A\u00adnn", "Ａｎｎ", "ANN\u3164", "Ann\ufe0f"])
def test_a_name_that_only_looks_new_is_taken(name):
    venue = Venue()
    code = Json(venue).send("open", name="Ann").code
    assert "is already at that table" in Json(venue).refusal("join", name=name, table=code)[1]


@pytest.mark.parametrize(
    "names",
    [("राम", "रमा"), ("น้ำ", "นำ"), ("علی\u200cرضا", "علیرضا"), ("கலா", "கலை"), ("Zoë", "Zoe")],
)
def test_real_names_show_whole_on_every_wire(names):
    venue = Venue(Bazaar)
    venue.door.wires.append(BazaarWire)
    first = Classic(venue).login(names[0])
    second = Json(venue).send("join", name=names[1])
    assert first.listen().headers["Game-Names"] == f"{names[0]},{names[1]},,"
    assert [seat["name"] for seat in second.last["table"]["table"]["seats"][:2]] == list(names)
    assert not Client(venue).write(f'"{names[0]}"'.encode()).closed


def test_names_that_the_classic_wire_would_make_alike_still_differ():
    venue = Venue()
    ann = Classic(venue).login("AnnLee")
    for name in "Ann Lee", "Maria Guadalupe de la Cruz", "Maria Guadalupe de la Rosa":
        Json(venue).send("join", name=name)
    assert ann.listen().headers["Game-Names"].split(",") == [
        "AnnLee", "AnnLeeB", "MariaGuadalupedelaCruz", "MariaGuadalupedelaRosa"
    ]  # fmt: skip


# Restarts and the operator


@pytest.mark.parametrize("came", [1, 2], ids=["waiting", "playing"])
def test_a_code_that_bazaar_clients_made_up_is_free_after_a_restart(came):
    venue = None
    for traders in came, 2:
        venue = Venue(Bazaar, options={"bazaar": {"seats": 2}}, store=venue and venue.store)
        venue.door.wires.append(BazaarWire)
        clients = [Client(venue).write(b'"ann@den"') for _ in range(traders)]
    assert [client.read()[:6] for client in clients] == [b'("ann@'] * 2
    assert [ending.result for ending in venue.store.ended.values()] == [None] * (came - 1)


def test_an_announcement_reaches_the_lobby_and_each_player_once():
    ann, _ = pair()
    visitor = Json(ann.venue).send("lobby")
    ann.heard()
    operate(ann.venue, admin.Announce("Tea"))
    assert notices(visitor) == notices(ann) == ["Tea"]


@pytest.mark.parametrize("resume_first", [False, True])
def test_a_resume_that_races_a_close_does_not_bring_the_table_back(resume_first):
    ann, _ = pair()
    venue = Venue(store=ann.venue.store)
    reads, read = [], venue.store.table
    venue.store.table = lambda code: reads.append((Deferred(), read(code).result)) or reads[-1][0]
    steps = [lambda: operate(venue, admin.Close(ann.code)), lambda: ann.come_back(venue)]
    back = [step() for step in (steps[::-1] if resume_first else steps)][not resume_first]
    while reads:
        waiting, found = reads.pop(0)
        waiting.callback(found)
        venue.wait()
    assert back.heard()[-1]["type"] in ("left", "error")
    assert (venue.rooms, venue.store.tables) == ([], {ann.code: None})


def test_a_table_that_is_set_aside_can_be_closed():
    ann = Json(Venue(Bazaar)).send("open", name="Ann", game="bazaar", fill=True)
    venue = Venue(store=ann.venue.store)
    assert "not installed" in ann.come_back(venue).last["error"]["reason"]
    assert operate(venue, admin.Close(ann.code)).result.body.text == "closed a table of bazaar"
    assert (venue.store.tables, list(venue.store.ended)) == ({ann.code: None}, [match_of(ann)])


def test_a_hint_comes_from_the_operators_robot():
    venue, asked = Venue(robots={"hearts": "easy"}), []
    think = venue.hall.context.robots.think
    ann = Json(venue).send("open", name="Ann", fill=True)
    venue.hall.context.robots.think = lambda *turn: asked.append(turn[1]) or think(*turn)
    assert (ann.ask("hint")[0]["type"], asked) == ("hint", ["easy"])


# Where two of these meet


def test_each_new_vote_renews_the_others_and_their_lapse_is_announced():
    venue = Venue()
    clients = venue.four()
    for client in clients:
        client.ask("4")
        venue.wait(50)
    assert len(venue.store.matches) == 2
    clients[0].ask("4")
    venue.wait(60)
    assert clients[1].heard()[-1] == "IThe vote to start a new game has lapsed"


@pytest.mark.parametrize("restart", [False, True])
def test_a_reload_does_not_cancel_play_again(restart):
    ann, bob = pair()
    play([ann, bob])
    first = match_of(ann.send("again"))
    venue = Venue(store=ann.venue.store) if restart else ann.drop() or ann.venue
    ann.come_back(venue)
    assert match_of(bob.come_back(venue).send("again")) != first


@pytest.mark.parametrize("idle", [False, True])
def test_a_restart_does_not_let_one_person_throw_away_a_shared_game(idle):
    ann, bob = pair()
    if idle:
        ann.send("hurry").venue.wait(61)
    else:
        bob.drop()
    first = match_of(ann.send("robot"))
    assert match_of(ann.come_back(Venue(store=ann.venue.store)).send("again")) == first


def test_a_slow_table_keeps_its_result_for_someone_who_is_away():
    ann, bob = pair(clock=86400)
    play([ann, bob])
    for client in bob, ann:
        client.drop()
        ann.venue.wait(100)
    assert not ann.venue.rooms
    assert bob.come_back().last["view"]["view"]["result"]


def test_a_clock_stands_still_while_its_table_has_none():
    ann, bob = pair(public=True)
    ann.venue.wait(100)
    bob.send("leave").venue.wait(600)
    assert ann.send("sync").last["view"]["clock"] is None
    bob.come_back()
    assert ann.send("sync").last["view"]["clock"] == 20


def test_a_second_again_that_changes_nothing_is_still_answered():
    ann = Json(Venue()).send("open", name="Ann", fill=True).send("again")
    assert [message["type"] for message in ann.ask("again")] == ["table"]


class Cabal(Rules):
    name = "cabal"
    seat_counts = (3,)

    def play(self):
        self.channel("Cabal", [1, 2])
        for seat in 1, 2:
            yield self.secretly(self.choose(seat, ["yes", "no"]))
        yield self.choose(0, ["yes", "no"])


def cabal():
    venue = Venue(Cabal)
    ann = Json(venue).send("open", name="Ann", game="cabal")
    return ann, *(Json(venue).send("join", name=name, table=ann.code) for name in ("Bob", "Cy"))


def test_hurrying_does_not_count_who_is_asked_in_secret():
    ann, bob, cy = cabal()
    assert ann.ask("hurry")[-1]["clock"] is None
    assert ann.ask("hurry") == []
    bob.answer()
    assert ann.ask("hurry") == []
    assert cy.listen().last["events"]["clock"] == 60
    ann.venue.wait(60)
    assert (ann.listen().prompt["choices"], notices(ann)) == (["yes", "no"], [])


def test_a_channels_chat_is_kept_for_its_people_and_not_for_their_seats():
    ann, bob, cy = cabal()
    bob.send("chat", text="Ann next", channel="Cabal")
    play([ann, bob, cy])
    bob.send("leave")
    zoe = Json(ann.venue).send("join", name="Zoë", table=ann.code)
    assert said(cy.come_back()) == [("Bob", "Ann next")]
    assert "history" not in {**zoe.last, **ann.come_back().last}
