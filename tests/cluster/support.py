"""Real nodes on one database, and players who remember all that they were shown."""

import json
import re
import socket
from concurrent.futures import ThreadPoolExecutor
from threading import Semaphore
from urllib.request import urlopen

import msgspec

from gamehall.cli import main
from gamehall.client import Client, messages
from gamehall.kit.robots import at_random
from tests.postgres import PASSWORD, sql
from tests.support import Server, wait_for


class Cluster:
    def __init__(self, folder, url):
        self.folder, self.url, self.nodes, self.clients = folder, url, [], []

    def start(self, count, *flags):
        flags = "--pace", 0, "--robot", "hearts=random", "--option", "hearts.deals=1", *flags
        env = {"GAMEHALL_STORE": self.url}
        flags = "--admin", 0, *flags
        nodes = [Server(self.folder, *flags, env=env, clocked=True) for _ in range(count)]
        self.nodes += nodes
        together(Server.start, nodes)
        wait_for(lambda: self.taking() >= count, "the nodes to join")
        return nodes

    def admin(self, node, *words):
        port = re.search(r"Admin at \S+:(\d+)", node.log)[1]
        key = self.folder / "gamehall-admin.key"
        return main(["admin", "--admin", port, "--admin-key", str(key), *words])

    def taking(self):
        return sql(self.url, "SELECT count(*) FROM gamehall_nodes WHERE taking")[0][0]

    def player(self, node, websocket=False):
        port = getattr(node, "port", node)
        self.clients.append(
            Player(f"ws://127.0.0.1:{port}/ws" if websocket else f"127.0.0.1:{port}")
        )
        return self.clients[-1]

    def table(self, nodes, options=None):
        """Four players, dealt round these nodes. The first of the nodes owns the table."""
        players = [self.player(nodes[n % len(nodes)], websocket=n > 1) for n in range(4)]
        code = players[0].open("Ann", options=options).code
        for player, name in zip(players[1:], ["Bob", "Cat", "Dan"], strict=True):
            player.join(name, code)
        return players

    def close(self):
        for node in self.nodes:
            if node.process is not None:
                node.process.kill()
                node.process.wait()
        together(Client.close, self.clients)
        for log in self.folder.glob("*.log"):
            text = log.read_text()
            assert "Traceback" not in text and PASSWORD not in text, text


class Player(Client):
    def __init__(self, address):
        super().__init__(address)
        #: The events that this player was told, by step.
        self.shown = {}
        self.notices = []
        self.match = None

    def move_to(self, node):
        """Where to come back to, when the connection is next lost."""
        self._address = self._address.replace(self._port(), f":{node.port}")

    def _port(self):
        return ":" + self._address.rpartition(":")[2].removesuffix("/ws")

    def finish(self):
        return self.play(at_random)

    def until(self, kind):
        while not isinstance(message := self.receive(30), kind):
            pass
        return message

    def receive(self, timeout=None):
        match message := super().receive(timeout or 60):
            case messages.EventsMessage(n, events):
                assert n not in self.shown, "a step was played twice"
                self.shown[n] = json.loads(msgspec.json.encode(events))
            case messages.ViewMessage(n):
                assert n >= max(self.shown, default=0), "a step that was shown is lost"
            case messages.NoticeMessage(text):
                self.notices.append(text)
            case messages.TableMessage():
                self.match = message.match
        return message


class Play:
    """Games going on in the background, a few moves at a time, so that they last a test out."""

    def __init__(self, players):
        self.players = players
        self._allowed = {player: Semaphore(0) for player in players}
        pool = ThreadPoolExecutor(len(players))
        self._games = [pool.submit(self._play, player) for player in players]
        pool.shutdown(wait=False)

    def _play(self, player):
        def robot(turn):
            assert self._allowed[player].acquire(timeout=90), "no move was allowed"
            return at_random(turn)

        return player.play(robot)

    def allow(self, moves=8):
        """Let each player make so many more moves."""
        for allowed in self._allowed.values():
            allowed.release(moves)

    def goes_on(self):
        """Wait until everyone has been shown a trick more. They are then still making moves."""

        def further():
            for game in self._games:
                assert not game.done(), game.result()
            return all(len(player.shown) > count + 4 for player, count in before)

        before = [(player, len(player.shown)) for player in self.players]
        self.allow()
        wait_for(further, "play to go on", every=0.001)

    def ends_as_shown(self, node):
        """Every game ends, and its record has all that anyone was shown."""
        self.allow(1000)
        for player, game in zip(self.players, self._games, strict=True):
            result = game.result(90)
            with urlopen(f"http://127.0.0.1:{node.port}/api/games/{player.match}") as reply:
                record = json.load(reply)
            assert record["result"]["totals"] == list(result.totals)
            for n, events in player.shown.items():
                seen = [event for event in events if "?" not in event.get("pieces", ())]
                assert all(event in record["steps"][n - 1]["events"] for event in seen)


class Raw:
    def __init__(self, node, data):
        self.socket = socket.create_connection(("127.0.0.1", node.port), timeout=30)
        self.socket.sendall(data)
        self.heard = b""

    def __enter__(self):
        return self

    def __exit__(self, *error):
        self.socket.close()

    def until(self, text=None):
        """All that is heard up to this text or, with none, up to the close."""
        while text is None or text not in self.heard:
            data = self.socket.recv(65536)
            assert data or text is None, self.heard
            if not data:
                break
            self.heard += data
        return self.heard


def together(function, things):
    with ThreadPoolExecutor(max(1, len(things))) as pool:
        return list(pool.map(function, things))
