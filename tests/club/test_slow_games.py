"""A slow table goes on with nobody connected, and is in memory only while something happens."""

import pytest
from twisted.internet.defer import Deferred

from gamehall.admin.commands import drain_report
from gamehall.kit import Rules
from tests.club.support import DAY, Clubhouse, Device


def move(device, code, number=1):
    visit = device.again()
    visit.call("join", table=code)
    visit.says(number)
    visit.drop()


def makers(club):
    return [step.by for steps in club.store.steps.values() for step in steps if step.by]


@pytest.fixture
def asked(club):
    heard = []
    club.hall.context.on_asked = lambda member, table: heard.append(member)
    return heard


@pytest.fixture
def code(club, ann, bob, asked):
    """Ann has opened it and gone, Bob has come and gone, and it is Ann's turn."""
    ann.call("open", game="race", days=3)
    ann.call("leave")
    club.wait(5)
    bob.call("join", table=ann.code)
    bob.call("leave")
    club.wait(5)
    return ann.code


def test_it_starts_without_its_opener_and_leaves_memory(club, ann, bob, code):
    [table] = ann.tables
    assert (table["state"], table["days"], table["your_turn"]) == ("playing", 3, True)
    assert table["due"] == pytest.approx(club.clock.seconds() + 3 * DAY - 5, abs=0.01)
    assert [(t["your_turn"], t["due"]) for t in bob.tables] == [(False, None)]
    assert not club.rooms


def test_it_is_played_to_the_standings_one_visit_at_a_time(club, ann, bob, code, asked):
    for device, number in [(ann, 9), (bob, 1)] * 3:
        club.skip(2 * DAY)
        move(device, code, number)
    assert asked == [ann.id, bob.id] * 3
    assert makers(club) == ["owner"] * 6
    assert club.standings() == [("Ann", 1, 0, 0), ("Bob", 0, 0, 1)]
    assert ann.tables == []


def test_whoever_is_at_the_table_is_not_called(club, ann, bob, code, asked):
    bob.call("join", table=code)
    move(ann, code)
    assert asked == [ann.id]


def test_looking_in_does_not_wind_the_clock_back(club, ann, code):
    due = ann.tables[0]["due"]
    club.skip(2 * DAY)
    ann.call("join", table=code)
    assert ann.last["view"]["clock"] == pytest.approx(DAY - 5, abs=0.2)
    ann.call("leave")
    club.wait(5)
    assert ann.tables[0]["due"] == pytest.approx(due, abs=0.01)


@pytest.mark.parametrize("down_for", [0, 30 * DAY])
def test_a_deadline_is_met_once_after_a_crash(club, ann, bob, code, down_for):
    club.club.stop()
    club.clock.advance(down_for)
    club = Clubhouse(after=club)
    club.skip(3 * DAY - 60)
    assert makers(club) == ["standin"] * bool(down_for)
    if not down_for:
        club.wait(60)
    assert makers(club) == ["standin"]
    assert bob.again(club).tables[0]["your_turn"]
    assert not club.rooms


def test_a_robot_stands_in_after_two_missed_turns_until_they_return(club, ann, bob, code):
    for _ in range(2):
        assert ann.tables[0]["seats"][0]["status"] == "away"
        club.skip(3 * DAY + 10)
        club.wait(5)
        if makers(club) == ["standin"]:
            move(bob, code)
    assert ann.tables[0]["seats"][0]["status"] == "standin"
    ann.call("join", table=code)
    move(bob, code)
    ann.says(1)


def test_nobody_can_give_an_absent_players_seat_to_a_robot(club, bob, code):
    bob.call("join", table=code)
    assert bob.refusal("robot", seat=0)[1] == "a slow table waits for Ann"
    bob.send("robot").send("again")
    club.wait(120)
    assert (bob.statuses, len(club.store.matches)) == (["away", "present"], 1)


def test_leaving_for_good_lets_a_robot_finish(club, ann, bob, code):
    for device in ann, bob:
        device.call("join", table=code)
        device.call("leave", for_good=True)
    assert (ann.outcomes, bob.outcomes) == (["left"], ["left"])


def test_robots_move_at_once_with_nobody_there(seeded):
    club = Clubhouse(pace=5)
    ann = club.member("Ann")
    ann.call("open", game="race", options={"seats": 4}, days=1, fill=True)
    ann.says(1)
    ann.call("leave")
    club.wait(5.1)  # The first had begun to wait its pace.
    assert (makers(club), ann.tables[0]["your_turn"]) == (["owner", *["robot"] * 3], True)


def test_a_robots_turn_survives_a_crash(seeded):
    club = Clubhouse(pace=5)
    ann = club.member("Ann")
    ann.call("open", game="race", days=1, fill=True)
    ann.says(1)
    club = Clubhouse(after=club)
    club.wait(15)
    assert makers(club) == ["owner", "robot"]


def test_nobody_is_called_for_a_formality(seeded):
    class Nod(Rules):
        name = title = "nod"

        def play(self):
            yield self.choose(0, ["a", "b"], "Choose")
            yield self.confirm(1, "Pass")
            yield self.choose(0, ["a", "b"], "Choose")
            return []

    club, called = Clubhouse(Nod), []
    club.hall.context.on_asked = lambda member, table: called.append(member)
    ann, bob = club.member("Ann"), club.member("Bob")
    ann.call("open", game="nod", days=1)
    bob.send("join", table=ann.code).drop()
    ann.answer()
    assert (makers(club), called, bool(ann.prompt)) == (["owner", "owner"], [], True)


def test_a_rematch_waits_for_the_other_and_shows_in_their_list(club, ann, bob, code):
    for device in [ann, bob] * 3:
        move(device, code)
    ann.send("join", table=code).send("again").send("leave")
    club.skip(DAY)
    assert [(t["state"], t["your_turn"]) for t in bob.tables] == [("finished", True)]
    bob.send("join", table=code).send("again")
    assert [table["state"] for table in ann.tables] == ["playing"]


def test_tables_that_wait_for_you_come_first_and_the_soonest_of_those(club, ann, bob):
    codes = []
    for first, second, days in (bob, ann, 1), (ann, bob, 7), (ann, bob, 2):
        club.seat(first, second, days=days)
        codes.append(first.code)
        ann.call("leave"), bob.call("leave")
    assert [table["code"] for table in ann.tables] == codes[::-1]


def test_a_public_one_stays_in_the_lobby_and_is_no_match_for_a_quick_game(club, ann):
    ann.send("open", game="race", days=2, public=True).drop()
    club.wait(3)
    assert [table["code"] for table in Device(club).call("lobby")["tables"]] == [ann.code]
    club = Clubhouse(after=club)
    guest = Device(club)
    assert [(t["code"], t["days"]) for t in guest.call("lobby")["tables"]] == [(ann.code, 2)]
    assert Device(club).send("join", game="race", name="Quick").code != ann.code
    guest.send("join", table=ann.code, name="Gus").drop()
    club.wait(5)
    assert ann.code not in [table["code"] for table in Device(club).call("lobby")["tables"]]
    assert guest.come_back().last["table"]["table"]["state"] == "playing"


@pytest.mark.parametrize(
    "terms", [{"days": 0}, {"days": 15}, {"days": 1.5}, {"days": 1, "clock": 5}]
)
def test_impossible_terms_are_refused(ann, terms):
    assert ann.refusal("open", **terms)[0] == "malformed"


def test_one_that_fills_up_during_a_drain_starts_and_does_not_hold_the_drain_up(club, ann, bob):
    ann.call("open", game="race", days=3)
    ann.call("leave")
    club.hall.context.draining = True
    bob.call("join", table=ann.code)
    assert [(table["state"], table["your_turn"]) for table in ann.tables] == [("playing", True)]
    assert drain_report(club.hall) == "draining: 0 games left"


def test_it_stays_in_memory_for_a_spectator_and_no_longer(club, ann, code):
    friend = Device(club).send("watch", table=code)
    club.wait(60)
    move(ann, code)
    club.wait(60)
    told = [message["type"] for message in friend.heard()]
    assert "events" in told and "left" not in told
    friend.drop()
    club.wait(5)
    assert not club.rooms


def test_one_that_the_operator_closes_is_in_the_history_at_once(club, ann, code):
    Deferred.fromCoroutine(club.hall.directory.close(code, ""))
    club.wait()
    assert (ann.tables, ann.outcomes) == ([], ["none"])


def test_a_deadline_that_falls_while_the_store_fails_is_met_once_it_works(club, ann, bob, code):
    club.store.broken = True
    club.skip(4 * DAY)
    club.store.broken = False
    club.wait(60)
    assert (makers(club), bob.tables[0]["your_turn"]) == (["standin"], True)
