"""Names, chat, table codes and tokens: how they are read, and how they are made."""

import re
import secrets
import unicodedata
from collections.abc import Collection
from functools import lru_cache
from hashlib import sha256

from precis_i18n import get_profile

from gamehall.kit import Refusal

MAX_NAME = 32
MAX_CHAT = 4096
#: Invisible, but part of the spelling in Persian and the scripts of India.
JOINERS = "\u200c\u200d"

_NICKNAME = get_profile("NicknameCaseMapped")
_ROBOT_NAMES = (
    "Ada", "Bolt", "Cog", "Dynamo", "Ember", "Fuse", "Gizmo", "Hex", "Ion", "Jolt", "Kelvin",
    "Lumen",
)  # fmt: skip
_CODE = re.compile(r"[A-Za-z0-9]{1,32}")
_CODE_LETTERS = "23456789ABCDEFGHJKLMNPQRSTUVWXYZ"
_SOUND = re.compile(r"sound[0-9]{1,4}\.wav")
# Control characters, line separators, text-direction overrides and stray surrogates.
_UNPRINTABLE = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ufeff\ud800-\udfff]+")


def one_line(text: str) -> str:
    """Text that cannot break out of its line in a log, a header or a terminal."""
    return _UNPRINTABLE.sub(" ", text)


def tidy(text: str) -> str:
    """One line, with single spaces between its words and none round them."""
    return " ".join(one_line(text).split())


def read_name(text: str) -> str:
    name = unicodedata.normalize("NFC", tidy(text))
    if len(name) > MAX_NAME or not any(unicodedata.category(c)[0] in "LNPS" for c in key(name)):
        raise Refusal(f"a name is 1 to {MAX_NAME} printable characters", "malformed")
    return name


@lru_cache(maxsize=128)
def key(name: str) -> str:
    """Names with one key are the same name: RFC 8266's nickname, less what that forbids."""
    while name:
        try:
            return str(_NICKNAME.enforce(name))
        except UnicodeEncodeError as error:
            name = error.object[: error.start] + error.object[error.end :]
    return ""


def read_chat(text: str, sound: str | None) -> str:
    if len(text) > MAX_CHAT:
        raise Refusal(f"chat is limited to {MAX_CHAT} characters", "limit")
    if sound is not None and not _SOUND.fullmatch(sound):
        raise Refusal("a sound is named like sound1.wav", "malformed")
    return one_line(text).strip()


def read_code(text: str) -> str:
    if not _CODE.fullmatch(text := text.strip()):
        raise Refusal("a table's code is 1 to 32 letters or digits", "malformed")
    return text.upper()


def robot_name(taken: Collection[str]) -> str:
    """A name of letters only, other than these."""
    taken = set(map(key, taken))
    names = (name + "x" * extra for extra in range(len(taken) + 1) for name in _ROBOT_NAMES)
    return next(name for name in names if key(name) not in taken)


def new_code() -> str:
    """Eighty random bits."""
    return "".join(_CODE_LETTERS[byte % 32] for byte in secrets.token_bytes(16))


def new_event_code() -> str:
    """Some are known before their tables open, so no client may make one up."""
    return f"EVENT0{new_code()}"


def is_for_events(code: str) -> bool:
    return re.fullmatch(f"EVENT0[{_CODE_LETTERS}]{{16}}", code) is not None


def new_match_id() -> str:
    return secrets.token_hex(16)


def new_token(code: str) -> str:
    """A token begins with its table's code, so that it finds the table by itself."""
    return f"{code}-{secrets.token_hex(16)}"


def code_in(token: str) -> str | None:
    code = token.partition("-")[0]
    return code if _CODE.fullmatch(code) else None


def token_hash(token: str) -> str:
    return sha256(token.encode(errors="replace")).hexdigest()
