"""The images that a game ships. They are read when it is loaded, and served from memory."""

import re
from collections.abc import Mapping
from hashlib import sha256
from pathlib import Path
from typing import NamedTuple

from gamehall.kit.refusal import Refusal

LARGEST = 256 * 1024
_TYPES = {"svg": "svg+xml", "png": "png", "jpg": "jpeg", "jpeg": "jpeg", "webp": "webp"}
_TYPES["gif"] = "gif"
_NAME = re.compile(rf"[\w-]{{1,60}}\.({'|'.join(_TYPES)})", re.ASCII)


class Image(NamedTuple):
    data: bytes
    content_type: str
    digest: bytes


#: By the game's id, since a game need not be hashable. It is held, so that the id stays its own.
_read: dict[int, tuple[object, dict[str, Image]]] = {}


def image_of(game: object, name: str) -> Image | None:
    return images_of(game).get(name)


def images_of(game: object) -> Mapping[str, Image]:
    art = getattr(game, "art", None)
    if not art or not isinstance(art, Mapping):
        return {}
    if id(game) not in _read:
        _read[id(game)] = game, {name: _image(name, source) for name, source in art.items()}
    return _read[id(game)][1]


def stamp_of(game: object) -> str:
    """A hash of its images, or "" if it has none."""
    digests = [image.digest for image in images_of(game).values()]
    return sha256(b"".join(digests)).hexdigest()[:32] if digests else ""


def _image(name: str, source: Path | bytes | str) -> Image:
    if not (named := _NAME.fullmatch(name)):
        endings = ", ".join(f".{ending}" for ending in _TYPES)
        advice = f"name it with letters, digits, - and _, and end it with one of {endings}"
        raise Refusal(f"image {name!r}: {advice}", "malformed")
    if isinstance(source, str) and "<svg" not in source:
        raise Refusal(f"image {name}: give a Path, bytes, or the text of an SVG", "malformed")
    try:
        data = source.read_bytes() if isinstance(source, Path) else source
    except OSError as error:
        raise Refusal(f"image {name}: cannot read {source!s}: {error.strerror}") from None
    if len(data) > LARGEST:
        raise Refusal(f"image {name} is larger than {LARGEST >> 10} KiB", "limit")
    data = data.encode() if isinstance(data, str) else data
    return Image(data, f"image/{_TYPES[named[1]]}", sha256(data).digest())
