"""What the people at a table may do about each other: mute and, as its host, remove and lock."""

from msgspec import structs

from gamehall.hall import chat
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.room import Room
from gamehall.hall.seating import Seat, check_number
from gamehall.kit import Refusal

Request = m.MuteRequest | m.RemoveRequest | m.LockRequest

#: How many people one seat may have muted, counting those who have left. The earliest lapses.
MOST_MUTED = 50


def serve(room: Room, player: Listener, seat: int, request: Request) -> None:
    if isinstance(request, m.MuteRequest):
        _mute(room, player, seat, request)
        return
    if room.host is None:
        raise Refusal("only a private table has a host, who can do that")
    host = room.seating.seats[room.host].name
    if seat != room.host:
        raise Refusal(f"only the host, {host}, can do that")
    match request:
        case m.LockRequest(locked) if locked != room.table.locked:
            room.amend(structs.replace(room.table, locked=locked), room.players)
            room.announce(f"{host} has {'locked' if locked else 'unlocked'} the table")
        case m.LockRequest():
            player.line.tell(room.describe())
        case m.RemoveRequest(None):
            for spectator in [each for each in room.players if each.seat is None]:
                room.detach(spectator, "the host has sent the spectators away")
            room.amend(room.table, room.players)
        case m.RemoveRequest(int(number)):
            name = _other_person(room, seat, number).name
            if _has_rivals(room, number):
                raise Refusal(f"this game counts for {name}'s rating: mute them until it is over")
            room.remove(number, "the host has removed you from this table")
            room.announce(f"{host} has removed {name} from the table")


def _mute(room: Room, player: Listener, seat: int, request: m.MuteRequest) -> None:
    who, mutes = chat.speaker(_other_person(room, seat, request.seat)), room.table.mutes
    muted = [each for each in mutes.get(seat, []) if each != who] + [who] * request.muted
    room.amend(structs.replace(room.table, mutes={**mutes, seat: muted[-MOST_MUTED:]}), [player])


def _has_rivals(room: Room, number: int) -> bool:
    """Or a host could win a rated game by sending their opponent away."""
    held = room.table.tenures if room.seating.phase == "playing" else []
    first = {each.seat: each.member for each in reversed(held)}
    members = set(filter(None, first.values()))
    return len(members) > 1 and room.seating.seats[number].member in members


def _other_person(room: Room, seat: int, number: int) -> Seat:
    seats = room.seating.seats
    check_number(number, len(seats))
    if number == seat:
        raise Refusal("that is your own seat")
    if not seats[number].token:
        raise Refusal("no person has that seat", "not_found")
    return seats[number]
