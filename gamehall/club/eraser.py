"""Erasing a member from every table and game, at every node. If it is cut off, do it again."""

from contextlib import suppress

from gamehall.club.roll import Roll
from gamehall.hall import claims
from gamehall.hall.directory import Elsewhere
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.club import erasure, members

_TOPIC = "erase"


class Eraser:
    def __init__(self, hall: Hall, roll: Roll) -> None:
        self._hall, self._store, self._roll = hall, hall.store.club, roll
        hall.nodes.topics[_TOPIC] = self._clear_tables

    async def erase(self, member: str) -> None:
        """Their devices go last, so that they can ask again if this fails."""
        await self._store.read(members.name_and_date, member)
        await self._hall.journal.safe()
        replies = await self._hall.nodes.ask_all(_TOPIC, member.encode())
        if replies.missing:
            raise Refusal(f"the erasing is not finished. {replies.missing[0]}", "unavailable")
        for code in await self._store.read(erasure.tables, member):
            await self._store.write(erasure.from_table, code, member)
        alias = erasure.new_alias()
        while await self._store.write(erasure.from_some_matches, member, alias):
            pass
        await self._roll.changed(member)

    async def _clear_tables(self, data: bytes) -> bytes:
        """Each node sees to those that it has, or can load."""
        member = data.decode()
        for code in await self._store.read(erasure.tables, member):
            with suppress(Elsewhere):
                await self._clear(code, member)
        await self._hall.journal.safe()
        return b""

    async def _clear(self, code: str, member: str) -> None:
        directory = self._hall.directory
        try:
            if room := await directory.find(code):
                claims.erase(room, member)
        except Refusal as refusal:
            if refusal.cause != "not_found":
                raise
            await directory.close(code, "")  # It is set aside, and nothing else can change it.
