import gzip
import html
import io
import json
import re
import wave
from types import SimpleNamespace

import pytest
from twisted.internet.defer import Deferred, fail, succeed
from twisted.python.failure import Failure

from gamehall.hall.policy import Policy
from gamehall.store.export import export
from gamehall.store.interfaces import StoreError
from gamehall.store.records import StoredMatch
from gamehall.web.assets import CLIENT
from gamehall.web.site import make_site
from tests.store.support import STEPS
from tests.web.support import RECORD, Visitor

SOUND, GZIP = "/sounds/sound1.wav", "Accept-Encoding: gzip"


@pytest.mark.parametrize("path", ["/", "/healthz", "/api/games", "/sounds/sound1.wav", "/nothing"])
def test_every_reply_has_a_strict_policy(visitor, path):
    _, headers, _ = visitor.get(path)
    assert "server" not in headers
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


def test_our_code_is_served_without_its_comments_and_with_its_line_numbers(visitor):
    source, served = (CLIENT / "main.js").read_bytes(), visitor.get("/static/x/main.js")[2]
    assert len(served) < len(source) and not re.search(rb"(?m)^( |//|/\*)", served)
    for ours, theirs in zip(source.split(b"\n"), served.split(b"\n"), strict=True):
        assert ours.endswith(theirs)
    vendored = visitor.get("/static/x/vendor/preact.js")[2]
    assert vendored == (CLIENT / "vendor/preact.js").read_bytes()


def test_a_client_that_declines_gzip_gets_none(visitor):
    assert "content-encoding" not in visitor.get("/", "Accept-Encoding: gzip;q=0")[1]


def test_the_page_is_revalidated_and_this_releases_files_are_kept(visitor):
    _, headers, _ = visitor.get("/?from=a-friend")
    assert headers["cache-control"] == "no-cache"
    for tags in headers["etag"], f'W/{headers["etag"]}, "another"', "*":
        assert visitor.get("/", f"If-None-Match: {tags}")[::2] == (304, b"")
    assert visitor.get("/", 'If-None-Match: "another"')[0] == 200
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
    [
        "/sounds/sound7.wav",
        "/static/x/../../site.py",
        "/static/x/",
        "/api/games/id2",
        "/api",
        "/healthz/x",
    ],
)
def test_anything_else_is_not_found(visitor, path):
    assert visitor.get(path)[0] == 404


def test_health_fails_with_its_cause(visitor):
    assert visitor.get("/healthz")[::2] == (200, b"ok\n")
    sick = Visitor(lambda: fail(StoreError("the disk is full")))
    assert sick.get("/healthz")[::2] == (503, b"the disk is full\n")


def test_finished_games_are_listed_and_exported_without_their_table(visitor):
    listing, exported = visitor.get("/api/games")[2], visitor.get("/api/games/id1")[2]
    assert json.loads(listing)["games"] == [
        {
            "id": "id1",
            "game": "duel",
            "title": "Duel",
            "names": ["Ann", "<b>"],
            "members": [True, False],
            "ended": 20.0,
            "result": {"winners": [1], "totals": [0, 5]},
        }
    ]
    assert json.loads(exported)["seed"] == b"seed".hex()
    assert b"SECRET" not in listing + exported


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
        visitor.clock.advance(0)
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
    ("asked", "part"),
    [
        ("0-1", slice(0, 2)),
        ("100-", slice(100, None)),
        ("-10", slice(-10, None)),
        ("5-99999999", slice(5, None)),
        ("-99999999", slice(None)),
    ],
)
def test_a_part_of_a_sound_can_be_asked_for(visitor, asked, part):
    _, headers, whole = visitor.get(SOUND)
    assert headers["accept-ranges"] == "bytes"
    status, headers, body = visitor.get(
        SOUND, f"Range: bytes={asked}", f"If-Range: {headers['etag']}"
    )
    offsets = range(len(whole))[part]
    assert (status, body) == (206, whole[part])
    assert headers["content-range"] == f"bytes {offsets[0]}-{offsets[-1]}/{len(whole)}"


@pytest.mark.parametrize("asked", ["99999999-", "-0"])
def test_a_range_outside_the_file_is_refused(visitor, asked):
    status, headers, _ = visitor.get(SOUND, f"Range: bytes={asked}")
    assert (status, headers["content-range"]) == (416, f"bytes */{len(visitor.get(SOUND)[2])}")


@pytest.mark.parametrize(
    "headers",
    [
        ["Range: bytes=0-,0-,0-"],
        ["Range: bytes=9-1"],
        ["Range: bytes=-"],
        ["Range: \xff"],
        ["Range: bytes=0-1", 'If-Range: "older"'],
    ],
)
def test_any_other_range_gets_the_whole_once(visitor, headers):
    assert visitor.get(SOUND, *headers)[::2] == (200, visitor.get(SOUND)[2])


def test_a_long_export_is_made_and_sent_over_many_turns_of_the_reactor(visitor):
    stored, turns, call_later = StoredMatch(RECORD, STEPS * 100), [], visitor.clock.callLater
    visitor.store.finished = lambda match_id: succeed(stored)
    visitor.clock.callLater = lambda *call: turns.append(1) or call_later(*call)
    assert visitor.get("/api/games/id1")[2] == export(stored)
    assert len(turns) > len(stored.steps) / 200
    assert gzip.decompress(visitor.get("/api/games/id1", GZIP)[2]) == export(stored)


def test_slow_readers_of_an_export_share_it_and_are_sent_no_more_than_they_read(visitor):
    stored, reads = StoredMatch(RECORD, STEPS * 100), []
    visitor.store.finished = lambda match_id: reads.append(match_id) or succeed(stored)
    readers, sent = [], []
    for _ in range(3):
        visitor.connect()
        readers.append(visitor.channel)
        visitor.transport.write = lambda data: readers[-1].pauseProducing() or sent.append(data)
        visitor.more("GET /api/games/id1 HTTP/1.1\r\n\r\n")
    assert reads == ["id1"]
    assert 0 < sum(map(len, sent)) < len(export(stored)) / 2


def test_a_games_images_are_served_so_that_they_can_run_no_script():
    visitor = Visitor(duel=SimpleNamespace(art={"wolf.svg": "<svg><script/></svg>"}))
    status, headers, body = visitor.get("/art/duel/wolf.svg")
    assert (status, headers["content-type"], body) == (
        200,
        "image/svg+xml",
        b"<svg><script/></svg>",
    )
    assert {"default-src 'none'", "sandbox"} <= set(headers["content-security-policy"].split("; "))
    for path in "/art/duel/lamb.svg", "/art/chess/wolf.svg", "/art/duel/../duel/wolf.svg":
        assert visitor.get(path)[0] == 404


def test_the_page_can_be_installed_under_any_path_by_the_halls_title(visitor):
    policy = Policy(title='</title> & "$static"', welcome='"><b>$title')
    visitor.site = make_site(visitor.store, None, visitor.clock, policy=policy)
    [told] = re.findall(r'<body data-hall="([^"<>]*)">', visitor.get("/")[2].decode())
    assert json.loads(html.unescape(told))["welcome"] == policy.welcome
    assert b"<title>&lt;/title&gt; &amp; &quot;$static&quot;</title>" in visitor.get("/")[2]
    manifest = json.loads(visitor.get("/manifest.webmanifest")[2])
    assert (manifest["name"], manifest["start_url"]) == ('</title> & "$static"', "./")
    for name in "worker.js", *(icon["src"] for icon in manifest["icons"]):
        status, headers, _ = visitor.get(f"/{name}")
        assert (status, headers["cache-control"]) == (200, "no-cache")
