"""The club on each real store, and at two nodes: what memory cannot show."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing

import pytest

from gamehall.cli import main
from gamehall.client import Client, messages
from gamehall.kit import Refusal
from gamehall.kit.robots import at_random
from tests.cluster.support import Cluster, Player, together
from tests.postgres import sql
from tests.service.support import Classic, fetch
from tests.support import BIN, ROOT, Server, wait_for

ZED = "Zedekiah"


class Device(Client):
    until = Player.until

    def receive(self, timeout=None):
        return super().receive(timeout or 30)


class Hall:
    """Two nodes on PostgreSQL or, on SQLite, one that is both."""

    def __init__(self, folder, url):
        self.cluster = Cluster(folder, url or str(folder / "hall.sqlite"))
        self.shared = url is not None
        self.start()

    def start(self):
        cluster = self.cluster
        if self.shared:
            self.nodes = cluster.start(2)
        else:
            quick = "--pace=0", "--robot=hearts=random", "--option=hearts.deals=1"
            cluster.nodes.append(node := Server(cluster.folder, "--store", cluster.url, *quick))
            node.start()
            self.nodes = [node, node]

    def stop(self):
        together(Server.stop, list(set(self.nodes)))

    def device(self, node, key=None):
        self.cluster.clients.append(client := Device(f"127.0.0.1:{self.nodes[node].port}"))
        if key:
            client.sign_in(key)
        return client

    def get(self, path, **headers):
        status, body = fetch(self.nodes[1].port, path, headers=headers)
        assert status == 200, body
        return json.loads(body)

    def everything(self):
        """All that the store holds, as text. Stop it first."""
        if not self.shared:
            with closing(sqlite3.connect(self.cluster.url)) as db:
                names = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")
                return str([db.execute(f"SELECT * FROM {n}").fetchall() for [n] in list(names)])
        names = sql(self.cluster.url, "SELECT tablename FROM pg_tables WHERE schemaname = 'public'")
        return str([sql(self.cluster.url, f"SELECT * FROM {name}") for [name] in names])


@pytest.fixture(params=["sqlite", "postgres"])
def hall(request, tmp_path):
    url = request.getfixturevalue("postgres").new_database() if request.param != "sqlite" else None
    hall = Hall(tmp_path, url)
    yield hall
    hall.cluster.close()


def play_hearts(first, second):
    second.join(table=first.open(game="hearts").code)
    first.send(messages.ChatRequest(f"This is {first.member.name}"))
    first.send(messages.RobotRequest())
    together(lambda client: client.play(at_random), [first, second])


def test_a_members_life(hall, capsys, monkeypatch, tmp_path):
    # She signs up at one node, at a table of the other, and adds a device.
    zed, ann = hall.device(0), hall.device(1)
    zed_key = zed.sign_up(ZED)
    ann.join("Guest", slow := zed.open(game="four", days=2).code)
    ann_key = ann.sign_up("Ann")
    while not zed.until(messages.TableMessage).table.seats[1].member:
        pass
    with pytest.raises(Refusal, match="already called"):
        hall.device(0).sign_up("ANN")
    ann.send(messages.LinkRequest())
    link = ann.until(messages.LinkMessage).url
    assert main(["key", f"127.0.0.1:{hall.nodes[0].port}", "--link", link]) == 0
    laptop = hall.device(0, laptop_key := capsys.readouterr().out)
    assert main(["key", f"127.0.0.1:{hall.nodes[0].port}", "--link", link]) == 2
    assert "used already" in capsys.readouterr().err

    # The laptop revokes the first device, which loses its seat.
    laptop.send(messages.DevicesRequest())
    laptop.send(messages.RevokeRequest(laptop.until(messages.DevicesMessage).devices[0].id))
    ann.until(messages.GuestMessage)
    assert ann.table is None or ann.until(messages.LeftMessage)
    with pytest.raises(Refusal, match="not known"):
        hall.device(1, ann_key)
    zed.leave()

    # A rated game across the nodes, and a second that is left in play on the classic wire.
    ann = hall.device(1, laptop_key)
    play_hearts(zed, ann)
    [game] = wait_for(lambda: ann.mine().games, "the result", every=0.25)
    assert [seat.name for seat in game.seats[:2]] == [ZED, "Ann"]
    zed.leave()
    ann.leave()
    live = ann.open(game="hearts", days=1).code
    old = Classic(hall.nodes[0].port, "", {"Game-Key": zed_key, "Game-Table": live})
    old.send("6")
    old.expect("C3")
    old.socket.close()
    assert {table.code for table in zed.mine().tables} == {slow, live}
    standings = hall.get("/api/standings/hearts?from=2020-01-01")["rows"]
    assert len(standings) == 2 * game.seats[0].rated

    # He erases himself.
    zed.send(messages.EraseRequest("somebody else"))
    assert "give your name" in zed.until(messages.ErrorMessage).reason
    zed.send(messages.EraseRequest(ZED.upper()))
    zed.until(messages.GuestMessage)
    assert hall.get(f"/api/games/{game.id}")["names"][:2] == ["Former member", "Ann"]
    ann.play(at_random)
    mine = ann.mine()
    assert [[seat.name for seat in each.seats].count("Former member") for each in mine.games] == [
        1,
        1,
    ]
    assert ZED not in str(hall.get("/api/standings/hearts"))
    hall.stop()
    assert ZED not in (kept := hall.everything())
    assert "Ann" in kept

    # The hall moves to a new file, where she plays on from the terminal.
    assert main(["store", "copy", hall.cluster.url, str(tmp_path / "moved")]) == 0
    with Server(tmp_path, "--store=moved") as moved, Client(f"127.0.0.1:{moved.port}") as again:
        again.sign_in(laptop_key)
        assert again.mine().games == mine.games
        monkeypatch.setenv("GAMEHALL_KEY", laptop_key)
        command = [BIN / "gamehall", "play", f"127.0.0.1:{moved.port}", "--table", slow]
        said = subprocess.run(command, input="quit\n", capture_output=True, text=True, check=True)
        assert "Ann" in said.stdout
        wait_for(lambda: again.mine().tables[0].your_turn, "her turn", every=0.25)
        bot = [sys.executable, ROOT / "examples/bots/correspondent.py", f"127.0.0.1:{moved.port}"]
        assert subprocess.check_output(bot, text=True) == "Moved at Four in a row.\n"
