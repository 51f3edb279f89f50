"""Bazaar's messages, to and from S-expressions."""

import re
from dataclasses import dataclass

from gamehall.games.bazaar import rules
from gamehall.games.bazaar.rules import COLORS, Pebbles
from gamehall.hall.names import JOINERS, one_line
from gamehall.kit import Refusal
from gamehall.wires.bazaar.sexp import Sexp, show

MAX_NAME = 64
NAME, ROLL, TRADE, BUY, DONE = (
    "a name in quotes",
    "(roll-die COLOR)",
    "(trade (COLOR ...) (COLOR ...))",
    "(buy ((COLOR COLOR COLOR COLOR COLOR) STARS))",
    "(done)",
)
_FORMS = {"roll-die": ROLL, "trade": TRADE, "buy": BUY, "done": DONE}


@dataclass(frozen=True)
class Request:
    form: str
    #: The colour rolled for, the two sides of a trade, or a card's price.
    pebbles: tuple[Pebbles, ...] = ()
    stars: int = 0


def read_request(message: Sexp) -> Request:
    match message:
        case bytes():
            return Request(NAME)
        case ["done"]:
            return Request(DONE)
        case ["roll-die", color]:
            return Request(ROLL, (_pebbles([color]),))
        case ["trade", [_, *_] as give, [_, *_] as get]:
            return Request(TRADE, (_pebbles(give), _pebbles(get)))
        case ["buy", [[_, _, _, _, _] as price, "0" | "1" | "2" as stars]]:
            return Request(BUY, (_pebbles(price),), int(stars))
        case [str(word), *_] if word in _FORMS:
            raise Refusal(f"the form of that message is {_FORMS[word]}", "malformed")
    raise Refusal("there is no such message", "unknown")


def read_name(text: bytes) -> tuple[str, str | None]:
    """The name, and the code of a table if one follows it."""
    whole = text.decode(errors="surrogateescape")
    coded = re.fullmatch("(.+)@([A-Za-z0-9]+)", whole)
    name, code = (coded[1], coded[2]) if coded else (whole, None)
    if not 0 < len(name) <= MAX_NAME or not re.sub(f"[{JOINERS}]", "", name).isprintable():
        raise Refusal(f"a name is 1 to {MAX_NAME} printable characters, in UTF-8", "malformed")
    return name, code


def _pebbles(words: Sexp) -> Pebbles:
    for word in words:
        if word not in COLORS:
            raise Refusal(f"a color is one of {', '.join(COLORS)}", "malformed")
    return rules.ordered(map(str, words))


def card(tile: str) -> Sexp:
    price = rules.pebbles_in(tile)
    return [price, str(rules.stars(price))]


def inform(text: str) -> Sexp:
    return ["inform", one_line(text).encode()]


def quote(message: Sexp, longest: int = 100) -> str:
    text = show(message).decode(errors="replace")
    return text if len(text) <= longest else text[:longest] + "..."
