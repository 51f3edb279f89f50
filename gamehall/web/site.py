"""All that is served over plain HTTP. Nothing here changes anything, so only GET and HEAD work."""

from collections.abc import Callable

import msgspec
from twisted.internet.defer import Deferred, DeferredLock
from twisted.web.server import Site

from gamehall.store.export import export
from gamehall.store.interfaces import IStore
from gamehall.web import assets
from gamehall.web.http import JSON, GuardedSite, Reply, text

#: How many games /api/games lists.
RECENT = 20
#: How many requests for a finished game may wait their turn.
MOST_WAITING = 100


def make_site(store: IStore, healthy: Callable[[], Deferred[None]]) -> Site:
    files = assets.load()
    # An export takes milliseconds. One at a time, a flood of them holds up no move or login.
    exporting = DeferredLock()

    async def route(path: str) -> Reply:
        match path.split("/")[1:]:
            case ["healthz"]:
                return await _health(healthy)
            case ["api", "games"]:
                return await _recent(store)
            case ["api", "games", match_id]:
                if len(exporting.waiting) >= MOST_WAITING:
                    return text(503, "too many games are being fetched; try again shortly")
                async with exporting:
                    return await _game(store, match_id)
        return files.get(path) or text(404, "there is no such page")

    return GuardedSite(route)


async def _health(healthy: Callable[[], Deferred[None]]) -> Reply:
    try:
        await healthy()
    except Exception as error:
        return text(503, str(error) or type(error).__name__)
    return text(200, "ok")


async def _recent(store: IStore) -> Reply:
    games = [
        {
            "id": record.id,
            "game": record.game,
            "title": record.title,
            "names": record.ending.names,
            "ended": record.ending.time,
            "result": record.ending.result,
        }
        for record in await store.recent(RECENT)
        if record.ending is not None
    ]
    return Reply(200, JSON, msgspec.json.encode({"games": games}))


async def _game(store: IStore, match_id: str) -> Reply:
    stored = await store.finished(match_id) if match_id.isprintable() else None
    if stored is None:
        return text(404, "there is no finished game with that id")
    return Reply(200, JSON, export(stored)).compressed(level=1)
