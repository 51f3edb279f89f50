"""`gamehall admin`: operate a running server through its admin port."""

import os
import sys
import time
from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import msgspec

from gamehall.admin import client, listings
from gamehall.admin import messages as m
from gamehall.admin.key import key_path, read_key
from gamehall.admin.words import seconds_in
from gamehall.kit import Refusal
from gamehall.store.club.roster import Entry

T = TypeVar("T")

#: Adds an action, given its name and summary.
Action = Callable[[str, str], ArgumentParser]


def configure(parser: ArgumentParser) -> None:
    actions = parser.add_subparsers(title="actions", metavar="ACTION", dest="action", required=True)

    def action(name: str, summary: str) -> ArgumentParser:
        return _with_address(actions.add_parser(name, help=summary, description=summary))

    _with_address(parser)
    for add in _about_the_server, _about_members, _about_sanctions:
        add(action)


def _about_the_server(action: Action) -> None:
    _with_json(action("tables", "list the tables in memory, and who sits at them"))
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


def _about_members(action: Action) -> None:
    def about_one(name: str, summary: str) -> ArgumentParser:
        (parser := action(name, summary)).add_argument("member", help="a member's name or id")
        return parser

    invite = _with_time(action("invite", "print a link with which one person can sign up"), "7d")
    invite.add_argument("--count", type=int, default=1, metavar="N", help="print so many")
    action("uninvite", "cancel every invitation that has not been used")
    members = _with_json(action("members", "list the members"))
    members.add_argument("part", nargs="?", default="", help="only those with this in their names")
    link = _with_time(about_one("link", "print a link that signs a member in on a device"), "1h")
    link.add_argument("--revoke", action="store_true", help="sign out all their other devices")
    organiser = about_one("organiser", "let a member run events")
    organiser.add_argument("--off", action="store_true", help="no longer")
    about_one("rename", "change a member's name").add_argument("name", help="the new name")
    about_one("erase", "erase a member, for good")
    action("rerate", "work out all the ratings again from the results")


def _about_sanctions(action: Action) -> None:
    who = "a member's name or id, an IP address, or a network such as 192.0.2.0/24"
    for kind, does in ("mute", "refuse the chat of"), ("ban", "keep out"):
        impose = _with_time(action(kind, f"{does} a member or an address"), "1d", ', or "ever"')
        impose.add_argument("target", metavar="WHO", help=who)
        impose.add_argument("--reason", default="", metavar="TEXT", help="which they are told")
        action(f"un{kind}", f"end a {kind}").add_argument("target", metavar="WHO", help=who)
    for name, does in ("hide", "hide a finished game from everyone"), ("unhide", "show it again"):
        action(name, does).add_argument("target", metavar="GAME", help="its id, or replay's link")
    _with_json(action("sanctions", "list the mutes, bans and hidden games"))


def _with_address(parser: ArgumentParser) -> ArgumentParser:
    for flag, value, meaning in (
        ("--admin", "ADDRESS", "the server's admin port (default: $GAMEHALL_ADMIN)"),
        ("--admin-key", "FILE", "its key (default: $GAMEHALL_ADMIN_KEY, or gamehall-admin.key)"),
    ):
        parser.add_argument(flag, metavar=value, default=SUPPRESS, help=meaning)
    return parser


def _with_json(parser: ArgumentParser) -> ArgumentParser:
    parser.add_argument("--json", action="store_true", help="print JSON")
    return parser


def _with_time(parser: ArgumentParser, default: str, more: str = "") -> ArgumentParser:
    meaning = f"how long it lasts, such as 30m, 12h or 2w{more} (default: {default})"
    parser.add_argument("--for", dest="time", default=default, metavar="TIME", help=meaning)
    return parser


class _Server:
    def __init__(self, args: Namespace) -> None:
        address = getattr(args, "admin", None) or os.environ.get("GAMEHALL_ADMIN")
        if not address:
            raise Refusal(
                "name the server's admin port with --admin ADDRESS, or in $GAMEHALL_ADMIN"
            )
        self._address, self._key = address, read_key(key_path(getattr(args, "admin_key", None)))
        #: What the last answer said of nodes that were not reached.
        self.missing = ""

    def ask(self, command: m.Command, kind: type[T]) -> T:
        answer, self.missing = client.send(self._address, self._key, command)
        try:
            return msgspec.json.decode(answer, type=kind)
        except msgspec.MsgspecError:
            raise Refusal(f"{self._address} does not answer as an admin port does") from None


def run(args: Namespace) -> int:
    server, show = _Server(args), partial(_show, args)
    match args.action:
        case "tables":
            show(server.ask(m.Tables(), list[m.Listing]), listings.tables)
        case "members":
            show(_members(server, args.part), listings.members)
        case "sanctions":
            show(server.ask(m.Sanctions(), list[m.Sanctioned]), listings.sanctions)
        case _:
            _carry_out(server, _command(args), wait=args.action == "drain" and args.wait)
    if server.missing:
        print(f"gamehall admin: not every node was reached: {server.missing}", file=sys.stderr)
    return 1 if server.missing else 0


def _show(args: Namespace, found: T, in_columns: Callable[[T], str]) -> None:
    print(msgspec.json.encode(found).decode() if args.json else in_columns(found))


def _members(server: _Server, part: str) -> list[Entry]:
    found, after = [], ""
    while page := server.ask(m.Members(after), list[Entry]):
        found += [each for each in page if part.strip().casefold() in each.name.casefold()]
        after = page[-1].id
    return sorted(found, key=lambda each: each.name.casefold())


def _carry_out(server: _Server, command: m.Command, wait: bool) -> None:
    done = server.ask(command, m.Done)
    print(done.text, flush=True)
    while wait and done.playing:
        time.sleep(1)
        before, done = done, server.ask(command, m.Done)
        if done != before:
            print(done.text, flush=True)


def _command(args: Namespace) -> m.Command:
    match args.action:
        case "announce":
            return m.Announce(" ".join(args.text))
        case "remove":
            return m.Remove(args.table, args.player)
        case "close":
            return m.Close(args.table)
        case "drain":
            return m.Drain()
        case "backup":
            return m.Backup(os.path.abspath(os.path.expanduser(args.file)))
        case "invite":
            return m.Invite(args.count, seconds_in(args.time))
        case "uninvite":
            return m.Uninvite()
        case "link":
            return m.Link(args.member, seconds_in(args.time), args.revoke)
        case "organiser":
            return m.Organiser(args.member, not args.off)
        case "rename":
            return m.Rename(args.member, args.name)
        case "erase":
            return m.Erase(args.member)
        case "rerate":
            return m.Rerate()
        case "mute" | "ban":
            ever = args.time.strip().lower() in ("ever", "forever", "for ever")
            seconds = None if ever else seconds_in(args.time)
            return m.Impose(args.action, args.target, seconds, args.reason)
        case "hide":
            return m.Impose("hide", args.target, None, "")
        case _:
            return m.Lift(args.action.removeprefix("un"), args.target)
