"""The server as a tree of services, which start in order and stop in the opposite order.

twistd forks after making a service, lets it bind its ports, and gives up root before starting it.
So nothing is opened until then, and the ports are bound before there is a hall behind them.
"""

# Twisted's services have no annotations.
# mypy: allow-untyped-calls

import gc
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from twisted.application.service import (
    IProcess,
    IService,
    IServiceCollection,
    MultiService,
    Service,
)
from twisted.internet import defer
from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.admin.commands import Commands
from gamehall.admin.health import Health
from gamehall.admin.key import ensure_key
from gamehall.admin.metrics import Metrics
from gamehall.admin.site import AdminPort
from gamehall.club.club import Club
from gamehall.cluster.node import LocalNode
from gamehall.events.events import Events
from gamehall.guard import Guard
from gamehall.hall.hall import Hall
from gamehall.kit import Refusal
from gamehall.robots.pool import RobotPool
from gamehall.server import logs, ports
from gamehall.server.chores import Pruner, StoreProbe
from gamehall.server.clock import make_steady
from gamehall.server.logfile import LogFile
from gamehall.server.options import CannotStart, Config
from gamehall.server.startup import StartReport
from gamehall.server.watchdog import Watchdog, tell_systemd
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import ISharedStore
from gamehall.store.opening import describe, open_store
from gamehall.web import club as club_pages
from gamehall.web.doorway import Doorway
from gamehall.web.events import EventPage, Published
from gamehall.web.reviews import Reviews
from gamehall.web.site import make_site
from gamehall.wires.door import Door

log = Logger()

#: Seconds allowed for each stage of stopping.
STOP_TIME = 2.0
RESTARTING = "The server is restarting. Your seat is kept: come back in a moment."


class Server(MultiService):
    name = "gamehall"

    def __init__(self, config: Config) -> None:
        super().__init__()
        self.config = config
        self._report = StartReport()
        self._log_file = LogFile()
        self._ports: list[ports.Port] = []

    def setServiceParent(self, parent: IServiceCollection | IService) -> None:
        super().setServiceParent(parent)
        logs.use_format(self.config.log_format)
        self._log_file.process = IProcess(parent, None)
        self._report.expect_fork()

    def privilegedStartService(self) -> None:
        from twisted.internet import reactor

        config = self.config
        self._report.expect_no_fork()
        self.reactor: Any = reactor
        make_steady(reactor)
        self._log_file.privilegedStartService()
        self._connections = ports.room_for(config.admission.connections, reactor)
        self._admin_port = None
        with self._giving_up():
            self._ports = [ports.Port(reactor, endpoint) for endpoint in config.listen]
            if config.admin is not None:
                self._admin_port = ports.Port(reactor, config.admin)

    def startService(self) -> None:
        if not self._ports:
            self.privilegedStartService()
        with self._giving_up():
            for service in self._parts():
                service.setServiceParent(self)
                service.startService()
        self.running = True
        _spare_the_collector()
        self._describe()
        Deferred.fromCoroutine(self._await_ports())

    def stopService(self) -> Deferred[None] | None:
        if not self.running:
            return None
        self.running = False
        tell_systemd("STOPPING=1")
        return Deferred.fromCoroutine(self._stop())

    def _parts(self) -> Iterator[Service]:
        """Each is started before the next is made."""
        config, reactor, policy = self.config, self.reactor, self.config.policy
        key = None if config.admin is None else ensure_key(config.admin_key)
        self.store = store = open_store(reactor, config.store, strict=config.strict_store)
        yield _Closing(store.close, reactor, "the store to close")
        yield self._log_file
        yield Watchdog(reactor, self._log_file.last_resort)

        yield Guard()

        robots = RobotPool(reactor, config.plugin_folders)
        yield _Closing(robots.close, reactor, "the robots to stop")
        self.hall = hall = Hall(reactor, config.games, store, robots, policy, time.time)
        health = Health(hall)
        admission = replace(config.admission, connections=self._connections)
        self.club = club = Club(hall)
        self._commands = Commands(club, config.page)
        doorway = Doorway(club, admission.client_behind, admission.counted_as)
        events = Events(club)
        published = Published(store, events)
        reviews = Reviews(published, config.games, robots, admission.client_counted_as)
        api = club_pages.pages(club, admission.client_counted_as)
        api["events"] = EventPage(club, admission.client_counted_as, events)
        site = make_site(
            published, health.check, reactor, config.games, reviews, api, doorway, policy
        )
        self.door = door = Door(hall, site, config.wires, admission)
        yield _HallService(reactor, hall, door)
        if ISharedStore.providedBy(store):
            yield _NodeService(reactor, door, ISharedStore(store), config.node_address)
        club.start()
        yield _Closing(club.stop, reactor, "the club to stop")
        yield StoreProbe(reactor, store, hall.journal.doubt_store)
        yield Pruner(
            reactor, store, policy.resume_for, policy.keep_games, lambda: hall.directory.rooms
        )

        if key is not None and self._admin_port is not None:
            metrics = Metrics(door)
            metrics.start()
            yield _Closing(metrics.stop, reactor, "the metrics to stop")
            yield self._admin_port.serving(AdminPort(self._commands, metrics, health, key))
        for port in self._ports:
            yield port.serving(door)

    async def _stop(self) -> None:
        """A MultiService would not wait for one child before stopping the next."""
        for service in reversed(list(self)):
            await maybeDeferred(service.stopService).addErrback(_not_stopped)

    @contextmanager
    def _giving_up(self) -> Iterator[None]:
        try:
            yield
        except (Refusal, StoreError) as error:
            ending = CannotStart(error)
            self._report.failed(str(ending))
            raise ending from None

    def _describe(self) -> None:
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

    async def _await_ports(self) -> None:
        try:
            if self._admin_port is not None:
                url, file = await self._admin_port.url, str(self.config.admin_key.absolute())
                log.info("Admin at {url}, with the key in {file}", url=url, file=file)
            for port in self._ports:
                log.info("Listening on {url}", url=(url := await port.url))
                self._commands.page = self._commands.page or ports.page_at(url)
        except Refusal as refusal:
            self._report.failed_late(self.reactor, str(CannotStart(refusal)))
        else:
            self._report.started()
            tell_systemd("READY=1")


class _Closing(Service):
    """For a part that is running once it has been made, and needs only to be closed."""

    def __init__(self, close: Callable[[], Deferred[None] | None], reactor: Any, what: str) -> None:
        self._close, self._reactor, self._what = close, reactor, what

    def stopService(self) -> Deferred[None]:
        super().stopService()
        closed = maybeDeferred(self._close)
        return Deferred.fromCoroutine(_within_time(closed, self._reactor, self._what))


class _HallService(Service):
    """The hall and its door stop together: players are told, and then shown out."""

    def __init__(self, reactor: Any, hall: Hall, door: Door) -> None:
        self._reactor, self._hall, self._door = reactor, hall, door

    def startService(self) -> None:
        super().startService()
        self._hall.start()
        self._door.doStart()

    def stopService(self) -> Deferred[None]:
        super().stopService()
        return Deferred.fromCoroutine(self._stop())

    async def _stop(self) -> None:
        journal = self._hall.journal
        self._hall.close(RESTARTING)
        await _within_time(journal.safe(), self._reactor, "the last moves to be saved")
        self._door.close_all()
        await deferLater(self._reactor, 0.05)  # For last words that a transport has buffered.
        journal.stop()
        self._door.doStop()


class _NodeService(Service):
    """This server's part in a hall of several nodes."""

    def __init__(
        self, reactor: Any, door: Door, store: ISharedStore, address: tuple[str, int]
    ) -> None:
        self._reactor, self._address = reactor, address
        self._node = LocalNode(reactor, door, store)

    def startService(self) -> None:
        super().startService()
        (host, port), node = self._address, self._node
        node.start(ports.listen_for_nodes(self._reactor, host, port, node.factory), host)

    def stopService(self) -> None:
        super().stopService()
        self._node.stop(RESTARTING)


async def _within_time(stage: Deferred[Any], reactor: Any, what: str) -> None:
    try:
        await stage.addTimeout(STOP_TIME, reactor)
    except Exception as error:
        late = isinstance(error, defer.TimeoutError)
        why = f"{STOP_TIME:g} seconds have passed" if late else repr(error)
        log.warn("Gave up waiting for {what}: {why}", what=what, why=why)


def _not_stopped(failure: Failure) -> None:
    log.failure("A part of the server did not stop cleanly", failure)


def _spare_the_collector() -> None:
    """A full collection walks every table and stalls them all, and moves leave no cycles.

    So those are rare. The middle generation is kept small, or it would come to hold every table.
    """
    gc.freeze()
    gc.set_threshold(5000, 0, 120)
