import re
import site
import sysconfig
import venv

import pytest

from gamehall.cli import main
from tests.authors.support import gamehall, play_against_robots, python
from tests.support import Server


def fresh_environment(folder):
    """A new virtual environment, which borrows gamehall and its dependencies from this one."""
    venv.create(folder, symlinks=True)
    packages = sysconfig.get_path("purelib", "venv", {"base": folder})
    borrowed = "".join(f"import site; site.addsitedir({p!r})\n" for p in site.getsitepackages())
    (folder / packages / "borrowed.pth").write_text(borrowed)
    interpreter, twistd = folder / "bin" / "python", folder / "bin" / "twistd"
    twistd.write_text(f"#!{interpreter}\nfrom twisted.scripts.twistd import run\nrun()\n")
    twistd.chmod(0o755)
    return interpreter, twistd


def test_a_new_package_passes_its_tests_installs_and_plays_through_twistd(tmp_path):
    assert gamehall("new", "high-card", cwd=tmp_path).returncode == 0
    tests = python("-m", "pytest", "high-card", cwd=tmp_path)
    assert "2 passed" in tests.stdout, tests.stdout

    interpreter, twistd = fresh_environment(tmp_path / "env")
    installed = python("-m", "pip", "install", "./high-card", cwd=tmp_path, executable=interpreter)
    assert installed.returncode == 0, installed.stderr
    (tmp_path / "high-card").rename(tmp_path / "moved")

    with Server(tmp_path, "--pace", 0, twistd=twistd) as server:
        result = play_against_robots(server.port, "high-card")
    assert result["winners"]
    assert sum(result["totals"]) >= 5
    assert re.search("Games: hearts, spades, .*, high-card", server.log)


@pytest.mark.parametrize(("typed", "name"), [("My Game", "my-game"), ("deep/rules", "rules")])
def test_a_new_game_is_called_after_its_folder_and_loads_from_it(typed, name, tmp_path):
    assert main(["new", str(tmp_path / typed)]) == 0
    listing = gamehall("games", "--plugins", typed, cwd=tmp_path).stdout
    assert f"\n{name}: " in listing
    assert "failed" not in listing
    assert f"{name}: all is well" in gamehall("check", typed, "--games", 1, cwd=tmp_path).stdout


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("7up", "a letter first"),
        ("a.b", "letters, digits"),
        ("Hearts", "already a game called hearts"),
        ("taken", "not an empty folder"),
        ("taken/notes", "not an empty folder"),
        ("taken/notes/game", "cannot write"),
    ],
)
def test_a_name_that_will_not_do_is_refused_and_nothing_is_written(typed, reason, tmp_path, capsys):
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "notes").write_text("mine")
    assert main(["new", str(tmp_path / typed)]) == 2
    assert reason in capsys.readouterr().err
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["notes", "taken"]
