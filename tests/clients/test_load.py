import gc
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from wsproto import ConnectionType
from wsproto.connection import Connection
from wsproto.events import Ping, Pong, TextMessage

from gamehall.cli import main
from gamehall.client import classic
from gamehall.client.address import Address
from gamehall.kit import Refusal
from gamehall.load import WIRES, Crowd, Tally
from tests.support import wait_for


@pytest.mark.parametrize("game", ["hearts", "spades"])
@pytest.mark.parametrize("wire", WIRES)
def test_a_crowd_plays_game_after_game_and_counts_every_card(hall, wire, game):
    tallies = []

    def three_games():
        tallies.append(crowd.play(0.05))
        return sum(tally.games for tally in tallies) >= 3

    with Crowd(Address("127.0.0.1", hall.port), WIRES[wire], 0, game) as crowd:
        crowd.seat(1)
        assert not gc.isenabled()
        wait_for(three_games, "three games")
    assert gc.isenabled()
    assert not any(tally.refusals for tally in tallies)
    games, cards = sum(t.games for t in tallies), sum(t.cards for t in tallies)
    assert cards >= 52 * games - 1  # Seat 0 may hear of the end before the last card's player.
    assert game == "spades" or cards <= 52 * (games + 1)


def test_the_command_reports_cards_and_percentiles(hall, capsys):
    flags = "--tables 12 --think-ms 5 --seconds 1 --warmup 0.1 --wire WebSocket --json"
    assert main(["load", str(hall.port), *flags.split()]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report["cards_per_second"] == report["cards"] > 0
    assert 0 < report["latency_ms"]["p50"] <= report["latency_ms"]["p99"]


def test_percentiles_are_read_from_the_sorted_latencies():
    tally = Tally()
    tally.latencies.extend(range(100, -1, -1))
    assert tally.milliseconds(50, 99, 100) == [50_000, 99_000, 100_000]


@pytest.mark.parametrize("wire", WIRES)
def test_a_refused_seat_ends_the_run_with_the_reason(hall, wire, capsys):
    assert main(["load", str(hall.port), "--game", "snap", "--wire", wire, "--tables", "1"]) == 2
    assert "snap" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("flags", "reason"),
    [([], "cannot reach a server"), (["--tables", "0"], "more than 0"),
     (["--tables", "9" * 12], "open files")],
)  # fmt: skip
def test_what_stops_a_run_is_told_in_one_line(deaf_port, flags, reason, capsys):
    assert main(["load", str(deaf_port), *flags]) == 2
    [line] = capsys.readouterr().err.splitlines()
    assert reason in line


def test_a_silent_server_is_not_waited_for(listener, monkeypatch):
    monkeypatch.setattr("gamehall.load.crowd.PATIENCE", 0.1)
    crowd = Crowd(Address(*listener.getsockname()), WIRES["classic"], 0, "hearts")
    with crowd, pytest.raises(Refusal, match="gave no seat"):
        crowd.seat(1)


@pytest.mark.parametrize("size", [1, 7, 100_000])
def test_websocket_frames_of_every_length_are_read_however_they_are_cut(listener, size):
    server = Connection(ConnectionType.SERVER)
    reasons = ["x" * length for length in (0, 97, 98, 99, 300, 66_000 if size > 1 else 1)]
    errors = [TextMessage(json.dumps({"type": "error", "reason": each})) for each in reasons]
    stream = b"".join(map(server.send, [*errors, Ping(b"there?")]))

    player = WIRES["websocket"](Crowd(Address(*listener.getsockname()), None, 0, "hearts"), "Ann")
    heard, rest = [], b""
    player.upgraded, player.refused = True, heard.append
    with player.socket, listener.accept()[0] as peer:
        for at in range(0, len(stream), size):
            rest = player.read(rest + stream[at : at + size])
        server.receive_data(peer.recv(100))
    assert (heard, rest, list(server.events())) == (reasons, b"", [Pong(b"there?")])


@settings(derandomize=True, max_examples=50, deadline=None)
@given(
    st.lists(st.binary() | st.just(b"IHTTP/1.0\r\nContent-Length: 1\r\n\r\n")), st.integers(1, 99)
)
def test_classic_frames_are_read_however_they_are_cut(bodies, size):
    head = b"HTTP/1.0 200 OK\r\nGame-Names: a,,,\r\nContent-Length: %d\r\nGame-From: 1\r\n\r\n"
    sent = [(head % len(body), body) for body in bodies]
    stream, heard, rest = b"".join(map(b"".join, sent)), [], b""
    for at in range(0, len(stream), size):
        frames, rest = classic.frames(rest + stream[at : at + size])
        heard += frames
    assert (heard, rest) == (sent, b"")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("cards.test:80", "cards.test:80"), (" 2000 ", "127.0.0.1:2000"), (":2000", "127.0.0.1:2000"),
     ("Cards.test", "cards.test:1997"), ("http://cards.test:8/", "cards.test:8"),
     ("[::1]:5", "[::1]:5")],
)  # fmt: skip
def test_an_address_is_read_as_people_type_it(typed, meant):
    assert str(Address.parse(typed)) == meant


@pytest.mark.parametrize(
    "typed", ["cards.test:port", "70000", "[::1", "a..b", "https://cards.test"]
)
def test_what_is_no_address_is_refused(typed):
    with pytest.raises(Refusal):
        Address.parse(typed)
