"""`gamehall verify`: was an exported game dealt from its seed, and played by its rules?"""

import argparse
import json
import re
import sys
from pathlib import Path

import msgspec

from gamehall.kit import IGame, Refusal
from gamehall.kit.chance import seed_hash
from gamehall.kit.match import Diverged, Match, Step
from gamehall.plugins import find_games, game_named
from gamehall.store.export import FORMAT_VERSION, Export

LARGEST = 256 << 20


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", metavar="FILE", help="an exported game, or - for standard input")
    add("--hash", help="the seed's hash as you saw it when the game began")
    add(
        "--plugins",
        type=Path,
        action="append",
        default=[],
        metavar="DIR",
        help="also load games from the Python files in DIR",
    )


def run(args: argparse.Namespace) -> int:
    shown = None if args.hash is None else "".join(args.hash.lower().split())
    if shown is not None and not re.fullmatch("[0-9a-f]{64}", shown):
        raise Refusal(f"--hash is 64 hexadecimal digits, not {args.hash[:80]!r}", "malformed")
    exported = _read(args.file)
    game = game_named(find_games(args.plugins).named, exported.game)
    if exported.rules_version > game.version:
        raise Refusal(
            f"the game was played under version {exported.rules_version} of the rules of "
            f"{game.name}, and version {game.version} is installed"
        )
    if fault := _fault(exported, game, shown):
        print(f"not verified: {fault}")
        return 1
    ending = "to its result" if exported.result else "as far as it went before it was abandoned"
    print(f"verified: this game of {game.title} replays {ending}, in {len(exported.steps)} steps")
    print("the names, who held each seat and who made each step are not checked")
    print(f"its seed has the hash {exported.seed_hash.lower()}")
    if shown is None:
        print("compare that with the hash shown when the game began, or give it with --hash")
    return 0


def _read(name: str) -> Export:
    try:
        with sys.stdin.buffer if name == "-" else open(name, "rb") as file:
            data = file.read(LARGEST + 1)
    except OSError as error:
        raise Refusal(f"cannot read {name}: {error.strerror}", "not_found") from None
    if len(data) > LARGEST:
        raise Refusal(f"{name} is larger than {LARGEST >> 20} MiB", "limit")
    try:
        document = json.loads(data)  # Unlike msgspec, it takes a BOM and UTF-16.
        version = document.get("format_version") if isinstance(document, dict) else None
        if isinstance(version, int) and version > FORMAT_VERSION:
            raise Refusal(f"{name} was exported by a newer gamehall: upgrade to read it")
        return msgspec.convert(document, Export)
    except (ValueError, RecursionError) as error:
        why = str(error)
        if isinstance(error, json.JSONDecodeError) and not error.pos:  # An error page, say.
            why = f"it is not JSON, and begins {error.doc[:60]!r}" if error.doc else "it is empty"
        raise Refusal(f"{name} is not an exported game: {why}", "malformed") from None


def _fault(exported: Export, game: IGame, shown: str | None) -> str | None:
    try:
        seed = bytes.fromhex(exported.seed)
    except ValueError:
        return "the seed is not in hexadecimal"
    if seed_hash(seed) != exported.seed_hash.lower():
        return "the seed does not have the hash that the file states"
    if shown is not None and seed_hash(seed) != shown:
        return "the seed does not have the hash that you gave"
    try:
        match = Match(game, exported.settings, seed, version=exported.rules_version)
        match.replay(Step(step.seat, step.answer, step.events) for step in exported.steps)
    except (Diverged, Refusal) as error:
        return f"the game does not replay: {error}"
    except Exception as error:
        return f"the game does not replay: its rules raised {error!r}"
    if match.result != exported.result:
        return "the steps do not lead to the result that the file states"
    return None
