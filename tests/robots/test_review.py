import json

import pytest
from msgspec import structs
from pytest_twisted import async_yield_fixture, ensureDeferred
from twisted.internet import reactor
from twisted.internet.defer import Deferred, fail, gatherResults, succeed

from gamehall.games.hearts import Hearts
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit import Refusal
from gamehall.kit.match import Match
from gamehall.plugins import find_games
from gamehall.robots.pool import RobotPool
from gamehall.robots.review import Review
from gamehall.robots.worker import Verdict
from gamehall.store.records import StoredMatch
from gamehall.testing import Position, hands
from gamehall.web.reviews import Reviews
from gamehall.web.site import make_site
from tests.support import ROOT
from tests.web.support import RECORD, Visitor

TICTACTOE = find_games([ROOT / "examples"]).named["tictactoe"]


def steps_of(*cells):
    match = Match(TICTACTOE, {}, RECORD.seed)
    return [match.resume(), *(match.answer(n % 2, [f"@{cell}"]) for n, cell in enumerate(cells))]


#: The second player lets the first have the left column.
STEPS = steps_of("a1", "b2", "a2", "c1", "a3")


@async_yield_fixture()
async def pool():
    pool = RobotPool(reactor, [ROOT / "examples"])
    pool.LATE = 60
    yield pool
    await pool.close()


@ensureDeferred
async def test_a_review_finds_the_losing_move_and_waits_for_live_play(pool):
    review = Review(pool, Match(TICTACTOE, {}, RECORD.seed), STEPS, 1)
    await review.run()
    worst = review.report.decisions[0]
    assert (worst.step, worst.played, worst.preferred) == (4, "c1", "a3")
    assert (review.report.robot, review.report.unit) == ("search", "% chance of winning")
    assert worst.cost == 50

    turn, order = Position(TICTACTOE).play("@a1", "@b2", "@a2").turn(), []
    asked = [pool.appraise(TICTACTOE, "search", turn, ("@c1",)) for _ in range(2)]
    asked += [pool.think(TICTACTOE, "search", turn) for _ in range(2)]
    await gatherResults(d.addCallback(lambda _, n=n: order.append(n)) for n, d in enumerate(asked))
    assert order.index(1) > min(order.index(2), order.index(3))


def test_the_hearts_expert_values_cards_and_any_pass():
    table = Position(Hearts, stacked=[hands("QS AS KS AH KH 2C 3C 2D 3D 2H", "", "", "")])
    kept_the_queen = ("2C", "2D", "2H")
    worths = ROBOTS["expert"].valuation(table.turn(), kept_the_queen).worths
    assert min(worths, key=worths.get) == kept_the_queen != max(worths, key=worths.get)

    stacked = [hands("2C KS", "3C QS 2S", "4C 3S", "AC 4S")]
    table = Position(Hearts, {"passing": "none"}, stacked=stacked)
    turn = table.play("2C", "3C", "4C", "AC", "4S", "KS").turn()
    worths = ROBOTS["expert"].valuation(turn, ("2S",)).worths
    assert max(worths, key=worths.get) == ("QS",)
    assert worths["QS",] - worths["2S",] > 3


class Judge:
    """Stands in for the pool. Its verdicts wait until they are given."""

    RETRY = 5

    def __init__(self, clock):
        self.reactor, self.asked, self.count = clock, [], 0

    def appraise(self, game, robot, turn, played):
        self.count += 1
        self.asked.append(Deferred(self.asked.remove))
        return self.asked[-1]

    def give(self, verdict):
        while self.asked:
            self.asked.pop().callback(verdict)
            self.reactor.advance(0)


class Reviewed(Visitor):
    def __init__(self, steps=STEPS, **record):
        super().__init__()
        record = structs.replace(RECORD, **{"game": "tictactoe", "names": ["A", "B"], **record})
        self.store.finished = lambda id: succeed(StoredMatch(record, steps) if id != "no" else None)
        self.judge = Judge(self.clock)
        games, by_header = {"tictactoe": TICTACTOE}, lambda _, headers: headers["x-forwarded-for"]
        reviews = Reviews(self.store, games, self.judge, by_header)
        self.site = make_site(self.store, None, self.clock, games, reviews)

    def review(self, game="id1", seat=1, address=""):
        path = f"/api/games/{game}/review/{seat}"
        status, _, body = self.get(path, f"X-Forwarded-For: {address}")
        return status, json.loads(body) if status == 200 else body.decode()


def test_a_review_shows_its_progress_and_is_then_kept():
    visitor = Reviewed()
    visitor.review()
    _, report = visitor.review()
    assert (report["state"], report["done"], report["total"]) == ("working", 2, 6)
    visitor.judge.give(Verdict(("@a3",), 2.54, "points"))
    asked, (_, report) = visitor.judge.count, visitor.review()
    assert (report["state"], report["done"]) == ("done", 6)
    first = {"step": 2, "text": "Place your O", "played": "b2", "preferred": "a3", "cost": 2.5}
    assert report["decisions"][0] == first
    visitor.clock.advance(Reviews.KEPT_FOR - 1)
    assert visitor.review() == (200, report)
    assert visitor.judge.count == asked


def test_moves_that_a_robot_made_for_a_player_are_not_held_against_them():
    visitor = Reviewed([structs.replace(step, by="standin") for step in STEPS])
    visitor.review()
    assert visitor.review()[1]["state"] == "done"
    assert visitor.judge.count == 0


def test_a_review_stops_when_nobody_asks_after_it():
    visitor = Reviewed()
    for _ in range(3):
        visitor.review()
        visitor.clock.advance(Reviews.PATIENCE - 1)
    assert len(visitor.judge.asked) == visitor.judge.count == 1
    visitor.clock.advance(1)
    assert visitor.judge.asked == []
    assert visitor.review()[1]["state"] == "working"


def test_reviews_are_limited_for_an_address_and_in_all():
    visitor = Reviewed()
    statuses = [visitor.review(f"a{n}", address="192.0.2.1")[0] for n in range(5)]
    assert statuses == [200, 200, 200, 200, 429]
    statuses = [visitor.review(f"b{n}")[0] for n in range(13)]
    assert statuses == [200] * 12 + [503]
    assert visitor.review("a0", address="192.0.2.1")[0] == 200


@pytest.mark.parametrize(
    ("visitor", "asked", "status", "reason"),
    [
        ({}, {"game": "no"}, 404, "no finished game"),
        ({}, {"seat": 2}, 404, "seats are 0 to 1"),
        ({"game": "gone"}, {}, 409, "no longer has the rules"),
        ({"version": 9}, {}, 409, "no longer has the rules"),
        ({"steps": STEPS * 1000}, {}, 409, "too long"),
        ({"steps": [STEPS[0], STEPS[2]]}, {}, 409, "rules have changed"),
        ({}, {}, 409, "no robot can judge"),
    ],
)
def test_a_game_that_cannot_be_reviewed_says_why(visitor, asked, status, reason):
    visitor = Reviewed(**visitor)
    visitor.review(**asked)
    visitor.judge.give(None)
    found, words = visitor.review(**asked)
    assert (found, reason in words) == (status, True)


def test_a_review_is_tried_again_once_the_robots_are_back():
    visitor = Reviewed()
    visitor.judge.appraise = lambda *_: fail(Refusal("no robots", "unavailable"))
    visitor.review()
    assert visitor.review() == (503, "no robots\n")
    del visitor.judge.appraise
    visitor.clock.advance(Judge.RETRY)
    assert visitor.review()[0] == 200
