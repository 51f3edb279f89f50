"""`gamehall new`: write a plugin package with a working game and its tests."""

import re
import shlex
from argparse import ArgumentParser, Namespace
from importlib.resources import files
from pathlib import Path
from string import Template

from gamehall.kit import Refusal
from gamehall.kit.interfaces import is_name
from gamehall.plugins import find_games

#: Each template, and the file that it becomes.
FILES = {
    "game.py": "$module.py",
    "test.py": "test_$module.py",
    "pyproject.toml": "pyproject.toml",
    "README.md": "README.md",
}


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("folder", metavar="NAME", type=Path, help="the game's name and its folder")


def run(args: Namespace) -> int:
    folder: Path = args.folder
    words = _words("-".join(folder.resolve().name.lower().split()))
    try:
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise Refusal(f"{folder} is already there, and is not an empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        for template, target in FILES.items():
            text = (files("gamehall.cli") / "templates" / f"{template}.template").read_text("utf-8")
            path = folder / Template(target).substitute(words)
            path.write_text(Template(text).substitute(words), "utf-8")
    except OSError as error:
        raise Refusal(f"cannot write in {folder}: {error.strerror}", "unavailable") from None
    game, here = folder / f"{words['module']}.py", shlex.quote(str(folder))
    print(f"Wrote the game {words['name']}. Its rules are in {game}.\n")
    print(f"  play it:     twistd -n gamehall --plugins {here}")
    print(f"  check it:    gamehall check {here}")
    print(f"  install it:  pip install {shlex.quote(str(folder.resolve()))}")
    return 0


def _words(name: str) -> dict[str, str]:
    if not is_name(name) or not name[-1].isalnum():
        raise Refusal(
            f"{name[:40]!r} will not do: a name is up to 32 letters, digits, - and _,"
            " with a letter first and a letter or digit last",
            "malformed",
        )
    if name in find_games().named:
        raise Refusal(f"there is already a game called {name}")
    parts = re.split("[-_]+", name)
    return {
        "name": name,
        "module": "_".join(["gamehall", *parts]),
        # The suffix keeps a game called "rules" or "none" clear of what its module imports.
        "class": "".join(map(str.title, parts)) + "Game",
        "title": " ".join(parts).title(),
    }
