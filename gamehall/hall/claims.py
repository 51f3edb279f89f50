"""A member's hold on a table: taking up a seat that they had as a guest, and being erased."""

from msgspec import structs

from gamehall.hall import chat
from gamehall.hall.context import Context
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.store.club.members import Member
from gamehall.store.records import ERASED


def claim(context: Context, room: Room, member: Member, number: int) -> None:
    """Make a guest's seat this member's, or bring their name up to date."""
    seat, table = room.seating.seats[number], room.table
    if room.seating.seat_of(member.id) not in (None, number):
        raise Refusal("you already have another seat at that table")
    room.check_one_seat(member, number)
    played = [each.name for each in table.tenures if each.seat == number][-1:] == [seat.name]
    if table.match and room.seating.phase == "finished" and played and not seat.member:
        context.on_claimed(member.id, table.match, number)
    if (seat.member, seat.name) != (member.id, member.name):
        was = chat.speaker(seat)
        mutes = {
            n: [member.id if who == was else who for who in muted]
            for n, muted in table.mutes.items()
        }
        room.table = structs.replace(table, mutes=mutes)
        room.own(number, member)


def erase(room: Room, member: str) -> None:
    """Their seat, their name and their words go."""
    room.chat.lines = [line for line in room.chat.lines if line.member != member]
    if (number := room.seating.seat_of(member)) is not None:
        room.remove(number, "you are no longer a member")
    if not room.closed:
        table = room.table
        held = [structs.replace(t, name=ERASED) if t.member == member else t for t in table.tenures]
        room.amend(structs.replace(table, tenures=held), room.players)
