"""A node that keeps its lease, but that another node cannot hear."""

from types import SimpleNamespace

import msgspec
import pytest
from twisted.internet.defer import Deferred
from twisted.internet.protocol import Factory, connectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.protocols.tls import TLSMemoryBIOFactory

from gamehall.cluster.calls import Calls
from gamehall.cluster.front import Relays
from gamehall.cluster.nodelink import NodeLink, tls_options
from gamehall.hall.directory import Elsewhere
from gamehall.hall.messages import PingRequest
from gamehall.hall.news import News
from gamehall.store.leases import Node
from gamehall.wires.json.lines import LinesWire


class End(NodeLink):
    def __init__(self, clock):
        super().__init__(clock)
        self.socket = StringTransport()
        self.makeConnection(self.socket)

    def heard(self, word, number, data):
        pass

    def pass_to(self, other):
        other.dataReceived(self.socket.value())
        self.socket.clear()


def test_an_idle_link_lasts_and_a_silent_one_is_dropped():
    clock = Clock()
    one, two = End(clock), End(clock)
    for _ in range(3 * NodeLink.SILENCE):
        clock.advance(1)
        one.pass_to(two)
        two.pass_to(one)
    assert not one.socket.disconnected and not two.socket.disconnected
    clock.pump([1] * NodeLink.SILENCE)
    assert one.socket.disconnected and two.socket.disconnected
    assert not clock.getDelayedCalls()


@pytest.mark.filterwarnings("ignore:Passing pyOpenSSL")  # As Twisted does.
def test_a_link_that_has_closed_can_still_be_dropped():
    """As it is when its node stops while another's renewal is under way."""
    clock = Clock()
    link = NodeLink(clock)
    nodes = Factory.forProtocol(lambda: link)
    tls = TLSMemoryBIOFactory(tls_options(bytes(32)), False, nodes, clock).buildProtocol(None)
    tls.makeConnection(StringTransport())
    tls.connectionLost(connectionDone)
    link.drop()
    assert not clock.getDelayedCalls()


def test_a_login_for_a_node_that_never_answers_is_refused_and_logged(logged, monkeypatch):
    async def connect(self, link, node):
        link.makeConnection(StringTransport())

    def handle(message):
        raise Elsewhere(node)

    monkeypatch.setattr(Relays, "_connect", connect)
    clock, node, failures = Clock(), Node(2, "10.0.0.2:1998", True), []
    player = SimpleNamespace(
        gone=False, relay=None, address="", seen=(), member=None, serve=handle, wire=LinesWire
    )
    relays = Relays(clock, SimpleNamespace(node=1), None)
    Deferred.fromCoroutine(relays.seek(player, PingRequest(), node)).addErrback(failures.append)
    clock.pump([0.25] * 100)
    assert [failure.value.cause for failure in failures] == ["unavailable"]
    assert "10.0.0.2:1998: it has said nothing" in logged[0]


def test_a_call_that_gets_no_reply_is_given_up():
    clock, node, failures = Clock(), Node(2, "10.0.0.2:1998", True), []
    calls = Calls(clock, None, lambda node: SimpleNamespace(call=lambda call: Deferred()))
    Deferred.fromCoroutine(calls.ask(node, "tables", b"")).addErrback(failures.append)
    clock.advance(4.9)
    assert not failures
    clock.advance(0.2)
    assert [each.value.reason for each in failures] == ["node 2 at 10.0.0.2:1998 does not answer"]


@pytest.mark.parametrize(
    "line",
    [
        '{"type":"Played","seat":1,"card":"QS","left":1,"hand":["2C"],"taker":3,"notes":null}',
        '{"type":"Swept","seats":[0,1,2,3],"notes":["",{"3":"13 points"}],"totals":[0,0,13,13]}',
        '{"type":"Shown","step":{"type":"events","n":2,"events":[],"waiting":[0],"clock":null},'
        '"places":{},"notes":["Passing left",{}]}',
    ],
)
def test_what_an_earlier_node_tells_a_classic_player_is_understood(line):
    assert msgspec.json.encode(msgspec.json.decode(line, type=News)).startswith(line[:-1].encode())
