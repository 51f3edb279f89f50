"""Who takes part: a game's own robots, Python files, networks, and programs that connect."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from gamehall.hall.context import robot_named
from gamehall.hall.names import key, read_name
from gamehall.kit import IGame, Refusal

REMOTE = "remote:"


@dataclass(frozen=True)
class Entrant:
    name: str
    #: One of the game's robots or, with `file`, a function there. A file of weights needs none.
    robot: str = ""
    file: str | None = None
    #: For a remote program, the name that it logs in with.
    login: str | None = None

    @property
    def is_script(self) -> bool:
        """Whether it is someone's own code, run here."""
        return self.file is not None and bool(self.robot)


def printable(text: str) -> str:
    """Escapes stand for line ends, a terminal's controls, and bytes that are not UTF-8."""
    return "".join(each if each.isprintable() else ascii(each)[1:-1] for each in text)


def enter(game: IGame, words: Sequence[str]) -> list[Entrant]:
    """The entrants that were typed. One that is typed again is numbered, and counted apart."""
    entrants, seen = [], Counter[str]()
    for word in words:
        entrant = _read(game, word.strip())
        known_as = entrant.name.casefold()
        seen[known_as] += 1
        if seen[known_as] > 1:
            entrant = replace(entrant, name=f"{entrant.name} ({seen[known_as]})")
        entrants.append(entrant)
    return entrants


def _read(game: IGame, word: str) -> Entrant:
    if word.lower().startswith(REMOTE):
        name = read_name(word[len(REMOTE) :])
        return Entrant(name, login=key(name))
    file, _, function = word.rpartition(":") if ".py:" in word else (word, "", "")
    if file.lower().endswith(".py"):
        function = function or "robot"
    elif not file.lower().endswith(".npz"):
        try:
            name = robot_named(game, word)
        except Refusal as refusal:
            others = "Other entrants are written FILE.py, FOLDER/*.py, FILE.npz or remote:NAME."
            raise Refusal(f"{refusal.reason}. {others}", refusal.cause) from None
        return Entrant(name, name)
    if not Path(file).is_file():
        raise Refusal(f"there is no file {printable(file)}", "not_found")
    return Entrant(printable(word), printable(function), str(Path(file).resolve()))
