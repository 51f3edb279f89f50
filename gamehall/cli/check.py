"""`gamehall check`: play a game at random, and report what its rules get wrong."""

import shlex
from argparse import ArgumentParser, Namespace
from pathlib import Path

from gamehall.kit import IGame, Refusal
from gamehall.kit.searching.thinking import shortcomings
from gamehall.plugins import Found, find_games, game_among, games_in
from gamehall.testing.checker import examine


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("target", metavar="GAME_OR_FILE", help="a game's name, a file or a folder")
    parser.add_argument(
        "--games", type=int, metavar="N", help="play N games, or one of each variation if more"
    )
    parser.add_argument("--strict", action="store_true", help="fail on a warning too")
    parser.add_argument("--seed", type=int, help="play only the game with this seed")
    parser.add_argument(
        "--option", action="append", default=[], metavar="NAME=VALUE", help="hold an option fixed"
    )
    parser.add_argument(
        "--plugins", action="append", default=[], type=Path, metavar="DIR", help="also look in DIR"
    )


def run(args: Namespace) -> int:
    if args.games is not None and args.games < 1:
        raise Refusal("--games must be at least 1", "malformed")
    if bad := [option for option in args.option if "=" not in option]:
        raise Refusal(f"write --option NAME=VALUE, not {bad[0]!r}", "malformed")
    found, _ = find(args.target, args.plugins)
    for failure in found.failures:
        print(failure.describe())
    results = [_check(game, args) for game in found.named.values()]
    return 0 if all(results) and not found.failures else 1


def find(target: str, folders: list[Path]) -> tuple[Found[IGame], Path | None]:
    """The games that are meant, and the path that they were found at, if it was given."""
    path = Path(target)
    if path.suffix.lower() == ".py":
        if not path.is_file():
            raise Refusal(f"there is no file {path}", "not_found")
        found = games_in(path)
        if not found.named and not found.failures:
            raise Refusal(f"there is no game in {path}", "not_found")
        return found, path
    found = find_games(folders)
    try:
        game = game_among(found, target)
    except Refusal:
        if path.is_dir() and (inside := games_in(path)) != Found():
            return inside, path
        raise
    return Found({game.name: game}), None


def _counted(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def _check(game: IGame, args: Namespace) -> bool:
    pairs = (option.split("=", 1) for option in args.option)
    fixed = {name.removeprefix(f"{game.name}."): value for name, value in pairs}
    report = examine(game, args.games, fixed, args.seed)
    played = f"{_counted(report.games, 'game')}, {_counted(report.moves, 'move')}"
    failed = report.fails(args.strict)
    verdict = "failed" if failed else "passed, with warnings" if report.warnings else "all is well"
    print(f"{game.name}: {verdict} ({played})")
    for waiver, reason in report.waived.items():
        print(f"  waived {waiver} ({reason})")
    whole = not (report.problems or fixed) and args.seed is None
    for shortcoming in shortcomings(game) if whole else ():
        print(f"  note: {shortcoming}")
    words = [args.target, *(f"--plugins={folder}" for folder in args.plugins)]
    if findings := report.describe(shlex.join(words)):
        print(f"\n{findings}")
    return not failed
