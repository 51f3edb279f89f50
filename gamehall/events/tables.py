"""An event's tables in the hall: opening each when its first person comes, and seeing it end.

A table lives at whichever node opened or loaded it, like any other. What came of its game is read
back from the store, so a result that is committed is never lost to the event.
"""

from contextlib import suppress
from functools import partial

from gamehall.events import course, scores
from gamehall.events.records import Event, Outcome, Table
from gamehall.events.shelf import Copy, Shelf
from gamehall.hall import names
from gamehall.hall.directory import Elsewhere, reading
from gamehall.hall.hall import Hall
from gamehall.hall.happenings import Starts
from gamehall.hall.room import Room
from gamehall.kit import IGame, Refusal
from gamehall.kit.general import robots_of
from gamehall.kit.robots import is_instant
from gamehall.store.records import ERASED, FixtureRecord, SeatRecord, TableRecord

WITHDRAWN = "you have been withdrawn from the event"
CLOSED = "the event's time is up"


class Tables:
    def __init__(self, hall: Hall, shelf: Shelf) -> None:
        self._hall, self._shelf = hall, shelf

    async def seat_of(self, event_id: str, member: str) -> tuple[Room, int]:
        """Where this member is to sit, at once. It may raise `Elsewhere`."""
        with reading():
            copy = await self._shelf.get(event_id)
            course.check_may_play(copy.event, member)
            if copy.event.table_of(member) is None:
                copy = await self._shelf.change(event_id, partial(course.lay_table, member=member))
            table = copy.event.table_of(member)
            assert table is not None
            room = await self._hall.directory.find(table.code) or await self._open(copy, table)
            if room is None or room.seating.phase != "playing":
                await self.collect(copy.event, table.match)
                raise Refusal(course.PLAYED)
        return room, table.members.index(member)

    def remove_withdrawn(self, event: Event) -> None:
        """From the tables at this node."""
        for table in _unfinished(event):
            for seat, member in enumerate(table.members):
                room = None if event.entrants.get(member or "") else self._room(table)
                if room and room.seating.phase == "playing" and room.seating.seats[seat].member:
                    room.remove(seat, WITHDRAWN)

    async def collect(self, event: Event, match: str | None = None) -> None:
        """Report the games that have ended, or just this one."""
        await self._hall.journal.safe()
        outcomes = {}
        for table in _unfinished(event):
            if match in (None, table.match) and (outcome := await self._outcome(table)):
                outcomes[table.match] = outcome
        await self._report(event, outcomes)

    async def ring(self, event: Event) -> None:
        """Time is up. Each game that no other node has is played out or, if solo, cut short."""
        outcomes = {}
        for table in _unfinished(event):
            with suppress(Elsewhere):
                if outcome := await self._outcome(table) or await self._stop(event, table):
                    outcomes[table.match] = outcome
        await self._report(event, outcomes)

    def close(self, event: Event) -> None:
        """Close this node's tables whose games have been given up."""
        for table in event.rounds[-1].tables if event.rounds else ():
            if table.outcome and (room := self._room(table)) and room.seating.phase == "playing":
                room.close(CLOSED, forget=True)

    def _room(self, table: Table) -> Room | None:
        return self._hall.directory.rooms.get(table.code)

    async def _open(self, copy: Copy, table: Table) -> Room | None:
        """A table that has had its game is never opened again, though it has been forgotten."""
        hall, event = self._hall, copy.event
        async with hall.directory.holding(table.code):
            await hall.journal.safe()
            stored = await hall.store.table(table.code) or await hall.store.finished(table.match)
            if stored is None and self._room(table) is None:
                hall.directory.check_holding(table.code)
                record = _record(copy, table, hall.context.wall())
                hall.directory.open(hall.context.game(event.game), record, "").happen(Starts())
        return await hall.directory.find(table.code)

    async def _stop(self, event: Event, table: Table) -> Outcome | None:
        """Gives the outcome if there is no game to wait for."""
        try:
            if event.kind == "solo":
                await self._hall.directory.close(table.code, CLOSED)
                await self._hall.journal.safe()
            elif room := await self._hall.directory.find(table.code):
                if room.dealer is not None and room.dealer.play_out(_quickest(room.game)):
                    room.announce("Time is up, so a robot finishes the game")
                return None
        except Refusal as refusal:
            if refusal.cause != "not_found":
                raise
            if event.kind == "tables":  # Its rules have changed, or are no longer installed.
                return course.cut_short(event, table)
        return await self._outcome(table) or Outcome()

    async def _outcome(self, table: Table) -> Outcome | None:
        stored = await self._hall.store.finished(table.match)
        return None if stored is None else scores.outcome_of(stored)

    async def _report(self, event: Event, outcomes: dict[str, Outcome]) -> None:
        if outcomes:
            report = partial(course.report, outcomes=outcomes, now=self._hall.context.wall())
            await self._shelf.change(event.id, report)


def _unfinished(event: Event) -> list[Table]:
    return [t for t in event.current.tables if t.outcome is None] if event.current else []


def _quickest(game: IGame) -> str:
    return next(name for name, robot in robots_of(game).items() if is_instant(robot))


def _record(copy: Copy, table: Table, now: float) -> TableRecord:
    """Its people are all away, with tokens that nobody has."""
    event = copy.event
    people = [member if event.entrants.get(member or "") else None for member in table.members]
    taken = [copy.names.get(member, ERASED) for member in filter(None, people)]
    seats = []
    for member in people:
        if member is None:
            taken.append(names.robot_name(taken))
            seats.append(SeatRecord(taken[-1], robot=event.robot))
        else:
            token = names.token_hash(names.new_token(table.code))
            seats.append(SeatRecord(copy.names.get(member, ERASED), token, member=member))
    fixture = FixtureRecord(event.id, table.match, event.rounds[-1].seed, event.kind == "solo")
    return TableRecord(
        table.code, event.game, event.settings, False, event.clock, event.robot, seats, "waiting",
        None, 0, now, fixture=fixture,
    )  # fmt: skip
