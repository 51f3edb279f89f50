"""A trained robot, and the file that holds it. Nothing in the file is run or unpickled."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from zipfile import ZipFile

import numpy as np
from msgspec import Struct, json

from gamehall.kit.learned.features import Features, Vocabulary
from gamehall.kit.learned.network import Weights, consider, shapes
from gamehall.kit.learned.sight import Eye, Option
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Turn

#: Raised whenever the features or the network change, so that older files are refused.
FORMAT = 1
MOST_BYTES = 50_000_000


class WrongWeights(Refusal):
    """A file of weights cannot be used."""


class About(Struct):
    format: int
    game: str
    rules_version: int
    vocabulary: Vocabulary


@dataclass
class Mind:
    about: About
    weights: Weights

    @cached_property
    def features(self) -> Features:
        return Features(self.about.vocabulary)

    def answer(self, turn: Turn) -> Sequence[str]:
        eye, picked = Eye(turn.seat, len(turn.view.totals)), list[str]()
        eye.hear(turn.events, turn.view)
        while True:
            sight = eye.look(turn.view, turn.prompt, picked)
            best = consider(self.weights, self.features.rows([sight])).odds.argmax()
            if press(sight.options[best], turn.prompt, picked):
                return picked

    def save(self, path: Path) -> None:
        """The file is replaced in one step, so that an interruption leaves the old one whole."""
        about = np.frombuffer(json.encode(self.about), np.uint8)
        partial = path.with_name(f"{path.name}.part")
        try:
            with partial.open("wb") as file:
                np.savez(file, about=about, **self.weights)  # type: ignore[arg-type]
            partial.replace(path)
        except OSError as error:
            raise Refusal(f"cannot write {path}: {error.strerror}", "unavailable") from None


def press(option: Option, prompt: Prompt, picked: list[str]) -> bool:
    """Add an option to an answer, and say whether that is now whole."""
    if word := option.choice or option.piece:
        picked.append(word)
    return bool(option.choice) or not word or len(picked) == (prompt.most or prompt.count)


@lru_cache(maxsize=32)
def load(path: Path, game: str, version: int) -> Mind:
    if not path.is_file():
        raise WrongWeights(f"there is no file {path}", "not_found")
    try:
        mind = _read(path)
    except Exception:
        why = "is damaged, or was not written by this release of gamehall train"
        raise WrongWeights(f"{path.name} {why}", "malformed") from None
    about = mind.about
    if about.game != game:
        raise WrongWeights(f"{path.name} plays {about.game[:40]!r}, not {game}", "malformed")
    if about.rules_version != version:
        versions = f"version {about.rules_version} of {game}, which is now at {version}"
        raise WrongWeights(f"{path.name} plays {versions}: train a new file", "malformed")
    return mind


def _read(path: Path) -> Mind:
    with ZipFile(path) as archive:
        if sum(member.file_size for member in archive.infolist()) > MOST_BYTES:
            raise ValueError("too large")
    with np.load(path, allow_pickle=False) as arrays:
        about = json.decode(arrays["about"].tobytes(), type=About)
        mind = Mind(about, {name: arrays[name] for name in arrays if name != "about"})
    sound = all(w.dtype == np.float32 and np.isfinite(w).all() for w in mind.weights.values())
    found = {name: each.shape for name, each in mind.weights.items()}
    if not sound or about.format != FORMAT or len(about.vocabulary.pieces) > 1000:
        raise ValueError("not sound")
    if found != shapes(mind.features.widths):
        raise ValueError("another network")
    return mind
