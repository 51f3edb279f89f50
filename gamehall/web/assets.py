"""The page and its files, read from the package and compressed once.

The files' addresses hold a hash of them all, so a browser keeps them until the next release and a
reload costs one request.
"""

import re
from collections.abc import Mapping
from dataclasses import replace
from functools import cache
from hashlib import sha256
from html import escape
from pathlib import Path, PurePosixPath
from posixpath import dirname, join, normpath
from string import Template
from typing import Any

import msgspec

from gamehall.hall.messages import HallMessage
from gamehall.web.resources import Fixed, Page, Reply, rest_of_path
from gamehall.web.sounds import sounds

CLIENT = Path(__file__).parent / "client"
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".png": "image/png",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
    ".webmanifest": "application/manifest+json",
}
FOR_EVER = "max-age=31536000, immutable"
FOR_A_DAY = "max-age=86400"
ASK_FIRST = "no-cache"
#: An installed page comes back to these, so their addresses never change.
_LASTING = "worker.js", "icon-192.png", "icon-512.png"

#: Indentation, and a comment that begins a line. So no line of a string may begin like one.
_FOR_READERS = re.compile(rb"^ *(?://[^\n]*|/\*.*?\*/)|^ +", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^(?:import .*|\}) from "(.+)";$', re.MULTILINE)


@cache
def pages(title: str, welcome: str, members_only: bool) -> Mapping[str, Page]:
    """What is at the top of the site."""
    hall = HallMessage(title, welcome, members_only)
    files = {
        path.relative_to(CLIENT).as_posix(): _read(path)
        for path in sorted(CLIENT.rglob("*"))
        if path.suffix in TYPES and path.parent != CLIENT / "css"
    }
    files["style.css"] = style_sheet()
    page = files.pop("index.html").decode()
    lasting = {name: files.pop(name) for name in _LASTING}
    lasting["manifest.webmanifest"] = _manifest(hall.title)
    release = sha256(b"".join(files.values())).hexdigest()[:12]
    static = f"static/{release}"
    # Listing the modules lets a browser fetch them at once, not one import after another.
    preloads = "".join(
        f'<link rel="modulepreload" href="{static}/{name}">' for name in _first_load(files)
    )
    about = {"title": escape(hall.title), "hall": escape(msgspec.json.encode(hall).decode())}
    page = Template(page).substitute(about, static=static, preloads=preloads)
    waves = {name: Reply(200, "audio/wav", body) for name, body in sounds().items()}
    return {
        "": Fixed(_file("index.html", page.encode(), ASK_FIRST)),
        **{name: Fixed(_file(name, body, ASK_FIRST)) for name, body in lasting.items()},
        "static": _Static(release, files),
        "sounds": Page({name: Fixed(wave.cached(FOR_A_DAY)) for name, wave in waves.items()}),
    }


def _manifest(title: str) -> bytes:
    """Its addresses are relative, and it has no `id`, so it serves under any path."""
    icons = [
        {"src": f"icon-{side}.png", "sizes": f"{side}x{side}", "purpose": "any maskable"}
        for side in (192, 512)
    ]
    about = {"name": title, "start_url": "./", "display": "standalone", "icons": icons}
    colours = dict.fromkeys(["background_color", "theme_color"], "#0c1513")
    shortcuts = [{"name": "Next game", "url": "./#next"}, {"name": "My games", "url": "./#mine"}]
    return msgspec.json.encode({**about, **colours, "shortcuts": shortcuts})


def style_sheet() -> bytes:
    return b"\n".join(map(_read, sorted(CLIENT.glob("css/*.css"))))


def _first_load(files: dict[str, bytes]) -> list[str]:
    """The modules that the page cannot start without. It fetches the rest when they are wanted."""
    names = ["main.js"]
    for name in names:
        for path in _IMPORT.findall(files[name].decode()):
            if (found := normpath(join(dirname(name), path))) not in names:
                names.append(found)
    return names


class _Static(Page):
    isLeaf = True

    def __init__(self, release: str, files: dict[str, bytes]) -> None:
        super().__init__()
        self._release = release
        self._files = {name: _file(name, body, FOR_EVER) for name, body in files.items()}

    async def reply(self, request: Any) -> Reply:
        release, _, name = rest_of_path(request).partition("/")
        if (file := self._files.get(name)) is None:
            return await super().reply(request)
        # In a rolling upgrade the page may come from another node: serve it, but not for keeps.
        return file if release == self._release else replace(file, cache="no-store", etag=None)


def _read(path: Path) -> bytes:
    """Our own code goes without a fifth of its weight, and keeps its line numbers."""
    if path.suffix not in (".css", ".js") or path.parent.name == "vendor":
        return path.read_bytes()
    return _FOR_READERS.sub(lambda found: b"\n" * found[0].count(b"\n"), path.read_bytes())


def _file(name: str, body: bytes, keeping: str) -> Reply:
    return Reply(200, TYPES[PurePosixPath(name).suffix], body).compressed().cached(keeping)
