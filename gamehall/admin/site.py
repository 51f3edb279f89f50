"""The admin port. Anyone who reaches it may read its numbers; a command needs the key.

The key travels in a header, never in a cookie, so a browser cannot be tricked into lending it.
"""

from hmac import compare_digest
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IAddress
from twisted.logger import Logger
from twisted.protocols.policies import ProtocolWrapper, WrappingFactory
from twisted.web.resource import Resource
from twisted.web.server import NOT_DONE_YET, Site

from gamehall.admin.commands import obey
from gamehall.admin.health import Health
from gamehall.admin.messages import Command
from gamehall.admin.metrics import Metrics
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.store.interfaces import StoreError
from gamehall.web.http import HEADERS, JSON, GuardedSite, Reply, text

log = Logger()

_EXPOSITION = "text/plain; version=0.0.4; charset=utf-8"


class AdminPort(WrappingFactory):
    """Takes few connections, so that it cannot use up the players' descriptors."""

    noisy = False
    MAX_CONNECTIONS = 50

    def __init__(self, hall: Hall, metrics: Metrics, health: Health, key: str) -> None:
        desk = _Desk(hall, metrics, health, key)
        site = _Site(desk, timeout=GuardedSite.TIMEOUT)  # type: ignore[no-untyped-call]
        super().__init__(site)  # type: ignore[no-untyped-call]

    def buildProtocol(self, addr: IAddress | None) -> ProtocolWrapper | None:  # type: ignore[override]
        if len(self.protocols) >= self.MAX_CONNECTIONS:
            return None
        return ProtocolWrapper(self, self.wrappedFactory.buildProtocol(addr))


class _Site(Site):
    protocol = GuardedSite.protocol

    def log(self, request: object) -> None:
        pass


class _Desk(Resource):
    isLeaf = True

    def __init__(self, hall: Hall, metrics: Metrics, health: Health, key: str) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._hall = hall
        self._metrics = metrics
        self._health = health
        self._authorization = f"Bearer {key}".encode()

    def render(self, request: Any) -> int:
        Deferred.fromCoroutine(self._answer(request))
        return NOT_DONE_YET

    async def _answer(self, request: Any) -> None:
        gone: list[object] = []
        request.notifyFinish().addErrback(gone.append)
        try:
            reply = await self._reply(request)
        except Refusal as refusal:
            reply = text(503 if refusal.cause == "unavailable" else 400, refusal.reason)
        except StoreError as error:
            reply = text(503, str(error))
        except Exception:
            log.failure("Could not answer on the admin port")
            reply = text(500, "the server failed; its log says why")
        if not gone:
            request.setResponseCode(reply.status)
            headers = {"Content-Type": reply.type, "Content-Length": str(len(reply.body))}
            for name, value in {**HEADERS, **headers}.items():
                request.setHeader(name, value)
            request.write(reply.body)
            request.finish()

    async def _reply(self, request: Any) -> Reply:
        match request.method, request.path:
            case b"GET" | b"HEAD", b"/metrics":
                return Reply(200, _EXPOSITION, self._metrics.text())
            case b"GET" | b"HEAD", b"/healthz":
                await self._health.check()
                return text(200, "ok")
            case b"POST", b"/command":
                return await self._command(request)
        return text(404, "this port serves /metrics, /healthz and `gamehall admin`")

    async def _command(self, request: Any) -> Reply:
        if request.getHeader(b"Origin") is not None:
            return text(403, "a web page may not give commands")
        if not compare_digest(request.getHeader(b"Authorization") or b"", self._authorization):
            return text(403, "that is not this server's admin key")
        try:
            command = msgspec.json.decode(request.content.read(), type=Command)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise Refusal(f"the server does not know that command: {error}") from None
        # The channel is about to start its clock, and a backup takes as long as it takes.
        self._hall.house.clock.callLater(0, request.channel.setTimeout, None)
        return Reply(200, JSON, msgspec.json.encode(await obey(self._hall, command)))
