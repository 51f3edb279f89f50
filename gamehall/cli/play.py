"""`gamehall play`: a seat at any game, in the terminal."""

import argparse
import os
from contextlib import closing

from gamehall.client.address import DEFAULT, Address
from gamehall.client.links import LineLink
from gamehall.hall import messages as m
from gamehall.kit import Refusal
from gamehall.terminal.screen import Screen, harmless
from gamehall.terminal.sitting import Sitting


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("address", nargs="?", default=DEFAULT, metavar="HOST:PORT", help=f"default: {DEFAULT}")
    add("--name", type=word, help="up to 16 letters or digits; asked for if not given")
    add("--game", type=word, help="default: the server's")
    add(
        "--option", action="append", default=[], metavar="NAME=VALUE",
        help="open a private table with this option, such as seats=2",
    )  # fmt: skip
    add("--table", type=word, metavar="CODE", help="sit at this table, or open it for friends")
    add("--token", type=word, help="take back your seat")
    add("--robots", action="store_true", help="fill the empty seats with robots at once")


def word(text: str) -> str:
    return harmless(text).replace(" ", "")


def run(args: argparse.Namespace) -> int:
    address = Address.parse(args.address)
    if bad := [option for option in args.option if "=" not in option]:
        raise Refusal(f"write --option NAME=VALUE, not {bad[0]!r}", "malformed")
    if args.option and (args.table or args.token):
        raise Refusal("--option opens a new table, so leave out --table and --token", "malformed")
    with Screen() as screen:
        # A token or a key finds its seat whatever the name.
        key = os.environ.get("GAMEHALL_KEY", "").strip()
        name = args.name or ("" if args.token or key else ask_name(address, screen))
        with closing(LineLink(address)) as link:
            sitting = Sitting(link, screen, f"gamehall play {address}")
            try:
                if key:
                    sitting.sign_in(key)
                table = sitting.seat(request(args, name))
                if args.robots:
                    sitting.player.send(m.RobotRequest())
                elif not all(seat.name for seat in table.seats):
                    screen.show("Waiting for players. Type robots to fill the empty seats.")
                sitting.run()
            except OSError as error:
                lost = f"the connection was lost: {error.strerror}" if error.strerror else error
                raise Refusal(str(lost)) from None
            except Refusal as refusal:  # It may quote the server.
                raise Refusal(harmless(refusal.reason)) from None
    return 0


def request(args: argparse.Namespace, name: str) -> m.Request:
    game = args.game or None
    if args.token:
        return m.ResumeRequest(args.token)
    if args.option:
        return m.OpenRequest(name, game, dict(option.split("=", 1) for option in args.option))
    return m.JoinRequest(name, args.table or None, game, create=bool(args.table))


def ask_name(address: Address, screen: Screen) -> str:
    address.connect().close()  # Nobody should type a name only to hear that there is no server.
    screen.show("What is your name?", style="bold")
    while screen.lines or not screen.ended:
        if not screen.lines:
            screen.invite()
            screen.read()
        elif (name := word(screen.take())).isalnum() and len(name) <= 16:
            return name
        else:
            screen.show("A name is 1 to 16 letters or digits.", style="red")
    raise Refusal("no name was given: type one, or use --name")
