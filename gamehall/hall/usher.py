"""Finds a seat for whoever asks to open a table or to join one."""

from collections.abc import Awaitable, Callable
from contextlib import suppress

from gamehall.hall import messages as m
from gamehall.hall import names, rights
from gamehall.hall.audience import Listener
from gamehall.hall.context import Context, robot_named
from gamehall.hall.directory import NO_TABLE, Directory
from gamehall.hall.policy import DAY
from gamehall.hall.room import Room
from gamehall.hall.seating import check_number
from gamehall.kit import Refusal
from gamehall.store.records import SeatRecord, TableRecord

Login = m.OpenRequest | m.JoinRequest
#: Gives a table and a free seat at it, which the player takes at once. Or it refuses.
Usher = Callable[[Listener, Login], Awaitable[tuple[Room, int]]]


async def find_seat(
    context: Context, directory: Directory, player: Listener, request: Login
) -> tuple[Room, int]:
    def open_table(wanted: m.OpenRequest, code: str, seat: int = 0) -> tuple[Room, int]:
        player.check_free()
        game = context.game(wanted.game)
        settings = context.settings(game, wanted.options)
        player.wire.check_game(game, settings)
        check_number(seat, int(settings["seats"]))
        robot = "" if wanted.robot is None else robot_named(game, wanted.robot)
        if wanted.days is not None and wanted.clock is not None:
            raise Refusal("a table has either days or a clock, and not both", "malformed")
        clock = wanted.clock if wanted.days is None else wanted.days * DAY
        record = TableRecord(
            code, game.name, settings, wanted.public, clock, robot,
            [SeatRecord()] * int(settings["seats"]), "waiting", None, 0, context.wall(),
            days=wanted.days,
        )  # fmt: skip
        return directory.open(game, record, player.address), seat

    if isinstance(request, m.OpenRequest):
        return open_table(request, names.new_code())

    if request.table is None:
        for room in await directory.wanting_players(context.game(request.game)):
            with suppress(Refusal):
                return room, rights.seat_for(room, player, request.name, None, oust=False)
        return open_table(m.OpenRequest(request.name, request.game, public=True), names.new_code())

    game = None if request.game is None else context.game(request.game)
    code = names.read_code(request.table)
    found = await directory.find(code, player.address)
    if found is None and request.create and not names.is_for_events(code):
        return open_table(m.OpenRequest(request.name, request.game), code, request.seat or 0)
    if found is None:
        raise Refusal(NO_TABLE, "not_found")
    if game is not None and game is not found.game:
        raise Refusal(f"that table plays {found.game.name}, not {game.name}")
    oust = player.wire.ousts_robots
    return found, rights.seat_for(found, player, request.name, request.seat, oust)
