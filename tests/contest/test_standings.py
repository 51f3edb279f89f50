import pytest

from gamehall.contest.scoring import Scale, margins
from gamehall.contest.standings import Mark, interval, penalised, standings
from gamehall.kit import Result


def test_more_is_better_whichever_way_a_game_counts():
    low, high, none = Result((0,), (2, 6)), Result((1,), (2, 6)), Result((1,), (0, 0))
    assert Scale.of([low]).points(low, deals=2) == [-1, -3]
    assert Scale.of([high]).points(high) == [2, 6]
    assert Scale.of([none]).points(none) == [0, 1]


def test_a_margin_is_over_the_mean_of_the_other_holders():
    assert margins("abc", [6, 3, 0]) == {"a": 4.5, "b": 0, "c": -4.5}
    assert margins("aba", [6, 1, 0]) == {"a": 2, "b": -2}
    assert margins("aa", [6, 1]) == {}


def test_an_interval_is_students():
    assert interval([1, 2, 3, 4, 5]) == pytest.approx((3, 1.037, 4.963), abs=0.01)
    assert interval([1, 2]) == (1.5, None, None)


def test_a_forfeit_is_worth_the_worst_game_of_all():
    marks = [Mark("a", 0, 9, 1, forfeit=True), Mark("b", 0, -9), Mark("b", 1, -12)]
    assert penalised(marks) == [Mark("a", 0, -12, 0, forfeit=True), *marks[1:]]


def test_ties_go_by_forfeits_and_then_wins_and_are_otherwise_shared():
    marks = [Mark("a", 0, 1, 1, True), Mark("b", 0, 1), Mark("c", 0, 1), Mark("d", 0, 1, 0.5)]
    places = [(row.entrant, row.place) for row in standings(marks)]
    assert places == [("d", 1), ("b", 2), ("c", 2), ("a", 4)]


def test_a_round_counts_once_however_many_games_it_had():
    marks = [Mark("a", 0, 0), Mark("a", 0, 4), Mark("a", 1, 4), Mark("late", 1, 5)]
    assert [(row.entrant, row.mean) for row in standings(marks)] == [("late", 5), ("a", 3)]
    assert [row.total for row in standings(marks, by_total=True)] == [6, 5]
