"""The tutorial's files are written as it says, and its commands are run."""

import json
import re
import shlex
from textwrap import indent

import pytest

from gamehall import kit, testing
from gamehall.games.four import Four
from gamehall.games.hearts import Hearts
from gamehall.testing.checker import examine
from tests.authors.support import gamehall, play_against_robots, python, write
from tests.support import ROOT, Server

TUTORIAL = (ROOT / "docs" / "tutorial.md").read_text()
RECIPES = (ROOT / "docs" / "recipes.md").read_text()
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


def test_the_tutorials_games_play_against_robots(folder):
    with Server(
        folder, *arguments("twistd -n gamehall"), "--pace", 0, "--robot=threes=random"
    ) as server:
        result = play_against_robots(server.port, "sevens")
        assert len(play_against_robots(server.port, "breakthrough")["winners"]) == 1
        assert 1 in play_against_robots(server.port, "threes")["ranks"]
    [winner] = result["winners"]
    assert result["totals"][winner] == sum(result["totals"]) >= 3


def test_the_tutorials_tests_pass(folder):
    assert "2 passed" in python(*arguments("python"), cwd=folder).stdout


@pytest.mark.parametrize("name", ["breakthrough", "threes"])
def test_the_tutorials_other_games_pass_a_strict_check(folder, name):
    done = gamehall("check", f"mygames/{name}.py", "--games", 10, "--strict", cwd=folder)
    assert "all is well" in done.stdout


def test_the_tutorials_leak_is_caught(folder):
    game, [leak] = folder / "mygames" / "sevens.py", blocks(TUTORIAL, "python")
    game.write_text(game.read_text().replace('self.say("passes.", seat)\n', leak))
    done = gamehall("check", *arguments("gamehall check"), cwd=folder)
    assert done.returncode == 1
    assert "A hidden piece is named in public text" in done.stdout


def test_the_tutorial_ends_with_a_trained_opponent(folder):
    words = *arguments("gamehall train"), "--minutes", 0.001, "--jobs", 1
    assert "holds the best network" in gamehall("train", *words, cwd=folder).stdout
    [(name, code)] = blocks(TUTORIAL, 'py title="([^"]+)"')
    (folder / name).write_text((folder / name).read_text() + code)
    words = "breakthrough", "trained", "random", "--rounds", 1, "--jobs", 1, "--format", "json"
    report = json.loads(gamehall("arena", *words, "--plugins", "mygames", cwd=folder).stdout)
    assert {row["entrant"]: row["forfeits"] for row in report["standings"]} == {
        "trained": 0,
        "random": 0,
    }


def test_the_reference_names_all_that_is_public():
    code = " ".join(re.findall(r"`([^`\n]+)`", REFERENCE))
    methods = [*dir(kit.TrickRules), *dir(testing.Position)]
    public = {name for name in [*kit.__all__, *testing.__all__, *methods] if name[0] != "_"}
    assert public - set(re.findall(r"\w+", code)) == set()


def test_the_references_positions_are_as_it_says():
    dealt, board = [block for block in blocks(REFERENCE, "python") if "Position" in block]
    exec(dealt, names := {**vars(kit), **vars(testing), "Hearts": Hearts, "Four": Four})
    assert names["table"].prompt.pieces == ("2C",)
    exec(board, names)


@pytest.mark.parametrize("code", blocks(RECIPES, "python"), ids=lambda code: code.split("\n")[0])
def test_a_recipe_is_a_game_that_passes_a_strict_check(code):
    names = {name: getattr(kit, name) for name in kit.__all__}
    exec(f"def play(self):\n{indent(code, '    ')}    yield self.pause()", names)
    game = type(
        "Recipe", (kit.Rules,), {"name": "recipe", "seat_counts": (4,), "play": names["play"]}
    )
    report = examine(game, seed=1)
    assert not report.fails(strict=True), report.describe("recipe")


def test_each_link_from_the_authors_pages_leads_to_a_file():
    for page in TUTORIAL, RECIPES:
        for target in re.findall(r"\]\(([^)#]+)", page):
            assert (ROOT / "docs" / target).is_file(), target
