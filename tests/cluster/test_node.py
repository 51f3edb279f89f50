"""When a node renews its lease, and when it may end another's."""

from types import SimpleNamespace

import pytest
from twisted.internet.address import IPv4Address
from twisted.internet.defer import fail, succeed

from gamehall.cluster.node import LocalNode
from gamehall.store.interfaces import StoreError
from tests.memory import Venue

pytestmark = pytest.mark.filterwarnings("ignore:Passing pyOpenSSL")  # As Twisted does.


class Leases:
    node, secret, down = 1, bytes(32), False

    def __init__(self, clock):
        self.clock = clock
        #: Whether each renewal was also to evict, by its time.
        self.renewals = {}

    def renew(self, address, taking, evict):
        if self.down:
            return fail(StoreError("it is down"))
        self.renewals[self.clock.seconds()] = evict
        return succeed([])


@pytest.fixture
def venue():
    venue = Venue()
    venue.leases = Leases(venue.clock)
    venue.wait(100)
    port = SimpleNamespace(getHost=lambda: IPv4Address("TCP", "127.0.0.1", 1998))
    LocalNode(venue.clock, venue.door, venue).start(port, "127.0.0.1")
    return venue


def test_a_node_renews_and_evicts_every_second(venue):
    venue.wait(3)
    assert venue.leases.renewals == {100: True, 101: True, 102: True, 103: True}


@pytest.mark.parametrize("trouble", ["frozen", "cut off"])
def test_a_node_that_was_out_of_touch_evicts_nobody_for_a_lease(venue, trouble):
    if trouble == "frozen":
        venue.clock.advance(3)
    else:
        venue.leases.down = True
        venue.wait(2)
        venue.leases.down = False
    venue.wait(7)
    assert [at for at, evict in venue.leases.renewals.items() if not evict] == [*range(103, 108)]
