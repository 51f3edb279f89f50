import textwrap

import pytest
from pytest_twisted import async_yield_fixture, ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import CancelledError, gatherResults
from twisted.internet.task import Clock

from gamehall.games.hearts import Hearts
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit.robots import consult
from gamehall.plugins import games_in
from gamehall.robots.pool import RobotPool
from gamehall.testing import Position

GAME = """
    import os, time
    from gamehall.kit import Rules, instant

    class Quiz(Rules):
        name = "quiz"
        robots = {
            "effort": lambda turn: "full" if turn.effort == 1 else "less",
            "chatty": lambda turn: print("hello") or "full",
            "placed": lambda turn: "full" if os.nice(0) >= 10 else "less",
            "raises": lambda turn: 1 / 0,
            "illegal": lambda turn: "none of those",
            "dies": lambda turn: os._exit(1),
            "hangs": lambda turn: time.sleep(600),
            "hasty": instant(lambda turn: None),
            "simple": instant(lambda turn: "covered"),
        }

        def play(self):
            yield self.choose(0, ["full", "less", "covered"])
"""


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("plugins")
    (folder / "robot_quiz.py").write_text(textwrap.dedent(GAME))
    return folder


@async_yield_fixture()
async def pool(folder, logged):
    pool = RobotPool(reactor, [folder])
    pool.LATE = 60
    yield pool
    await pool.close()


@pytest.fixture
def ask(folder, pool):
    quiz = games_in(folder / "robot_quiz.py").named["quiz"]
    return lambda robot, who=pool: who.think(quiz, robot, Position(quiz).turn())


@ensureDeferred
async def test_the_expert_answers_from_a_worker_as_it_would_here(pool):
    turn = Position(Hearts).turn()
    thinking = pool.think(Hearts, "expert", turn)
    assert not thinking.called
    assert await thinking == consult(ROBOTS["expert"], turn)


def test_an_instant_robot_needs_no_process(ask):
    assert ask("simple", RobotPool(Clock())).result == ("covered",)


@ensureDeferred
async def test_a_worker_is_niced_and_its_robots_may_print(ask):
    assert [await ask("placed"), await ask("chatty")] == [("full",), ("full",)]


@ensureDeferred
async def test_effort_falls_as_the_queue_grows_and_comes_back(ask):
    answers = await gatherResults([ask("effort") for _ in range(100)])
    assert (answers[0], answers[-1]) == (("less",), ("full",))


@ensureDeferred
async def test_a_robot_that_fails_is_covered_by_a_simpler_one_and_logged(ask, logged):
    troubles = {"raises": "ZeroDivisionError", "illegal": "Refusal", "dies": "lost its process"}
    for robot, trouble in (troubles | {"hasty": "TypeError"}).items():
        assert await ask(robot) == ("covered",)
        assert [line for line in logged if f"Robot {robot} of quiz" in line and trouble in line]
    assert await ask("effort") == ("full",)


@ensureDeferred
async def test_a_robot_that_runs_late_is_covered_and_its_worker_replaced(ask, pool, logged):
    await ask("effort")
    pool.LATE = 0.2
    assert await ask("hangs") == ("covered",)
    assert any("Robot hangs of quiz ran late" in line for line in logged)
    pool.LATE = 60
    assert await ask("effort") == ("full",)


@ensureDeferred
async def test_one_trouble_does_not_flood_the_log(ask, logged):
    await gatherResults([ask("hasty") for _ in range(50)])
    assert sum("Robot hasty" in line for line in logged) == 1


@ensureDeferred
async def test_a_cancelled_turn_leaves_no_timer_and_harms_no_other(ask):
    await ask("effort")
    timers = len(reactor.getDelayedCalls())
    running, queued, kept = ask("effort"), ask("effort"), ask("effort")
    for each in running, queued:
        each.cancel()
        with pytest.raises(CancelledError):
            await each
    assert await kept == ("full",)
    assert len(reactor.getDelayedCalls()) <= timers


@ensureDeferred
async def test_closing_ends_the_workers_and_answers_those_who_wait(ask, pool):
    await ask("effort")
    waiting = [ask("hangs"), ask("hangs")]
    await pool.close()
    assert await gatherResults(waiting) == [("covered",), ("covered",)]
    assert await ask("effort") == ("covered",)


@ensureDeferred
async def test_a_worker_that_cannot_start_is_covered_at_once(ask, monkeypatch, logged):
    monkeypatch.setattr("sys.executable", "/bin/false")
    assert await ask("effort", RobotPool(reactor)) == ("covered",)
    assert any("has no process to think in" in line for line in logged)
