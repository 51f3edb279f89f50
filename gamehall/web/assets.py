"""The page and its files, read from the package and compressed once.

The files' addresses hold a hash of them all, so a browser keeps them until the next release and a
reload costs one request.
"""

import re
from dataclasses import replace
from hashlib import sha256
from pathlib import Path, PurePosixPath

from gamehall.web.http import Reply
from gamehall.web.sounds import sounds

CLIENT = Path(__file__).parent / "client"
TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
    ".txt": "text/plain; charset=utf-8",
}
FOR_EVER = "max-age=31536000, immutable"
ASK_FIRST = "no-cache"

_STATIC = re.compile(r"/static/(\w+)/(.+)")


class Assets:
    def __init__(self, files: dict[str, bytes]) -> None:
        page = files.pop("index.html").decode()
        self._release = sha256(b"".join(files.values())).hexdigest()[:12]
        static = f"static/{self._release}"
        # Listing the modules lets a browser fetch them at once, not one import after another.
        preloads = "".join(
            f'<link rel="modulepreload" href="{static}/{name}">'
            for name in files
            if name.endswith(".js")
        )
        page = page.replace("$static", static).replace("$preloads", preloads)
        self._static = {name: _file(name, body, FOR_EVER) for name, body in files.items()}
        self._fixed = {"/": _file("index.html", page.encode(), ASK_FIRST)}
        for name, body in sounds().items():
            self._fixed[f"/sounds/{name}"] = Reply(200, "audio/wav", body).cached("max-age=86400")

    def get(self, path: str) -> Reply | None:
        if not (found := _STATIC.fullmatch(path)):
            return self._fixed.get(path)
        release, name = found.groups()
        reply = self._static.get(name)
        if reply and release != self._release:
            # In a rolling upgrade the page may come from another node: serve it, but not for keeps.
            return replace(reply, cache="no-store", etag=None)
        return reply


def load() -> Assets:
    files = {
        path.relative_to(CLIENT).as_posix(): path.read_bytes()
        for path in sorted(CLIENT.rglob("*"))
        if path.suffix in TYPES
    }
    sheets = [files.pop(name) for name in list(files) if name.endswith(".css")]
    return Assets({**files, "style.css": b"\n".join(sheets)})


def _file(name: str, body: bytes, cache: str) -> Reply:
    return Reply(200, TYPES[PurePosixPath(name).suffix], body).compressed().cached(cache)
