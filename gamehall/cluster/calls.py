"""Asking other nodes to do something, over the links that also carry players."""

from collections.abc import Callable
from typing import Any

from msgspec import msgpack
from twisted.internet import defer
from twisted.internet.defer import Deferred

from gamehall.cluster.front import Outbound
from gamehall.cluster.nodelink import Call, Outcome
from gamehall.hall.nodes import Replies
from gamehall.kit import Refusal
from gamehall.store.interfaces import StoreError
from gamehall.store.leases import LEASE, ILeases, Node


class Calls:
    #: Seconds for a reply. A node that is silent for longer is about to lose its lease.
    PATIENCE = LEASE

    def __init__(self, reactor: Any, leases: ILeases, link_to: Callable[[Node], Outbound]) -> None:
        self._reactor, self._leases, self._link_to = reactor, leases, link_to

    @property
    def own(self) -> int:
        return self._leases.node

    async def ask(self, node: Node, topic: str, data: bytes) -> bytes:
        try:
            call = self._link_to(node).call(Call(topic, data))
            reply = await call.addTimeout(self.PATIENCE, self._reactor)
        except (ConnectionError, defer.TimeoutError):
            raise Refusal(f"{_named(node)} does not answer", "unavailable") from None
        outcome = msgpack.decode(reply, type=Outcome)
        if outcome.refusal is not None:
            raise Refusal(outcome.refusal, outcome.cause)
        return outcome.data

    async def ask_all(self, topic: str, data: bytes) -> Replies:
        replies = Replies({})
        try:
            listed = self._leases.nodes().addTimeout(self.PATIENCE, self._reactor)
            nodes = [node for node in await listed if node.id != self.own]
        except (StoreError, defer.TimeoutError):
            return Replies({}, ["the store cannot say which other nodes there are"])
        calls = [(node, Deferred.fromCoroutine(self.ask(node, topic, data))) for node in nodes]
        for node, call in calls:
            try:
                replies.heard[node.id] = await call
            except Refusal as refusal:
                why = refusal.reason
                replies.missing.append(why if _named(node) in why else f"{_named(node)}: {why}")
        return replies


def _named(node: Node) -> str:
    return f"node {node.id} at {node.address}"
