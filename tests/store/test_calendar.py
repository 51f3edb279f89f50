"""Pruning under a wall clock that is wrong for a while."""

import pytest

from gamehall.server.chores import Pruner
from tests.store.support import Game, together

HOUR = 3600
DAY = 24 * HOUR
YEAR = 365 * DAY
A, B, C, D = map(Game, "ABCD")


class Hall:
    """A store that keeps tables for 7 days and games for 90."""

    def __init__(self, reactor, opened, where):
        self.reactor, self.wait, self._open = reactor, reactor.wait, lambda: opened(where)
        self.store = self._open()

    def play(self, live, finished):
        ending = finished.end(0, self.reactor.wall())
        self.wait(self.store.commit(together(live.begin(3), finished.begin(), ending)))

    def set_clock(self, error, *, restart):
        if restart:
            self.wait(self.store.close())
        self.reactor.error = error
        if restart:
            self.store = self._open()

    def run(self, days):
        pruner = Pruner(self.reactor, self.store, 7 * DAY, 90 * DAY, list)
        for _ in range(days):
            self.wait(pruner.prune())
            self.reactor.advance(DAY)
        self.wait(pruner.prune())

    def evening(self, after):
        """Starts again, so many days after it last did, and runs for three hours."""
        self.set_clock(self.reactor.error + after * DAY - 3 * HOUR, restart=True)
        self.reactor.advance(3 * HOUR)
        self.run(days=0)

    def has(self, live, finished):
        table, game = self.store.table(live.code), self.store.finished(finished.id)
        return bool(self.wait(table)), bool(self.wait(game))


@pytest.fixture
def hall(reactor, opened, where):
    reactor.advance(50 * YEAR)
    return Hall(reactor, opened, where)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "at start"])
@pytest.mark.parametrize("error", [YEAR, -YEAR], ids=["ahead", "behind"])
def test_a_clock_that_is_wrong_for_days_costs_nothing_its_time(hall, error, restart):
    hall.play(A, B)
    hall.set_clock(error, restart=restart)
    hall.run(days=2)
    hall.play(C, D)
    hall.set_clock(error, restart=True)
    hall.run(days=2)
    hall.set_clock(0, restart=restart)
    hall.run(days=2)
    assert hall.has(A, B) == hall.has(C, D) == (True, True)
    hall.run(days=2)
    assert (hall.has(A, B), hall.has(C, D)) == ((False, True), (True, True))


def test_a_store_made_under_a_wrong_clock_gives_its_tables_their_week(reactor, opened, where):
    hall = Hall(reactor, opened, where)
    hall.play(A, B)
    hall.set_clock(50 * YEAR, restart=False)
    hall.run(days=6)
    assert hall.has(A, B) == (True, True)


def test_time_for_which_the_server_was_off_counts_after_a_week_of_running(hall):
    hall.play(A, B)
    hall.set_clock(100 * DAY, restart=True)
    hall.run(days=6)
    assert hall.has(A, B) == (True, True)
    hall.run(days=1)
    assert hall.has(A, B) == (False, False)


@pytest.mark.parametrize("every", [1, 7, 30])
def test_a_server_that_runs_only_some_evenings_prunes_on_the_eighth(hall, every):
    hall.play(A, B)
    for _ in range(8):
        assert hall.has(A, B) == (True, True)
        hall.evening(after=every)
    assert hall.has(A, B) == (False, True)


def test_such_a_server_prunes_though_its_store_was_made_under_a_clock_far_ahead(hall):
    hall.set_clock(-40 * YEAR, restart=False)
    for _ in range(8):
        hall.evening(after=1)
    hall.play(A, B)
    for _ in range(16):
        hall.evening(after=1)
    assert hall.has(A, B) == (False, True)


@pytest.mark.parametrize("restart", [False, True], ids=["running", "at start"])
def test_a_few_more_steps_of_a_wrong_clock_do_not_make_it_right(hall, restart):
    hall.play(A, B)
    for years in [1, 2, 3, 4, 5, 6, -1, -2, 1, 2, 1, 2, 1, 0]:
        hall.set_clock(years * YEAR, restart=restart)
        hall.run(days=0)
    assert hall.has(A, B) == (True, True)


def test_a_table_in_memory_is_not_pruned(hall, reactor, wait):
    hall.play(A, B)
    hall.play(C, D)
    reactor.advance(8 * DAY)
    wait(Pruner(reactor, hall.store, 7 * DAY, None, lambda: ["C"]).prune())
    assert (hall.has(A, B), hall.has(C, D)) == ((False, True), (True, True))
