from collections import Counter
from itertools import combinations

import pytest

from gamehall.contest.drawing import Meetings
from gamehall.kit import Chance


def evening(entrants, seats, rounds, seed=b"", **more):
    meetings, chance, tables = Meetings(), Chance(seed), []
    for _ in range(rounds):
        drawn = meetings.draw(range(entrants), seats, chance, **more)
        seated = [each for table in drawn for each in table if each is not None]
        assert sorted(seated) == list(range(entrants))
        for table in drawn:
            meetings.note(table)
        tables += drawn
    return tables


def times_met(tables):
    people = (sorted(set(table) - {None}) for table in tables)
    return Counter(pair for table in people for pair in combinations(table, 2))


@pytest.mark.parametrize(
    ("entrants", "seats", "rounds"), [(9, 4, 4), (16, 4, 3), (30, 4, 5), (200, 4, 12), (8, 2, 4)]
)
def test_nobody_meets_twice_where_that_is_easily_avoided(entrants, seats, rounds):
    for seed in b"a", b"b", b"c":
        assert max(times_met(evening(entrants, seats, rounds, seed)).values()) == 1


def test_over_many_rounds_everyone_meets_everyone_about_as_often():
    met = times_met(evening(30, 4, 100))
    assert len(met) == 30 * 29 // 2
    assert max(met.values()) - min(met.values()) <= 4


@pytest.mark.parametrize(
    ("entrants", "fewest", "sizes"),
    [(0, 1, []), (1, 2, [1]), (2, 1, [2]), (2, 2, [1, 1]), (4, 2, [2, 2]), (10, 2, [4, 3, 3])],
)
def test_short_tables_are_even_and_leave_their_last_seats(entrants, fewest, sizes):
    tables = evening(entrants, 4, 1, fewest_tables=fewest)
    taken = [[each is not None for each in table] for table in tables]
    assert taken == [[seat < size for seat in range(4)] for size in sizes]


def test_short_tables_are_shared_out():
    short = Counter(each for table in evening(31, 4, 10) if None in table for each in table[:3])
    assert max(short.values()) <= 2


def test_a_draw_depends_only_on_the_tables_so_far_and_the_seed():
    past = evening(12, 4, 2)
    first, again = (
        Meetings(tables).draw(range(13), 4, Chance(b"x")) for tables in (past, past[::-1])
    )
    assert first == again
