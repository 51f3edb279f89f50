"""An error stays where it happened."""

import sys

import pytest
from twisted.logger import globalLogPublisher

from gamehall.guard import Guard
from gamehall.kit import Rules, instant
from gamehall.robots.pool import RobotPool
from gamehall.wires.json.lines import LinesWire
from tests.memory import Json, Venue, play

ONE_DEAL = {"hearts": {"deals": 1}}


def loop(*_):
    while True:
        pass


def stubborn_loop(*_):
    while True:
        try:
            sum(range(1000))
        except Exception:
            continue


def leave(*_):
    sys.exit("the queen of spades")


@pytest.fixture
def guard(monkeypatch):
    monkeypatch.setattr(Guard, "LIMIT", 0.1)
    monkeypatch.setattr(Guard, "EVERY", 0.02)
    guard = Guard()
    guard.startService()
    yield
    guard.stopService()


@pytest.fixture
def failures():
    """The exceptions that are logged."""
    found = []

    def observe(event):
        if "log_failure" in event:
            found.append(event["log_failure"].value)

    globalLogPublisher.addObserver(observe)
    yield found
    globalLogPublisher.removeObserver(observe)


def faulty(fault, where):
    class Faulty(Rules):
        name = "faulty"
        robots = {"own": instant(lambda turn: fault() if where == "robot" else "go")}

        def __init__(self, *args):
            super().__init__(*args)
            if where == "table":
                fault()

        def play(self):
            if where == "start":
                fault()
            try:
                yield self.choose(0, ["go", "stay"])
                if where == "answer":
                    fault()
                yield self.choose(1, ["go", "stay"])
                if where == "stop":
                    yield "nonsense"
            finally:
                if where == "stop":
                    fault()

    return Faulty


@pytest.mark.parametrize("where", ["table", "start", "answer", "robot", "stop"])
@pytest.mark.parametrize("fault", [loop, stubborn_loop, leave])
def test_a_plugin_that_loops_or_exits_stops_its_own_table_alone(fault, where, guard, logged):
    venue = Venue(faulty(fault, where), options=ONE_DEAL)
    venue.hall.context.robots = RobotPool(venue.clock)
    others = venue.four()
    ann = Json(venue).send("open", name="Ann", game="faulty", fill=True)
    play([ann])
    told = ann.last["left"]["reason"] if where == "table" else ann.last["notice"]["text"]
    assert "error in its rules" in told
    (line,) = [line for line in logged if f"in {fault.__name__}\n" in line]
    assert line.startswith("Game faulty ")
    assert ("raised SystemExit" if fault is leave else "interrupted after 0.1 seconds") in line
    assert "test_containment.py" in line
    assert "queen" not in line.partition("\n")[0]
    assert play(others) == 56


def test_a_stored_game_that_now_loops_is_set_aside(guard, logged):
    venue = Venue(faulty(loop, "nowhere"))
    ann = Json(venue).send("open", name="Ann", game="faulty", fill=True)
    back = ann.come_back(Venue(faulty(loop, "start"), store=venue.store))
    assert "was interrupted" in back.last["error"]["reason"]


def test_many_short_steps_are_never_interrupted(guard, logged):
    class Busy(Rules):
        name = "busy"
        seat_counts = (1,)

        def play(self):
            for _ in range(300):
                sum(range(60_000))
                yield self.pause()

    ann = Json(Venue(Busy)).send("open", name="Ann", game="busy")
    assert ann.last["table"]["table"]["state"] == "finished"


def test_a_write_that_raises_costs_only_its_own_connection(failures):
    venue = Venue(options=ONE_DEAL)
    unlucky = Json(venue).send("open", name="Ann")
    unlucky.transport.write = lambda data: 1 / 0
    unlucky.link.dataReceived(b'{"type": "ping"}\n')
    assert play(venue.four()) == 56
    assert (unlucky.closed, [type(error) for error in failures]) == (True, [ZeroDivisionError])


@pytest.mark.parametrize("method", ["feed", "read", "write", "heartbeat"])
@pytest.mark.parametrize("fault", [lambda *_: 1 / 0, leave], ids=["raises", "exits"])
def test_a_spectators_wire_that_raises_costs_only_that_spectator(method, fault, failures):
    class Fragile(LinesWire):
        name = "fragile"

    venue = Venue(options=ONE_DEAL)
    clients = venue.four()
    venue.door.wires.insert(0, Fragile)
    watcher = Json(venue).send("watch", table=venue.rooms[0].code)
    setattr(Fragile, method, fault)
    venue.wait(31)
    play(clients, 1)
    watcher.send("ping")
    assert (watcher.closed, len(failures), play(clients)) == (True, 1, 55)
