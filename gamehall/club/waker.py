"""Loads slow tables whose deadlines have come, and lists those that want players."""

from contextlib import suppress

from gamehall.hall.directory import Elsewhere
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.club import tables

#: How many tables are woken in one round, and how many are listed.
WOKEN, LISTED = 250, 30


async def wake(hall: Hall) -> None:
    """A table that is loaded makes the move that is due, and soon leaves memory again."""
    context, now = hall.context, hall.context.wall()
    await hall.journal.safe()
    wanting, due = await hall.store.club.read(
        lambda sql: (tables.wanting_players(sql, LISTED), tables.due(sql, now, WOKEN))
    )
    hall.directory.slow_and_wanting = {table.code: table for table in wanting}
    for code in due:
        if not (context.draining or hall.journal.trouble):
            with suppress(Elsewhere, Refusal):  # Another node has it, or it is now set aside.
                await hall.directory.find(code)
