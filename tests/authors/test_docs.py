"""The tutorial's files are written as it says, and its commands are run."""

import re
import shlex

import pytest

from gamehall import kit, testing
from gamehall.games.hearts import Hearts
from tests.authors.support import gamehall, play_against_robots, python, write
from tests.support import ROOT, Server

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text()
REFERENCE = (ROOT / "docs" / "kit.md").read_text()


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page, re.M | re.S)


def arguments(command):
    [line] = [block for block in blocks(TUTORIAL, "sh") if block.startswith(command)]
    return shlex.split(line.removeprefix(command))


@pytest.fixture
def folder(tmp_path):
    files = {}
    for name, code in blocks(TUTORIAL, 'python title="([^"]+)"'):
        files[name] = files.get(name, "") + code + "\n"
    write(tmp_path, files)
    return tmp_path


def test_the_tutorials_game_plays_against_its_robot(folder):
    with Server(folder, *arguments("twistd -n gamehall"), "--pace", 0) as server:
        result = play_against_robots(server.port, "sevens")
    [winner] = result["winners"]
    assert result["totals"][winner] == sum(result["totals"]) >= 3


def test_the_tutorials_tests_pass(folder):
    assert "2 passed" in python(*arguments("python"), cwd=folder).stdout


def test_the_tutorials_leak_is_caught(folder):
    game, [leak] = folder / "mygames" / "sevens.py", blocks(TUTORIAL, "python")
    game.write_text(game.read_text().replace('self.say("passes.", seat)\n', leak))
    done = gamehall(*arguments("gamehall"), cwd=folder)
    assert done.returncode == 1
    assert "A hidden piece is named in public text" in done.stdout


def test_the_reference_names_all_that_is_public():
    code = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE))
    methods = [*dir(kit.TrickRules), *dir(testing.Position)]
    public = {name for name in [*kit.__all__, *testing.__all__, *methods] if name[0] != "_"}
    assert public - set(re.findall(r"\w+", code)) == set()


def test_the_references_position_is_as_it_says():
    [example] = [block for block in blocks(REFERENCE, "python") if "Position" in block]
    exec(example, names := {**vars(testing), "Hearts": Hearts})
    assert names["table"].prompt.pieces == ("2C",)
