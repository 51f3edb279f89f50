"""How one node has the others do something. This is a hall of one node; a cluster has its own."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Protocol

from gamehall.kit import Refusal
from gamehall.store.leases import Node

#: Does what it is asked at this node and gives the reply, or raises `Refusal` or `StoreError`.
Obey = Callable[[bytes], Awaitable[bytes]]


@dataclass
class Replies:
    #: By node. A hall of one node numbers it None.
    heard: dict[int | None, bytes]
    #: For each node that gave no reply, a sentence that says which and why.
    missing: list[str] = field(default_factory=list)


class Nodes:
    def __init__(self) -> None:
        #: What this node does when it is asked, by topic.
        self.topics: dict[str, Obey] = {}
        #: The way to the other nodes, if the store is one that they can share.
        self.others: Others | None = None

    async def obey(self, topic: str, data: bytes) -> bytes:
        if topic not in self.topics:
            raise Refusal("it runs a release that cannot do this", "unknown")
        return await self.topics[topic](data)

    async def ask_all(self, topic: str, data: bytes = b"") -> Replies:
        """This node goes first, and if it refuses, no other is asked."""
        own = await self.obey(topic, data)
        if self.others is None:
            return Replies({None: own})
        replies = await self.others.ask_all(topic, data)
        return Replies({self.others.own: own, **replies.heard}, replies.missing)


class Others(Protocol):
    @property
    def own(self) -> int:
        """This node's id."""

    async def ask(self, node: Node, topic: str, data: bytes) -> bytes:
        """Raises the node's own `Refusal`, or one that says that it gave no reply."""

    async def ask_all(self, topic: str, data: bytes) -> Replies: ...
