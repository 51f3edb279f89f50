"""What a game is to the rest of the server. `Rules` provides both interfaces from one script."""

from collections.abc import Mapping, Sequence

from zope.interface import Attribute, Interface

from gamehall.kit.chance import Chance
from gamehall.kit.events import Event
from gamehall.kit.options import Option, Settings
from gamehall.kit.prompts import Prompt
from gamehall.kit.robots import Robot, at_random
from gamehall.kit.view import View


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
    """A game plugin."""

    name: str = Attribute("Lower-case letters, digits and underscores, as typed in flags.")
    title: str = Attribute("As shown to players.")
    rule_book: str = Attribute("The rules in plain text. Its first line sums the game up.")
    version: int = Attribute("Raised whenever a seed and moves would play out differently.")
    seat_counts: Sequence[int] = Attribute("How many may play, with the usual number first.")
    options: Sequence[Option] = Attribute("What may differ between tables, besides `seats`.")
    robots: Mapping[str, Robot] = Attribute("By name, the default first. `random` is added.")

    def table(settings: Settings, chance: Chance, version: int) -> ITable:
        """A new table. `version` is lower than the game's for one begun under older rules."""


def options_of(game: IGame) -> list[Option]:
    counts = game.seat_counts
    return [Option("seats", counts[0], "Players", sorted(counts)), *game.options]


def robots_of(game: IGame) -> dict[str, Robot]:
    robots = dict(game.robots)
    robots.setdefault("random", at_random)
    return robots
