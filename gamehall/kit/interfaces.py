"""What a game is to the rest of the server. `Rules` provides both interfaces from one script."""

import re
from collections.abc import Mapping, Sequence

import msgspec
from zope.interface import Attribute, Interface

from gamehall.kit.art import images_of
from gamehall.kit.chance import Chance
from gamehall.kit.events import Event
from gamehall.kit.options import Option, Settings
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Robot
from gamehall.kit.view import View

MOST_SEATS = 12
#: The robots that every game has.
_FOR_ALL = ("search", "random")


class ITable(Interface):
    """One game in play: a deterministic state machine that touches nothing outside itself.

    With no prompt open and no result, a table is paused. It begins so.
    """

    view: View = Attribute("Every event so far, applied. Others see it through `View.seen_by`.")
    prompts: Mapping[int, Prompt] = Attribute("What is being asked, by seat.")

    def answer(seat: int, answer: Sequence[str]) -> list[Event]:
        """Take a seat's answer and report what followed, or raise `Refusal` and change nothing."""

    def resume() -> list[Event]:
        """Go on from a pause, and report what followed."""


class IGame(Interface):
    """A game plugin. Like `Rules`, it may have `levels`, `partners`, `emblem`, `art`, `waivers`."""

    name: str = Attribute("Lower-case letters, digits, - and _, as typed in flags.")
    title: str = Attribute("As shown to players.")
    rule_book: str = Attribute(
        "The rules, as `book.py` reads them. The first line sums the game up."
    )
    version: int = Attribute("Raised whenever a seed and moves would play out differently.")
    seat_counts: Sequence[int] = Attribute("How many may play, with the usual number first.")
    options: Sequence[Option] = Attribute("What may differ between tables, besides `seats`.")
    robots: Mapping[str, Robot] = Attribute("By name, the default first. Two more are added.")

    def table(settings: Settings, chance: Chance, version: int) -> ITable:
        """A new table. `version` is lower than the game's for one begun under older rules."""


def options_of(game: IGame) -> list[Option]:
    counts = game.seat_counts
    return [Option("seats", counts[0], "Players", sorted(counts)), *game.options]


def robot_names(game: IGame) -> list[str]:
    return list(dict.fromkeys((*game.robots, *_FOR_ALL)))


def has_robot(game: IGame, name: str) -> bool:
    return name in game.robots or name in _FOR_ALL


def levels_of(game: IGame, default: str) -> dict[str, str]:
    """The robots that a player is offered, by words for how hard they are, the easiest first."""
    levels = dict(getattr(game, "levels", {}))
    if not levels:
        usual, *others = game.robots or ["search"]
        levels = {"Easy": "random"} | {name.title(): name for name in others[::-1]}
        levels["Normal"] = usual
    return levels if default in levels.values() else {default.title(): default} | levels


def emblem_of(game: IGame) -> Sequence[str]:
    """A few pieces that stand for the game in the lobby."""
    return getattr(game, "emblem", ())


def partners_of(game: IGame) -> list[list[int]]:
    """A game's fixed teams. One that uses the name for something else has none."""
    try:
        return msgspec.convert(getattr(game, "partners", ()), list[list[int]])
    except msgspec.ValidationError:
        return []


def is_name(name: object) -> bool:
    """Will this do for the name of a game, an option or a robot?"""
    return isinstance(name, str) and re.fullmatch("[a-z][a-z0-9_-]{0,31}", name) is not None


def validate(game: IGame) -> None:
    """Refuse a game whose attributes the hall could not use."""

    def require(holds: object, rule: str) -> None:
        if not holds:
            raise Refusal(f"game {game.name!r}: {rule}", "malformed")

    def all_of(kind: type, items: object) -> bool:
        return isinstance(items, Sequence) and all(isinstance(item, kind) for item in items)

    named = "must be up to 32 lower-case letters, digits, - and _, with a letter first"
    require(is_name(game.name), f"its name {named}")
    require(all_of(str, [game.title, game.rule_book]), "title and rule_book must be text")
    require(type(game.version) is int and game.version > 0, "version must be a number from 1 up")
    counts = game.seat_counts
    require(
        all_of(int, counts) and counts and all(1 <= count <= MOST_SEATS for count in counts),
        f"seat_counts must list numbers from 1 to {MOST_SEATS}, such as (2, 3)",
    )
    require(all_of(Option, game.options), "options must be a sequence of Option")
    names = [option.name for option in options_of(game)]
    require(all(map(is_name, names)), f"an option's name {named}")
    require(len(set(names)) == len(names), "options must differ in name, and none may be seats")
    require(
        isinstance(game.robots, Mapping) and all(map(callable, game.robots.values())),
        "robots must map names to functions",
    )
    require(all(map(is_name, game.robots)), f"a robot's name {named}")
    levels = getattr(game, "levels", {})
    require(
        isinstance(levels, Mapping)
        and all_of(str, [*levels])
        and all(has_robot(game, name) for name in levels.values()),
        f"levels must map words to the names of its robots: {', '.join(robot_names(game))}",
    )
    require(all_of(str, emblem_of(game)), 'emblem must list pieces, such as ("QS", "AH")')
    images_of(game)
