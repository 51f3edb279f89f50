"""A step's bytes are made once for all who share a voice, and nobody can tell."""

import json
import re

import pytest
from wsproto import events

from gamehall.wires.classic import ClassicWire
from gamehall.wires.json.lines import LinesWire
from gamehall.wires.json.websocket import WebSocketWire
from tests.memory import Classic, Json, Venue, frame, play
from tests.wires.test_websocket import Socket

pytestmark = pytest.mark.usefixtures("seeded")


def mixed_table(game, margins):
    """Classic clients with these margins, JSON ones in the other seats, and four spectators."""
    venue = Venue()
    players = [Json(venue).send("open", name="Ann", game=game)]
    code = players[0].code
    for n, margin in enumerate(margins):
        players.append(Classic(venue).write(frame(f"{margin}1Old{n}", {"Game-Table": code})))
    while len(players) < 4:
        players.append(Json(venue).send("join", name=f"New{len(players)}", table=code))
    watchers = [Json(venue).send("watch", table=code) for _ in range(2)]
    sockets = [Socket(venue) for _ in range(2)]
    for socket in sockets:
        socket.ask(events.TextMessage(json.dumps({"type": "watch", "table": code})))
    return players, watchers, sockets


def steps_heard(game, margins):
    players, watchers, sockets = mixed_table(game, margins)
    assert play(players, 100) == 100
    heard = [[message.data for message in socket.heard()] for socket in sockets]
    for client in *players, *watchers:
        if isinstance(client, Classic):
            frames = client.listen().frames
            heard.append([(headers.get("Game-Notes"), body) for _, headers, body in frames])
        else:
            heard.append([each for each in client.heard() if each["type"] == "events"])
    return heard


@pytest.mark.parametrize("game", ["hearts", "spades"])
@pytest.mark.parametrize("margins", [(), ("", ""), ("", " ", ""), (" ", " ", "")], ids=repr)
def test_everyone_hears_what_a_wire_with_no_voice_would_tell(game, margins, seeded, monkeypatch):
    shared = steps_heard(game, margins)
    assert all(len(each) > 100 for each in shared)
    for wire in ClassicWire, LinesWire, WebSocketWire:
        monkeypatch.setattr(wire, "voice", "")
    seeded()
    assert steps_heard(game, margins) == shared


def test_only_the_player_of_a_card_is_shown_the_rest_of_the_hand():
    players, *_ = mixed_table("hearts", ("", "", ""))
    play(players, 56)
    for client in players[1:]:
        shown = {found[1] for body in client.heard() if (found := re.match(r"B(\d)HU", body))}
        assert shown == {str(client.seat)}


def test_nothing_follows_a_goodbye_though_the_others_are_told_more():
    players, _, (_, leaving) = mixed_table("hearts", ())
    play(players, 9)  # The next step hides nothing.
    leaving.heard()
    lead = next(player for player in players if player.listen().prompt)
    leaving.link.dataReceived(leaving.peer.send(events.CloseConnection(1000)))
    lead.answer()
    assert leaving.read() == b"\x88\x02\x03\xe8"
