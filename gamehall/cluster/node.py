"""This node's part in the hall: keeping its lease, losing it, and handing its tables over."""

from typing import Any

from twisted.internet.defer import maybeDeferred
from twisted.internet.protocol import Factory
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOFactory

from gamehall.cluster.calls import Calls
from gamehall.cluster.front import Relays
from gamehall.cluster.nodelink import tls_options
from gamehall.cluster.owner import Inbound
from gamehall.cluster.ownership import SharedDirectory
from gamehall.hall import messages as m
from gamehall.looping import looping
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import LEASE, Fenced, ISharedStore
from gamehall.wires.connection import Connection
from gamehall.wires.door import Door

log = Logger()


class LocalNode:
    #: Seconds between renewals.
    BEAT = 1

    def __init__(self, reactor: Any, door: Door, store: ISharedStore) -> None:
        self._reactor, self._door, self._hall = reactor, door, door.hall
        self._leases = store.leases
        self._inbound: set[Inbound] = set()
        tls = tls_options(store.leases.secret)
        self._relays = Relays(reactor, store.leases, tls)
        self._directory = self._hall.directory = SharedDirectory(self._hall.context, store)
        door.links.seek = self._relays.seek
        self._hall.nodes.others = Calls(reactor, store.leases, self._relays.link_to)
        nodes = Factory.forProtocol(lambda: Inbound(door, self._inbound))
        #: Answers the other nodes.
        self.factory = TLSMemoryBIOFactory(tls, False, nodes)
        self.factory.noisy = nodes.noisy = False
        self._beats = looping(reactor, self._beat)
        self._renewed = reactor.seconds()
        self._may_evict_from = 0.0

    def start(self, port: Any, host: str) -> None:
        """`port` serves `factory`, and the other nodes reach it at this host."""
        self._port, self._address = port, f"{host}:{port.getHost().port}"
        log.info("Node {node} is at {address}", node=self._leases.node, address=self._address)
        self._beats.start(self.BEAT)

    def stop(self, notice: str) -> None:
        """Call before the hall closes. Closing the store then frees this node's tables."""
        self._beats.stop()
        maybeDeferred(self._port.stopListening)
        for other in self._inbound:
            other.turn_away()
        for link in self._door.links:
            if isinstance(link.protocol, Connection) and link.protocol.player.relay is not None:
                link.protocol.reply(m.NoticeMessage(notice))

    def _hand_over(self) -> None:
        """If another node can take them, put the tables away; but no game that this would end."""
        if not self._directory.heirs:
            return
        for room in list(self._directory.rooms.values()):
            if room.seating.phase != "playing" or all(p.wire.resumable for p in room.players):
                room.announce("This table is moving to another server. Your seat is kept.")
                room.close(None, forget=False)

    async def _beat(self) -> None:
        # A node that has been out of touch gives the others time, as they may have been too.
        now = self._reactor.seconds()
        if now > self._renewed + LEASE / 2:
            self._may_evict_from = now + LEASE
        evict = now >= self._may_evict_from
        outbound = dict(self._relays.links)
        inbound = [other for other in self._inbound if other.front is not None]
        try:
            nodes = await self._leases.renew(self._address, not self._hall.context.draining, evict)
        except Fenced:
            await self._start_again()
            return
        except StoreError:
            self._renewed = 0
            return
        self._renewed = now
        alive = {node.id for node in nodes}
        for dead in outbound.keys() - alive:
            outbound[dead].drop()
        for other in inbound:
            if other.front not in alive:
                other.drop()
        self._directory.heirs = [
            node for node in nodes if node.id != self._leases.node and node.taking
        ]
        if self._hall.context.draining:
            self._hand_over()

    async def _start_again(self) -> None:
        """Others may have played on, so nothing held here may be saved or shown."""
        if not self._beats.running:
            return
        log.error("Node {node} has lost its lease, and drops its players", node=self._leases.node)
        for link in list(self._door.links):
            link.abort()
        for other in *self._inbound, *self._relays.links.values():
            other.drop()
        self._directory.forfeit()
        self._hall.journal.discard()
        try:
            await self._leases.rejoin()
            await self._leases.renew(self._address, not self._hall.context.draining, False)
        except StoreError:
            return
        log.info("Node {node} is at {address}", node=self._leases.node, address=self._address)
