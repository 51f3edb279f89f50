"""Whose result a game is, and the ratings, standings and history that follow."""

import csv
import json

import pytest
from twisted.internet.defer import Deferred

from gamehall.club.outcomes import places
from gamehall.kit import Result
from gamehall.store.club import ratings
from tests.club.support import DAY, Clubhouse, Device


@pytest.fixture
def robots_say(club):
    def say(number):
        club.hall.context.robots.think = lambda *_: Deferred.fromCoroutine(answer(number))

    async def answer(number):
        return (str(number),)

    return say


def rating_rows(club):
    return club.store.club._db.execute("SELECT * FROM ratings ORDER BY n, member").fetchall()


@pytest.mark.parametrize(
    ("result", "expected"),
    [
        (Result((2,), (30, 104, 12, 30)), [2, 4, 1, 2]),
        (Result((1, 3), (120, 510, 120, 510)), [3, 1, 3, 1]),
        (Result((0,), (0, 0, 0)), [1, 2, 2]),
        (Result((), (3, 3)), [1, 1]),
        (Result((1,), (0, 9, 0), ranks=(3, 1, 2)), [3, 1, 2]),
    ],
)
def test_places_follow_the_games_own_idea_of_a_good_score(result, expected):
    assert places(result) == expected


def test_a_game_between_members_is_rated(club, ann, bob):
    club.race((ann, 9), (bob, 1))
    [game] = bob.games
    assert (game["id"], game["seat"], game["replay"]) == (*club.store.matches, 1, True)
    assert [(s["member"], s["total"], s["place"], s["outcome"]) for s in game["seats"]] == [
        (ann.id, 27, 1, "won"),
        (bob.id, 3, 2, "lost"),
    ]
    first, second = club.get("/api/standings/RACE")[1]["rows"]
    assert (first["member"], first["rank"], second["rank"]) == (ann.id, 1, 2)
    assert first["rating"] > 1000 > second["rating"]
    club.race((ann, 1), (bob, 1))
    assert club.standings() == [("Ann", 1, 1, 0), ("Bob", 0, 1, 1)]


def test_games_against_guests_and_as_partners_are_kept_but_not_rated(club, ann, bob):
    club.race((ann, 9), (Device(club), 0))
    club.race((ann, 9), (bob, 9), (Device(club), 0))
    assert (ann.outcomes, club.standings()) == (["won", "won"], [])
    [record] = club.get(f"/api/members/{ann.id}")[1]["games"]
    assert (record["played"], record["won"], record["rating"]) == (2, 2, None)


def test_leaving_a_lost_game_does_not_shed_the_loss(club, ann, bob, robots_say):
    robots_say(0)
    club.seat(ann, bob)
    for device, number in [(ann, 9), (bob, 0)] * 2:
        device.says(number)
    bob.call("leave")
    ann.says(9)
    assert bob.games[0]["seats"][1]["robot_share"] == 0.333
    assert club.standings() == [("Ann", 1, 0, 0), ("Bob", 0, 0, 1)]


def test_a_stand_in_earns_no_win(club, ann, bob, robots_say):
    robots_say(9)
    club.seat(ann, bob)
    bob.call("leave")
    for _ in range(3):
        ann.says(0)
    assert bob.outcomes == ["left"]
    assert [row[0] for row in club.standings()] == ["Ann", "Bob"]


def test_taking_over_a_robots_lead_earns_no_win(club, ann, bob, robots_say):
    robots_say(9)
    ann.call("open", game="race", fill=True)
    ann.says(0)
    bob.call("join", table=ann.code)
    for device in [ann, bob] * 2:
        device.says(0)
    assert (bob.outcomes, ann.outcomes, club.standings()) == (["none"], ["lost"], [])


def test_starting_again_alone_is_leaving_but_together_is_nobodys_fault(club, ann, bob):
    ann.call("open", game="race", fill=True)
    ann.says(0)
    ann.send("again").send("leave")
    club.wait(1)
    club.seat(ann, bob)
    club.wait(10)
    ann.send("again"), bob.send("again")
    assert (ann.outcomes, bob.outcomes) == (["none", "left"], ["none"])


def test_leaving_sheds_no_loss_when_the_other_starts_again_and_does_not_play_it_out(club, ann, bob):
    club.seat(ann, bob)
    ann.says(9), bob.says(0)
    bob.call("leave")
    ann.call("again")
    assert (ann.outcomes, bob.outcomes) == (["none"], ["left"])


@pytest.mark.parametrize("moves_before", [2, 6])
def test_a_guest_who_signs_up_keeps_the_game_in_hand_unrated(club, bob, moves_before):
    guest = Device(club)
    club.seat(guest, bob)
    moves = [(guest, 9), (bob, 0)] * 3
    for device, number in moves[:moves_before]:
        device.says(number)
    guest.call("sign_up", name="Gus")
    for device, number in moves[moves_before:]:
        device.says(number)
    assert (guest.outcomes, club.standings()) == (["won"], [])
    assert bob.games[0]["seats"][0]["name"] == "Gus"


def test_sitting_down_after_a_game_does_not_make_it_yours(club, bob):
    winner, newcomer = Device(club), Device(club)
    club.seat(winner, bob)
    for device, number in [(winner, 9), (bob, 0)] * 3:
        device.says(number)
    winner.call("leave")
    newcomer.call("join", table=bob.code, name="New")
    newcomer.call("sign_up", name="New")
    assert newcomer.games == []


def test_a_game_that_ends_just_before_a_crash_is_settled_once(club, ann, bob):
    club.hall.context.on_ended = lambda match: None
    club.race((ann, 9), (bob, 1))
    assert club.standings() == []
    for _ in range(2):
        club = Clubhouse(after=club)
        club.wait(1)
        assert club.standings() == [("Ann", 1, 0, 0), ("Bob", 0, 0, 1)]


def test_history_is_paged_newest_first_even_within_one_instant(club, ann, bob):
    for number in range(25):
        club.race((ann, 9), (bob, 0))
        club.wait(number % 2 * 5)
    first = ann.call("mine")
    rest = ann.call("mine", before=first["next"])
    games = first["games"] + rest["games"]
    assert (len(first["games"]), rest["next"]) == (20, None)
    assert {game["id"] for game in games} == set(club.store.matches)
    assert [game["ended"] for game in games] == sorted((g["ended"] for g in games), reverse=True)
    for bad in "", "nan/a", "1/\0":
        assert ann.refusal("mine", before=bad)[0] == "malformed"


@pytest.mark.parametrize("many", [1, 1000])
def test_standings_between_two_dates_count_only_those_days(club, ann, bob, monkeypatch, many):
    monkeypatch.setattr(ratings, "_MANY", many)
    cy = club.member("Cy")
    club.race((ann, 9), (bob, 0))  # On 4 October 2024.
    club.skip(DAY)
    club.race((bob, 9), (cy, 0))
    club.race((bob, 9), (cy, 0))
    club.skip(DAY)
    club.race((cy, 9), (ann, 0))
    assert club.standings("?to=2024-10-04") == [("Ann", 1, 0, 0), ("Bob", 0, 0, 1)]
    assert club.standings("?from=2024-10-05&to=2024-10-05") == [("Bob", 2, 0, 0), ("Cy", 0, 0, 2)]
    assert sorted(club.standings("?from=+2024-10-06")) == [("Ann", 0, 0, 1), ("Cy", 1, 0, 0)]
    assert club.standings("?from=0001-01-01&to=9999-12-31") == club.standings()
    assert club.standings("?page=2") == club.standings("?to=2024-10-03") == []
    chart = club.get(f"/api/members/{bob.id}")[1]["games"][0]["chart"]
    assert [rating for _, rating in chart] == sorted(rating for _, rating in chart)
    assert len(chart) == 3


@pytest.mark.parametrize(
    ("path", "status", "word"),
    [
        ("standings/chess", 404, "chess"),
        ("standings/", 404, "game"),
        ("standings/race?from=yesterday", 400, "`from`"),
        ("standings/race?from=2025-01-02&to=2025-01-01", 400, "earlier"),
        ("standings/race?page=0", 400, "`page`"),
        ("members/%00", 404, "no such member"),
        ("members/0123456789abcdef", 404, "no such member"),
        ("me", 403, "Game-Key"),
    ],
)
def test_a_bad_request_names_its_cause(club, path, status, word):
    got, said = club.get(f"/api/{path}")
    assert (got, word in said) == (status, True)


def test_names_stay_text_in_csv(club):
    club.race((club.member("=1+1"), 9), (club.member('Zoë, "the" <b>'), 0))
    rows = list(csv.DictReader(club.get("/api/standings/race.csv")[1].splitlines()))
    assert [(row["name"], row["won"]) for row in rows] == [("'=1+1", "1"), ('Zoë, "the" <b>', "0")]


def test_ratings_can_be_rebuilt_and_a_rebuilding_can_be_cut_off(club, ann, bob, monkeypatch):
    monkeypatch.setattr(ratings, "_SLICE", 2)
    cy = club.member("Cy")
    for first, second, third in [(9, 1, 0), (0, 1, 9), (1, 1, 0)] * 3:
        club.race((ann, first), (bob, second), (cy, third))
        club.wait(5)
    before = rating_rows(club)
    club.store.club.write(lambda sql: sql("UPDATE {ratings} SET mu = 0, rating = 0"))
    Deferred.fromCoroutine(club.club.scorer.rerate("race"))
    assert rating_rows(club) == before
    club.store.club.write(ratings.unrate_some, "race", 1)
    assert rating_rows(club) != before
    club.wait(60)
    assert rating_rows(club) == before


def test_a_member_can_take_their_data_away(club, ann, bob):
    club.race((ann, 9), (bob, 0))
    club.seat(ann, bob)
    ann.call("chat", text="mine"), bob.call("chat", text="not hers")
    data = club.get("/api/me", f"Game-Key: {ann.key}")[1]
    assert (data["name"], data["results"], data["tables"]) == ("Ann", ann.games, ann.tables)
    assert [each["label"] for each in data["devices"]] == ["phone"]
    assert (data["organiser"], data["push"], data["sanctions"]) == (False, {}, [])
    assert [each["text"] for each in data["chat"]] == ["mine"]
    assert ann.key not in json.dumps(data)
