"""Whichever node a player comes to, it is the same hall."""

import json
import re
import socket
import ssl
from functools import partial
from itertools import count

import pytest

from gamehall.client import classic, messages
from gamehall.cluster.nodelink import Arrival, Word, encode
from gamehall.kit import Refusal
from tests.cluster.support import Cluster, Play, Raw, together
from tests.postgres import sql
from tests.service.support import Classic
from tests.support import wait_for

codes = (f"CODE{n}" for n in count())


@pytest.fixture(scope="module")
def cluster(postgres, tmp_path_factory):
    nodes = Cluster(tmp_path_factory.mktemp("nodes"), postgres.new_database())
    try:
        nodes.start(3, "--option", "bazaar.seats=2", "--grace", 0.5, "--trust-proxy", "127.0.0.1")
        yield nodes
    finally:
        nodes.close()


@pytest.fixture
def nodes(cluster):
    yield cluster.nodes
    together(lambda client: client.close(), cluster.clients)
    owned = "SELECT code FROM gamehall_owners"
    wait_for(lambda: not sql(cluster.url, owned), "the nodes to let go of every table")


def test_four_players_on_two_nodes_finish_a_game(cluster, nodes):
    Play(cluster.table(nodes[:2])).ends_as_shown(nodes[2])


def test_nodes_that_race_to_open_a_code_open_one_table(cluster, nodes):
    for _ in range(8):
        code, players = next(codes), [cluster.player(node) for node in [*nodes, nodes[0]]]
        together(lambda p, code=code: p.join(f"P{id(p)}", code, create=True), players)
        assert sorted(player.seat for player in players) == [0, 1, 2, 3]


def test_matchmaking_fills_tables_from_all_nodes_at_once(cluster, nodes):
    players = [cluster.player(node) for node in nodes * 8]
    tables = together(lambda player: player.join(f"P{id(player)}").code, players)
    assert [tables.count(code) for code in set(tables)] == [4] * 6


def test_the_lobby_shows_every_nodes_public_tables(cluster, nodes):
    opened = [cluster.player(node).open("Ann", public=True).code for node in nodes[1:]]
    cluster.player(nodes[1]).open("Private")
    playing = cluster.player(nodes[2]).open("Bob", public=True, fill=True).code
    visitor = cluster.player(nodes[0])
    visitor.send(messages.LobbyRequest())
    assert [table.code for table in visitor.receive().tables] == [*opened, playing]
    assert visitor.join("Cat").code == opened[0]


def test_a_token_takes_its_seat_back_at_any_node(cluster, nodes):
    first = cluster.player(nodes[0])
    first.open("Ann", fill=True)
    for node in nodes[1], nodes[2], nodes[0]:
        second = cluster.player(node, websocket=True)
        second.resume(first.token)
        assert "taken back" in first.until(messages.LeftMessage).reason
        first.send(messages.PingRequest())
        first.until(messages.PongMessage)
        first = second
    first.finish()


def test_requests_sent_at_once_keep_their_order_from_node_to_node(cluster, nodes):
    here, there, yonder = (cluster.player(node).open("Ann").code for node in nodes)
    visitor = cluster.player(nodes[0])
    for request in [
        messages.JoinRequest("Ann", there),
        messages.JoinRequest("Bob", there),
        messages.PeekRequest(yonder),
        messages.PeekRequest(here),
        messages.JoinRequest("Bob", yonder),
        messages.LeaveRequest(),
        messages.WatchRequest(yonder),
        messages.WatchRequest("NOSUCH"),
        messages.SyncRequest(),
        messages.WatchRequest(there),
        messages.WatchRequest(here),
        messages.JoinRequest("Bob", yonder),
        messages.PingRequest(),
    ]:
        visitor.send(request)
    heard = []
    while not isinstance(message := visitor.receive(), messages.PongMessage):
        match message:
            case messages.SeatedMessage(code, seat):
                heard.append((code, seat))
            case messages.LobbyMessage([table]):
                heard.append(table.code)
            case messages.ErrorMessage(cause) | messages.LeftMessage(cause):
                heard.append(cause)
    assert heard == [
        "not_now", (there, 1), yonder, here, "not_now", "you have left the table", (yonder, None),
        "not_found", (there, None), (here, None), (yonder, 1),
    ]  # fmt: skip


def test_walking_out_at_another_node_gains_no_second_seat(cluster, nodes):
    code = cluster.player(nodes[0]).open("Ann", fill=True).code
    visitor = cluster.player(nodes[1])
    visitor.join("Bob", code)
    visitor.send(messages.LeaveRequest())
    visitor.until(messages.LeftMessage)
    with pytest.raises(Refusal, match="already have a seat"):
        visitor.join("Rob", code)


def test_a_player_who_drops_at_another_node_is_missed(cluster, nodes):
    host, visitor = cluster.player(nodes[0]), cluster.player(nodes[1])
    visitor.join("Bob", host.open("Ann").code)
    visitor.close()
    while host.until(messages.TableMessage).table.seats[1].status != "away":
        pass


def test_the_operators_commands_reach_a_table_at_any_node(cluster, nodes, capsys):
    host, visitor, other = (cluster.player(nodes[n]) for n in (0, 1, 1))
    code = visitor.join("Bob", host.open("Ann").code).code
    own = other.open("Cy").code
    assert cluster.admin(nodes[1], "tables", "--json") == 0
    where = {table["code"]: table["node"] for table in json.loads(capsys.readouterr().out)}
    assert where[code] != where[own]

    assert cluster.admin(nodes[1], "announce", "Tea is served") == 0
    assert cluster.admin(nodes[1], "remove", code, "nobody") == 2
    assert "whose people are: 1 Ann, 2 Bob" in capsys.readouterr().err
    assert cluster.admin(nodes[1], "remove", code, "ann") == 0
    assert "operator" in host.until(messages.LeftMessage).reason
    assert cluster.admin(nodes[1], "close", code) == 0
    assert "operator" in visitor.until(messages.LeftMessage).reason
    assert other.until(messages.NoticeMessage).text == "Tea is served"
    assert host.notices.count("Tea is served") == visitor.notices.count("Tea is served") == 1
    assert visitor.open("Bob").code != code


def test_a_flood_from_another_node_is_cut_off(cluster, nodes):
    code = cluster.player(nodes[0]).open("Ann").code
    login = b'{"type":"join","name":"Bob","table":"%b"}\n' % code.encode()
    with Raw(nodes[1], login) as raw:
        raw.until(b"seated")
        raw.socket.sendall(b'{"type":"games"}\n' * 500)
        assert b"too many messages" in raw.until()


def test_a_client_that_has_no_more_to_say_is_still_answered(cluster, nodes):
    code = cluster.player(nodes[0]).open("Ann").code
    with Raw(nodes[1], b'{"type":"join","name":"Bob","table":"%b"}\n' % code.encode()) as raw:
        raw.socket.shutdown(socket.SHUT_WR)
        assert b'"type":"seated"' in raw.until()


def test_a_classic_client_reaches_a_table_at_another_node(cluster, nodes):
    host = cluster.player(nodes[0])
    login = classic.request(" 1Bob", {"Game-Table": host.open("Ann").code})
    with Raw(nodes[1], login + classic.request(" 5héllo") + classic.request(" 9")) as raw:
        bodies = [body for _, body in classic.frames(raw.until(b"1 to 7"))[0]]
        assert [body[:7] for body in bodies] == [b" A21Ann", " Ihéllo"[:6].encode(), b" E002th"]
        assert host.until(messages.ChatMessage).text == "héllo"


def test_classic_and_json_players_play_a_deal_together_through_another_node(cluster, nodes):
    def play_classic(player):
        with player.socket:
            while not re.search(r"(?s)\nF\d.*\nG\d{12}$", "\n".join(player.bodies)):
                assert player.read(), "it was hung up on"
                if player.prompt:
                    player.answer()

    ann, dan = cluster.player(nodes[0]), cluster.player(nodes[1])
    dan.join("Dan", code := ann.open("Ann").code)
    others = [Classic(nodes[1].port, name, {"Game-Table": code}) for name in ("Bob", "Cy")]
    games = [ann.finish, dan.finish, *(partial(play_classic, player) for player in others)]
    result, *_ = together(lambda game: game(), games)
    assert dan.shown.keys() == ann.shown.keys()
    for player in others:
        assert sum(body[2:5] == "CU1" for body in player.bodies) == 52
        assert player.bodies[-1] == "G" + "".join(f"{total:03}" for total in result.totals)
        assert "point" in player.headers["Game-Notes"]


def test_the_owner_knows_a_players_real_address(cluster, nodes, capsys):
    code = cluster.player(nodes[0]).open("Ann").code
    login = classic.request("1Bob", {"Game-Table": code, "X-Forwarded-For": "203.0.113.7"})
    with Raw(nodes[1], login) as raw:
        raw.until(b"Bob")
        cluster.admin(nodes[0], "tables")
    assert "Bob (203.0.113.7)" in capsys.readouterr().out


def test_bazaar_clients_meet_across_nodes(nodes):
    with Raw(nodes[0], b'"Ann"') as ann, Raw(nodes[1], b'"Bob"') as bob:
        assert ann.until(b"\n").startswith(b'("Ann"') and bob.until(b"\n").startswith(b'("Bob"')
        for raw in ann, bob:
            raw.socket.sendall(b"(roll-die mauve)")
            assert b"Dismissed" in raw.until()


@pytest.mark.parametrize("tls", [False, True])
def test_a_node_serves_nobody_who_lacks_the_halls_secret(cluster, nodes, tls):
    [[address], *_] = sql(cluster.url, "SELECT address FROM gamehall_nodes")
    said = encode(
        [
            (Word.HELLO, 1, b""),
            (Word.ARRIVE, 1, encode(Arrival("json", "", ()))),
            (Word.REQUEST, 1, b'{"type":"ping"}'),
        ]
    )
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
    heard = b""
    with socket.create_connection(("127.0.0.1", int(address.split(":")[1])), timeout=30) as plain:
        try:
            link = context.wrap_socket(plain) if tls else plain
            link.sendall(len(said).to_bytes(4) + said)
            while data := link.recv(4096):
                heard += data
        except (ssl.SSLError, ConnectionError):
            pass
    assert b"pong" not in heard
