"""A member's hold on a table: taking up a guest's seat, being renamed, and being erased."""

from msgspec import structs

from gamehall.hall import chat, rights
from gamehall.hall.context import Context
from gamehall.hall.happenings import Claims
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.store.club import erasure
from gamehall.store.club.members import Member


def claim(context: Context, room: Room, member: Member, number: int) -> None:
    """Make a guest's seat this member's, or bring their name up to date."""
    seat, table = room.seating.seats[number], room.table
    if room.seating.seat_of(member.id) not in (None, number):
        raise Refusal("you already have another seat at that table")
    rights.check_one_seat(room, member.id, number)
    if seat.member:
        rename(room, member.id, member.name)
        return
    held, was = table.tenures, chat.speaker(seat)
    last = next((each for each in reversed(held) if each.seat == number), None)
    if table.match and room.seating.phase == "finished" and last and last.name == seat.name:
        context.on_claimed(member.id, table.match, number)
        held = [structs.replace(t, member=t.member or member.id) if t is last else t for t in held]
    mutes = {
        n: [member.id if who == was else who for who in muted] for n, muted in table.mutes.items()
    }
    room.table = structs.replace(table, tenures=held, mutes=mutes)
    room.happen(Claims(number, member.id, member.name))


def rename(room: Room, member: str, name: str) -> None:
    number, table = room.seating.seat_of(member), room.table
    if number is not None and room.seating.seats[number].name != name:
        held = [structs.replace(t, name=name) if t.member == member else t for t in table.tenures]
        room.table = structs.replace(table, tenures=held)
        room.happen(Claims(number, member, name))


def erase(room: Room, member: str) -> None:
    """Their seat, their name and their words go."""
    room.chat.lines = [line for line in room.chat.lines if line.member != member]
    if (number := room.seating.seat_of(member)) is not None:
        room.remove(number, "you are no longer a member")
    if not room.closed:
        held = room.table.tenures
        held = erasure.unnamed(held, member, {t.seat for t in held if t.member == member})
        room.amend(structs.replace(room.table, tenures=held), room.players)
