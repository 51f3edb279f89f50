import os
from functools import partial
from multiprocessing import Process, active_children
from operator import call

import pytest

from gamehall.kit import Refusal
from gamehall.robots.children import Children

#: More than a pipe holds.
LARGE = bytes(4_000_000)


def test_results_come_in_order_though_later_calls_end_first(tmp_path):
    os.mkfifo(fifo := tmp_path / "fifo")
    with Children("four", 2, int) as pool:
        calls = fifo.read_text, int, partial(fifo.write_text, "first")
        assert list(pool.map(call, calls)) == ["first", 0, 5]
        assert list(pool.map(pow, [2, 3, 4], [3, 2, 1])) == [8, 9, 4]


def test_they_end_with_large_messages_on_their_way():
    others = set(active_children())
    with Children("four", 2, int) as pool:
        assert next(pool.map(bytes, [LARGE] * 20)) == LARGE
    assert set(active_children()) <= others


@pytest.mark.parametrize("at_once", [True, False])
def test_a_death_is_reported_with_large_messages_on_their_way(at_once):
    die = partial(os._exit, 1)
    with Children("four", 2, die if at_once else int) as pool, pytest.raises(Refusal, match="died"):
        list(pool.map(call, [partial(bytes, LARGE), die] * 10))


def test_an_error_is_raised_in_its_turn_and_is_not_taken_for_a_death(tmp_path):
    with Children("four", 2, int) as pool:
        results = pool.map(call, [int, (tmp_path / "missing").read_text])
        assert next(results) == 0
        with pytest.raises(FileNotFoundError, match="in read_text"):
            next(results)


class Revoke(Exception):
    def __init__(self, seat, card):
        super().__init__(f"seat {seat} held {card}")


def revoke():
    raise Revoke(2, "QS")


def start_a_process():
    (process := Process(target=int)).start()
    process.join()
    return process.exitcode


def test_a_game_may_start_a_process_and_raise_its_own_kind_of_error():
    with Children("four", 1, int) as pool:
        results = pool.map(call, [start_a_process, revoke])
        assert next(results) == 0
        with pytest.raises(RuntimeError, match="seat 2 held QS"):
            next(results)
