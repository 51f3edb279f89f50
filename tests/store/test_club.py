"""What each store does for the club: in the commit, in pruning and in the standings' queries."""

import random

import pytest
from msgspec import structs

from gamehall.kit import Refusal
from gamehall.store.club import members, ratings, results, tables
from gamehall.store.club.members import Device, Name
from gamehall.store.records import Batch, Tenure
from tests.store.support import Game

ANN = "a" * 16


def hers(game, **more):
    seats = [structs.replace(game.table.seats[0], member=ANN), *game.table.seats[1:]]
    game.table = structs.replace(game.table, seats=seats, tenures=[Tenure(0, "Ann", "", 1, ANN)])
    game.table = structs.replace(game.table, **more)
    return game


def sign_up(sql, id, name):
    return members.sign_up(sql, id, Name(name, name, name), Device(id, "", 0, 0), id, None)


@pytest.fixture
def store(opened, where):
    return opened(where)


def test_a_job_is_kept_whole_or_not_at_all_and_may_be_repeated(store, wait):
    def two(sql):
        sign_up(sql, "b" * 16, "Bob")
        sign_up(sql, "c" * 16, "100% ? {Ann}")

    for _ in range(2):
        assert wait(store.club.write(sign_up, ANN, "100% ? {Ann}")).name == "100% ? {Ann}"
    with pytest.raises(Refusal, match="already called"):
        wait(store.club.write(two))
    assert wait(store.club.read(lambda sql: sql("SELECT id FROM {members}"))) == [(ANN,)]


def test_a_job_sees_the_commit_before_it(store, wait):
    game = hers(Game("A"))
    for _ in range(2):  # As after a failure.
        committed = store.commit(game.begin(3))
        assert wait(store.club.read(tables.of_member, ANN)) == [game.table]
        wait(committed)
    wait(store.commit(Batch({"A": None})))
    wait(store.commit(Game("A").begin()))
    assert wait(store.club.read(tables.of_member, ANN)) == []


def test_a_slow_table_is_not_pruned_as_its_deadline_comes_and_later_awaits_results(store, wait):
    game = hers(Game("A"), days=14, wake=5000.0)
    wait(store.commit(game.begin(3)))
    wait(store.prune(6000, None, frozenset()))
    assert [wait(store.club.read(tables.due, now, 10)) for now in (4999, 5000)] == [[], ["A"]]
    assert wait(store.club.read(results.unsettled)) == []
    wait(store.prune(6000 + 24 * 3600, None, frozenset()))
    assert wait(store.club.read(tables.due, 6000, 10)) == []
    assert wait(store.club.read(results.unsettled)) == [game.id]


@pytest.mark.parametrize("many", [1, 1000])
def test_the_standings_of_any_period_agree_with_a_plain_count(store, wait, monkeypatch, many):
    monkeypatch.setattr(ratings, "_MANY", many)
    dice, ids = random.Random(1), [f"{n:016x}" for n in range(6)]
    games = [(float(10 + n // 2), *dice.sample(ids, 2)) for n in range(40)]

    def fill(sql):
        for id in ids:
            sign_up(sql, id, id)
        for n, (ended, winner, loser) in enumerate(games):
            ends = (winner, 1, "won"), (loser, 2, "lost")
            seats = [results.SeatRow(id, "", False, 0, *end, 0, True) for id, *end in ends]
            results.settle(sql, results.Played(f"m{n}", "duel", ended, seats), ids)

    wait(store.club.write(fill))
    for start, end in (0.0, ratings.FOR_EVER), (28.0, ratings.FOR_EVER), (0.0, 12.0), (15.0, 17.0):
        rows = wait(store.club.read(ratings.standings, "duel", start, end, 0, 10))
        within = [game for game in games if start <= game[0] < end]
        assert {row.member for row in rows} == {id for game in within for id in game[1:]}
        assert [row.rating for row in rows] == sorted((row.rating for row in rows), reverse=True)
        assert rows[1:3] == wait(store.club.read(ratings.standings, "duel", start, end, 1, 2))
        for row in rows:
            counts = [sum(game[side] == row.member for game in within) for side in (1, 2)]
            chart = wait(store.club.read(ratings.history, row.member, "duel", 100))
            assert [row.won, row.lost] == counts
            assert row.rating == [rating for date, rating in chart if date < end][-1]
