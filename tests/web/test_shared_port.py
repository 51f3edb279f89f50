"""Where the web meets the wires, on one connection."""

from ipaddress import ip_network

import pytest
from twisted.internet.defer import succeed

from gamehall.web.site import make_site
from gamehall.wires.admission import Admission
from tests.memory import Client, Venue

PROXY = "10.0.0.5"
UPGRADE = (
    "Upgrade: websocket\r\nConnection: Upgrade\r\nSec-WebSocket-Version: 13\r\n"
    "Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
)


def request(path, client="192.0.2.1", more=""):
    return f"GET {path} HTTP/1.1\r\nHost: hall\r\nX-Forwarded-For: {client}\r\n{more}\r\n".encode()


def status(client, *what):
    return int(client.write(request(*what)).read().split()[1])


@pytest.fixture
def venue(logged):
    venue = Venue(admission=Admission(connections_per_address=1, proxies=(ip_network(PROXY),)))
    venue.door.site = make_site(venue.store, lambda: succeed(None), venue.clock)
    return venue


def test_a_busy_connection_outlives_the_time_to_log_in(venue):
    client = Client(venue)
    for _ in range(20):
        assert (status(client, "/healthz"), client.closed) == (200, False)
        venue.wait(4)
    venue.wait(1)
    assert client.closed


@pytest.mark.parametrize("path", ["/ws", "http://hall/ws"])
def test_a_kept_connection_can_become_a_websocket_and_then_has_its_time_to_log_in(venue, path):
    client = Client(venue)
    assert status(client, "/healthz") == 200
    assert status(client, path, "192.0.2.1", UPGRADE) == 101
    venue.wait(29)
    assert not client.closed
    venue.wait(2)
    assert b"too long to log in" in client.read()


def test_an_upgrade_cannot_overtake_an_earlier_reply(venue):
    replies = Client(venue).write(request("/healthz") + request("/ws", more=UPGRADE)).read()
    assert replies.index(b"200 OK") < replies.index(b"400 Bad Request")


def test_a_proxys_connection_counts_as_the_client_that_upgrades_it(venue):
    kept = Client(venue, PROXY)
    assert status(kept, "/healthz", "192.0.2.1") == 200
    assert status(kept, "/ws", "192.0.2.2", UPGRADE) == 101
    assert status(Client(venue, PROXY), "/ws", "192.0.2.1", UPGRADE) == 101
    assert status(Client(venue, PROXY), "/ws", "192.0.2.2", UPGRADE) == 503


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("192.0.2.1:4711", "192.0.2.1:4712"),
        ("[2001:db8::1]:4711", "2001:db8::1"),
        ("192.0.2.1", f"192.0.2.1:1, {PROXY}:2"),
    ],
)
def test_a_forwarded_address_counts_whatever_its_port(venue, first, second):
    assert status(Client(venue, PROXY), "/ws", first, UPGRADE) == 101
    assert status(Client(venue, PROXY), "/ws", second, UPGRADE) == 503
