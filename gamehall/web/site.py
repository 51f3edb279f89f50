"""All that is served over plain HTTP. Nothing here changes anything, so only GET and HEAD work."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.server import Site

from gamehall.hall.policy import Policy
from gamehall.kit import IGame
from gamehall.kit.art import stamp_of
from gamehall.store.interfaces import IStore
from gamehall.web import assets
from gamehall.web.art import art_of
from gamehall.web.channel import LimitedSite
from gamehall.web.doorway import Doorway
from gamehall.web.games import Games
from gamehall.web.resources import Page, Reply, text
from gamehall.web.reviews import Reviews


def make_site(
    store: IStore,
    healthy: Callable[[], Awaitable[None]],
    reactor: IReactorTime | None = None,
    games: Mapping[str, IGame] = {},
    reviews: Reviews | None = None,
    api: Mapping[str, Page] = {},
    doorway: Doorway | None = None,
    policy: Policy | None = None,
) -> Site:
    """`api` has more pages for /api."""
    pages = {
        "api": Page(
            {"games": Games(store, reviews, doorway.hidden if doorway else frozenset), **api}
        ),
        "art": art_of(games),
    }
    policy = policy or Policy()
    top = assets.pages(policy.title, policy.welcome, policy.members_only)
    door = {**top, "healthz": HealthPage(healthy)}
    return _Site(door, pages, games, doorway, reactor)


class _Site(LimitedSite):
    """Anyone may have what is at the door. Any other route, present or to come, is guarded."""

    def __init__(
        self,
        door: Mapping[str, Page],
        inside: Mapping[str, Page],
        games: Mapping[str, IGame],
        doorway: Doorway | None,
        reactor: IReactorTime | None,
    ) -> None:
        super().__init__(Page({**door, **inside}), reactor)
        self._door, self._doorway = {name.encode() for name in door}, doorway
        self._stamps = {(b"art", name.encode()): stamp_of(game) for name, game in games.items()}

    async def turn_away(self, request: Any) -> Reply | None:
        # An <img> cannot send a key, so it shows what only a member is told.
        stamp = self._stamps.get(tuple(request.prepath[:2]))
        stamped = stamp and request.args.get(b"stamp") == [stamp.encode()]
        if self._doorway is None or request.prepath[0] in self._door or stamped:
            return None
        return await self._doorway.turn_away(request)


class HealthPage(Page):
    def __init__(self, healthy: Callable[[], Awaitable[None]]) -> None:
        """`healthy` raises, with the reason, if the server is not."""
        super().__init__()
        self._healthy = healthy

    async def reply(self, request: Any) -> Reply:
        try:
            await self._healthy()
        except Exception as error:
            return text(503, str(error) or type(error).__name__)
        return text(200, "ok")
