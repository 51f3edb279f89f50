"""All that is served over plain HTTP. Nothing here changes anything, so only GET and HEAD work."""

from collections.abc import Awaitable, Callable, Mapping
from typing import Any

from twisted.internet.interfaces import IReactorTime
from twisted.web.server import Site

from gamehall.kit import IGame
from gamehall.store.interfaces import IStore
from gamehall.web import assets
from gamehall.web.art import art_of
from gamehall.web.channel import LimitedSite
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
) -> Site:
    """`api` has more pages for /api."""
    pages = {
        "healthz": HealthPage(healthy),
        "api": Page({"games": Games(store, reviews), **api}),
        "art": art_of(games),
    }
    return LimitedSite(Page({**assets.pages(), **pages}), reactor)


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
