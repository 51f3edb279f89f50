"""An event on two real nodes, of which one is killed in the middle of a round."""

import json
import signal
from concurrent.futures import ThreadPoolExecutor
from urllib.error import HTTPError
from urllib.request import urlopen

import pytest

from gamehall.client import messages as m
from tests.cluster.conftest import clock, cluster
from tests.events.support import from_exports, matches_by_round

__all__ = ["clock", "cluster"]


def get(node, path):
    with urlopen(f"http://127.0.0.1:{node.port}/api/{path}") as reply:
        return json.load(reply)


def ask(player, request, kind=m.EventMessage):
    player.send(request)
    while not isinstance(message := player.receive(), kind):
        assert not isinstance(message, m.ErrorMessage), message
    return message


def until(player, **wanted):
    while True:
        event = player.until(m.EventMessage).event
        if all(getattr(event, name) == value for name, value in wanted.items()):
            return event


def test_an_event_goes_on_when_a_node_is_killed(cluster, clock):
    doomed, heir = nodes = cluster.start(2)
    organiser, screen = cluster.player(doomed), cluster.player(heir)
    organiser.sign_up("Olive")
    assert cluster.admin(heir, "organiser", "Olive") == 0
    request = m.CreateEventRequest("Friday", "hearts", duplicate=True, rounds=2, pause=0)
    event = ask(organiser, request).event.id
    ask(screen, m.FollowRequest(event, standings=False))
    players, keys = [cluster.player(nodes[n % 2]) for n in range(8)], []
    for name, player in zip("ABCDEFGH", players, strict=True):
        keys.append(player.sign_up(f"Player {name}"))
        player.enter(event)
    ask(organiser, m.StartRoundRequest(event, 1))

    # Those at the doomed node come first, so that it has every table at which one of them sits.
    numbers = {player: until(player, you="play").table for player in players}
    for player in players[::2] + players[1::2]:
        ask(player, m.PlayRequest(event), m.PromptMessage)
        player.answer(player.prompt.pieces[:3])
    first = [player for player in players if numbers[player] != numbers[players[0]]]
    with ThreadPoolExecutor(len(players)) as pool:
        list(pool.map(lambda player: player.finish(), first))
        for node in nodes:
            with pytest.raises(HTTPError, match="409"):
                get(node, f"games/{first[0].match}")
        doomed.stop(signal.SIGKILL)
        clock.leave_only(heir)

        def play_on(key):
            player = cluster.player(heir)
            player.sign_in(key)
            while player.next_round(event):
                player.finish()
                player.shown.clear()

        list(pool.map(play_on, keys))
    until(screen, state="finished")

    standings = get(heir, f"events/{event}")["standings"]
    rounds = [[get(heir, f"games/{id}") for id in ids] for ids in matches_by_round(standings)]
    totals = {row["name"]: row["total"] for row in standings["rows"]}
    assert totals == pytest.approx(from_exports(rounds, totals))
    assert sum(totals.values()) == pytest.approx(800)
