from twisted.internet.defer import Deferred

from gamehall.admin.health import Health
from tests.memory import MemoryStore, Venue


class SlowStore(MemoryStore):
    def __init__(self):
        super().__init__()
        self.checks = []

    def check(self):
        self.checks.append(Deferred())
        return self.checks[-1]


def ask(health, answers):
    Deferred.fromCoroutine(health.check()).addCallbacks(
        lambda _: answers.append("ok"), lambda failure: answers.append(failure.getErrorMessage())
    )


def test_one_check_of_the_store_serves_everyone_for_a_second():
    venue, answers = Venue(store=SlowStore()), []
    health = Health(venue.hall)
    ask(health, answers)
    ask(health, answers)
    venue.store.checks[0].callback(None)
    venue.wait(0.9)
    ask(health, answers)
    assert (answers, len(venue.store.checks)) == (["ok"] * 3, 1)
    venue.wait(0.2)
    ask(health, answers)
    assert len(venue.store.checks) == 2


def test_a_store_that_hangs_fails_the_check_and_is_not_asked_again_meanwhile():
    venue, answers = Venue(store=SlowStore()), []
    health = Health(venue.hall)
    for _ in range(2):
        ask(health, answers)
        venue.wait(Health.PATIENCE)
    [check] = venue.store.checks
    check.callback(None)
    ask(health, answers)
    assert answers == ["the store is not answering"] * 2 + ["ok"]
