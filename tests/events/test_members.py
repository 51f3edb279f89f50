"""What an event does to its members' own records, and what a change to a member does to it."""

from gamehall.store.records import ERASED
from tests.events.support import DUPLICATE, Entrant, play_out
from tests.memory import Json


def own_result(person):
    [game] = person.ask("mine")[-1]["games"]
    return game["seats"][game["seat"]]


def names_on(screen):
    return sorted(row["name"] for row in screen.listen().last["event_standings"]["rows"])


def test_mine_offers_no_replay_until_the_round_closes(evening):
    early, late = [person.sit() for person in evening.begin(2, rounds=1, **DUPLICATE)]
    play_out([early])
    assert [game["replay"] for game in early.ask("mine")[-1]["games"]] == [False]
    play_out([late])
    assert [game["replay"] for game in early.ask("mine")[-1]["games"]] == [True]


def test_a_game_that_someone_never_came_to_counts_neither_way_for_them(evening):
    *came, absent = evening.begin(3, rounds=1, options={"deals": 1})
    play_out([person.sit() for person in came])
    assert [own_result(absent)[field] for field in ("outcome", "rated")] == ["none", False]
    assert all(own_result(person)["outcome"] in ("won", "lost") for person in came)
    assert evening.row(absent)["absences"] == 1


def test_nor_does_one_that_a_robot_played_most_of_when_time_was_up(evening):
    people = [person.sit() for person in evening.begin(4, rounds=1, options={"deals": 1})]
    for person in people:
        person.answer()
    evening.organiser.do("end_round", round=1)
    evening.wait(3)
    for result in map(own_result, people):
        assert (result["outcome"], result["rated"]) == ("none", False)
        assert result["robot_share"] > 0.9


def test_a_screen_follows_a_new_name_and_an_erasure_before_the_event_starts(evening):
    evening.create()
    renamed, erased = evening.enter(2)
    screen = Json(evening).send("follow", event=evening.id)
    renamed.send("rename", name="Rita")
    evening.wait(1)
    assert names_on(screen) == [erased.name, "Rita"]
    erased.send("erase", name=erased.name)
    evening.wait(2)
    assert (names_on(screen), screen.last["event"]["event"]["entrants"]) == (["Rita"], 1)


def test_and_after_it_has_finished(evening):
    stays, erased = evening.begin(2, rounds=1)
    evening.organiser.do("end_event")
    evening.wait(3)
    screen = Json(evening).send("follow", event=evening.id)
    erased.send("erase", name=erased.name)
    evening.wait(1)
    assert names_on(screen) == [ERASED, stays.name]


def test_a_follower_who_signs_in_is_told_where_they_stand(evening):
    person, _ = evening.begin(2)
    evening.wait(1)
    laptop = Json(evening).send("follow", event=evening.id).send("sign_in", key=person.key)
    evening.wait(1)
    assert laptop.listen().last["event"]["event"]["you"] == "play"


def test_an_organiser_who_withdraws_nobody_is_told(evening):
    evening.create()
    [person] = evening.enter(1)
    for wrong in person.name, "0" * 16, "\0":
        assert "no member has that id" in evening.organiser.refused("withdraw", member=wrong)
    for member in person.id, person.id, Entrant(evening, "Never").id:
        assert evening.organiser.do("withdraw", member=member)["entrants"] == 0
