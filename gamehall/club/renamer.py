"""Giving a member a new name, on their devices and at their tables, at every node."""

from contextlib import suppress

from gamehall.club import words
from gamehall.club.roll import Roll
from gamehall.hall import claims
from gamehall.hall.directory import Elsewhere
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.club import members, tables

_TOPIC = "rename"


class Renamer:
    def __init__(self, hall: Hall, roll: Roll) -> None:
        self._hall, self._store, self._roll = hall, hall.store.club, roll
        hall.nodes.topics[_TOPIC] = self._tell_tables

    async def rename(self, member: str, text: str) -> str:
        """A table that this misses has the name when they next come to it."""
        await self._store.write(members.rename, member, name := words.read_name(text))
        await self._hall.nodes.ask_all(_TOPIC, member.encode())
        await self._roll.changed(member)
        return name.text

    async def _tell_tables(self, data: bytes) -> bytes:
        """Those that are in memory, and the slow ones, which others look at while they are not."""
        member, directory = data.decode(), self._hall.directory
        await self._hall.journal.safe()
        name, _ = await self._store.read(members.name_and_date, member)
        for table in await self._store.read(tables.of_member, member):
            if table.days or table.code in directory.rooms:
                with suppress(Elsewhere, Refusal):
                    if room := await directory.find(table.code):
                        claims.rename(room, member, name)
        return b""
