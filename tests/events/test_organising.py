"""Making an event, and what its organiser can do."""

import csv
import io

import pytest

from gamehall.club.links import qr_rows
from gamehall.games.yacht import Yacht
from gamehall.kit import Rules
from tests.events.support import DUPLICATE, NOW, Entrant, Evening, play_out
from tests.memory import Json

SOLO = {"kind": "solo", "closes": NOW + 3600}


class Unplayable(Rules):
    name = "unplayable"

    def play(self):
        raise ValueError("a secret")
        yield


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"title": " \u200b\n"}, "a title is 1 to 80 characters"),
        ({"title": "x" * 81}, "a title is 1 to 80 characters"),
        ({"game": "chess"}, "chess"),
        ({"robot": "hal"}, "has no robot 'hal'"),
        ({"options": {"seats": 9}}, "seats must be one of 3, 4, 5"),
        ({"options": {"trumps": 1}}, "no option 'trumps'"),
        ({"duplicate": True, "options": {"Deals": 0}}, "a fixed number of deals, from 1 to 32"),
        ({**SOLO, "options": {"deals": 33}}, "a fixed number of deals, from 1 to 32"),
        ({"starts": NOW - 3600}, "the start is in the past"),
        ({"starts": NOW * 1000}, "the start is more than a year away"),
        ({"kind": "solo"}, "needs a closing date"),
        ({**SOLO, "closes": NOW - 1}, "the closing date is in the past"),
        ({**SOLO, "starts": NOW + 7200}, "must come after the start"),
        ({"closes": NOW + 60}, "only a solo event"),
        ({"rounds": 0}, "rounds must be from 1 to 20"),
        ({"rounds": 10**30}, "rounds"),
        ({"minutes": 0}, "minutes must be from 0.1 to 240"),
        ({"pause": -1}, "between rounds must be from 0"),
        ({"clock": 0}, "an answer must be from 5 to 600"),
        ({"kind": "swiss"}, "kind"),
        ({"game": "yacht", "options": {"seats": 1}}, "a game for one"),
        ({"game": "unplayable"}, "Unplayable cannot start with those options"),
    ],
)
def test_an_event_that_cannot_be_played_is_refused_with_the_cause(fields, cause, logged):
    organiser = Evening(Yacht, Unplayable).organiser
    _, reason = organiser.refusal("create_event", **{"title": "T", "game": "hearts", **fields})
    assert cause in reason
    assert organiser.ask("event_list")[0]["events"] == []


def test_an_event_is_read_as_people_type_it(evening):
    event = evening.create(
        title="  Friday\r\n night ", game=" Hearts", robot="EASY", duplicate=True
    )
    assert (event["title"], event["robot"], event["settings"]["deals"]) == (
        "Friday night",
        "easy",
        4,
    )


@pytest.mark.parametrize("event", ["", "NOSUCH", "a\0b", "é" * 40, "daily"])
def test_an_event_that_does_not_exist_is_not_found(evening, event):
    for kind in "follow", "enter", "play", "withdraw", "end_event":
        assert evening.organiser.refusal(kind, event=event)[0] == "not_found"
    assert evening.get("/api/events/NOSUCH.csv")[0] == evening.get("/api/events/%00")[0] == 404


def test_only_an_organiser_organises_and_only_a_member_enters(evening):
    member, other = evening.begin(2)
    orders = {
        "admit": {"name": "Olive"},
        "withdraw": {"member": other.id},
        "start_round": {"round": 2},
        "extend_round": {"round": 1, "ends": NOW + 9999},
        "end_round": {"round": 1},
        "correct": {"round": 1, "member": member.id, "points": 100, "reason": "Mine"},
        "end_event": {},
    }
    before = evening.event, evening.standings
    for kind, fields in orders.items():
        assert "only an organiser" in member.refused(kind, **fields)
    assert "only an organiser" in member.refusal("create_event", title="T", game="hearts")[1]
    for kind, fields in {**orders, "enter": {}, "play": {}}.items():
        assert Json(evening).refusal(kind, event=evening.id, **fields)[1] == "sign in first"
    assert (evening.event, evening.standings) == before


def test_the_list_has_a_members_own_events_and_all_for_an_organiser(evening):
    evening.create(title="Theirs")
    evening.create(title="Mine")
    (member,) = evening.enter(1)

    def titles(client):
        return {event["title"] for event in client.ask("event_list")[0]["events"]}

    assert (titles(member), titles(Json(evening))) == ({"Mine"}, set())
    assert titles(evening.organiser) == {"Mine", "Theirs"}
    assert member.do("withdraw")["you"] == "out" and not titles(member)
    assert member.do("enter")["entrants"] == member.do("enter")["entrants"] == 1


def test_rounds_can_wait_for_the_organiser_and_a_second_press_changes_nothing(evening):
    evening.begin(2, pause=None)
    organiser = evening.organiser
    assert organiser.do("start_round", round=1)["round"] == 1
    assert organiser.refused("start_round", round=2) == "round 1 is still being played"
    organiser.do("end_round", round=1)
    evening.wait(600)
    assert (evening.event["state"], evening.event["starts"]) == ("between", None)
    assert organiser.refused("start_round", round=3) == "the next round is round 2"
    organiser.do("start_round", round=2)
    assert organiser.do("end_round", round=1)["state"] == "playing"


def test_a_round_can_be_extended_until_it_is_over(evening):
    evening.begin(2, minutes=1)
    organiser = evening.organiser
    assert "already ends later" in organiser.refused("extend_round", round=1, ends=NOW + 30)
    assert "not started" in organiser.refused("extend_round", round=2, ends=NOW + 300)
    assert organiser.do("extend_round", round=1, ends=NOW + 300)["ends"] == NOW + 300
    evening.wait(299)
    assert evening.event["state"] == "playing"
    evening.wait(2)
    assert organiser.refused("extend_round", round=1, ends=NOW + 900) == "round 1 is over"


def test_a_latecomer_takes_a_robots_seat_in_a_game_that_has_begun(evening):
    people = [person.sit() for person in evening.begin(3, rounds=1, options={"deals": 2})]
    late = Entrant(evening, "Lee")
    assert "ask an organiser" in late.refused("enter")
    assert "no table" in late.refused("play")
    assert "no member is called Leo" in evening.organiser.refused("admit", name="Leo")
    evening.organiser.do("admit", name=" LEE ")
    evening.wait(1)
    assert late.listen().last["event"]["event"]["you"] == "play"
    Entrant(evening, "Later")
    assert "no seat free" in evening.organiser.refused("admit", name="Later")
    play_out([late.sit(), *people])
    assert [row["absences"] for row in evening.standings["rows"]] == [0] * 4


def test_a_latecomer_to_full_tables_plays_from_the_next_round(evening):
    evening.begin(4, minutes=1, pause=0)
    late = Entrant(evening, "Lee")
    evening.organiser.do("admit", name="Lee")
    assert evening.row(late)["place"] is None
    evening.wait(63)
    assert evening.row(late)["rounds"][0]["absent"]
    late.sit()


def test_someone_withdrawn_loses_their_seat_and_can_be_let_back(evening):
    gone, *others = [person.sit() for person in evening.begin(4, minutes=5, pause=0, clock=600)]
    evening.organiser.do("withdraw", member=gone.id)
    evening.wait(1)
    assert gone.listen().last["left"]["reason"] == "you have been withdrawn from the event"
    assert others[0].statuses[gone.seat] == "robot"
    assert "withdrawn" in gone.refused("play") and "withdrawn" in gone.refused("enter")
    assert gone.refusal("join", table=gone.code)[0] == "not_now"
    seat = gone.seat
    evening.organiser.do("admit", name=gone.name)
    assert gone.sit().seat == seat
    assert gone.do("withdraw")["you"] == "withdrawn"
    evening.wait(303)
    assert gone.name not in str(evening.standings["tables"]) and evening.row(gone)["withdrawn"]


def test_a_correction_shows_with_its_reason_and_can_be_taken_back(evening):
    first, second = evening.begin(2, rounds=1, minutes=1)
    evening.wait(62)
    organiser, fields = evening.organiser, {"round": 1, "member": second.id, "points": 60}
    assert "a reason is" in organiser.refused("correct", **fields, reason=" ")
    for wrong, cause in ({"points": 101}, "0 to 100"), ({"round": 2}, "not started"), (
        {"member": "nobody"}, "not in this event"
    ):  # fmt: skip
        assert cause in organiser.refused("correct", **{**fields, **wrong}, reason="Why")
    for _ in range(2):
        organiser.do("correct", **fields, reason="The wifi failed")
    top = evening.standings["rows"][0]
    assert (top["member"], top["total"], top["absences"]) == (second.id, 60, 0)
    assert top["rounds"][0]["corrected"]
    organiser.do("correct", **{**fields, "points": None}, reason="It had not")
    assert evening.row(second)["place"] == evening.row(first)["place"] == 1
    shown = [
        (c["name"], c["points"], c["reason"], c["by"]) for c in evening.standings["corrections"]
    ]
    assert shown == [
        (second.name, 60, "The wifi failed", "Olive"), (second.name, None, "It had not", "Olive")
    ]  # fmt: skip


def test_an_event_can_be_cancelled_or_ended_early(evening):
    evening.create(starts=NOW + 5)
    assert evening.organiser.do("end_event")["state"] == "cancelled"
    assert "cancelled" in evening.organiser.refused("enter")
    person, _ = evening.begin(2, **DUPLICATE)
    person.sit().answer()
    evening.organiser.do("end_event")
    evening.wait(300)
    assert (evening.event["state"], evening.event["rounds"]) == ("finished", 1)
    assert evening.row(person)["total"] == 50


def test_the_csv_has_the_standings_and_keeps_names_as_text(evening):
    evening.create(rounds=1, minutes=1, title="<b>\r\nSet-Cookie: x")
    sly, plain = Entrant(evening, '=1+"Zoë",<b>'), Entrant(evening, "Plain")
    for person in sly, plain:
        person.do("enter")
    evening.organiser.do("start_round", round=1)
    evening.wait(62)
    evening.organiser.do("correct", round=1, member=sly.id, points=100 / 3, reason="@home, late")
    status, headers, body = evening.web.get(f"/api/events/{evening.id}.csv")
    assert (status, headers["content-type"]) == (200, "text/csv; charset=utf-8")
    assert list(csv.reader(io.StringIO(body.decode("utf-8-sig")))) == [
        ["place", "name", "total", "round 1", "absences", "wins", "withdrawn", "corrections"],
        ["1", '\'=1+"Zoë",<b>', "33.33", "33.33", "0", "0", "", "round 1: @home, late (Olive)"],
        ["2", "Plain", "0.0", "0", "1", "0", "", ""],
    ]


def test_a_guest_is_given_the_link_and_its_qr_code():
    evening = Evening()
    evening.create()
    asked = {"event": evening.id.lower(), "page": " https://example.org/hall/#projector=X"}
    (link,) = Json(evening).ask("event_link", **asked)
    assert link["url"] == f"https://example.org/hall/#event={evening.id}"
    assert link["qr"] == qr_rows(link["url"]) and link["qr"][0].startswith("11111110")
    assert "limited to 300 bytes" in evening.organiser.refused("event_link", page="x" * 301)


def test_someone_who_first_comes_to_their_table_is_not_said_to_be_back():
    first, second = Evening().begin(2)
    first.sit()
    second.sit()
    assert first.listen().last["notice"]["text"] == f"{second.name} is here"
