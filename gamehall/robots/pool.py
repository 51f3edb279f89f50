"""Gets answers from robots, without ever making the reactor wait for one.

An instant robot answers on the spot. Any other joins one queue for a few worker processes, which
start when first needed. The longer the queue, the less effort each turn is given. Questions
for a review are put only while no turn waits, and to one worker at a time.
"""

import os
from collections import deque
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from msgspec import json, structs
from twisted.internet.defer import Deferred, execute, gatherResults
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.interfaces import IDelayedCall, IReactorTime
from twisted.internet.protocol import ProcessProtocol
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall import guard
from gamehall.kit import IGame, Refusal, Turn
from gamehall.kit.general import robot_of, robots_of
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import at_random, consult, is_instant
from gamehall.robots import worker

_NO_PROCESS = "has no process to think in"

log = Logger()


@dataclass(eq=False)
class _Job:
    game: IGame
    robot: str
    turn: Turn
    #: For a review, the answer to be judged. What comes back is then a verdict, or None.
    played: Answer | None = None
    effort: float | None = None
    answer: Deferred[Any] = field(default_factory=Deferred)


class RobotPool:
    #: Seconds before a simpler robot answers instead, and before a silent worker is ended.
    LATE = 5.0
    #: Seconds for a worker to start, and before one is tried again after failing to.
    START_TIME, RETRY = 60.0, 5.0
    #: Turns that may wait for each worker before effort falls.
    SLACK = 4
    MOST_WORKERS = 8
    NICENESS = 10
    #: The same trouble with the same robot is logged once in so many seconds.
    LOG_EVERY = 10.0

    def __init__(self, reactor: IReactorTime, plugin_folders: Sequence[Path] = ()) -> None:
        self.reactor: Any = reactor
        self._command = worker.command(plugin_folders)
        self._most = max(1, min(worker.cores() - 1, self.MOST_WORKERS))
        self._workers: list[_Worker] = []
        self._queue: deque[_Job] = deque()
        self._reviews: deque[_Job] = deque()
        self._no_start_before = 0.0
        self._logged: dict[tuple[str, ...], tuple[float, int]] = {}

    def think(
        self, game: IGame, robot: str, turn: Turn, effort: float | None = None
    ) -> Deferred[Answer]:
        """A legal answer, from a simpler robot if need be. May be cancelled.

        Fails only if the prompt has no legal answer, or an instant robot runs away. A turn with
        its own `effort` waits for as long as the queue takes, so that no crowd changes its answer.
        """
        job, prompt = _Job(game, robot, turn, effort=effort), turn.prompt
        if len(prompt.pieces) + len(prompt.choices) == 1:
            return execute(prompt.check, prompt.pieces or prompt.choices)
        if is_instant(robot_of(game, robot)):
            return execute(self._at_once, job, robot)
        if effort is None:
            timer = self.reactor.callLater(self.LATE, self._cover, job, "ran late")
            job.answer.addBoth(_stopping, timer)
        self._queue.append(job)
        self._dispatch()
        return job.answer

    def appraise(
        self, game: IGame, robot: str, turn: Turn, played: Answer
    ) -> Deferred[worker.Verdict | None]:
        """What an answer cost, if the robot can tell. May be cancelled."""
        self._reviews.append(job := _Job(game, robot, turn, played))
        self._dispatch()
        return job.answer

    def close(self) -> Deferred[None]:
        """End the workers. Turns that still wait are answered by simpler robots."""
        self._no_start_before = float("inf")
        ended = [each.ended for each in self._workers]
        for each in self._workers:
            each.kill()
        return gatherResults(ended).addCallback(lambda _: None)

    def _dispatch(self) -> None:
        while queue := self._queue or self._waiting_reviews():
            if queue[0].answer.called:
                queue.popleft()
            elif idle := next((each for each in self._workers if each.idle), None):
                effort = min(1, self.SLACK * len(self._workers) / max(1, len(self._queue)))
                idle.take(queue.popleft(), effort)
            elif self._could_use_a_worker():
                self._start_worker()
            elif self._workers:
                return
            else:
                self._cover(queue.popleft(), _NO_PROCESS)

    def _waiting_reviews(self) -> deque[_Job] | None:
        busy = any(each.job and each.job.played is not None for each in self._workers)
        return None if busy else self._reviews

    def _could_use_a_worker(self) -> bool:
        return (
            len(self._workers) < self._most
            and all(each.ready for each in self._workers)
            and self.reactor.seconds() >= self._no_start_before
        )

    def _start_worker(self) -> None:
        new, command = _Worker(self), self._command
        self._workers.append(new)  # Its process may have ended before spawnProcess returns.
        try:
            process = self.reactor.spawnProcess(
                new, command[0], command, worker.environment(), childFDs={0: "w", 1: "r", 2: 2}
            )
        except OSError as error:
            log.error("A process for robots could not start: {error}", error=error)
            self._workers.remove(new)
            self._hold_off()
        else:
            with suppress(OSError):
                if process.pid is not None:
                    os.setpriority(os.PRIO_PROCESS, process.pid, self.NICENESS)

    def _hold_off(self) -> None:
        self._no_start_before = max(self._no_start_before, self.reactor.seconds() + self.RETRY)

    def replied(self, job: _Job | None, reply: worker.Reply) -> None:
        """A worker is free, and this is what came of its job, if it had one."""
        self._dispatch()
        if job is not None and reply.error:
            self._cover(job, f"failed with {reply.error}")
        elif job is not None and not job.answer.called:
            job.answer.callback(reply.answer if job.played is None else reply.verdict)

    def lost(self, gone: "_Worker") -> None:
        self._workers.remove(gone)
        if not gone.ready:
            self._hold_off()
        if gone.job is not None:
            self._cover(gone.job, "lost its process")
        self._dispatch()

    def _cover(self, job: _Job, trouble: str) -> None:
        if job.answer.called:
            return
        if job.played is None:
            self._report(job.game, job.robot, f"{trouble}, and a simpler one answered")
            execute(self._simpler, job, job.robot).chainDeferred(job.answer)
        elif trouble == _NO_PROCESS:
            job.answer.errback(Refusal("the robots are not available just now", "unavailable"))
        else:
            self._report(job.game, job.robot, f"{trouble} in a review")
            job.answer.callback(None)

    def _at_once(self, job: _Job, robot: str) -> Answer:
        try:
            return guard.call(consult, robot_of(job.game, robot), job.turn)
        except guard.Runaway:
            raise  # To cover for it would cost the whole hall as long again at every move.
        except Exception as error:
            trouble = f"failed with {type(error).__name__}, and a simpler one answered"
            self._report(job.game, robot, trouble)
            return self._simpler(job, robot)

    def _simpler(self, job: _Job, than: str) -> Answer:
        """The answer of the next instant robot in the game's list."""
        robots = robots_of(job.game)
        for name in list(robots)[list(robots).index(than) + 1 :]:
            if is_instant(robots[name]):
                return self._at_once(job, name)
        return consult(at_random, job.turn)

    def _report(self, game: IGame, robot: str, trouble: str) -> None:
        key, now = (game.name, robot, trouble), self.reactor.seconds()
        quiet_until, times = self._logged.get(key, (now, 0))
        if now >= quiet_until:
            quiet_until = now + self.LOG_EVERY
            log.error(
                "Robot {robot} of {game} {trouble} ({times} so far)",
                robot=robot,
                game=game.name,
                trouble=trouble,
                times=times + 1,
            )
        self._logged[key] = quiet_until, times + 1


class _Worker(ProcessProtocol):
    """The near end of one worker process, which has one job at a time."""

    def __init__(self, pool: RobotPool) -> None:
        self.ready = self.idle = False
        self.job: _Job | None = None
        self.ended: Deferred[None] = Deferred()
        self._pool = pool
        self._heard = b""
        self._killed = False

    def connectionMade(self) -> None:
        self._allow(self._pool.START_TIME)

    def take(self, job: _Job, effort: float) -> None:
        assert self.transport is not None
        self.job, self.idle = job, False
        turn, seconds = structs.replace(job.turn, effort=job.effort or effort), self._pool.LATE
        self._allow(seconds)
        question = worker.Question(job.game.name, job.robot, turn, seconds, played=job.played)
        self.transport.write(json.encode(question) + b"\n")

    def kill(self) -> None:
        assert self.transport is not None
        self.idle, self._killed = False, True
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")

    def outReceived(self, data: bytes) -> None:
        self._heard += data
        if self._heard.endswith(b"\n") and not self._killed:
            reply = json.decode(self._heard, type=worker.Reply) if self.ready else worker.Reply()
            job, self.job, self._heard = self.job, None, b""
            self.ready = self.idle = True
            _stopping(None, self._timer)
            self._pool.replied(job, reply)

    def processExited(self, reason: Failure) -> None:
        _stopping(None, self._timer)
        self._killed = True
        self._pool.lost(self)
        self.ended.callback(None)

    def _allow(self, seconds: float) -> None:
        self._timer: IDelayedCall = self._pool.reactor.callLater(seconds, self.kill)


def _stopping(result: Any, timer: IDelayedCall) -> Any:
    if timer.active():
        timer.cancel()
    return result
