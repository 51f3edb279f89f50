"""Which seat at a table someone may have. These only answer or refuse, and change nothing."""

from hmac import compare_digest

from gamehall.hall import names
from gamehall.hall.audience import Listener
from gamehall.hall.room import Room
from gamehall.kit import Refusal

UNKNOWN_TOKEN = "that token holds no seat: its table has closed, or the seat was given up"


def seat_for(room: Room, player: Listener, name: str, wanted: int | None, oust: bool) -> int:
    """Where this player would sit: their own seat, an empty one or, with `oust`, a robot's."""
    own = _members_seat(room, player)
    _check_may_sit(room, player, own)
    if own is not None:
        return own
    check_newcomer(room, watching=False)
    any_name = player.wire.own_names or player.member is not None
    return room.seating.free(None if any_name else name, wanted, oust)


def seat_of(room: Room, player: Listener, token: str) -> int:
    """A member's own seat, whatever the token; or else the guest's seat that it holds."""
    own = _members_seat(room, player)
    number = guests_seat(room, token) if own is None else own
    _check_may_sit(room, player, number)
    return number


def guests_seat(room: Room, token: str) -> int:
    wanted = names.token_hash(token)
    for number, seat in enumerate(room.seating.seats):
        if compare_digest(seat.token, wanted):
            if seat.member:
                raise Refusal("that seat is a member's: sign in first", "not_found")
            return number
    raise Refusal(UNKNOWN_TOKEN, "not_found")


def check_newcomer(room: Room, watching: bool) -> None:
    room.format.check_newcomer(watching)
    if room.table.locked:
        raise Refusal("the host has locked that table")


def check_one_seat(room: Room, member: str, number: int | None) -> None:
    held = room.table.tenures if room.seating.phase == "playing" else []
    if any(each.member == member and each.seat != number for each in held):
        raise Refusal("you have already had a seat in this game")


def _members_seat(room: Room, player: Listener) -> int | None:
    return None if player.member is None else room.seating.seat_of(player.member.id)


def _check_may_sit(room: Room, player: Listener, number: int | None) -> None:
    player.wire.check_game(room.game, room.table.settings)
    seen = dict(player.seen).get(str(room.table.match), number)
    if room.seating.phase == "playing" and seen != number:
        raise Refusal("you already have a seat in this game: take it back with its token")
    if player.member is not None:
        check_one_seat(room, player.member.id, number)
