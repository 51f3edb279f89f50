"""The server seldom runs the collector, so what has ended must be freed without it."""

import gc
import weakref

import pytest

from tests.memory import Venue, play


@pytest.mark.parametrize("moves", [10, 10_000], ids=["abandoned", "finished"])
def test_a_table_is_freed_as_soon_as_it_leaves_memory(seeded, moves):
    venue = Venue(options={"hearts": {"deals": 1}})
    gc.disable()
    try:
        players = venue.four()
        [room] = venue.rooms
        parts = list(map(weakref.ref, (room, room.dealer, room.dealer.match.table)))
        del room
        play(players, moves)
        for player in players:
            player.drop()
        venue.wait(3600)
        assert [part() for part in parts] == [None] * 3
    finally:
        gc.enable()
