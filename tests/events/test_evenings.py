"""Rounds at tables, with all that goes wrong on a real evening."""

from collections import Counter
from dataclasses import replace
from functools import partial
from itertools import combinations

import pytest
from twisted.internet.task import deferLater

from gamehall.events.director import Director
from gamehall.kit import Rules
from gamehall.plugins import find_games
from tests.events.support import (
    DUPLICATE,
    NOW,
    Entrant,
    Evening,
    from_exports,
    matches_by_round,
    play_out,
)

GAMES = find_games([]).named


def sit(people):
    return [person.sit() for person in people]


def test_nine_play_three_duplicate_rounds_through_a_no_show_and_a_crash(evening):
    evening.create(duplicate=True, options={"deals": 2}, starts=NOW + 60, pause=1)
    *people, absent = evening.enter(9)
    absent.drop()
    met = Counter()
    for number in 1, 2, 3:
        evening.wait(61)
        for person in people:
            told = person.listen().last["event"]["event"]
            assert (told["you"], told["round"]) == ("play", number)
        tables = evening.standings["tables"]
        assert [table["names"].count(None) for table in tables] == [1, 1, 1]
        met.update(
            pair for t in tables for pair in combinations(sorted(filter(None, t["names"])), 2)
        )
        sit(people)
        if number == 2:
            for person in people:
                person.answer()
            evening = evening.crashed(downtime=5)
            people = sit([person.on(evening) for person in people])
        play_out(people)

    assert evening.event["state"] == "finished"
    assert set(met.values()) == {1}
    standings = evening.standings
    rounds = [list(map(evening.export, matches)) for matches in matches_by_round(standings)]
    assert [len({export["seed"] for export in exports}) for exports in rounds] == [1, 1, 1]
    assert len({exports[0]["seed"] for exports in rounds}) == 3
    totals = {row["name"]: row["total"] for row in standings["rows"]}
    assert totals == pytest.approx(from_exports(rounds, totals))
    assert list(totals.values()) == pytest.approx(sorted(totals.values(), reverse=True))
    last = standings["rows"][-1]
    assert (last["member"], last["place"], last["total"], last["absences"]) == (absent.id, 9, 0, 3)


@pytest.mark.parametrize("duplicate", [False, True])
@pytest.mark.parametrize("name", GAMES)
def test_any_game_makes_an_event_that_ends_at_the_bell(name, duplicate, logged):
    evening = Evening(GAMES[name])
    few = {"deals": 2} if "deals" in evening.hall.context.settings(GAMES[name], {}) else {}
    people = evening.begin(2, game=name, options=few, duplicate=duplicate, rounds=1, clock=600)
    sit(people)
    evening.organiser.do("end_round", round=1)
    evening.wait(2)
    assert evening.event["state"] == "finished"
    assert all(person.over for person in people)
    if duplicate:
        (shown,) = people[0].ask("compare", event=evening.id, round=1)
        assert len(shown["holders"]) == 2 and len(shown["deals"]) == few.get("deals", 1)
        for holder in shown["holders"]:
            scored = [
                event["points"][shown["seat"]]
                for step in evening.export(holder["match"])["steps"]
                for event in step["events"]
                if event["is"] == "score"
            ]
            assert not few or holder["scores"] == [*scored, 0][:2]


def test_a_slow_table_is_finished_by_a_robot_when_time_is_up_and_its_players_still_score():
    evening = Evening(pace=1)
    people = sit(evening.begin(4, rounds=1, minutes=2, clock=600))
    for person in people:
        person.answer()
    evening.wait(119)
    assert evening.event["state"] == "playing"
    evening.wait(2)
    assert evening.event["state"] == "finished"
    assert people[0].listen().last["notice"]["text"] == "Time is up, so a robot finishes the game"
    rows = evening.standings["rows"]
    assert sum(row["total"] for row in rows) == pytest.approx(200)
    assert [row["absences"] for row in rows] == [0] * 4
    steps = evening.export(people[0].match)["steps"]
    assert Counter(step["by"] for step in steps)["owner"] == 4


def test_a_table_that_everyone_has_left_is_finished_from_the_store(evening):
    people = sit(evening.begin(4, rounds=1, minutes=5))
    for person in people:
        person.answer()
    for person in people:
        person.drop()
    evening.wait(290)
    assert not evening.rooms
    evening.wait(12)
    assert evening.event["state"] == "finished"
    assert evening.export(people[0].match)["result"]


def test_a_round_that_nobody_comes_to_ends_on_time_and_the_next_begins(evening):
    evening.begin(5, rounds=2, minutes=1, pause=0)
    evening.wait(63)
    assert (evening.event["state"], evening.event["round"]) == ("playing", 2)
    assert {(row["total"], row["absences"], row["place"]) for row in evening.standings["rows"]} == {
        (0, 1, 1)
    }
    assert not evening.store.matches


def test_a_dropped_phone_comes_back_to_its_seat_and_still_scores(evening):
    first, *others = sit(evening.begin(4, rounds=1, options={"deals": 2}, clock=600))
    first.drop()
    evening.wait(61)
    assert others[0].statuses[first.seat] == "standin"
    back = first.on(evening)
    assert [each["you"] for each in back.ask("event_list")[0]["events"]] == ["play"]
    play_out([back.sit(), *others])
    assert back.seat == first.seat
    assert not evening.row(back)["absences"]


def test_a_member_finds_their_table_in_mine_and_can_join_it(evening):
    person, _ = sit(evening.begin(2, **DUPLICATE))
    laptop = person.on(evening)
    (table,) = laptop.ask("mine")[0]["tables"]
    assert table["event"] == evening.id
    assert laptop.send("join", table=table["code"]).seat == person.seat


def test_a_game_whose_rules_are_gone_after_a_restart_gives_the_average(logged):
    evening = Evening(Endless)
    sit(evening.begin(2, game="endless", rounds=1, minutes=1))
    evening.games = ()
    evening = evening.crashed()
    evening.wait(62)
    assert [row["total"] for row in evening.standings["rows"]] == [50, 50]


def test_leaving_the_game_to_a_robot_never_pays(evening):
    leaver, *others = sit(evening.begin(4, rounds=1, options={"deals": 1}))
    leaver.answer()
    leaver.send("leave")
    play_out(others)
    row = evening.row(leaver)
    assert (row["total"], row["absences"], row["wins"], row["place"]) == (0, 1, 0, 4)


def test_nor_does_withdrawing_from_a_table_of_robots(evening):
    leaver, _ = evening.begin(2, **DUPLICATE)
    leaver.sit().answer()
    leaver.do("withdraw")
    evening.wait(15)
    assert (evening.row(leaver)["total"], evening.row(leaver)["absences"]) == (0, 1)


@pytest.mark.parametrize("later", [1, 15])
def test_nor_does_being_let_back_once_that_has_ended_the_game(evening, later):
    leaver, other = evening.begin(2, **DUPLICATE)
    leaver.sit().answer()
    leaver.do("withdraw")
    evening.wait(later)
    evening.organiser.do("admit", name=leaver.name)
    evening.wait(15)
    play_out([other.sit()])
    assert (evening.row(leaver)["total"], evening.row(leaver)["absences"]) == (0, 1)


@pytest.mark.parametrize("later", [1, 15])
def test_whoever_withdraws_after_their_game_was_cut_short_keeps_its_points(evening, later):
    unlucky, other = evening.begin(2, **DUPLICATE)
    unlucky.sit().answer()
    evening.hall.directory.rooms[unlucky.code].close("the operator says so", forget=True)
    evening.wait(later)
    unlucky.do("withdraw")
    evening.wait(15)
    play_out([other.sit()])
    assert evening.row(unlucky)["total"] == 50


def test_play_takes_someone_from_another_table_and_pressing_it_twice_does_no_harm(evening):
    person, _ = evening.begin(2)
    person.send("open", fill=True)
    casual = person.code
    person.sit()
    assert person.code != casual and person.last["table"]["table"]["event"] == evening.id
    assert [each["type"] for each in person.ask("play", event=evening.id)] == [
        "seated", "table", "view", "prompt",
    ]  # fmt: skip
    assert len(evening.hall.directory.rooms[person.code].players) == 1
    assert not evening.hall.directory.rooms[casual].players


def test_a_result_whose_report_was_lost_in_a_crash_is_found(evening):
    people = sit(evening.begin(2, rounds=1, options={"deals": 1}))
    evening.hall.context.on_fixture_over = lambda event, match: None
    play_out(people)
    evening = evening.crashed()
    assert evening.event["state"] == "playing"
    evening.wait(Director.SEARCHES["tables"] + 2)
    assert evening.event["state"] == "finished"


def test_a_round_whose_time_ran_out_while_the_server_was_down_is_finished_at_once(evening):
    for person in sit(evening.begin(4, rounds=2)):
        person.answer()
    evening = evening.crashed(downtime=3600)
    evening.wait(2)
    assert evening.event["state"] == "between"
    assert not any(row["absences"] for row in evening.standings["rows"])
    assert evening.event["starts"] > evening.now + 100


def test_an_event_waits_out_a_store_that_fails(evening):
    people = sit(evening.begin(2, rounds=1, minutes=1))
    evening.store.broken = True
    people[0].answer()
    evening.wait(120)
    evening.store.broken = False
    evening.wait(3)
    assert evening.event["state"] == "finished" and people[0].over


class Faulty(Rules):
    name = "faulty"

    def play(self):
        yield [self.choose(seat, "Go", ["a", "b"]) for seat in self.seats]
        raise ValueError


class Endless(Rules):
    name = "endless"

    def play(self):
        while True:
            yield [self.choose(seat, "Go", ["a", "b"]) for seat in self.seats]


def test_a_game_whose_rules_fail_gives_its_players_the_average():
    evening = Evening(Faulty)
    for person in sit(evening.begin(2, game="faulty", rounds=1)):
        person.answer()
    assert [row["total"] for row in evening.standings["rows"]] == [50, 50]


def test_a_game_that_no_robot_can_finish_is_given_up(logged):
    evening = Evening(Endless)
    people = sit(evening.begin(2, game="endless", rounds=1, minutes=1))
    think = evening.hall.context.robots.think
    evening.hall.context.robots.think = partial(deferLater, evening.clock, 1, think)
    evening.wait(62 + Director.PATIENCE)
    assert evening.event["state"] == "finished" and not evening.rooms
    assert people[0].listen().last["left"]


def test_two_hundred_can_enter_and_no_more(evening):
    evening.create(**DUPLICATE)
    people = evening.enter(200)
    assert Entrant(evening, "Late").refused("enter") == "the event is full, with 200 entrants"
    evening.organiser.do("start_round", round=1)
    evening.wait(1)
    called = Counter(person.listen().last["event"]["event"]["table"] for person in people)
    assert called == dict.fromkeys(range(1, 51), 4)


def test_with_too_few_entrants_the_start_waits_for_an_organiser(evening):
    evening.create(starts=NOW + 10)
    evening.enter(1)
    evening.wait(20)
    assert (evening.event["state"], evening.event["starts"]) == ("open", None)
    assert evening.organiser.refused("start_round", round=1) == "a round needs at least 2 entrants"


def test_where_only_members_may_enter_a_follower_who_signs_out_is_told_no_more(evening):
    evening.create(**DUPLICATE)
    screen, phone = Entrant(evening, "Screen"), Entrant(evening, "Phone")
    evening.hall.context.policy = replace(evening.hall.context.policy, members_only=True)
    screen.send("follow", event=evening.id).ask("sign_out")
    phone.do("enter")
    evening.wait(5)
    assert screen.heard() == []


def test_followers_are_told_of_changes_and_of_nothing_else(evening):
    evening.create(**DUPLICATE)
    screen, phone = Entrant(evening, "Screen"), Entrant(evening, "Phone")
    screen.send("sign_out")
    link = f" https://example.org/#event={evening.id.lower()}\n"
    assert [each["type"] for each in screen.ask("follow", event=link)] == [
        "event",
        "event_standings",
    ]
    assert [each["type"] for each in phone.ask("follow", event=link, standings=False)] == ["event"]
    evening.wait(5)
    assert screen.heard() == phone.heard() == []
    evening.enter(3)
    evening.wait(1)
    event, standings = screen.heard()
    assert event["event"]["entrants"] == len(standings["rows"]) == 3
    assert [each["type"] for each in phone.heard()] == ["event"]
    screen.send("follow", event=None)
    evening.organiser.do("start_round", round=1)
    evening.wait(1)
    assert screen.heard() == []


def test_a_renamed_entrant_is_renamed_and_an_erased_one_is_withdrawn(evening):
    renamed, erased, _ = evening.begin(3, minutes=1, pause=0)
    renamed.send("rename", name="Rita")
    erased.send("erase", name=erased.name)
    evening.wait(63)
    assert evening.row(renamed)["name"] == "Rita"
    assert evening.row(erased)["withdrawn"] and erased.name not in str(evening.standings)
    assert [len([*filter(None, t["names"])]) for t in evening.standings["tables"]] == [2]


@pytest.mark.parametrize("grace", [0, 5, 40])
def test_someone_who_does_not_come_is_waited_for_as_long_as_the_grace(grace):
    evening = Evening(grace=grace)
    here, absent = evening.begin(2, clock=600)

    def status():
        seats = here.listen().last["table"]["table"]["seats"]
        return next(seat["status"] for seat in seats if seat["name"] == absent.name)

    here.sit()
    if grace:
        evening.wait(grace - 1)
        assert status() == "away"
    evening.wait(2)
    assert status() == "standin"
