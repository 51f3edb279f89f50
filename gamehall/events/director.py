"""Keeps every event to its time. Each node has one, and they need not know of each other."""

from contextlib import suppress
from functools import partial

from twisted.logger import Logger

from gamehall.club.club import Club
from gamehall.events import course, terms
from gamehall.events.followers import Followers
from gamehall.events.shelf import Copy, Shelf
from gamehall.events.tables import Tables
from gamehall.kit import Refusal

log = Logger()


class Director:
    #: By kind, the seconds between searches for games that ended as their node failed.
    SEARCHES = {"tables": 10, "solo": 600}
    #: Seconds after the bell at which a game that has still not ended is given up.
    PATIENCE = 120

    def __init__(self, club: Club, shelf: Shelf, tables: Tables, followers: Followers) -> None:
        self._club, self._context = club, club.hall.context
        self._shelf, self._tables, self._followers = shelf, tables, followers
        self._busy: set[str] = set()
        self._today = ""
        #: By event, when it was last searched; and by event and round, when the bell was heard.
        self._searched: dict[str, float] = {}
        self._rung: dict[tuple[str, int], float] = {}

    async def tick(self) -> None:
        """One event's trouble holds up no other, and what fails is tried at the next tick."""
        context, shelf = self._context, self._shelf
        if context.journal.trouble:
            return
        await shelf.refresh(self._followers.events)
        live = {event: copy for event, copy in shelf.copies.items() if copy.event.live}
        self._searched = {event: at for event, at in self._searched.items() if event in live}
        self._rung = {key: at for key, at in self._rung.items() if key[0] in live}
        self._followers.tell(shelf.copies)
        for event in live.keys() - self._busy:
            self._busy.add(event)
            done = self._club.aside(partial(self._attend, live[event]))
            done.addBoth(lambda _, event: self._busy.remove(event), event)
        daily, today = context.policy.deal_of_the_day, terms.daily_id(context.wall())
        if daily is not None and today != self._today:
            await shelf.add(course.begun(terms.deal_of_the_day(daily, context)))
            self._today = today

    def game_over(self, event: str, match: str) -> None:
        async def collect() -> None:
            await self._tables.collect((await self._shelf.get(event)).event, match)

        self._club.aside(collect)

    async def _attend(self, copy: Copy) -> None:
        event, wall, now = copy.event, self._context.wall(), self._context.journal.seconds()
        erased = not copy.names.keys() >= set(event.active)  # Any change withdraws them.
        if erased or course.due(event, wall):
            event = (await self._shelf.change(event.id, partial(course.keep_time, now=wall))).event
            self._followers.tell(self._shelf.copies)
        self._tables.remove_withdrawn(event)
        if event.state == "closing":
            number = len(event.rounds)
            late = now >= self._rung.setdefault((event.id, number), now) + self.PATIENCE
            with suppress(Refusal):  # The store cannot be read just now.
                await self._tables.ring(event)
            if late:
                log.warn("Event {event} gives up any unfinished games", event=event.id)
                give_up = partial(course.give_up, number=number, now=wall)
                self._tables.close((await self._shelf.change(event.id, give_up)).event)
        elif now >= self._searched.setdefault(event.id, now) + self.SEARCHES[event.kind]:
            self._searched[event.id] = now
            await self._tables.collect(event)
