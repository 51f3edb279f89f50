"""Solo events, the deal of the day, and the comparison of deals."""

import pytest

from gamehall.hall.policy import DAY
from tests.events.support import (
    NOW,
    Entrant,
    Evening,
    from_exports,
    matches_by_round,
    play_out,
)
from tests.memory import Json

SOLO = {"kind": "solo", "closes": NOW + 600, "options": {"deals": 2}}


def dealt(person):
    moves = [e for told in person.messages for e in told.get("events", ()) if e.get("is") == "move"]
    own = [e for e in moves if e["source"] is None and e["target"] == f"hand.{person.seat}"]
    return [sorted(move["pieces"]) for move in own]


def test_everyone_plays_the_same_deals_and_then_sees_them_side_by_side(evening):
    assert evening.create(**SOLO)["you"] == "play"
    people = [Entrant(evening, name).sit() for name in ("Ann", "Bob", "Cy")]
    play_out(people)
    assert evening.event["state"] == "playing"
    assert people[0].ask("event_list")[0]["events"][0]["you"] == "played"
    evening.wait(601)

    (shown,) = people[1].ask("compare", event=evening.id, round=1)
    assert [sorted(deal["hand"]) for deal in shown["deals"]][1] == dealt(people[0])[-1]
    assert dealt(people[0]) == dealt(people[1]) == dealt(people[2])
    totals = {row["name"]: row["total"] for row in evening.standings["rows"]}
    exports = [list(map(evening.export, each)) for each in matches_by_round(evening.standings)]
    assert totals == pytest.approx(from_exports(exports, totals))
    assert {holder["name"]: holder["mean"] for holder in shown["holders"]} == totals
    for holder in shown["holders"]:
        steps = evening.export(holder["match"])["steps"]
        assert all({"is": "deal"} in steps[at]["events"] for at in holder["steps"])
        assert sum(holder["scores"]) == evening.export(holder["match"])["result"]["totals"][0]


def test_a_comparison_names_robots_and_seats_that_were_left_to_them(evening):
    first, second, absent, *others = evening.begin(5, duplicate=True, options={"deals": 1})
    play_out([person.sit() for person in (first, second, *others)])
    for asker in Json(evening), first:
        (shown,) = asker.ask("compare", event=evening.id, round=1, member=absent.id)
        holders = {holder["name"]: holder["member"] for holder in shown["holders"]}
        assert len(holders) == 2 and holders[f"A robot for {absent.name}"] is None


def test_a_solo_game_waits_for_its_player_and_one_left_unfinished_scores_nothing(evening):
    evening.create(**SOLO)
    done, slow, away = (Entrant(evening, name).sit() for name in ("Ann", "Bob", "Cy"))
    idle = Entrant(evening, "Dee")
    idle.do("enter")
    play_out([done])
    slow.answer()
    away.drop()
    evening.wait(590)
    assert {step.by for step in evening.stored(slow).steps if step.seat == 0} == {"owner"}
    evening.wait(12)
    assert slow.listen().last["left"]["reason"] == "the event's time is up"
    rows = [(row["name"], row["total"], row["absences"]) for row in evening.standings["rows"]]
    assert rows == [("Ann", 50, 0), ("Bob", 0, 1), ("Cy", 0, 1), ("Dee", 0, 1)]
    assert idle.refused("play") == "the event is over"
    assert evening.store.tables[slow.code] is evening.store.tables[away.code] is None


def test_a_solo_event_opens_at_its_start_and_can_be_extended(evening):
    evening.create(**SOLO, starts=NOW + 60)
    ann = Entrant(evening, "Ann")
    assert ann.refused("play") == "no round is being played just now"
    evening.wait(61)
    assert evening.organiser.do("extend_round", round=1, ends=NOW + 900)["ends"] == NOW + 900
    evening.wait(700)
    ann.sit()


def test_the_deal_of_the_day_changes_at_midnight_and_not_at_a_restart(logged):
    evening = Evening(deal_of_the_day="hearts", now=NOW + 5 * 3600 - 100)
    evening.id = "daily"
    ann = Entrant(evening, "Ann").sit()
    today = evening.event
    assert (today["title"], today["settings"]["deals"]) == ("Deal of the day, 2027-03-01", 1)
    assert today["ends"] % DAY == 0
    play_out([ann])

    evening = evening.crashed()
    bob = Entrant(evening, "Bob").sit()
    assert evening.stored(bob).record.seed == evening.stored(ann).record.seed
    assert evening.get(f"/api/games/{ann.match}")[0] == 409
    yesterdays = evening.stored(bob).record.seed
    evening.wait(103)
    assert evening.export(ann.match)
    assert evening.stored(bob.sit()).record.seed != yesterdays
    listed = Json(evening).ask("event_list")[0]["events"]
    assert [(each["title"][-2:], each["state"]) for each in listed] == [
        ("02", "playing"), ("01", "finished")
    ]  # fmt: skip
