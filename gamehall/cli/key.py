"""`gamehall key`: get a member's key for a bot, the terminal or a classic client."""

import argparse

from gamehall.client import Client
from gamehall.client.address import DEFAULT
from gamehall.kit import Refusal
from gamehall.terminal.screen import harmless

_LABEL = "gamehall key"


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("address", nargs="?", default=DEFAULT, metavar="HOST:PORT", help=f"default: {DEFAULT}")
    who = parser.add_mutually_exclusive_group(required=True)
    who.add_argument("--name", help="sign up as a new member")
    who.add_argument("--link", help="add a device to the member who made this link")
    add("--invite", metavar="LINK", help="the invitation, where signing up takes one")


def run(args: argparse.Namespace) -> int:
    try:
        with Client(args.address) as client:
            if args.link is None:
                key = client.sign_up(args.name, invite=args.invite, device=_LABEL)
            else:
                key = client.link_up(args.link, device=_LABEL)
    except (OSError, Refusal) as error:  # It may quote the server.
        raise Refusal(harmless(str(error))) from None
    print(harmless(key))
    return 0
