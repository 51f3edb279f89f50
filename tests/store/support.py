"""Real games to store, and a reactor that runs only while a test waits."""

from functools import cache
from queue import SimpleQueue

import msgspec
from msgspec import structs
from twisted.internet.task import Clock
from twisted.python.failure import Failure

from gamehall.games.hearts import Hearts
from gamehall.kit.match import Match
from gamehall.kit.robots import at_random, consult
from gamehall.store.records import (
    Batch,
    ChatLine,
    Ending,
    MatchRecord,
    SeatRecord,
    StoredMatch,
    TableRecord,
)

NAMES = ["Ann", 'Bo "); DROP TABLE tables; --', "Cé\\ %s", "四郎 🂡"]
SEED = bytes(range(32))


class Reactor(Clock):
    def __init__(self):
        super().__init__()
        self.advance(1000)
        self._calls = SimpleQueue()
        #: Seconds by which the wall clock is wrong.
        self.error = 0

    def wall(self):
        return self.seconds() + self.error

    def callFromThread(self, function, *args):
        self._calls.put((function, args))

    def wait(self, deferred):
        outcomes = []
        deferred.addBoth(outcomes.append)
        while not outcomes:
            function, args = self._calls.get(timeout=60)
            function(*args)
        if isinstance(outcomes[0], Failure):
            outcomes[0].raiseException()
        return outcomes[0]


@cache
def played():
    """A whole one-deal game, and its steps."""
    match, steps = Match(Hearts, {"deals": 1}, SEED), []
    while match.result is None:
        seat = next(iter(match.table.prompts), None)
        if seat is None:
            steps.append(match.resume())
        else:
            steps.append(match.answer(seat, list(consult(at_random, match.turn(seat)))))
    return match, [structs.replace(step, answer=list(step.answer)) for step in steps]


MATCH, STEPS = played()


def line(n):
    return ChatLine(n, 1000.0 + n, n % 4, NAMES[n % 4], f"line {n} \0 \n 🂡", None, ("ab", "cd"))


class Game:
    """The batches that a hall would write for that game, at the table with this code."""

    def __init__(self, code, public=True):
        self.code, self.id = code, f"game-{code.lower()}"
        seats = [SeatRecord(name, f"{n:064x}") for n, name in enumerate(NAMES)]
        self.table = TableRecord(
            code, "hearts", MATCH.settings, public, None, "", seats, "playing", self.id, 0, 900.0
        )
        self.record = MatchRecord(
            self.id, code, "hearts", "Hearts", 1, MATCH.settings, SEED, NAMES, public, 950.0
        )

    def begin(self, steps=0):
        return Batch({self.code: self.table}, [self.record], self.steps(0, steps).steps)

    def steps(self, start, stop):
        numbered = list(enumerate(STEPS, 1))[start:stop]
        return Batch(steps=[(self.id, n, msgspec.Raw(msgspec.json.encode(s))) for n, s in numbered])

    def end(self, start, time=1000.0, result=MATCH.result):
        """The steps after `start`, and the ending."""
        table = structs.replace(self.table, state="finished")
        steps = self.steps(start, None).steps
        return Batch({self.code: table}, [], steps, {self.id: Ending(time, NAMES, result)})

    def say(self, *numbers):
        return Batch(chat=[(self.code, line(n)) for n in numbers])

    def whole(self, time=1000.0):
        record = structs.replace(self.record, ending=Ending(time, NAMES, MATCH.result))
        return StoredMatch(record, STEPS)


def together(*batches):
    whole = Batch()
    for batch in batches:
        whole.tables |= batch.tables
        whole.begun += batch.begun
        whole.steps += batch.steps
        whole.ended |= batch.ended
        whole.chat += batch.chat
    return whole
