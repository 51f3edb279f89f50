"""The `gamehall` command. Each subcommand is a module with `configure(parser)` and `run(args)`."""

import argparse
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.metadata import version

from gamehall.kit import Refusal

COMMANDS = {
    "play": "play in the terminal",
    "key": "become a member, or add a device, and print the key",
    "games": "list the games, their options and robots, and plugins that failed",
    "new": "write a plugin package with a working game",
    "check": "play many random games, and report what a game's rules get wrong",
    "arena": "play robots against each other",
    "train": "teach a robot a game, by self-play",
    "verify": "replay an exported game, and check its seed",
    "admin": "operate a running server",
    "store": "move a hall from one store to another",
    "load": "put a server under load",
}


def main(argv: Sequence[str] | None = None) -> int:
    words = list(sys.argv[1:] if argv is None else argv)
    parser = argparse.ArgumentParser(
        prog="gamehall", epilog="The server itself runs as: twistd -n gamehall"
    )
    parser.add_argument("--version", action="version", version=version("gamehall"))
    commands = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        if words[:1] == [name]:  # Only the command in use is imported, so each starts quickly.
            module = import_module(f"gamehall.cli.{name}")
            module.configure(command)
            command.set_defaults(run=module.run)
    args = parser.parse_args(words)
    try:
        status = int(args.run(args))
        sys.stdout.flush()
        return status
    except Refusal as refusal:
        print(f"gamehall: {refusal.reason}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # Such as `| head`. Python would try to flush again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
