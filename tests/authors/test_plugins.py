import re
import socket

import pytest
from twisted.plugin import getPlugins

from gamehall.games.hearts import Hearts
from gamehall.kit import IGame, Option, Refusal, Rules
from gamehall.kit.interfaces import validate
from gamehall.plugins import find_games, game_named
from tests.authors.support import GAME, gamehall, play_against_robots, write
from tests.support import Server

WIRE = """
from twisted.internet.protocol import Protocol
from zope.interface import implementer
from gamehall.wires.interfaces import IWire

class Shout(Protocol):
    def dataReceived(self, data):
        self.transport.write(data.upper())

@implementer(IWire)
class Wire:
    name = "shout"
    def recognises(self, start): return start.startswith(b"!")
    def connect(self, link): return Shout()

wire = Wire()
"""
FOLDER = {
    "plain.py": GAME.format(name="plain"),
    "random.py": GAME.format(name="shadow"),
    "typed on windows.PY": b"\xef\xbb\xbf" + GAME.format(name="dos").replace("\n", "\r\n").encode(),
    "a_helper.py": "from dataclasses import dataclass\n@dataclass\nclass Point:\n    x: 'int'\n",
    "helped.py": "import a_helper\n" + GAME.format(name="helped"),
    "variant.py": "from gamehall.games.hearts import Hearts\nclass V(Hearts): name = 'variant'\n",
    "wire.py": WIRE,
    "test_plain.py": "raise SystemExit",
    "setup.py": "raise SystemExit",
    "syntax.py": "def broken(:",
    "exits.py": "\nraise SystemExit('goodbye')",
    "imports.py": "import no_such_module",
    "nameless.py": "from gamehall.kit import Rules\nclass Game(Rules): pass",
    "partial.py": "from zope.interface import provider\nfrom gamehall.kit import IGame\n"
    "@provider(IGame)\nclass Game: name = 'partial'",
    "repeat.py": GAME.format(name="hearts"),
    "shouting.py": GAME.format(name="LOUD"),
}
INSTALLED = {
    "twisted/plugins/dropped.py": GAME.format(name="dropped"),
    "twisted/plugins/bad_drop_in.py": "1 / 0",
    "twisted/plugins/empty_drop_in.py": "class Game: name = 'empty'",
    "twisted/plugins/dropin.cache/unwritable": "",
    "pointed.py": GAME.format(name="pointed"),
    "whole_module.py": GAME.format(name="whole"),
    "some-1.dist-info/METADATA": "Name: some\nVersion: 1\n",
    "some-1.dist-info/entry_points.txt": "[gamehall.games]\npointed = pointed:Game\n"
    "twice = pointed:Game\nwhole = whole_module\nlost = nowhere:Game\nwrong = json:dumps\n",
}
LOADED = ["dropped", "pointed", "whole", "helped", "plain", "shadow", "dos", "variant"]
FAILURES = {
    "twisted.plugins.bad_drop_in": "ZeroDivisionError: division by zero (bad_drop_in.py, line 1)",
    "twisted.plugins.empty_drop_in": "nothing in it provides IGame",
    "entry point lost = nowhere:Game": "No module named 'nowhere'",
    "entry point wrong = json:dumps": "does not provide IGame",
    "folder/exits.py": "SystemExit: goodbye (exits.py, line 2)",
    "folder/imports.py": "No module named 'no_such_module'",
    "folder/nameless.py": "needs a name",
    "folder/partial.py": "IGame.seat_counts attribute was not provided",
    "folder/repeat.py": "the name hearts is taken by twisted.plugins.gamehall_games",
    "folder/shouting.py": "lower-case",
    "folder/syntax.py": "SyntaxError: invalid syntax (syntax.py, line 1)",
}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    site = tmp_path_factory.mktemp("plugins")
    write(site / "folder", FOLDER)
    write(site / "installed", INSTALLED)
    return site


@pytest.fixture(scope="module")
def listing(site):
    done = gamehall("games", "--plugins", "folder", cwd=site, path=site / "installed")
    assert (done.returncode, done.stderr) == (0, "")
    return done.stdout


def test_games_come_from_drop_ins_entry_points_and_folders_after_the_built_in_ones(listing):
    built_in = "hearts spades bazaar euchre gin holdem checkers four yacht"
    assert re.findall(r"^(\w+): ", listing, re.M) == [*built_in.split(), *LOADED]


def test_the_listing_gives_options_and_robots(listing):
    assert re.search(r"rounds=30 +Rounds in a game: a number from 1 to 1000", listing)
    assert re.search(r"bags=yes +Every ten bags cost 100: yes or no", listing)
    assert "robots: planner (default), easy, search, random" in listing


def test_each_broken_plugin_and_no_other_is_named_with_its_reason(listing):
    lines = listing.split("Plugins that failed to load:\n")[1].splitlines()
    reasons = dict(line.strip().split(": ", 1) for line in lines)
    assert list(reasons) == list(FAILURES)
    for source, reason in FAILURES.items():
        assert reason in reasons[source]


def test_the_server_logs_the_failures_and_serves_the_games_and_wires_that_loaded(site):
    with Server(site, "--plugins", "folder", "--store", "none", "--pace", 0) as server:
        assert play_against_robots(server.port, "helped")["winners"] == [0]
        with socket.create_connection(("127.0.0.1", server.port), timeout=60) as link:
            link.sendall(b"!hello")
            assert link.recv(100) == b"!HELLO"
    assert "Traceback" not in server.log
    for source in FAILURES:
        assert server.log.count(source) == source.startswith("folder")


def test_twisted_finds_the_built_in_games_as_plugins():
    assert {"hearts", "spades", "bazaar"} <= {game.name for game in getPlugins(IGame)}


def test_a_missing_folder_is_refused(tmp_path):
    with pytest.raises(Refusal, match="no folder of plugins"):
        find_games([tmp_path / "missing"])


def test_a_game_is_named_in_any_case_and_an_unknown_one_is_refused_with_the_known():
    games = find_games().named
    assert game_named(games, " HEARTS\n") is Hearts
    with pytest.raises(Refusal, match="no game 'chess'; there are: hearts, spades, bazaar"):
        game_named(games, "chess")


@pytest.mark.parametrize(
    ("attribute", "value", "reason"),
    [
        ("name", "a.b", "its name must be"),
        ("name", 7, "its name must be"),
        ("title", 7, "must be text"),
        ("version", "2", "version must be"),
        ("seat_counts", 2, "seat_counts must list"),
        ("seat_counts", (), "seat_counts must list"),
        ("seat_counts", (0, 2), "seat_counts must list"),
        ("options", {"size": 3}, "a sequence of Option"),
        ("options", [Option("seats", True, "")], "none may be seats"),
        ("options", [Option("a=b", True, "")], "an option's name"),
        ("robots", [print], "robots must map"),
        ("robots", {"Big Al": print}, "a robot's name"),
    ],
)
def test_an_attribute_that_the_hall_could_not_use_is_refused(attribute, value, reason):
    with pytest.raises(Refusal, match=reason):
        validate(type("Game", (Rules,), {"name": "game", attribute: value}))


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_a_file_in_another_encoding_is_told_to_save_as_utf_8(tmp_path, encoding):
    source = GAME.format(name="cafe").replace("win", "café")
    write(tmp_path, {"cafe.py": source.encode(encoding)})
    assert "save it as UTF-8" in gamehall("check", "cafe.py", cwd=tmp_path).stdout
