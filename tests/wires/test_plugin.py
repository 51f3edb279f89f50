"""The manual's wire, which is written on the public interface alone."""

import re
import socket
import sys

import pytest

from gamehall.plugins import discover
from gamehall.wires.interfaces import IWire
from tests.memory import Client, Json, Venue
from tests.support import ROOT, Server

pytestmark = pytest.mark.usefixtures("seeded")

(SOURCE,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs/wires.md").read_text(), re.S)


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "plain_words.py").write_text(SOURCE)
    return tmp_path


def test_it_imports_only_what_is_public():
    assert set(re.findall(r"from (gamehall\S*) import", SOURCE)) == {
        "gamehall.kit",
        "gamehall.wires",
    }


def test_it_shares_a_table_with_other_wires(folder, monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    venue = Venue(options={"hearts": {"deals": 1}})
    venue.door.wires.append(discover(IWire, "gamehall.wires", [folder]).named["words"])
    ann = Json(venue).send("join", name="Ann")
    bob = Client(venue).write(b"HELLO Bob\r\n", b"\r\ndance\n")
    assert bob.read().decode().splitlines() == ["You have seat 1.", "No: there is no such word"]
    ann.send("robot")
    assert bob.read().startswith(b"Pass")
    assert bob.write(b"play AS\n").read() == b"No: pick 3, not 1\n"


def test_a_whole_game_is_played_on_it(folder):
    flags = "--plugins", folder, "--pace=0", "--fill-after=0", "--robot=hearts=random"
    with (
        Server(folder, *flags, "--option=hearts.deals=1") as server,
        socket.create_connection(("127.0.0.1", server.port), 60) as link,
    ):
        link.sendall(b"hello Ann\n")
        moves = 0
        for line in link.makefile():
            if asked := re.search(r"pick (\d) of (.*)", line):
                link.sendall(f"play {' '.join(asked[2].split()[: int(asked[1])])}\n".encode())
                moves += 1
    assert (moves, line.split(":")[0]) == (14, "The totals")
