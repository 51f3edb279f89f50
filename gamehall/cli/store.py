"""`gamehall store copy`: move a hall between SQLite and PostgreSQL."""

import argparse

from gamehall.kit import Refusal
from gamehall.store.copy import copy
from gamehall.store.interfaces import StoreError


def configure(parser: argparse.ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", required=True)
    summary = "copy every table and game to a new or empty store, while no server uses either"
    action = actions.add_parser("copy", help=summary, description=summary)
    action.add_argument("source", metavar="FROM", help="a SQLite file or a postgresql:// URL")
    action.add_argument("target", metavar="TO", help="the same")


def run(args: argparse.Namespace) -> int:
    try:
        counts = copy(args.source, args.target)
    except StoreError as error:
        raise Refusal(str(error), "unavailable") from None
    print(f"copied tables: {counts['tables']:,}; games: {counts['matches']:,}")
    return 0
