"""Wires the hall, its store and its ports together, and starts and stops them in order."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from twisted.application.service import IService, IServiceCollection, Service
from twisted.internet import defer
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.interfaces import IAddress
from twisted.internet.protocol import Protocol, ServerFactory
from twisted.internet.task import deferLater
from twisted.logger import Logger

from gamehall.admin.health import Health
from gamehall.admin.key import ensure_key
from gamehall.admin.metrics import Metrics
from gamehall.admin.site import AdminPort
from gamehall.cluster.member import Member
from gamehall.hall.hall import Hall
from gamehall.hall.thinker import Thinker
from gamehall.kit import Refusal
from gamehall.server import logs, ports
from gamehall.server.herald import Herald
from gamehall.server.options import CannotStart, Config
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import ISharedStore
from gamehall.store.opening import describe, open_store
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
        self._member: Member | None = None
        self._admin_front = _Front()
        self._ports: list[tuple[str, Any]] = []
        self._metrics: Metrics | None = None
        self._herald = Herald()

    def setServiceParent(self, parent: IServiceCollection | IService) -> None:
        super().setServiceParent(parent)  # type: ignore[no-untyped-call]
        logs.use_format(self.config.log_format)
        self._herald.arm()

    def privilegedStartService(self) -> None:
        from twisted.internet import reactor

        self._herald.disarm()
        self.reactor: Any = reactor
        self._connections = ports.room_for(self.config.admission.connections)
        fronts = [(endpoint, self._front) for endpoint in self.config.listen]
        if self.config.admin is not None:
            fronts.append((self.config.admin, self._admin_front))
        with self._giving_up():
            for endpoint, front in fronts:
                self._ports.append((endpoint, ports.listen(reactor, endpoint, front)))

    def startService(self) -> None:
        config = self.config
        if not self._ports:
            self.privilegedStartService()
        with self._giving_up():
            key = None if config.admin is None else ensure_key(config.admin_key)
            self.store = open_store(self.reactor, config.store, strict=config.strict_store)
        super().startService()  # type: ignore[no-untyped-call]
        self.thinker = Thinker(self.reactor, config.plugin_folders)
        self.hall = Hall(self.reactor, config.games, self.store, self.thinker, config.policy)
        health = Health(self.hall)
        site = make_site(self.store, lambda: Deferred.fromCoroutine(health.check()))
        site.noisy = False
        admission = replace(config.admission, connections=self._connections)
        self._front.factory = self.door = Door(self.hall, site, config.wires, admission)
        if ISharedStore.providedBy(self.store):
            with self._giving_up():
                self._join_other_nodes(ISharedStore(self.store))
        self.hall.start()
        site.doStart()  # type: ignore[no-untyped-call]
        self.door.doStart()  # type: ignore[no-untyped-call]
        if key is not None:
            self._metrics = Metrics(self.door)
            self._metrics.start()
            self._admin_front.factory = AdminPort(self.hall, self._metrics, health, key)
        _spare_the_collector()
        self._report()
        self._herald.started()

    def stopService(self) -> Deferred[None] | None:
        if not self.running:
            return None
        super().stopService()  # type: ignore[no-untyped-call]
        return Deferred.fromCoroutine(self._stop())

    def _join_other_nodes(self, store: ISharedStore) -> None:
        member, (host, port) = Member(self.reactor, self.door, store), self.config.node_address
        member.start(ports.listen_for_nodes(self.reactor, host, port, member.factory), host)
        self._member = member

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, StoreError) as error:
            ending = CannotStart(error)
            self._herald.failed(str(ending))
            raise ending from None

    async def _stop(self) -> None:
        if self._metrics is not None:
            self._metrics.stop()
        for _, port in self._ports:
            await maybeDeferred(port.stopListening)
        notice = "The server is restarting. Your seat is kept: come back in a moment."
        if self._member is not None:
            self._member.stop(notice)
        self.hall.close(notice)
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
            late = isinstance(error, defer.TimeoutError)
            why = f"{self.STOP_TIME:g} seconds have passed" if late else repr(error)
            log.warn("Gave up waiting for {what}: {why}", what=what, why=why)

    def _report(self) -> None:
        config = self.config
        for failure in config.plugin_failures:
            log.error(
                "Plugin {source} is left out: {reason}",
                source=failure.source,
                reason=failure.reason,
            )
        log.info("Store: {store}", store=describe(config.store))
        log.info("Games: {games}", games=", ".join(config.games))
        log.info("Room for {connections} connections", connections=self._connections)
        urls = [ports.url_of(port, endpoint) for endpoint, port in self._ports]
        if config.admin is not None:
            file = str(config.admin_key.absolute())
            log.info("Admin at {url}, with the key in {file}", url=urls.pop(), file=file)
        for url in urls:
            log.info("Listening on {url}", url=url)


class _Front(ServerFactory):
    """Stands at a port for a factory that is made after the port is bound."""

    noisy = False
    factory: Door | AdminPort

    def logPrefix(self) -> str:
        return "gamehall"

    def buildProtocol(self, addr: IAddress | None) -> Protocol | None:
        return self.factory.buildProtocol(addr)


def _spare_the_collector() -> None:
    """A full collection walks every table and stalls them all, and moves leave no cycles."""
    gc.freeze()
    gc.set_threshold(20_000, 5, 10)
