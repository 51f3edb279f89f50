"""The kit and the Python client, which the terminal uses, against the page's own vectors."""

from typing import Any, get_args

import msgspec
import pytest

from gamehall.client.follow import follow
from gamehall.kit import View
from gamehall.kit.events import Event
from tests.kit import vectors


class Case(msgspec.Struct):
    name: str
    seats: int
    seat: Any
    events: list[Event]
    view: View


CASES = msgspec.json.decode(vectors.FILE.read_bytes(), type=list[Case])


def test_the_file_is_what_the_kit_says_today_and_has_every_kind_of_event():
    assert vectors.written() == vectors.FILE.read_bytes(), "run python -m tests.kit.vectors"
    assert {type(event) for case in CASES for event in case.events} == set(get_args(Event))


@pytest.mark.parametrize("case", CASES, ids=lambda case: f"{case.name}-{case.seat}")
def test_the_events_that_a_seat_is_told_add_up_to_its_view(case):
    view = View(totals=(0,) * case.seats)
    for event in case.events:
        if case.seat == "all":
            event.apply(view)
        else:
            follow(view, event, case.seat)
    assert view == case.view
