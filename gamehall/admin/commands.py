"""What each of the operator's commands does to the hall."""

from collections.abc import Sequence
from dataclasses import dataclass

from msgspec import json, structs
from twisted.logger import Logger

from gamehall.admin import members, moderation
from gamehall.admin import messages as m
from gamehall.admin.words import counted
from gamehall.club.club import Club
from gamehall.hall import names
from gamehall.hall.directory import NO_TABLE, Elsewhere
from gamehall.hall.hall import Hall
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.store.club import roster

log = Logger()


@dataclass
class Answer:
    body: object
    #: The nodes that the command did not reach, each as a sentence.
    missing: Sequence[str] = ()


class Commands:
    """Every node has these, with an admin port or without, since another may pass a command on."""

    #: How many members are listed in one answer.
    PAGE = 1000

    def __init__(self, club: Club, page: str | None) -> None:
        #: The page's address, which links begin with, once it is known.
        self.page = page
        self._club = club
        self._hall = hall = club.hall
        hall.nodes.topics |= {"tables": self._list, "announce": self._announce, "table": self._act}

    async def obey(self, command: m.Command) -> Answer:
        hall = self._hall
        missing: Sequence[str] = ()
        if isinstance(command, m.AboutClub):
            return await self._in_the_club(command)
        match command:
            case m.Tables():
                return await self._tables()
            case m.Announce(text):
                if not (text := names.read_chat(text, None)):
                    raise Refusal("there is nothing to announce")
                replies = await hall.nodes.ask_all("announce", text.encode())
                tables, missing = sum(map(int, replies.heard.values())), replies.missing
                done = f"announced at {counted(tables, 'table')}"
            case m.Remove() | m.Close():
                done = await self._at_its_node(command)
                if isinstance(command, m.Remove):  # A name in the log would outlast its erasing.
                    log.info("Admin: removed a player")
                    return Answer(m.Done(done, playing(hall)))
            case m.Drain() if hall.context.draining:
                return Answer(m.Done(drain_report(hall), playing(hall)))
            case m.Drain():
                hall.context.draining = True
                done = drain_report(hall)
            case m.Backup(path):
                if not path.isprintable():
                    raise Refusal("a backup's path must be printable")
                await hall.store.backup(path)
                done = f"backed up to {path}"
        log.info("Admin: {done}", done=done)
        return Answer(m.Done(done, playing(hall)), missing)

    async def _in_the_club(self, command: m.AboutClub) -> Answer:
        club, page = self._club, self.page or ""
        match command:
            case m.Members(after):
                return Answer(await club.store.read(roster.page, names.one_line(after), self.PAGE))
            case m.Sanctions():
                return Answer(await moderation.listing(club))
            case m.Invite():
                done = await members.invite(club, command, page)
            case m.Uninvite():
                done = await members.uninvite(club)
            case m.Rerate():
                done = await members.rerate(club)
            case m.Impose():
                done = await moderation.impose(club, command)
            case m.Lift():
                done = await moderation.lift(club, command)
            case _:
                done = await members.change(club, command, page)
        missing = await club.hall.doorman.changed() if type(command) in (m.Impose, m.Lift) else ()
        return Answer(m.Done(done, playing(club.hall)), missing)

    async def _tables(self) -> Answer:
        replies = await self._hall.nodes.ask_all("tables")
        tables = [
            structs.replace(table, node=node)
            for node, reply in replies.heard.items()
            for table in json.decode(reply, type=list[m.Listing])
        ]
        return Answer(tables, replies.missing)

    async def _at_its_node(self, command: m.Remove | m.Close) -> str:
        try:
            return await self._at_table(command)
        except Elsewhere as elsewhere:
            others = self._hall.nodes.others
            assert others is not None
            return (await others.ask(elsewhere.node, "table", json.encode(command))).decode()

    # What each node does

    async def _list(self, _: bytes) -> bytes:
        return json.encode([_listing(room) for room in self._hall.directory.rooms.values()])

    async def _announce(self, text: bytes) -> bytes:
        self._hall.announce(text.decode())
        return b"%d" % len(self._hall.directory.rooms)

    async def _act(self, command: bytes) -> bytes:
        try:
            return (await self._at_table(json.decode(command, type=m.Remove | m.Close))).encode()
        except Elsewhere:
            raise Refusal("that table is moving between nodes: try again", "unavailable") from None

    async def _at_table(self, command: m.Remove | m.Close) -> str:
        hall, code = self._hall, names.read_code(command.table)
        hall.journal.check_open()
        if isinstance(command, m.Close):
            game = await hall.directory.close(code, "the operator has closed this table")
            done = f"closed a table of {game}"
        elif room := await hall.directory.find(code):
            number = _seat_of(room, command.player)
            done = f"removed {room.seating.seats[number].name} from seat {number + 1}"
            room.remove(number, "the operator has removed you from this table")
        else:
            raise Refusal(NO_TABLE, "not_found")
        await hall.journal.safe()
        return done


def playing(hall: Hall) -> int:
    """How many games a drain waits for. A slow one could keep it waiting for days."""
    rooms = hall.directory.rooms.values()
    return sum(room.seating.phase == "playing" and not room.format.unattended for room in rooms)


def drain_report(hall: Hall) -> str:
    return f"draining: {counted(playing(hall), 'game')} left"


def _listing(room: Room) -> m.Listing:
    table, addresses = room.describe(), {player.seat: player.address for player in room.players}
    info = table.table
    seats = [m.Sitter(s.name, s.status, addresses.get(n, "")) for n, s in enumerate(info.seats)]
    return m.Listing(
        info.code, info.game, info.public, info.state, table.match, seats, table.watchers
    )


def _seat_of(room: Room, player: str) -> int:
    wanted = names.key(player)
    people = {number: seat.name for number, seat in enumerate(room.seating.seats) if seat.token}
    found = [number for number, name in people.items() if names.key(name) == wanted]
    found = found or [number for number in people if str(number + 1) == wanted]
    if len(found) != 1:
        seats = ", ".join(f"{number + 1} {name}" for number, name in people.items())
        who = "several people" if found else "no person"
        raise Refusal(f"{player!r} names {who} at that table, whose people are: {seats}")
    return found[0]
