"""This node's part in the hall: keeping its lease, losing it, and handing its tables over."""

from typing import Any

from twisted.internet.defer import Deferred, maybeDeferred
from twisted.internet.protocol import Factory
from twisted.internet.task import LoopingCall
from twisted.logger import Logger
from twisted.protocols.tls import TLSMemoryBIOFactory

from gamehall.cluster.directory import SharedDirectory
from gamehall.cluster.guests import Inbound
from gamehall.cluster.relays import Relays
from gamehall.cluster.trunk import tls_options
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import LEASE, Fenced, ISharedStore
from gamehall.wires.connection import Connection
from gamehall.wires.door import Door

log = Logger()


class Member:
    #: Seconds between renewals.
    BEAT = 1

    def __init__(self, reactor: Any, door: Door, store: ISharedStore) -> None:
        self._reactor, self._door, self._hall = reactor, door, door.hall
        self._leases = store.leases
        self._inbound: set[Inbound] = set()
        tls = tls_options(store.leases.secret)
        self._relays = Relays(reactor, store.leases, tls)
        self._directory = self._hall.directory = SharedDirectory(self._hall.house, store)
        door.seek = self._relays.seek
        trunks = Factory.forProtocol(lambda: Inbound(door, self._inbound))
        #: Answers the other nodes.
        self.factory = TLSMemoryBIOFactory(tls, False, trunks)
        self.factory.noisy = trunks.noisy = False
        self._beats = LoopingCall(lambda: Deferred.fromCoroutine(self._beat()))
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
        for trunk in self._inbound:
            trunk.turn_away()
        for link in self._door.links:
            if isinstance(link.protocol, Connection) and link.protocol.relay is not None:
                link.protocol.notice(notice)

    def _hand_over(self) -> None:
        """If another node can take them, put the tables away; but no game that this would end."""
        if not self._directory.heirs:
            return
        for room in list(self._directory.rooms.values()):
            players = list(room.players)
            if room.state != "playing" or all(player.resumable for player in players):
                room.announce("This table is moving to another server. Your seat is kept.")
                room.close(None, forget=False)
                for player in players:
                    if isinstance(player, Connection):
                        player.close()

    async def _beat(self) -> None:
        # A node that has been out of touch gives the others time, as they may have been too.
        now = self._reactor.seconds()
        if now > self._renewed + LEASE / 2:
            self._may_evict_from = now + LEASE
        evict = now >= self._may_evict_from
        outbound = dict(self._relays.trunks)
        inbound = [trunk for trunk in self._inbound if trunk.front is not None]
        try:
            nodes = await self._leases.renew(self._address, not self._hall.house.draining, evict)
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
        for trunk in inbound:
            if trunk.front not in alive:
                trunk.drop()
        self._directory.heirs = [
            node for node in nodes if node.id != self._leases.node and node.taking
        ]
        if self._hall.house.draining:
            self._hand_over()

    async def _start_again(self) -> None:
        """Others may have played on, so nothing held here may be saved or shown."""
        if not self._beats.running:
            return
        log.error("Node {node} has lost its lease, and drops its players", node=self._leases.node)
        for link in list(self._door.links):
            link.abort()
        self._directory.forfeit()
        for trunk in *self._inbound, *self._relays.trunks.values():
            trunk.drop()
        self._hall.outbox.discard()
        try:
            await self._leases.rejoin()
            await self._leases.renew(self._address, not self._hall.house.draining, False)
        except StoreError:
            return
        log.info("Node {node} is at {address}", node=self._leases.node, address=self._address)
