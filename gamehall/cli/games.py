"""`gamehall games`: what a server started here would offer."""

from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from pathlib import Path

from gamehall.kit import IGame
from gamehall.kit.book import rule_book
from gamehall.kit.interfaces import levels_of, options_of, robot_names
from gamehall.kit.words import plain
from gamehall.plugins import find_games


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--plugins", action="append", default=[], type=Path, metavar="DIR", help="also look in DIR"
    )


def run(args: Namespace) -> int:
    found = find_games(args.plugins)
    sections = ["\n".join(_describe(game)) for game in found.named.values()]
    if found.failures:
        lines = [f"  {failure.source}: {failure.reason}" for failure in found.failures]
        sections.append("\n".join(["Plugins that failed to load:", *lines]))
    print(*sections, sep="\n\n")
    return 0


def _describe(game: IGame) -> Iterator[str]:
    yield f"{game.name}: {game.title} (rules version {game.version})"
    if book := plain(rule_book(game, {})):
        yield f"  {book.splitlines()[0]}"
    default, *others = robot_names(game)
    yield f"  robots: {', '.join([f'{default} (default)', *others])}"
    levels = (f"{label} ({name})" for label, name in levels_of(game, default).items())
    yield f"  levels: {', '.join(levels)}"
    yield "  options:"
    settings = {}
    for option in options_of(game):
        value = option.default
        shown = ("yes" if value else "no") if isinstance(value, bool) else value
        settings[f"{option.name}={shown}"] = f"{option.help}: {option.allowed}"
    width = max(map(len, settings))
    yield from (f"    {setting:{width}}  {meaning}" for setting, meaning in settings.items())
