"""The front's end of a trunk. It parses a client's messages, and has the owner handle them.

A player goes back to the front on leaving a table, and a message that is not for the owner is
passed back, so a player is never more than one node from their table.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from itertools import count
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.endpoints import HostnameEndpoint, connectProtocol, wrapClientTLS
from twisted.internet.protocol import connectionDone
from twisted.internet.ssl import CertificateOptions
from twisted.internet.task import deferLater
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.cluster.trunk import Arrival, Trunk, Word, encode
from gamehall.hall.directory import Elsewhere
from gamehall.kit import Refusal
from gamehall.store.leases import LEASE, ILeases, Node
from gamehall.wires.connection import Connection

log = Logger()


class Relays:
    #: Seconds that a login waits for a table whose owner cannot be reached, and between tries.
    PATIENCE = 4 * LEASE
    RETRY = 0.25

    def __init__(self, reactor: Any, leases: ILeases, tls: CertificateOptions) -> None:
        self.trunks: dict[int, Outbound] = {}
        self._reactor = reactor
        self._leases = leases
        self._tls = tls
        self._quiet_until = 0.0

    async def seek(self, connection: Connection[Any], message: object, node: Node | None) -> None:
        """Get a message handled: by this node, or wherever its table turns out to be."""
        deadline, pause = self._reactor.seconds() + self.PATIENCE, 0.0
        while not connection.gone:
            if node is not None:
                if await Visit(self, self._trunk(node), connection).ask(message):
                    return
                if self._reactor.seconds() >= deadline:
                    self._complain(node, "a login has given up waiting for it")
                    raise Refusal("that table's server cannot be reached just now", "unavailable")
                await deferLater(self._reactor, pause)
                pause = min(self.RETRY, 2 * pause + 0.01)
            try:
                if (pending := connection.handle(message)) is not None:
                    await pending
                return
            except Elsewhere as elsewhere:
                node = elsewhere.node
            finally:
                _settle(connection)

    def _trunk(self, node: Node) -> Outbound:
        if node.id not in self.trunks:
            complain = partial(self._complain, node)
            trunk = self.trunks[node.id] = Outbound(self._reactor, self.trunks, node.id, complain)
            trunk.say(Word.HELLO, self._leases.node)
            Deferred.fromCoroutine(self._connect(trunk, node))
        return self.trunks[node.id]

    async def _connect(self, trunk: Outbound, node: Node) -> None:
        try:
            await deferLater(self._reactor, 0)
            host, _, port = node.address.rpartition(":")
            endpoint = HostnameEndpoint(self._reactor, host, int(port), timeout=LEASE)
            await connectProtocol(wrapClientTLS(self._tls, endpoint), trunk)  # type: ignore[no-untyped-call]
        except Exception:
            trunk.drop(Failure())  # type: ignore[no-untyped-call]

    def _complain(self, node: Node, why: str) -> None:
        if (now := self._reactor.seconds()) >= self._quiet_until:
            self._quiet_until = now + LEASE
            log.warn(
                "Node {node} cannot be reached at {address}: {why}",
                node=node.id,
                address=node.address,
                why=why,
            )


def _settle(connection: Connection[Any]) -> None:
    """After a message is handled at the front, a spectator may have come to a table here."""
    if connection.relay is not None:
        connection.logged_in()
        if connection.room is not None:
            connection.relay.close()


class Outbound(Trunk):
    def __init__(
        self, reactor: Any, trunks: dict[int, Outbound], owner: int, complain: Callable[[str], None]
    ) -> None:
        super().__init__(reactor)
        self.visits: dict[int, Visit] = {}
        self.numbers = count(1)
        self._trunks, self._owner, self._complain = trunks, owner, complain

    def connectionMade(self) -> None:
        if self._trunks.get(self._owner) is self:
            super().connectionMade()
        else:
            self.drop()

    def heard(self, word: int, number: int, data: bytes) -> None:
        if visit := self.visits.get(number):
            visit.heard(word, data)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        if self._trunks.get(self._owner) is self:
            del self._trunks[self._owner]
        if self.visits and reason is not connectionDone:
            self._complain(reason.getErrorMessage())
        for visit in list(self.visits.values()):
            visit.cut_off()


class Visit:
    """A player's stay at another node: for one message, or for as long as they are at a table."""

    def __init__(self, relays: Relays, trunk: Outbound, connection: Connection[Any]) -> None:
        self._relays, self._trunk, self._connection = relays, trunk, connection
        self._number = next(trunk.numbers)
        self._reply: Deferred[bool] | None = None
        trunk.visits[self._number] = self
        arrival = Arrival(type(connection).__qualname__, connection.address, connection.walked_out)
        trunk.say(Word.ARRIVE, self._number, encode(arrival))

    def ask(self, message: object) -> Deferred[bool]:
        """Fires with whether the owner has dealt with the message."""
        self._trunk.say(Word.MESSAGE, self._number, encode(message))
        self._reply = Deferred()
        return self._reply

    async def forward(self, message: object) -> None:
        if await self.ask(message):
            # The owner keeps count, and knows what play earns.
            self._connection.allowance.left += 1
        else:
            await self._relays.seek(self._connection, message, None)

    def input_ended(self) -> None:
        self._trunk.say(Word.INPUT_ENDED, self._number)

    def close(self) -> None:
        self._trunk.say(Word.GONE, self._number)
        self._end(handled=True)

    def heard(self, word: int, data: bytes) -> None:
        connection = self._connection
        if word == Word.DATA:
            connection.link.outlet.write(data)
        elif word == Word.DONE:
            if connection.relay is not self:
                self._move_in()
            self._answer(True)
        elif word == Word.PASS:
            self._answer(False)
        elif word in (Word.LEFT, Word.DONE_AND_LEFT):
            connection.walked_out = data.decode() or connection.walked_out
            if connection.relay is self:
                connection.logged_in(False)
            self._end(handled=word == Word.DONE_AND_LEFT)
        elif word in (Word.HANG_UP, Word.ABORT):
            (connection.link.hang_up if word == Word.HANG_UP else connection.link.abort)()
            connection.connectionLost()
            self._end(handled=True)

    def cut_off(self) -> None:
        """A player at a table must reconnect. A login is tried again."""
        if self._connection.relay is self:
            self.heard(Word.ABORT, b"")
        else:
            self._end(handled=False)

    def _move_in(self) -> None:
        connection = self._connection
        if connection.gone:
            self.close()
            return
        if connection.relay is not None:
            connection.relay.close()
        if connection.room is not None:
            connection.room.drop(connection)
        connection.relay = self
        connection.logged_in()

    def _end(self, handled: bool) -> None:
        self._trunk.visits.pop(self._number, None)
        if self._connection.relay is self:
            self._connection.relay = None
        self._answer(handled)

    def _answer(self, handled: bool) -> None:
        reply, self._reply = self._reply, None
        if reply is not None:
            reply.callback(handled)
