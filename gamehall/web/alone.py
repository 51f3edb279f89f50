"""The page's replay viewer as one file, which a browser opens with no server.

A browser loads no module from a file, so each is in the page's import map as a `data:` address.
"""

import json
import re
from base64 import b64encode
from posixpath import dirname, join, normpath

from gamehall.web.assets import CLIENT, style_sheet

_ENTRY = "replay/alone.js"
_IMPORTED = re.compile(r'^((?:import|export) .*|\}) from "(.+)";$', re.MULTILINE)
_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1, viewport-fit=cover">
<title>Replay · gamehall</title>
<link rel="icon" href="data:,">
<style>{style}</style>
<script type="importmap">{modules}</script>
<script type="module">import "{entry}";</script>
<body data-hall="{{}}">
<div id="app"></div>
<noscript><p class="empty">A replay needs JavaScript.</p></noscript>
"""


def viewer() -> bytes:
    modules: dict[str, str] = {}
    _add(_ENTRY, modules)
    imports = json.dumps({"imports": modules})
    return _PAGE.format(style=style_sheet().decode(), modules=imports, entry=_ENTRY).encode()


def _add(name: str, modules: dict[str, str]) -> None:
    """A module and all that it imports, each by its path from the top of the client."""

    def from_the_top(found: re.Match[str]) -> str:
        _add(imported := normpath(join(dirname(name), found[2])), modules)
        return f'{found[1]} from "{imported}";'

    if name not in modules:
        modules[name] = ""
        source = _IMPORTED.sub(from_the_top, (CLIENT / name).read_text("utf-8"))
        modules[name] = f"data:text/javascript;base64,{b64encode(source.encode()).decode()}"
