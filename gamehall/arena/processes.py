"""Where local entrants are kept. One that could hang or crash has a process to itself."""

import select
import subprocess
from contextlib import suppress

from msgspec import json

from gamehall.arena.entrants import Entrant
from gamehall.arena.fixtures import Fault, Forfeit, Terms
from gamehall.kit import IGame, Refusal, Turn
from gamehall.kit.general import robots_of
from gamehall.kit.robots import is_instant
from gamehall.robots import worker
from gamehall.robots.worker import Question, Reply


class _Failed(Exception):
    def __init__(self, fault: Fault, detail: str) -> None:
        self.fault, self.detail = fault, detail


class Processes:
    #: Seconds to load a robot, which do not count against its first move.
    START_TIME = 60
    #: Beyond this many processes, the one idle longest is ended.
    MOST_PROCESSES = 24

    def __init__(self, game: IGame, terms: Terms) -> None:
        self._robots, self._terms = robots_of(game), terms
        self._processes: dict[Entrant, subprocess.Popen[bytes]] = {}
        self._unloadable: dict[Entrant, _Failed] = {}

    def ask(self, entrant: Entrant, turn: Turn) -> Reply | Forfeit:
        """A legal answer, or the forfeit."""
        try:
            if entrant.file is None and is_instant(robot := self._robots[entrant.robot]):
                return _checked(worker.ask(robot, turn))
            if entrant not in self._processes:
                self._start(entrant)
            self._processes[entrant] = self._processes.pop(entrant)  # Now the last to be ended.
            return self._put(entrant, turn, self._terms.seconds_a_move)
        except _Failed as failure:
            return Forfeit(turn.seat, failure.fault, failure.detail)

    def close(self) -> None:
        for entrant in list(self._processes):
            self._end(entrant)

    def _start(self, entrant: Entrant) -> None:
        if entrant in self._unloadable:
            raise self._unloadable[entrant].with_traceback(None)
        if len(self._processes) >= self.MOST_PROCESSES:
            self._end(next(iter(self._processes)))
        command, pipe = worker.command(self._terms.plugin_folders), subprocess.PIPE
        process = subprocess.Popen(command, stdin=pipe, stdout=pipe, env=worker.environment())
        self._processes[entrant] = process
        try:
            self._hear(entrant, self.START_TIME)
            self._put(entrant, None, self.START_TIME)
        except _Failed as failure:
            self._unloadable[entrant] = failure
            self._end(entrant)
            raise

    def _put(self, entrant: Entrant, turn: Turn | None, seconds: float) -> Reply:
        question = Question(self._terms.game, entrant.robot, turn, seconds, entrant.file)
        pipe = self._processes[entrant].stdin
        assert pipe is not None
        with suppress(BrokenPipeError):
            pipe.write(json.encode(question) + b"\n")
            pipe.flush()
        return _checked(json.decode(self._hear(entrant, seconds), type=Reply))

    def _hear(self, entrant: Entrant, seconds: float) -> bytes:
        pipe = self._processes[entrant].stdout
        assert pipe is not None
        if not select.select([pipe], [], [], seconds)[0]:
            self._end(entrant)
            raise _Failed("time-out", f"no answer within {seconds:g} s")
        if not (line := pipe.readline()):
            self._end(entrant)
            raise _Failed("crash", "its process ended")
        return line

    def _end(self, entrant: Entrant) -> None:
        if process := self._processes.pop(entrant, None):
            with suppress(BrokenPipeError), process:
                process.kill()


def _checked(reply: Reply) -> Reply:
    if reply.error == Refusal.__name__:
        raise _Failed("illegal move", reply.detail)
    if reply.error:
        raise _Failed("crash", f"{reply.error}: {reply.detail}")
    return reply
