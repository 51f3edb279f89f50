"""What each of the operator's commands does to the hall."""

from twisted.logger import Logger

from gamehall.admin import messages as m
from gamehall.hall import names
from gamehall.hall.directory import Elsewhere
from gamehall.hall.hall import Hall
from gamehall.hall.room import Room
from gamehall.kit import Refusal

log = Logger()


async def obey(hall: Hall, command: m.Command) -> list[m.Listing] | m.Done:
    match command:
        case m.Tables():
            return [_listing(room) for room in hall.directory.rooms.values()]
        case m.Announce(text):
            if not (text := names.read_chat(text, None)):
                raise Refusal("there is nothing to announce")
            hall.announce(text)
            done = f"announced at {counted(len(hall.directory.rooms), 'table')}"
        case m.Remove(code, player):
            room = await _find(hall, code)
            number = _seat_of(room, player)
            done = f"removed {room.seats[number].name} from seat {number + 1}"
            room.remove(number, "the operator has removed you from this table")
            await hall.outbox.delivered()
        case m.Close(code):
            room = await _find(hall, code)
            room.close("the operator has closed this table", forget=True)
            await hall.outbox.delivered()
            done = f"closed a table of {room.game.name}"
        case m.Drain() if hall.house.draining:
            return m.Done(drain_report(hall), playing(hall))
        case m.Drain():
            hall.house.draining = True
            done = drain_report(hall)
        case m.Backup(path):
            if not path.isprintable():
                raise Refusal("a backup's path must be printable")
            await hall.store.backup(path)
            done = f"backed up to {path}"
    log.info("Admin: {done}", done=done)
    return m.Done(done, playing(hall))


def playing(hall: Hall) -> int:
    return sum(room.state == "playing" for room in hall.directory.rooms.values())


def drain_report(hall: Hall) -> str:
    return f"draining: {counted(playing(hall), 'game')} left"


def counted(number: int, thing: str) -> str:
    return f"{number} {thing}{'' if number == 1 else 's'}"


async def _find(hall: Hall, code: str) -> Room:
    try:
        return await hall.find(code)
    except Elsewhere as elsewhere:
        node = elsewhere.node
        raise Refusal(f"ask node {node.id}, at {node.address}, about that table") from None


def _listing(room: Room) -> m.Listing:
    seats = [
        m.Sitter(seat.name, seat.status, seat.player.address if seat.player else "")
        for seat in room.seats
    ]
    watchers = sum(player.seat is None for player in room.players)
    return m.Listing(
        room.code, room.game.name, room.public, room.state, room.match_id, seats, watchers
    )


def _seat_of(room: Room, player: str) -> int:
    wanted = names.read_name(player).casefold()
    people = {number: seat.name for number, seat in enumerate(room.seats) if seat.token}
    found = [number for number, name in people.items() if name.casefold() == wanted]
    found = found or [number for number in people if str(number + 1) == wanted]
    if len(found) != 1:
        seats = ", ".join(f"{number + 1} {name}" for number, name in people.items())
        who = "several people" if found else "no person"
        raise Refusal(f"{player!r} names {who} at that table, whose people are: {seats}")
    return found[0]
