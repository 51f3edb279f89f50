"""Games, as files."""

import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from gamehall.arena.fixtures import Fixture, Outcome, Terms
from gamehall.kit import IGame, Refusal
from gamehall.kit.match import Match
from gamehall.store.export import export
from gamehall.store.records import Ending, MatchRecord, StoredMatch


class Folder:
    """One that cannot be written is refused at once, and not after hours of play."""

    def __init__(self, path: Path, purpose: str) -> None:
        self.path, self._purpose = path, purpose
        with self._refusing():
            path.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path).close()

    def write(self, name: str, data: bytes) -> None:
        with self._refusing():
            (self.path / name).parent.mkdir(parents=True, exist_ok=True)
            (self.path / name).write_bytes(data)

    def remove(self, pattern: str) -> None:
        with self._refusing():
            for file in self.path.glob(pattern):
                file.unlink()

    @contextmanager
    def _refusing(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            cannot = f"cannot {self._purpose} in {self.path}: {error.strerror}"
            raise Refusal(cannot, "unavailable") from None


class Saver:
    """It holds a game back until nobody has its deals still to play."""

    def __init__(self, path: Path, game: IGame, terms: Terms, fixtures: Iterable[Fixture]) -> None:
        self._folder, self._game, self._terms = Folder(path, "save games"), game, terms
        self._games = Counter(fixture.seed for fixture in fixtures)
        self._held = defaultdict[bytes, list[Outcome]](list)

    def add(self, outcome: Outcome) -> None:
        self._held[seed := outcome.fixture.seed].append(outcome)
        if len(self._held[seed]) == self._games[seed]:
            for each in self._held.pop(seed):
                data = exported(self._game, self._terms, each, each.names)
                self._folder.write(f"game-{each.fixture.number}.json", data)


def exported(game: IGame, terms: Terms, outcome: Outcome, names: list[str]) -> bytes:
    """The game as a server exports one."""
    fixture, now = outcome.fixture, time.time()
    record = MatchRecord(
        f"arena-{fixture.number}", "", game.name, game.title, game.version, dict(terms.settings),
        fixture.seed, names, False, now, Ending(now, names, outcome.result),
    )  # fmt: skip
    try:
        steps = list(outcome.steps(Match(game, terms.settings, fixture.seed)))
    except Refusal:
        differs = f"game {fixture.number} of {game.name} goes otherwise when it is replayed"
        raise Refusal(f"{differs}; gamehall check can find why") from None
    return export(StoredMatch(record, steps))
