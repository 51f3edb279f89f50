import pytest

from tests.memory import Classic, Json, Venue, play

pytestmark = pytest.mark.usefixtures("seeded")

ONE_DEAL = {"hearts": {"deals": 1}}
FRIDAY = {"Game-Table": "Friday"}


def test_a_login_takes_the_lowest_seat_at_the_oldest_table_without_that_name():
    venue = Venue()
    ann, bob, _ = (Classic(venue).login(name) for name in ("Ann", "Bob", "Cy"))
    assert Classic(venue).ask("1ann") == ["A11ann234"]
    bob.drop()
    assert ann.heard()[-2:] == ["H2Bob left", "A11Ann23Cy4"]
    assert Classic(venue).ask("1Dee") == ["A21Ann2Dee3Cy4"]


def test_a_made_up_code_is_a_private_meeting_place():
    venue = Venue()
    Classic(venue).login("Ann", FRIDAY)
    assert Classic(venue).ask("1Eve") == ["A11Eve234"]
    assert Classic(venue).ask("1ANN", FRIDAY)[0].startswith("E000someone called ANN")
    assert Classic(venue).ask("1Bob", {"Game-Table": "no way"})[0].startswith("E001")
    assert Classic(venue).ask("1Bob", {**FRIDAY, "Game": "spades"})[0].startswith("E000")
    Classic(venue).login("Bob", {"Game-Table": "fRIDAY"}).ask("6")
    assert Classic(venue).ask("1Cy", FRIDAY) == ["E000that table is full"]


def test_logins_that_race_for_a_code_meet_at_one_table():
    venue = Venue()
    venue.store.slow = True
    Classic(venue).login("Eve")
    clients = venue.four(FRIDAY)
    venue.store.finish()
    venue.wait()
    assert [client.listen().prompt for client in clients] == ["C3L"] * 4


def test_a_link_never_opens_a_table():
    venue = Venue()
    for kind, fields in ("join", {"name": "Ann"}), ("watch", {}), ("peek", {}):
        assert Json(venue).refusal(kind, table="GONE", **fields)[0] == "not_found"
    assert not venue.rooms


def test_a_seat_is_held_in_mid_game_for_its_token_alone():
    venue = Venue()
    ann, bob, *_ = venue.four(FRIDAY)
    bob.drop()
    assert ann.heard()[-1] == "H2Bob left"
    assert Classic(venue).ask("1Bob", FRIDAY)[0].startswith("E000")
    for token in "FRIDAY-0", "nonsense!", "é":
        assert Classic(venue).ask("1Bob", {"Game-Token": token})[0].startswith("E000that token")
    assert bob.come_back().hand == bob.listen().hand
    assert ann.heard() == ["A11Ann2Bob3Cy4Dee", "IBob is back"]


def test_an_older_connection_is_closed_and_does_not_cost_the_seat():
    venue = Venue(options=ONE_DEAL)
    ann, *others = venue.four()
    again = ann.come_back()
    assert ann.closed
    assert not any(body[0] == "H" for body in others[0].heard())
    play([again, *others])
    assert again.heard()[-2][0] == "F"


def test_a_robot_stands_in_after_the_grace_and_the_owner_takes_the_seat_back():
    venue = Venue(grace=30, options=ONE_DEAL)
    ann, *others = venue.four()
    ann.drop()
    venue.wait(29)
    assert play(others) == 3
    venue.wait(2)
    assert "IA robot plays for Ann" in others[0].heard()
    assert play(others, 9) == 9
    assert Json(venue).refusal("join", name="Eve", table=ann.headers["Game-Table"])[0] == "not_now"
    back = ann.come_back()
    play(others)
    assert back.listen().prompt
    play([back, *others])
    assert back.heard()[-2][0] == "F"


def test_a_robot_can_be_asked_to_stand_in_at_once():
    ann, bob, *others = Venue(options=ONE_DEAL).four()
    bob.drop()
    ann.ask("62")
    play([ann, *others])
    assert ann.heard()[-2][0] == "F"


def test_robots_never_play_on_alone_and_the_table_leaves_memory():
    venue = Venue(pace=1, grace=60)
    ann = Classic(venue).login("Ann")
    ann.ask("6")
    ann.drop()
    (steps,) = venue.store.steps.values()
    venue.wait(59)
    assert (len(steps), len(venue.rooms)) == (1, 1)
    venue.wait(2)
    assert not venue.rooms
    back = ann.come_back()
    assert (back.hand, back.prompt) == (ann.hand, "C3L")
    venue.wait(1)
    assert len(steps) == 4


def test_a_host_whose_phone_sleeps_comes_back_to_the_same_table():
    venue = Venue(grace=60)
    host = Json(venue).send("open", name="Ann")
    host.drop()
    venue.wait(600)
    assert not venue.rooms
    friend = Json(venue).send("join", name="Bob", table=host.code)
    venue.wait(600)
    assert host.come_back().last["seated"]["seat"] == 0
    assert friend.statuses == ["present", "present", "empty", "empty"]


def test_strangers_do_not_wait_for_ever_for_someone_who_never_started():
    venue = Venue(grace=60)
    ann, bob = (Json(venue).send("join", name=name) for name in ("Ann", "Bob"))
    ann.drop()
    assert bob.statuses[0] == "away"
    venue.wait(61)
    assert bob.statuses[0] == "empty"


def test_a_new_game_starts_when_every_person_has_asked():
    venue = Venue(options=ONE_DEAL)
    clients = ann, bob, cy, dee = venue.four()
    play(clients)
    dee.drop()
    assert ann.ask("4Ann") == ["A11Ann2Bob3Cy4"]
    assert bob.ask("1Bob") == ["A21Ann2Bob3Cy4"]
    assert Classic(venue).ask("1Eve") == ["A41Ann2Bob3Cy4Eve"]
    assert cy.ask("4Cy")[-1] == "C3L"


def test_robots_stay_for_the_next_game_and_a_leaver_loses_the_seat():
    venue = Venue(options=ONE_DEAL, grace=0)
    ann, bob = Classic(venue).login("Ann"), Classic(venue).login("Bob")
    ann.ask("6")
    bob.drop()
    play([ann])
    bodies = ann.ask("4Ann")
    assert (bodies[0], bodies[-1]) == ("A11Ann2Cog3Ada4Bolt", "C3L")
    assert bob.come_back().heard()[0].startswith("E000")


def test_a_restart_needs_the_vote_of_a_player_within_their_grace():
    venue = Venue(grace=60)
    ann, bob, cy, dee = venue.four()
    first = ann.listen().hand
    dee.drop()
    for voter in ann, ann, bob, cy:
        assert voter.ask("4")[0].endswith("votes to start a new game")
    assert ann.listen().hand == first
    dee.come_back().ask("4Dee")
    assert ann.listen().hand != first
    assert [ending.result for ending in venue.store.ended.values()] == [None]


def test_a_person_takes_over_a_robot_but_never_a_second_seat():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann", fill=True)
    bob = Json(venue).send("join", name="Bob", table=ann.code, seat=2)
    assert ann.statuses == ["present", "robot", "present", "robot"]
    assert "?" not in bob.last["view"]["view"]["places"]["hand.2"]["pieces"]
    assert "already have a seat" in bob.refusal("join", name="Rob", table=ann.code)[1]
    bob.send("leave")
    assert ann.statuses[2] == "standin"
    assert "already have a seat" in bob.refusal("join", name="Rob", table=ann.code)[1]
    assert bob.come_back().last["seated"]["seat"] == 2


def test_names_from_other_wires_are_letters_and_digits_to_a_classic_client():
    venue = Venue()
    ann = Classic(venue).login("Ann")
    Json(venue).send("join", name=" Zoë,\r\nO'Hara ")
    Json(venue).send("join", name="♥♥")
    assert ann.heard()[-1] == "A11Ann2ZoëOHara3Guest4"


def test_nothing_is_left_when_everyone_has_gone():
    venue = Venue(options=ONE_DEAL)
    chores = len(venue.clock.getDelayedCalls())
    clients = venue.four()
    play(clients)
    for client in clients:
        client.drop()
    assert not venue.rooms
    assert not venue.door.links
    assert list(venue.store.tables.values()) == [None]
    assert len(venue.clock.getDelayedCalls()) == chores


def test_a_spectator_whose_token_is_refused_goes_on_watching():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann")
    watcher = Json(venue).send("watch", table=ann.code)
    assert watcher.refusal("resume", token=ann.code + "-0")[0] == "not_found"
    ann.send("chat", text="hi")
    assert watcher.heard()[0]["text"] == "hi"


def test_a_table_can_be_resumed_with_no_grace_at_all():
    venue = Venue(grace=0)
    ann = Json(venue).send("open", name="Ann", fill=True)
    ann.drop()
    assert not venue.rooms
    assert ann.come_back().prompt["pieces"] == ann.prompt["pieces"]
