import re
import signal
import subprocess
import sys

import pytest
from msgspec import json

from gamehall.client import Client, messages
from gamehall.client.follow import follow
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit import Refusal, View, events
from gamehall.kit.match import Match
from gamehall.kit.robots import at_random, consult
from gamehall.plugins import find_games
from tests.support import EXAMPLES, ROOT, Server

GAMES = find_games(EXAMPLES).named


@pytest.mark.parametrize("name", GAMES)
def test_a_view_that_follows_events_is_the_one_that_the_table_would_send(name):
    match = Match(GAMES[name], {}, b"seed" * 8)
    views = {seat: View(totals=match.table.view.totals) for seat in (0, 1, None)}
    while match.result is None and match.steps < 200:
        if match.paused:
            step = match.resume()
        else:
            seat = min(match.table.prompts)
            step = match.answer(seat, consult(at_random, match.turn(seat)))
        whole = match.table.view
        for seat, view in views.items():
            for event in events.seen_by(seat, step.events, whole.places):
                follow(view, event, seat)
            assert view == whole.seen_by(seat)


def test_a_kit_robot_plays_game_after_game(address):
    with Client(address) as client:
        client.open("Ann", "hearts", robot="random", fill=True)
        for _ in range(2):
            assert sum(client.play(ROBOTS["steady"]).totals) in (26, 78)
            assert len(client.view.scores) == 1
            client.again()


def test_a_refusal_carries_its_cause(address):
    with Client(address) as client:
        with pytest.raises(Refusal) as refused:
            client.join("Ann", "nowhere")
        assert refused.value.cause == "not_found"
        client.open("Ann", fill=True)
        while client.prompt is None:
            client.receive(30)
        with pytest.raises(Refusal, match="pick 3, not 1"):
            client.answer(client.prompt.pieces[0])
        assert client.play(at_random).winners


def test_a_missing_server_is_a_refusal(form, deaf_port):
    with pytest.raises(Refusal, match="cannot reach a server"):
        Client(form.format(deaf_port))


def test_a_gap_asks_for_the_view_and_nothing_counts_until_it_comes(listener):
    def tell(*told):
        peer.sendall(b'{"type":"newer"}\n' + json.Encoder().encode_lines(told))
        assert tuple(client.receive(30) for _ in told) == told

    def step(n, caption):
        return messages.EventsMessage(n, [events.Note(caption)], [0], None)

    prompt = messages.PromptMessage(7, "Go?", None, (), 1, ("Yes",), "", None, False)
    with Client(str(listener.getsockname()[1])) as client, listener.accept()[0] as peer:
        tell(messages.SeatedMessage("t", 0, "secret"), messages.ViewMessage(0, View(), [], None))
        tell(step(1, "one"), step(3, "three"), step(4, "four"), prompt)
        assert (client.view.caption, client.prompt) == ("one", None)
        assert peer.recv(100) == b'{"type":"sync"}\n'
        tell(messages.ViewMessage(4, View(caption="four"), [0], None), step(5, "five"), prompt)
        assert (client.view.caption, client.prompt.choices) == ("five", ("Yes",))
        with pytest.raises(TimeoutError):
            client.receive(0)


def test_events_and_fields_of_a_later_release_are_passed_over(listener):
    later = [{"is": "confetti"}, {"is": "note", "text": "Hello", "colour": "red"}]
    step = {"type": "events", "n": 1, "events": later, "waiting": [], "clock": None, "mood": 1}
    told = messages.SeatedMessage("t", 0, "secret"), messages.ViewMessage(0, View(), [], None), step
    with Client(str(listener.getsockname()[1])) as client, listener.accept()[0] as peer:
        peer.sendall(json.Encoder().encode_lines(told))
        assert [client.receive(30) for _ in told][-1].events == [events.Note("Hello")]
        assert client.view.caption == "Hello"


def test_a_robot_plays_on_through_a_crash_of_the_server(tmp_path, form):
    def robot(turn):
        if server.starts == 1 and len(turn.view.places[turn.prompt.place]) == 9:
            server.stop(signal.SIGKILL)
            server.start()
        return ROBOTS["steady"](turn)

    with Server(tmp_path, "--pace", 0) as server, Client(form.format(server.port)) as client:
        client.open("Ann", options={"deals": 1}, robot="random", fill=True)
        assert sum(client.play(robot).totals) in (26, 78)
        assert server.starts == 2


def test_a_client_whose_seat_is_taken_back_does_not_fight_for_it(address):
    with Client(address) as first, Client(address) as second:
        first.open("Ann")
        second.resume(first.token)
        with pytest.raises(Refusal):
            first.play(at_random)
        assert (first.seat, second.seat) == (None, 0)


def test_the_bot_in_the_docs_is_the_example_and_plays_a_game(address):
    bot = ROOT / "examples/bots/bot.py"
    assert f"```python\n{bot.read_text()}```" in (ROOT / "docs/json-protocol.md").read_text()
    assert len(bot.read_text().splitlines()) <= 20
    said = subprocess.check_output([sys.executable, bot, address], text=True, timeout=60)
    assert sum(map(int, re.findall(r"\d+", said.partition("totals")[2]))) in (26, 78)
