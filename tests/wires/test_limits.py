from ipaddress import ip_network

import pytest

from gamehall.hall.limits import AddressLimits
from gamehall.hall.room import Room
from gamehall.wires.admission import Admission
from gamehall.wires.connection import Connection
from tests.memory import Classic, Json, Venue, frame, play

pytestmark = pytest.mark.usefixtures("seeded")

HERE, THERE = "192.0.2.1", "192.0.2.2"


def test_connections_are_limited_in_all():
    venue = Venue(admission=Admission(connections=2))
    first, _, third = (Classic(venue) for _ in range(3))
    assert (third.heard(), third.closed) == (["E000the server is full; try again later"], True)
    first.drop()
    assert Classic(venue).ask("1Ann") == ["A11Ann234"]


def test_connections_are_limited_by_address_except_on_loopback():
    venue = Venue(admission=Admission(connections_per_address=2))
    clients = [Classic(venue, host) for host in (HERE, HERE, HERE, THERE, *["127.0.0.1"] * 3)]
    assert [n for n, client in enumerate(clients) if client.closed] == [2]
    clients[0].drop()
    assert not Classic(venue, HERE).closed


def test_an_ipv6_subscriber_is_one_address():
    count = Admission().counted_as
    assert count("2001:db8::1") == count("2001:db8::2") != count("2001:db8:0:1::1")
    assert (count("::ffff:" + HERE), count("::1")) == (HERE, "")


def test_a_forwarded_address_is_believed_only_from_a_trusted_proxy():
    venue = Venue(admission=Admission(proxies=(ip_network(HERE),)))
    forwarded = {"X-Forwarded-For": "198.51.100.9, 198.51.100.7"}
    assert Classic(venue, HERE).login("Ann", forwarded).link.address == "198.51.100.7"
    assert Classic(venue, THERE).login("Bob", forwarded).link.address == THERE


def test_tables_are_limited_by_address():
    venue = Venue(tables_per_address=2)
    first, _, third = (Json(venue, HERE).send("open", name="Ann") for _ in range(3))
    assert third.last["error"]["cause"] == "limit"
    first.send("leave")
    assert third.ask("open", name="Ann")[0]["type"] == "seated"


def test_leaving_games_behind_does_not_get_round_the_limit_on_tables():
    venue = Venue(tables_per_address=1)
    ann = Json(venue, HERE).send("open", name="Ann", fill=True).send("leave")
    assert ann.refusal("open", name="Ann")[0] == "limit"
    venue.wait(61)
    assert Json(venue, HERE).ask("open", name="Ann")[0]["type"] == "seated"


def test_restarting_cannot_fill_the_store():
    venue = Venue()
    ann = Classic(venue).login("Ann").write(frame("6"), frame("4") * 100)
    assert len(venue.store.matches) == 2
    venue.wait(5)
    ann.write(frame("4") * 100)
    assert len(venue.store.matches) == 3


def test_spectators_are_limited_and_do_not_trouble_each_other(monkeypatch):
    venue = Venue()
    monkeypatch.setattr(Room, "MOST", 3)
    ann = Json(venue).send("open", name="Ann")
    first, _, third = (Json(venue).send("watch", table=ann.code) for _ in range(3))
    assert third.last["error"]["cause"] == "limit"
    assert ann.listen().last["table"]["watchers"] == 2
    assert [message["type"] for message in first.heard()] == ["seated", "table"]


def test_a_connection_has_only_so_long_to_log_in():
    venue = Venue()
    silent, babbling, seated = Classic(venue), Classic(venue), Classic(venue).login("Ann")
    venue.wait(20)
    babbling.ask("9")
    venue.wait(12)
    assert babbling.heard() == ["E000you took too long to log in"]
    assert (silent.closed, babbling.closed, seated.closed) == (True, True, False)


def test_a_message_has_only_so_long_to_finish_however_it_trickles():
    venue = Venue()
    slow, tidy = Classic(venue).login("Ann"), Classic(venue).login("Bob")
    tidy.write(frame("5hi") + b"\r\n ")
    for byte in frame("5hi")[:8]:
        slow.write(bytes([byte]))
        venue.wait(4)
    assert slow.heard()[-1] == "E000you took too long to finish a message"
    assert (slow.closed, tidy.closed) == (True, False)


def test_clients_cannot_fill_the_log(logged):
    venue = Venue()
    for _ in range(2):
        Classic(venue).write(frame("3001oops") * 400)
    assert len(logged) == 500


def test_chat_has_a_rate():
    venue = Venue()
    ann = Classic(venue).login("Ann")
    assert [ann.ask("5hi")[0][:4] for _ in range(32)] == ["Ihi"] * 30 + ["E000"] * 2
    venue.wait(1)
    assert ann.ask("5hi") == ["Ihi"]


def test_a_burst_of_mistakes_is_answered_and_a_flood_is_cut_off():
    ann = Classic(Venue()).login("Ann")
    assert len(ann.write(frame("9") * 900).heard()) == 901
    assert "too many messages" in ann.write(frame("9") * 900).heard()[-1]
    assert ann.closed


@pytest.mark.parametrize("wire", [Classic, Json])
def test_a_flood_of_blank_lines_is_cut_off(wire):
    start = frame("1Ann") if wire is Classic else b'{"type": "ping"}'
    assert wire(Venue()).write(start, b"\n" * 60_000).closed


def test_a_client_that_guesses_at_its_prompts_is_never_slowed():
    ann = Classic(Venue()).login("Ann")
    ann.ask("6")
    for _ in range(80):
        ann.write(frame("2") * 20)
        assert play([ann], 1) == 1
    assert not ann.closed


def test_white_space_does_not_excuse_an_unfinished_head():
    venue = Venue()
    ann = Classic(venue).login("Ann").write(b"POST /gamehandler HTTP/1.0\r\n ")
    venue.wait(32)
    assert ann.closed


def test_reconnecting_gains_no_fresh_allowance_of_games():
    venue = Venue(grace=0)
    for _ in range(200):
        client = Json(venue, HERE).send("open", name="Ann", fill=True)
        client.drop()
    assert len(venue.store.matches) == 128
    assert "too many games unfinished" in client.last["error"]["reason"]
    assert Json(venue, THERE).ask("open", name="Bob")[0]["type"] == "seated"


def test_games_that_are_played_out_are_never_limited(monkeypatch):
    monkeypatch.setattr(AddressLimits, "GAMES", (2 / 64, 0))
    venue = Venue()
    for _ in range(4):
        ann = Json(venue, HERE).send("open", name="Ann", options={"deals": 1}, fill=True)
        assert play([ann]) == 14


def test_reconnecting_gains_no_fresh_allowance_of_requests():
    venue, refused = Venue(), 0
    for _ in range(6):
        client = Json(venue, HERE).write(b'{"type": "lobby"}\n' * 90)
        refused += sum(message["type"] == "error" for message in client.heard())
        client.drop()
    assert refused == 540 - 512
    venue.wait(60)
    assert Json(venue, HERE).ask("lobby")[0]["type"] == "lobby"


def test_looking_at_stored_tables_does_not_get_round_the_limit_on_tables():
    first = Venue()
    codes = [Json(first).send("open", name="Ann", fill=True).code for _ in range(3)]
    venue = Venue(store=first.store, tables_per_address=2)
    eve = Json(venue, HERE)
    for code in codes:
        assert eve.ask("peek", table=code)[0]["tables"][0]["seats"][0]["status"] == "away"
    assert not venue.rooms
    assert [eve.ask("watch", table=code)[0].get("cause") for code in codes] == [None, None, "limit"]


def test_a_burst_of_requests_is_answered_a_few_at_a_time():
    venue = Venue()
    code = Json(venue).send("open", name="Ann", fill=True).code
    eve, writes = Json(venue).send("watch", table=code), []
    eve.transport.write = writes.append
    eve.write(b'{"type": "sync"}\n' * 980)
    counts = [data.count(b'"type":"view"') for data in writes]
    assert sum(counts) == 980
    assert max(counts) <= Connection.AT_ONCE


def test_spectators_hear_of_a_vote_once_however_often_it_is_cast():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann")
    Json(venue).send("join", name="Bob", table=ann.code).send("robot")
    watcher = Json(venue).send("watch", table=ann.code)
    watcher.heard()
    ann.write(b'{"type": "again"}\n' * 30)
    assert [message["type"] for message in watcher.heard()] == ["table", "notice"]


def test_a_quiet_client_over_tcp_is_sent_a_heartbeat_within_every_minute():
    ann = Json(Venue()).send("open", name="Ann")
    for _ in range(5):
        ann.heard()
        ann.venue.wait(46)
        assert {"type": "heartbeat"} in ann.heard()


def test_what_begins_no_game_is_not_counted_as_one():
    venue = Venue(grace=0)
    for _ in range(130):
        client = Json(venue, HERE).send("open", name="Ann").send("again").send("leave")
    assert "error" not in client.last
