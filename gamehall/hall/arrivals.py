"""The requests by which a player finds a table and comes to it."""

from contextlib import suppress
from typing import Protocol

from gamehall.hall import at_table, claims, describe, names, rights
from gamehall.hall import messages as m
from gamehall.hall.audience import Listener
from gamehall.hall.directory import NO_TABLE
from gamehall.hall.hall import Hall
from gamehall.hall.room import Room
from gamehall.hall.usher import Login
from gamehall.kit import Refusal


class Caller(Listener, Protocol):
    """A player, as these know them."""

    hall: Hall
    room: Room | None
    gone: bool

    def stop_watching(self) -> None: ...


async def show_lobby(player: Caller) -> None:
    tables = await player.hall.directory.listing()
    player.line.reply(m.LobbyMessage([describe.listed(t, player.hall.context) for t in tables]))


async def peek(player: Caller, code: str) -> None:
    player.hall.journal.check_open()
    found = await player.hall.directory.peek(names.read_code(code))
    if isinstance(found, Room):
        player.line.tell(m.LobbyMessage([found.describe().table]))
    else:
        player.line.tell(m.LobbyMessage([describe.listed(found, player.hall.context, "away")]))


async def sit(player: Caller, request: Login) -> None:
    read = names.one_line if player.wire.own_names else names.read_name
    request.name = read(request.name) if player.member is None else player.member.name
    player.check_free()
    room, number = await player.hall.usher(player, request)
    player.check_free()
    player.stop_watching()
    room.sit(player, request.name, number)
    own_seat(player)
    if isinstance(request, m.OpenRequest) and request.fill and player.room is room:
        at_table.serve(player.hall.context, room, player, m.RobotRequest())


async def watch(player: Caller, code: str) -> None:
    room = await _find(player, names.read_code(code), NO_TABLE)
    rights.check_newcomer(room, watching=True)
    if len(room.players) >= room.MOST:
        raise Refusal("that table has as many spectators as it can take", "limit")
    player.stop_watching()
    room.watch(player)


async def resume(player: Caller, token: str) -> None:
    room = await _find(player, names.code_in(token), rights.UNKNOWN_TOKEN)
    number = rights.seat_of(room, player, token)
    player.stop_watching()
    room.reclaim(player, number, token)
    own_seat(player)


async def play(player: Caller, event: str) -> None:
    player.hall.journal.check_open()
    room, number = await player.hall.find_fixture(player, event)
    if player.gone or player.member is None:
        raise Refusal("sign in first")
    player.wire.check_game(room.game, room.table.settings)
    if player.room is room:
        room.detach(player)
    player.stop_watching()
    room.sit(player, player.member.name, number)


async def claim(player: Caller, token: str) -> None:
    hall, code = player.hall, names.code_in(token)
    hall.journal.check_open()
    room = None if code is None else await hall.directory.find(code, player.address)
    if player.member is None:
        raise Refusal("sign in first")
    if room is None:
        raise Refusal(rights.UNKNOWN_TOKEN, "not_found")
    if room.seating.seat_of(player.member.id) is None:
        claims.claim(hall.context, room, player.member, rights.guests_seat(room, token))
    player.line.tell(m.ClaimedMessage(room.code))


def own_seat(player: Caller) -> None:
    """The seat that a member is in becomes theirs."""
    if player.member is not None and player.room is not None and player.seat is not None:
        with suppress(Refusal):  # They have another, so this one stays a guest's.
            claims.claim(player.hall.context, player.room, player.member, player.seat)


async def _find(player: Caller, code: str | None, missing: str) -> Room:
    player.check_free()
    room = None if code is None else await player.hall.directory.find(code, player.address)
    if room is None:
        raise Refusal(missing, "not_found")
    player.check_free()
    return room
