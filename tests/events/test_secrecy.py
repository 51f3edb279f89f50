"""Nobody learns a deal while someone has yet to play it."""

import json
from base64 import b64encode

import pytest

from gamehall.hall.formats import Fixture
from tests.events.support import DUPLICATE, NOW, play_out
from tests.memory import Classic, Json

KINDS = {"tables": {"rounds": 1}, "solo": {"kind": "solo", "closes": NOW + 1800}}


@pytest.fixture(params=KINDS)
def pair(evening, request):
    """Two who hold the same cards at different tables. The first has finished."""
    early, late = [p.sit() for p in evening.begin(2, **DUPLICATE, **KINDS[request.param])]
    play_out([early])
    assert early.code != late.code and early.seat == late.seat
    return early, late


def close(evening, late):
    play_out([late])
    evening.organiser.do("end_round", round=1)
    assert evening.event["state"] == "finished"


def test_nobody_watches_or_sits_on_any_wire(evening, pair):
    early, late = pair
    early.send("leave")
    for spy in early, Json(evening), evening.organiser:
        for code in late.code, early.code:
            if code in evening.hall.directory.rooms:
                assert "nobody may watch" in spy.refusal("watch", table=code)[1]
        assert "only its draw" in spy.refusal("join", name="Spy", table=late.code)[1]
        assert spy.ask("lobby")[0]["tables"] == []
    classic = Classic(evening).login("Spy", {"Game-Table": late.code})
    assert "Game-Token" not in classic.headers
    assert len(evening.hall.directory.rooms[late.code].players) == 1


def test_there_are_no_hints_and_nobody_changes_the_table(pair):
    _, late = pair
    assert late.refusal("hint")[1] == "an event gives no hints"
    for kind, fields in ("robot", {}), ("hurry", {}), ("lock", {}), ("leave", {"for_good": True}):
        assert late.refusal(kind, **fields)[0] == "not_now"


def test_no_replay_review_or_comparison_until_the_round_closes(evening, pair):
    early, late = pair
    for path in early.match, f"{early.match}/review/0":
        assert evening.get(f"/api/games/{path}") == (
            409, "that game is shown once its round has closed\n"
        )  # fmt: skip
    assert evening.get(f"/api/games/{late.match}")[0] == 404
    assert "once it has closed" in evening.organiser.refused("compare", round=1)
    close(evening, late)
    assert evening.export(early.match)["seed"] == evening.export(late.match)["seed"]
    assert evening.get(f"/api/games/{early.match}/review/9")[1] == "that game's seats are 0 to 3\n"


def test_a_game_stays_sealed_after_a_restart_and_when_the_operator_closes_its_table(evening, pair):
    early, late = pair
    evening.hall.directory.rooms[late.code].close("closed", forget=True)
    evening.wait()
    evening = evening.crashed()
    for match in early.match, late.match:
        assert evening.get(f"/api/games/{match}")[0] == 409
    assert "nobody plays one twice" in late.on(evening).refused("play")


def test_no_message_or_route_has_the_seed_or_another_tables_game(evening, pair):
    early, late = pair
    seed = evening.store.matches[early.match].seed
    organiser = evening.organiser
    for asker in early, late, organiser:
        for kind, fields in ("mine", {}), ("event_list", {}), ("follow", {"event": evening.id}):
            asker.send(kind, **fields)
    early.send("sync")
    told = [evening.get(f"/api/events/{evening.id}{kind}")[1] for kind in ("", ".csv")]
    public = json.dumps([told, organiser.messages])
    for secret in early.match, early.code, late.match, late.code:
        assert secret not in public
    assert early.match not in json.dumps(late.messages)
    assert late.code not in json.dumps(early.messages)
    assert not evening.store.matches[early.match].public
    everything = json.dumps([public, early.messages, late.messages])
    for form in seed.hex(), b64encode(seed).decode():
        assert form not in everything
    assert early.last["table"]["seed"] is None


def test_there_is_no_second_try(evening, pair):
    early, late = pair
    assert late.refusal("again")[1] == early.refusal("again")[1]
    early.send("leave")
    assert early.code not in evening.hall.directory.rooms
    assert "nobody plays one twice" in early.refused("play")
    early.do("withdraw")
    assert "withdrawn" in early.refused("enter")
    evening.organiser.do("admit", name=early.name)
    assert "nobody plays one twice" in early.on(evening).refused("play")
    assert len(evening.store.matches) == 2


def test_a_game_that_is_left_goes_on_where_it_was(evening, pair):
    _, late = pair
    late.answer()
    match, steps = late.match, len(evening.store.steps[late.match])
    late.send("leave")
    evening.wait(600)
    assert late.code not in evening.hall.directory.rooms
    assert len(evening.store.steps[match]) == steps
    assert late.on(evening).sit().match == match


def test_withdrawing_and_being_let_back_gives_no_other_hand(evening):
    sly, *_ = [person.sit() for person in evening.begin(4, **DUPLICATE)]
    sly.do("withdraw")
    evening.wait(1)
    evening.organiser.do("admit", name=sly.name)
    back = sly.on(evening).sit()
    assert (back.code, back.seat) == (sly.code, sly.seat)


def test_a_code_that_is_not_yet_in_use_gives_a_stranger_nothing(evening):
    people = evening.begin(2)
    code = evening.standings["tables"][0]["code"]
    assert Json(evening).refusal("join", name="Spy", table=code, create=True)[0] == "not_found"
    assert people[0].sit().last["table"]["table"]["event"] == evening.id


def test_robots_think_at_one_effort(evening):
    efforts, think = set(), evening.hall.context.robots.think
    evening.hall.context.robots.think = lambda *turn: efforts.add(turn[3]) or think(*turn)
    play_out([evening.begin(2, **DUPLICATE)[0].sit()])
    assert efforts == {Fixture.EFFORT}


def test_an_event_that_is_not_duplicate_can_be_watched_and_replayed_at_once(evening):
    people = [p.sit() for p in evening.begin(8, options={"deals": 1})]
    table = [person for person in people if person.code == people[0].code]
    codes = [each["code"] for each in evening.standings["tables"]]
    assert Json(evening).send("watch", table=codes[0]).last["seated"]["seat"] is None
    assert table[0].refusal("hint")[1] == "an event gives no hints"
    play_out(table)
    assert evening.row(table[0])["rounds"][0]["match"] == table[0].match
    assert evening.export(table[0].match)["seed"] == table[0].last["table"]["seed"]
    assert len({match.seed for match in evening.store.matches.values()}) == 2
    assert "only a duplicate event" in table[0].refused("compare", round=1)
