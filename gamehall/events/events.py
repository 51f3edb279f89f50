"""The parts of events, put together and joined to a club; and what each request does."""

import re
from collections.abc import Callable
from functools import partial

from gamehall.club import links, words
from gamehall.club.club import Club
from gamehall.club.roll import signed_in
from gamehall.events import course, describe, terms
from gamehall.events.director import Director
from gamehall.events.followers import Followers
from gamehall.events.records import Correction, Event
from gamehall.events.shelf import NO_EVENT, Copy, Shelf
from gamehall.events.tables import Tables
from gamehall.hall import messages as m
from gamehall.hall.names import one_line
from gamehall.hall.player import Player
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.store.club import events as kept
from gamehall.store.club.members import Member
from gamehall.store.records import MatchRecord

_ID = re.compile("[A-Z0-9]{1,32}")

#: What an organiser may ask of an event that exists, with no more than the request and the time.
Order = m.StartRoundRequest | m.ExtendRoundRequest | m.EndRoundRequest | m.EndEventRequest


class Events:
    def __init__(self, club: Club) -> None:
        hall = club.hall
        self._store, self._context = hall.store, hall.context
        self._shelf = Shelf(club.store)
        self._tables = Tables(hall, self._shelf)
        self._followers = Followers(hall.context.wall, club.roll.players)
        director = Director(club, self._shelf, self._tables, self._followers)
        club.chores[director.tick] = 1
        club.handlers |= {
            m.CreateEventRequest: self._create,
            m.EventListRequest: self._list,
            m.FollowRequest: self._follow,
            m.EventLinkRequest: self._link,
            m.EnterRequest: self._enter,
            m.WithdrawRequest: self._withdraw,
            m.AdmitRequest: self._admit,
            m.CorrectRequest: self._correct,
            m.CompareRequest: self._compare,
            **dict.fromkeys(Order.__args__, self._obey),
        }
        hall.find_fixture = self._find_fixture
        hall.context.on_fixture_over = director.game_over
        hall.context.sealed = self._shelf.sealed

    async def get(self, event: str) -> Copy:
        """By its id, as someone gave it."""
        return await self._shelf.get(self._read_id(event))

    async def seals(self, match: MatchRecord) -> bool:
        """Whether a game that has ended must not be shown yet."""
        return bool(match.event and match.id in (await self._shelf.get(match.event)).event.sealed)

    def _read_id(self, text: str) -> str:
        """An event's whole link will do."""
        event = text.strip().rpartition("=")[2].upper()
        if event == "DAILY" and self._context.policy.deal_of_the_day is None:
            raise Refusal("this hall has no deal of the day", "not_found")
        if not _ID.fullmatch(event):
            raise Refusal(NO_EVENT, "not_found")
        return terms.daily_id(self._context.wall()) if event == "DAILY" else event

    async def _change(self, player: Player, event: str, how: Callable[[Event], None]) -> m.Message:
        copy = await self._shelf.change(self._read_id(event), how)
        return self._followers.message(player, copy.event)

    # Anyone

    async def _list(self, player: Player, request: m.EventListRequest) -> m.Message:
        member = player.member.id if player.member else None
        events = await self._shelf.listed(member, bool(player.member and player.member.organiser))
        infos = [describe.info(event, member) for event in events]
        return m.EventListMessage(infos, self._context.wall())

    async def _follow(self, player: Player, request: m.FollowRequest) -> None:
        if request.event is None:
            self._followers.stop(player)
        else:
            self._followers.follow(player, await self.get(request.event), request.standings)

    async def _link(self, player: Player, request: m.EventLinkRequest) -> m.Message:
        page, copy = links.read_page(request.page), await self.get(request.event)
        url = f"{page}#event={copy.event.id}"
        return m.EventLinkMessage(url, links.qr_rows(url))

    async def _compare(self, player: Player, request: m.CompareRequest) -> m.Message:
        copy, member = await self.get(request.event), player.member.id if player.member else None
        shown = describe.comparison(copy.event, copy.names, request.round, request.member or member)
        if shown.holders and (stored := await self._store.finished(shown.holders[0].match)):
            hands = describe.hands(stored, shown.seat, shown.holders[0].steps)
            for deal, hand in zip(shown.deals, hands, strict=True):
                deal.hand = hand
        return shown

    # Members

    async def _enter(self, player: Player, request: m.EnterRequest) -> m.Message:
        enter = partial(course.enter, member=signed_in(player).id)
        return await self._change(player, request.event, enter)

    async def _withdraw(self, player: Player, request: m.WithdrawRequest) -> m.Message:
        member = signed_in(player).id
        if request.member is not None and request.member != member:
            _organiser(player)
            member = request.member
            if member not in await self._store.club.read(kept.names, [one_line(member)]):
                raise Refusal("no member has that id", "not_found")
        return await self._change(player, request.event, partial(course.withdraw, member=member))

    async def _find_fixture(self, player: Player, event: str) -> tuple[Room, int]:
        return await self._tables.seat_of(self._read_id(event), signed_in(player).id)

    # Organisers

    async def _create(self, player: Player, request: m.CreateEventRequest) -> m.Message:
        _organiser(player)
        event = course.begun(terms.new_event(request, self._context))
        return self._followers.message(player, (await self._shelf.add(event)).event)

    async def _admit(self, player: Player, request: m.AdmitRequest) -> m.Message:
        _organiser(player)
        member = await self._store.club.read(kept.member_called, words.read_name(request.name))
        return await self._change(player, request.event, partial(course.admit, member=member))

    async def _correct(self, player: Player, request: m.CorrectRequest) -> m.Message:
        by, now = _organiser(player).id, self._context.wall()
        reason = terms.read_line(request.reason, "a reason", terms.LONGEST_REASON)
        correction = Correction(request.round, request.member, request.points, reason, by, now)
        correct = partial(course.correct, correction=correction)
        return await self._change(player, request.event, correct)

    async def _obey(self, player: Player, order: Order) -> m.Message:
        _organiser(player)
        now = self._context.wall()

        def change(event: Event) -> None:
            match order:
                case m.StartRoundRequest(_, number):
                    course.start_round(event, number, now)
                case m.ExtendRoundRequest(_, number, ends):
                    course.extend_round(event, number, ends, now)
                case m.EndRoundRequest(_, number):
                    course.end_round(event, number, now)
                case m.EndEventRequest():
                    course.end(event, now)

        return await self._change(player, order.event, change)


def _organiser(player: Player) -> Member:
    if not (member := signed_in(player)).organiser:
        raise Refusal("only an organiser can do that, and the hall's operator names them")
    return member
