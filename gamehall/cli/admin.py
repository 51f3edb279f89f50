"""`gamehall admin`: operate a running server through its admin port."""

import os
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Iterator
from typing import TypeVar

import msgspec

from gamehall.admin import client
from gamehall.admin import messages as m
from gamehall.admin.key import key_path, read_key
from gamehall.kit import Refusal

T = TypeVar("T")


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)

    def action(name: str, summary: str) -> ArgumentParser:
        return _with_address(actions.add_parser(name, help=summary, description=summary))

    _with_address(parser)
    tables = action("tables", "list the tables in memory, and who sits at them")
    tables.add_argument("--json", action="store_true", help="print JSON")
    action("announce", "send a notice to every table").add_argument("text", nargs="+")
    remove = action("remove", "take a player's seat from them; in mid-game a robot gets it")
    remove.add_argument("table", help="the table's code")
    remove.add_argument("player", help="a name, or a seat's number from 1")
    close = action("close", "end a table's game, and send its players away")
    close.add_argument("table", help="the table's code")
    drain = action("drain", "start no more tables or games, and say how many games are left")
    drain.add_argument("--wait", action="store_true", help="return only when none is left")
    backup = action("backup", "copy the store while play goes on")
    backup.add_argument("file", help="a new file, which the server writes")


def _with_address(parser: ArgumentParser) -> ArgumentParser:
    for flag, value, meaning in (
        ("--admin", "ADDRESS", "the server's admin port (default: $GAMEHALL_ADMIN)"),
        ("--admin-key", "FILE", "its key (default: $GAMEHALL_ADMIN_KEY, or gamehall-admin.key)"),
    ):
        parser.add_argument(flag, metavar=value, default=SUPPRESS, help=meaning)
    return parser


def run(args: Namespace) -> int:
    address = getattr(args, "admin", None) or os.environ.get("GAMEHALL_ADMIN")
    if not address:
        raise Refusal("name the server's admin port with --admin ADDRESS, or in $GAMEHALL_ADMIN")
    key = read_key(key_path(getattr(args, "admin_key", None)))

    missing = ""

    def ask(kind: type[T]) -> T:
        nonlocal missing
        answer, missing = client.send(address, key, _command(args))
        try:
            return msgspec.json.decode(answer, type=kind)
        except msgspec.MsgspecError:
            raise Refusal(f"{address} does not answer as an admin port does") from None

    if args.action == "tables":
        tables = ask(list[m.Listing])
        print(msgspec.json.encode(tables).decode() if args.json else "\n".join(_rows(tables)))
    else:
        done = ask(m.Done)
        print(done.text, flush=True)
    while args.action == "drain" and args.wait and done.playing:
        time.sleep(1)
        before, done = done, ask(m.Done)
        if done != before:
            print(done.text, flush=True)
    if missing:
        print(f"gamehall admin: not every node was reached: {missing}", file=sys.stderr)
    return 1 if missing else 0


def _command(args: Namespace) -> m.Command:
    match args.action:
        case "tables":
            return m.Tables()
        case "announce":
            return m.Announce(" ".join(args.text))
        case "remove":
            return m.Remove(args.table, args.player)
        case "close":
            return m.Close(args.table)
        case "drain":
            return m.Drain()
        case _:
            return m.Backup(os.path.abspath(os.path.expanduser(args.file)))


def _rows(tables: list[m.Listing]) -> Iterator[str]:
    rows: list[tuple[str, ...]] = [("TABLE", "GAME", "KIND", "STATE", "WATCHERS", "SEATS")]
    for table in tables:
        kind = "public" if table.public else "private"
        seats = ", ".join(_seat(number, seat) for number, seat in enumerate(table.seats, 1))
        rows.append((table.code, table.game, kind, table.state, str(table.watchers), seats))
    if len({table.node for table in tables}) > 1:
        nodes = ["NODE", *(str(table.node) for table in tables)]
        rows = [(row[0], node, *row[1:]) for row, node in zip(rows, nodes, strict=True)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(map(str.ljust, row, widths)).rstrip()


def _seat(number: int, seat: m.Sitter) -> str:
    note = seat.address if seat.status == "present" else seat.status
    return " ".join(filter(None, [str(number), seat.name, note and f"({note})"]))
