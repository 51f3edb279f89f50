"""What each of the operator's commands does to the hall."""

from twisted.logger import Logger

from gamehall.admin import messages as m
from gamehall.hall import names
from gamehall.hall.directory import NO_TABLE, Elsewhere
from gamehall.hall.hall import Hall
from gamehall.hall.room import Room
from gamehall.kit import Refusal

log = Logger()


async def obey(hall: Hall, command: m.Command) -> list[m.Listing] | m.Done:
    if isinstance(command, m.Remove | m.Close):
        hall.journal.check_open()
    try:
        return await _obey(hall, command)
    except Elsewhere as elsewhere:
        node = elsewhere.node
        raise Refusal(f"ask node {node.id}, at {node.address}, about that table") from None


async def _obey(hall: Hall, command: m.Command) -> list[m.Listing] | m.Done:
    match command:
        case m.Tables():
            return [_listing(room) for room in hall.directory.rooms.values()]
        case m.Announce(text):
            if not (text := names.read_chat(text, None)):
                raise Refusal("there is nothing to announce")
            hall.announce(text)
            done = f"announced at {counted(len(hall.directory.rooms), 'table')}"
        case m.Remove(code, player):
            room = await hall.directory.find(names.read_code(code))
            if room is None:
                raise Refusal(NO_TABLE, "not_found")
            number = _seat_of(room, player)
            done = f"removed {room.seating.seats[number].name} from seat {number + 1}"
            room.remove(number, "the operator has removed you from this table")
            await hall.journal.safe()
        case m.Close(code):
            reason = "the operator has closed this table"
            game = await hall.directory.close(names.read_code(code), reason)
            await hall.journal.safe()
            done = f"closed a table of {game}"
        case m.Drain() if hall.context.draining:
            return m.Done(drain_report(hall), playing(hall))
        case m.Drain():
            hall.context.draining = True
            done = drain_report(hall)
        case m.Backup(path):
            if not path.isprintable():
                raise Refusal("a backup's path must be printable")
            await hall.store.backup(path)
            done = f"backed up to {path}"
    log.info("Admin: {done}", done=done)
    return m.Done(done, playing(hall))


def playing(hall: Hall) -> int:
    return sum(room.seating.phase == "playing" for room in hall.directory.rooms.values())


def drain_report(hall: Hall) -> str:
    return f"draining: {counted(playing(hall), 'game')} left"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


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
