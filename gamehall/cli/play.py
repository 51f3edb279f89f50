"""`gamehall play`: a seat at a card table, in the terminal."""

import argparse

from gamehall.clients.address import DEFAULT, Address
from gamehall.clients.terminal.screen import Screen, harmless
from gamehall.clients.terminal.sitting import Sitting
from gamehall.clients.terminal.table import Table
from gamehall.kit import Refusal


def configure(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("address", nargs="?", default=DEFAULT, metavar="HOST:PORT", help=f"default: {DEFAULT}")
    add("--name", type=word, help="up to 16 letters or digits; asked for if not given")
    add("--game", type=word, help="a card game; default: the server's")
    add("--table", type=word, metavar="CODE", help="sit at this table, or open it for friends")
    add("--token", type=word, help="take back your seat")
    add("--robots", action="store_true", help="fill the empty seats with robots at once")


def word(text: str) -> str:
    return harmless(text).replace(" ", "")


def run(args: argparse.Namespace) -> int:
    address = Address.parse(args.address)
    given = {"Game": (args.game or "").lower(), "Game-Table": args.table, "Game-Token": args.token}
    with Screen() as screen:
        # A token finds its seat whatever the name.
        name = args.name or ("Player" if args.token else ask_name(address, screen))
        with address.connect() as connection:
            sitting = Sitting(connection, screen, Table(screen, f"gamehall play {address}"))
            try:
                sitting.seat(name, {header: value for header, value in given.items() if value})
                if args.robots:
                    sitting.send("6")
                elif not all(sitting.table.names.values()):
                    screen.show("Waiting for players. Type robots to fill the empty seats.")
                sitting.run()
            except OSError as error:
                raise Refusal(f"the connection was lost: {error.strerror or error}") from None
            except Refusal as refusal:  # It may quote the server.
                raise Refusal(harmless(refusal.reason)) from None
    return 0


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
