import gzip
import io
import json
import re
import wave

import h11
import pytest
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.python.failure import Failure

from gamehall.kit.view import Result
from gamehall.store.interfaces import StoreError
from gamehall.store.records import Ending, MatchRecord, StoredMatch
from gamehall.web.site import make_site

ENDING = Ending(20.0, ["Ann", "<b>"], Result((1,), (0, 5)))
RECORD = MatchRecord("id1", "SECRET", "duel", "Duel", 1, {}, b"seed", [], True, 10.0, ENDING)


class Store:
    def finished(self, match_id):
        return succeed(StoredMatch(RECORD, []) if match_id == RECORD.id else None)

    def recent(self, limit):
        return succeed([RECORD])


class Visitor:
    def __init__(self, healthy=lambda: succeed(None)):
        self.store = Store()
        self.site = make_site(self.store, healthy)
        self.site.reactor = self.clock = Clock()

    def send(self, data):
        self.channel, transport = self.site.buildProtocol(None), StringTransport()
        self.channel.makeConnection(transport)
        self.channel.dataReceived(data.encode("latin-1"))
        return transport

    def get(self, path, *headers, method="GET"):
        """The status, headers and body of a reply, which h11 must find well formed."""
        lines = [f"{method} {path} HTTP/1.1", "Host: hall", *headers, "", ""]
        transport = self.send("\r\n".join(lines))
        assert transport.disconnecting
        client = h11.Connection(h11.CLIENT)
        client.send(h11.Request(method=method, target="/", headers=[("Host", "hall")]))
        client.receive_data(transport.value())
        client.receive_data(b"")
        reply, body = client.next_event(), b""
        while isinstance(event := client.next_event(), h11.Data):
            body += event.data
        assert client.trailing_data[0] == b""
        return reply.status_code, {k.decode(): v.decode() for k, v in reply.headers}, body

    def files(self):
        return ["/" + path for path in re.findall(r'"(static/.*?)"', self.get("/")[2].decode())]


@pytest.fixture
def visitor():
    return Visitor()


@pytest.mark.parametrize("path", ["/", "/healthz", "/api/games", "/sounds/sound1.wav", "/nothing"])
def test_every_reply_has_a_strict_policy_and_closes(visitor, path):
    _, headers, _ = visitor.get(path)
    assert headers["connection"] == "close"
    assert headers["x-content-type-options"] == "nosniff"
    assert headers["content-security-policy"].startswith("default-src 'none'")
    assert not re.search(r"unsafe|\*|data:|http", headers["content-security-policy"])


def test_the_first_load_is_under_200_kb_compressed(visitor):
    size = 0
    for path in {"/", *visitor.files()}:
        status, _, body = visitor.get(path, "Accept-Encoding: gzip, br")
        assert (status, gzip.decompress(body)) == (200, visitor.get(path)[2])
        size += len(body)
    assert 20_000 < size < 200_000


def test_a_client_that_declines_gzip_gets_none(visitor):
    assert "content-encoding" not in visitor.get("/", "Accept-Encoding: gzip;q=0")[1]


def test_the_page_is_revalidated_and_this_releases_files_are_kept(visitor):
    _, headers, _ = visitor.get("/?from=a-friend")
    assert headers["cache-control"] == "no-cache"
    assert visitor.get("/", f"If-None-Match: {headers['etag']}")[::2] == (304, b"")
    assert "immutable" in visitor.get(visitor.files()[0])[1]["cache-control"]
    assert visitor.get("/static/another/main.js")[1]["cache-control"] == "no-store"


def test_head_has_the_length_and_no_body(visitor):
    status, headers, body = visitor.get("/", method="HEAD")
    assert (status, body, int(headers["content-length"])) == (200, b"", len(visitor.get("/")[2]))


def test_there_are_six_short_and_different_sounds(visitor):
    sounds = {visitor.get(f"/sounds/sound{n}.wav")[2] for n in range(1, 7)}
    assert len(sounds) == 6
    for sound in sounds:
        with wave.open(io.BytesIO(sound)) as file:
            assert 0.2 < file.getnframes() / file.getframerate() < 2


@pytest.mark.parametrize(
    "path",
    ["/sounds/sound7.wav", "/static/x/../../site.py", "/static/x/", "/api/games/id2", "/api", "*"],
)
def test_anything_else_is_not_found(visitor, path):
    assert visitor.get(path)[0] == 404


def test_health_fails_with_its_cause(visitor):
    assert visitor.get("/healthz")[::2] == (200, b"ok\n")
    sick = Visitor(lambda: fail(StoreError("the disk is full")))
    assert sick.get("/healthz")[::2] == (503, b"the disk is full\n")


def test_finished_games_are_listed_and_exported_without_their_table(visitor):
    listing, export = visitor.get("/api/games")[2], visitor.get("/api/games/id1")[2]
    assert json.loads(listing)["games"] == [
        {
            "id": "id1",
            "game": "duel",
            "title": "Duel",
            "names": ["Ann", "<b>"],
            "ended": 20.0,
            "result": {"winners": [1], "totals": [0, 5]},
        }
    ]
    assert json.loads(export)["seed"] == b"seed".hex()
    assert b"SECRET" not in listing + export


def test_a_failing_store_is_a_503_and_a_bug_a_500_without_its_details(visitor):
    visitor.store.recent = lambda limit: fail(StoreError("the store is down"))
    assert visitor.get("/api/games")[::2] == (503, b"the store is down\n")
    visitor.store.recent = lambda limit: fail(KeyError("inner workings"))
    assert visitor.get("/api/games")[::2] == (500, b"the server failed; its log says why\n")


def test_exports_take_turns_and_too_many_are_refused(visitor):
    reads = []
    visitor.store.finished = lambda match_id: reads.append(Deferred()) or reads[-1]
    for _ in range(101):
        visitor.send("GET /api/games/id1 HTTP/1.1\r\n\r\n")
    assert (len(reads), visitor.get("/api/games/id1")[0]) == (1, 503)
    for read in reads:  # Each lets the next begin.
        read.callback(None)
    assert len(reads) == 101


def test_nothing_is_written_to_a_client_that_left_while_the_store_worked(visitor):
    slow = Deferred()
    visitor.store.recent = lambda limit: slow
    transport = visitor.send("GET /api/games HTTP/1.1\r\n\r\n")
    visitor.channel.connectionLost(Failure(ConnectionError()))
    slow.callback([])
    assert transport.value() == b""
    assert visitor.clock.getDelayedCalls() == []


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ([], 405),
        (["Content-Length: 1025"], 413),
        (["Content-Length: " + "9" * 5000, "Accept: */*"], 413),
        (["Transfer-Encoding: chunked", "Accept: */*"], 413),
        (["Cookie: " + "x" * 17_000], 431),
        ([f"X-{n}: {'x' * 1000}" for n in range(17)], 400),
        ([f"X-{n}: x" for n in range(101)], 400),
    ],
)
def test_a_request_past_a_limit_is_refused_at_once(visitor, headers, status):
    assert visitor.get("/", *headers, method="POST")[0] == status


def test_a_second_request_on_a_connection_is_not_answered(visitor):
    transport = visitor.send("GET /healthz HTTP/1.1\r\n\r\n" * 2)
    assert transport.value().count(b"HTTP/1.1 200") == 1


@pytest.mark.parametrize("sent", ["GET / HTTP/1.1\r\n", "GET / HTTP/1.1\r\n\r\n"])
def test_a_client_that_stalls_in_sending_or_reading_is_cut_off(visitor, sent):
    transport = visitor.send(sent)
    visitor.clock.advance(29)
    assert not transport.disconnected
    visitor.clock.advance(1)
    assert transport.disconnected
