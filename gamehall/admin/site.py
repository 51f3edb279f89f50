"""The admin port. Anyone who reaches it may read its numbers; a command needs the key.

The key travels in a header, never in a cookie, so a browser cannot be tricked into lending it.
"""

from hmac import compare_digest
from typing import Any
from urllib.parse import quote

import msgspec
from twisted.internet.interfaces import IAddress
from twisted.python.failure import Failure

from gamehall.admin.commands import Commands
from gamehall.admin.health import Health
from gamehall.admin.messages import MISSING, Command
from gamehall.admin.metrics import Metrics
from gamehall.kit import Refusal
from gamehall.web.channel import Channel, LimitedSite
from gamehall.web.resources import JSON, Fixed, Page, Reply, text
from gamehall.web.site import HealthPage


class _CountedChannel(Channel):
    factory: Any

    def connectionMade(self) -> None:
        self.factory.connections += 1
        super().connectionMade()  # type: ignore[no-untyped-call]

    def connectionLost(self, reason: Failure) -> None:  # type: ignore[override]
        self.factory.connections -= 1
        super().connectionLost(reason)


class AdminPort(LimitedSite):
    """Takes few connections, so that it cannot use up the players' descriptors."""

    MAX_CONNECTIONS = 50

    protocol = _CountedChannel

    def __init__(self, commands: Commands, metrics: Metrics, health: Health, key: str) -> None:
        pages = {
            "": Fixed(text(404, "this port serves /metrics, /healthz and `gamehall admin`")),
            "metrics": _MetricsPage(metrics),
            "healthz": HealthPage(health.check),
            "command": _CommandPage(commands, key),
        }
        super().__init__(Page(pages))
        self.connections = 0

    def buildProtocol(self, addr: IAddress | None) -> Any:
        if self.connections >= self.MAX_CONNECTIONS:
            return None
        return super().buildProtocol(addr)  # type: ignore[no-untyped-call]


class _MetricsPage(Page):
    def __init__(self, metrics: Metrics) -> None:
        super().__init__()
        self._metrics = metrics

    async def reply(self, request: Any) -> Reply:
        return Reply(200, "text/plain; version=0.0.4; charset=utf-8", self._metrics.text())


class _CommandPage(Page):
    allowedMethods = [b"POST"]

    def __init__(self, commands: Commands, key: str) -> None:
        super().__init__()
        self._commands = commands
        self._authorization = f"Bearer {key}".encode()

    async def reply(self, request: Any) -> Reply:
        if request.getHeader(b"Origin") is not None:
            return text(403, "a web page may not give commands")
        if not compare_digest(request.getHeader(b"Authorization") or b"", self._authorization):
            return text(403, "that is not this server's admin key")
        try:
            command = msgspec.json.decode(request.content.read(), type=Command)
        except (msgspec.MsgspecError, UnicodeError, RecursionError) as error:
            raise Refusal(f"the server does not know that command: {error}") from None
        request.channel.setTimeout(None)  # A backup takes as long as it takes.
        answer = await self._commands.obey(command)
        headers = {MISSING: quote("; ".join(answer.missing), " :;,")} if answer.missing else {}
        return Reply(200, JSON, msgspec.json.encode(answer.body), headers=headers)
