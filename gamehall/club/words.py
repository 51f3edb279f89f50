"""Members' names, keys and links: how they are read, and how they are made."""

import re
import secrets

from disarm import skeleton_key

from gamehall.hall import names
from gamehall.kit import Refusal
from gamehall.store.club.members import Name
from gamehall.store.records import ERASED

#: Characters in a key, and in a link's code.
KEY, CODE = 64, 32
_MAX_LABEL = 64
_ID = re.compile("[0-9a-f]{16}")


def read_name(text: str) -> Name:
    """It has two keys, since I looks like l and folds to i, and yet Neil is not Nell."""
    name = _with_keys(names.read_name(text))
    if name.folded == _with_keys(ERASED).folded:
        raise Refusal("that name is kept for those who have erased themselves", "malformed")
    return name


def read_label(text: str) -> str:
    return names.tidy(text)[:_MAX_LABEL]


def read_code(text: str, what: str) -> str:
    """The hash of a link's code. The whole link will do."""
    code = _tidy(text).rpartition("=")[2]
    if len(code) < CODE:
        raise Refusal(f"that {what} is cut short: copy all of it", "malformed")
    return hashed(code)


def hashed(secret: str) -> str:
    return names.token_hash(_tidy(secret))


def new_secret(length: int) -> str:
    return secrets.token_hex(length // 2)


def new_id() -> str:
    return secrets.token_hex(8)


def is_id(text: str) -> bool:
    return _ID.fullmatch(text) is not None


def _tidy(secret: str) -> str:
    return names.tidy(secret).replace(" ", "").lower()


def _with_keys(name: str) -> Name:
    look, folded = (skeleton_key(each, digit_policy="tr39") for each in (name, names.key(name)))
    return Name(name, look or name, folded or names.key(name))
