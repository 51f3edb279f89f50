"""Points and ties, from results that are stated."""

import pytest

from gamehall.contest.scoring import percentages
from gamehall.events import describe, scores
from gamehall.events.records import Event, Outcome, Round, Table
from gamehall.kit import Result


def event_of(*rounds, duplicate=False, deals=0, teams=()):
    """A round is tables, each the entrants' initials, a result and perhaps its deals' scores."""
    seats = len(rounds[0][0][0])
    event = Event(
        id="E", title="", kind="tables", game="", game_title="", robot="", created=0, starts=None,
        settings={"seats": seats, "deals": deals}, teams=list(teams), duplicate=duplicate,
    )  # fmt: skip
    for games in rounds:
        tables = [
            Table("", names, list(names), Outcome(result, list(range(seats)), sheet, [0]))
            for names, result, *sheet in games
        ]
        event.entrants |= {name: True for table in tables for name in table.members}
        event.rounds.append(round_ := Round(0, None, tables, closed=True))
        round_.points = scores.points_of(event, round_)
    return event


def points(*games, **terms):
    return event_of(games, **terms).rounds[0].points


def places(event):
    return {row.member: row.place for row in describe.standings(event, {}).rows}


def test_a_percentage_counts_ties_as_half():
    assert percentages([5, 1, 5, 9, 0]) == [62.5, 25, 62.5, 100, 0]
    assert percentages([3]) == [50]


def test_a_table_is_ordered_by_its_totals_whichever_way_they_run():
    low = points(("abc", Result((1,), (20, 0, 6))))
    high = points(("abc", Result((0,), (20, 0, 6))))
    assert (low, high) == ({"a": 0, "b": 100, "c": 50}, {"a": 100, "b": 0, "c": 50})


def test_partners_are_not_opponents():
    won = points(("abcd", Result((0, 2), (90, 40, 90, 40))), teams=[[0, 2], [1, 3]])
    assert won == {"a": 100, "b": 0, "c": 100, "d": 0}


@pytest.mark.parametrize(
    ("result", "worth"),
    [
        (Result((), (0, 0)), 50),
        (Result((0, 1), (0, 0)), 50),
        (Result((0, 1), (0, 0), (), "won"), 100),
        (Result((), (0, 0), (), "lost"), 0),
    ],
)
def test_a_draw_is_half_and_a_shared_game_is_all_or_nothing(result, worth):
    assert points(("ab", result)) == {"a": worth, "b": worth}


def test_a_bad_hand_played_better_than_others_played_it_wins():
    earned = points(
        ("ab", Result((1,), (44, 8)), (20, 6), (24, 2)),
        ("cd", Result((1,), (49, 3)), (25, 1), (24, 2)),
        duplicate=True, deals=2,
    )  # fmt: skip
    assert earned == {"a": 75, "b": 25, "c": 25, "d": 75}


def test_without_deals_a_win_beats_a_draw_which_beats_a_loss():
    won, drawn, lost = (Result(winners, (0, 0)) for winners in ((0,), (), (1,)))
    earned = points(("ab", won), ("cd", drawn), ("ef", lost), duplicate=True)
    assert earned == {"a": 100, "c": 50, "e": 0, "b": 0, "d": 50, "f": 100}


def test_equal_totals_are_parted_by_absences_and_then_by_wins():
    first, drawn = Result((0,), (0, 0)), Result((), (0, 0))
    event = event_of(
        [("ab", first), ("cd", drawn), ("ef", first)], [("ba", first), ("cd", drawn), ("gh", first)]
    )
    assert places(event) == {"a": 1, "b": 1, "c": 3, "d": 3, "e": 5, "g": 5, "f": 7, "h": 7}
