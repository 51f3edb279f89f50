"""Wires the hall, its store and its ports together, and starts and stops them in order."""

import gc
from dataclasses import replace
from typing import Any

from twisted.application.service import Service
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Protocol, ServerFactory
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall.hall.hall import Hall
from gamehall.hall.thinker import Thinker
from gamehall.server import ports
from gamehall.server.options import CannotStart, Config
from gamehall.store.interfaces import StoreError
from gamehall.store.opening import open_store
from gamehall.web.site import make_site
from gamehall.wires.door import Door

log = Logger()


class HallService(Service):
    """twistd forks after making a service, binds its ports, and gives up root before starting it.

    So nothing is opened until then, and the ports are bound before there is a hall behind them.
    """

    name = "gamehall"

    #: Seconds allowed for each stage of stopping.
    STOP_TIME = 2.0

    def __init__(self, config: Config) -> None:
        self.config = config
        self._front = _Front()
        self._ports: list[tuple[str, Any]] = []

    def privilegedStartService(self) -> None:
        from twisted.internet import reactor

        self.reactor: Any = reactor
        self._connections = ports.room_for(self.config.admission.connections)
        for endpoint in self.config.listen:
            self._ports.append((endpoint, ports.listen(reactor, endpoint, self._front)))

    def startService(self) -> None:
        config = self.config
        if not self._ports:
            self.privilegedStartService()
        try:
            self.store = open_store(self.reactor, config.store, strict=config.strict_store)
        except StoreError as error:
            raise CannotStart(error) from None
        super().startService()  # type: ignore[no-untyped-call]
        self.thinker = Thinker(self.reactor, config.plugin_folders)
        self.hall = Hall(self.reactor, config.games, self.store, self.thinker, config.policy)
        site = make_site(self.store, lambda: Deferred.fromCoroutine(self.hall.check_health()))
        admission = replace(config.admission, connections=self._connections)
        self._front.factory = self.door = Door(self.hall, site, config.wires, admission)
        self.hall.start()
        site.doStart()  # type: ignore[no-untyped-call]
        self.door.doStart()  # type: ignore[no-untyped-call]
        _spare_the_collector()
        self._report()

    def stopService(self) -> Deferred[None] | None:
        if not self.running:
            return None
        super().stopService()  # type: ignore[no-untyped-call]
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        for _, port in self._ports:
            await maybeDeferred(port.stopListening)
        self.hall.close("The server is restarting. Your seat is kept: come back in a moment.")
        await self._within_time(self.hall.outbox.delivered(), "the last moves to be saved")
        self.door.close_all()
        await deferLater(self.reactor, 0.05)  # For last words that a transport has buffered.
        self.hall.outbox.stop()
        self.door.doStop()  # type: ignore[no-untyped-call]
        self.door.site.doStop()  # type: ignore[no-untyped-call]
        await self._within_time(self.thinker.close(), "the robots to stop")
        await self._within_time(self.store.close(), "the store to close")

    async def _within_time(self, stage: Deferred[None], what: str) -> None:
        try:
            await stage.addTimeout(self.STOP_TIME, self.reactor)
        except Exception as error:
            log.warn("Gave up waiting for {what}: {error!r}", what=what, error=error)

    def _report(self) -> None:
        config = self.config
        for failure in config.plugin_failures:
            log.error(
                "Plugin {source} is left out: {reason}",
                source=failure.source,
                reason=failure.reason,
            )
        log.info("Games: {games}", games=", ".join(config.games))
        log.info("Room for {connections} connections", connections=self._connections)
        for endpoint, port in self._ports:
            log.info("Listening on {url}", url=ports.url_of(port, endpoint))


class _Front(ServerFactory):
    """Stands at a port for a factory that is made after the port is bound."""

    noisy = False
    factory: Door

    def logPrefix(self) -> str:
        return "gamehall"

    def buildProtocol(self, addr: IAddress | None) -> Protocol:
        return self.factory.buildProtocol(addr)


def _spare_the_collector() -> None:
    """A full collection walks every table and stalls them all, and moves leave no cycles."""
    gc.freeze()
    gc.set_threshold(20_000, 20, 50)
