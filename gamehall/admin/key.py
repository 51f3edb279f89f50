"""The key to the operator's commands: whoever can read its file is the operator."""

import os
import re
import secrets
import stat
import tempfile
from codecs import BOM_UTF16_BE, BOM_UTF16_LE
from contextlib import suppress
from pathlib import Path

from gamehall.kit import Refusal

_KEY = re.compile(r"[!-~]{16,512}")


def key_path(given: str | None) -> Path:
    path = given or os.environ.get("GAMEHALL_ADMIN_KEY") or "gamehall-admin.key"
    return Path(os.path.expanduser(path.strip()))


def read_key(path: Path) -> str:
    path = path.absolute()
    try:
        with path.open("rb") as file:
            data = file.read(4096)
    except OSError as error:
        raise Refusal(f"cannot read the admin key {path}: {error.strerror}") from None
    wide = data.startswith((BOM_UTF16_BE, BOM_UTF16_LE))
    key = data.decode("utf-16" if wide else "utf-8-sig", "replace").strip()
    if not _KEY.fullmatch(key):
        raise Refusal(f"the admin key {path} must be one word of 16 to 512 ASCII characters")
    return key


def ensure_key(path: Path) -> str:
    """The server's key, which is made if there is none. Servers that start together share one."""
    path = path.absolute()
    try:
        if not path.exists():
            with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
                print(secrets.token_urlsafe(32), file=draft, flush=True)
                os.fsync(draft.fileno())
                with suppress(FileExistsError):
                    os.link(draft.name, path)
        key, mode = read_key(path), path.stat().st_mode
    except OSError as error:
        raise Refusal(f"cannot make the admin key {path}: {error.strerror}") from None
    if mode & (stat.S_IROTH | stat.S_IWOTH):
        raise Refusal(f"the admin key {path} is open to every user: chmod 600 it")
    return key
