"""HTTP as clients speak it, and the limits on a connection."""

import pytest
from twisted.internet.defer import Deferred

from tests.web.support import Visitor

HEALTH = "GET /healthz HTTP/1.1\r\nHost: hall\r\n\r\n"
OK = 200, b"ok\n"


def test_a_connection_serves_one_request_after_another_until_it_is_idle(visitor):
    visitor.connect()
    for _ in range(20):
        visitor.more(HEALTH)
        assert visitor.reply()[::2] == OK
        visitor.clock.advance(4)
    assert not visitor.transport.disconnecting
    visitor.clock.advance(1)
    assert visitor.transport.disconnecting and not visitor.transport.disconnected


@pytest.mark.parametrize("head", ["HTTP/1.0", "HTTP/1.1\r\nConnection: close"])
def test_a_client_that_wants_one_reply_is_hung_up_on(visitor, head):
    assert visitor.send(f"GET /healthz {head}\r\n\r\n").disconnecting
    assert visitor.reply()[::2] == OK


@pytest.mark.parametrize(
    "sent",
    [
        "GET http://hall:1997/healthz HTTP/1.1\r\n\r\n",
        "GET HTTPS://[::1]/healthz?a=b HTTP/1.1\r\n\r\n",
        "GET /healthz HTTP/1.1\nHost: hall\n\n",
        "\r\n\r\nGET  /healthz  HTTP/1.1 \r\n\r\n",
        "GET /healthz HTTP/1.1\r\nContent-Length:\r\n 2\r\n\r\nhi",
        "GET /healthz HTTP/1.1\r\n" + "X: x\r\n" * 100 + "\r\n",
    ],
    ids=lambda sent: repr(sent[:40]),
)
def test_every_spelling_of_a_request_is_answered(visitor, sent):
    visitor.send(sent)
    assert visitor.reply()[::2] == OK


def test_a_whole_url_with_no_path_is_the_page(visitor):
    assert visitor.get("http://hall")[2] == visitor.get("/")[2]


def test_a_client_that_expects_to_be_told_to_go_on_is(visitor):
    transport = visitor.send("POST / HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2\r\n\r\n")
    assert transport.value() == b"HTTP/1.1 100 Continue\r\n\r\n"
    transport.clear()
    visitor.more("hi")
    status, headers, _ = visitor.reply()
    assert (status, headers["allow"]) == (405, "GET, HEAD")


@pytest.mark.parametrize(
    ("headers", "status", "reason"),
    [
        (["Content-Length: 1025", "Expect: 100-continue"], 413, b"1 KiB"),
        (["Content-Length:", "\t1025"], 413, b"1 KiB"),
        (["Content-Length: " + "9" * 5000, "Accept: */*"], 413, b"1 KiB"),
        (["Transfer-Encoding: chunked", "Accept: */*"], 413, b"1 KiB"),
        (["Cookie: " + "x" * 17_000], 431, b"16 KiB"),
        ([f"X-{n}: {'x' * 1000}" for n in range(17)], 431, b"16 KiB"),
        ([f"X-{n}: x" for n in range(100)], 431, b"100 headers"),
    ],
)
def test_a_request_past_a_limit_is_told_which(visitor, headers, status, reason):
    got, _, body = visitor.get("/", *headers, method="POST")
    assert (got, reason in body, visitor.transport.disconnecting) == (status, True, True)


@pytest.mark.parametrize("line", ["GET healthz HTTP/1.1", "GET / HTTP/2.0", "GET /\xe9 HTTP/1.1"])
def test_a_bad_request_line_is_told_so(visitor, line):
    visitor.send(f"{line}\r\n\r\n")
    assert visitor.reply()[::2] == (400, b"a request begins like GET / HTTP/1.1\n")


def test_a_client_that_half_closes_gets_every_reply():
    checks = []
    visitor = Visitor(lambda: checks.append(Deferred()) or checks[-1])
    transport = visitor.send(HEALTH * 2)
    visitor.channel.readConnectionLost()
    for check in checks:
        assert not transport.disconnecting
        check.callback(None)
        visitor.clock.advance(0)
    assert (transport.value().count(b"200 OK"), transport.disconnecting) == (2, True)


def test_a_pipeline_waits_for_its_client_to_read(visitor):
    visitor.connect()
    visitor.channel.pauseProducing()
    assert visitor.more(HEALTH * 50).value() == b""
    visitor.channel.resumeProducing()
    visitor.clock.advance(0)
    assert visitor.transport.value().count(b"200 OK") == 50


def test_a_client_that_only_sends_is_cut_off(visitor):
    visitor.connect()
    visitor.channel.pauseProducing()
    assert not visitor.more(HEALTH).disconnected
    assert visitor.more(HEALTH * 2000).disconnected


@pytest.mark.parametrize("before", ["", HEALTH])
def test_a_request_that_trickles_has_thirty_seconds(visitor, before):
    transport = visitor.send(before)
    visitor.more("GET / HTTP/1.1\r\n")
    for _ in range(30):
        assert not visitor.more("X: x\r\n").disconnected
        visitor.clock.advance(1)
    assert transport.disconnected


@pytest.mark.parametrize("version", ["1.0", "1.1"])
def test_a_client_that_does_not_read_has_thirty_seconds(visitor, version):
    transport = visitor.send(f"GET / HTTP/{version}\r\n\r\n")
    visitor.clock.pump([1] * 29)
    assert not transport.disconnected
    visitor.clock.advance(1)
    assert transport.disconnected
