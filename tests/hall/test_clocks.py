import pytest
from twisted.internet.task import deferLater

from tests.memory import Classic, Json, Venue, play

pytestmark = pytest.mark.usefixtures("seeded")


def test_a_robot_makes_the_one_move_that_ran_out_of_time():
    venue = Venue(turn_clock=10)
    ann, *others = venue.four()
    venue.wait(6)
    play(others)
    venue.wait(3.9)
    assert ann.heard()[-1] == "C3L"
    venue.wait(0.2)
    notice, shown, *_ = ann.heard()
    assert (notice, shown[:5]) == ("IAnn ran out of time, so a robot makes this move", "B1SU3")
    ann.prompt = ann.prompt if ann.prompt != "C3L" else None
    play(others)
    assert ann.listen().prompt[0] == "D"


def test_each_answer_gets_the_whole_time():
    venue = Venue(turn_clock=10)
    clients = venue.four()
    play(clients, 4)
    for _ in range(8):
        venue.wait(9)
        play(clients, 1)
    assert not any("out of time" in body for body in clients[0].heard())


@pytest.mark.parametrize(
    ("flag", "table", "people", "seconds"),
    [(None, {"public": True}, 2, 120), (None, {"public": True}, 1, 0), (None, {}, 2, 0),
     (0, {"public": True}, 2, 0), (15, {}, 1, 15), (15, {"clock": 40}, 1, 40)],
)  # fmt: skip
def test_only_strangers_have_a_clock_unless_one_is_asked_for(flag, table, people, seconds):
    venue = Venue(turn_clock=flag)
    ann = Json(venue).send("open", name="Ann", **table)
    if people == 2:
        Json(venue).send("join", name="Bob", table=ann.code)
    ann.send("robot")
    assert ann.last["table"]["clock"] == seconds
    assert ann.last["events"]["clock"] == (seconds or None)


def test_robots_wait_for_the_pace():
    venue = Venue(pace=2)
    ann = Classic(venue).login("Ann")
    ann.ask("6")
    ann.answer()
    venue.wait(1.9)
    assert ann.heard() == []
    venue.wait(0.2)
    assert ann.heard()[0].startswith("B1SU3")


def test_a_player_out_of_time_cannot_call_the_robot_off():
    venue = Venue(turn_clock=10)
    think = venue.hall.context.robots.think
    venue.hall.context.robots.think = lambda *turn: deferLater(venue.clock, 1, think, *turn)
    ann, *others = venue.four()
    play(others)
    venue.wait(10.5)
    ann.ask("4Ann")
    venue.wait(1)
    assert ann.heard()[0].startswith("B1SU3")


@pytest.mark.parametrize(("clock", "matched"), [(0, False), (0.01, False), (30, True)])
def test_strangers_are_not_sent_to_a_table_with_an_unfair_clock(clock, matched):
    venue = Venue()
    Json(venue).send("open", name="Ann", public=True, clock=clock)
    assert Classic(venue).login("Bob").seat == (2 if matched else 1)


def test_a_silent_player_cannot_keep_a_public_table_from_its_next_game():
    venue = Venue(options={"hearts": {"deals": 1}})
    *others, dee = venue.four()
    play([*others, dee])
    for client in others:
        client.ask("4")
    venue.wait(119)
    assert not dee.closed
    venue.wait(2)
    assert dee.closed
    assert Classic(venue).login("Eve").prompt == "C3L"
