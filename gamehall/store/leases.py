"""What a store that several nodes share offers beyond `IStore`."""

from collections.abc import Collection

from msgspec import Struct
from twisted.internet.defer import Deferred
from zope.interface import Attribute, Interface

from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import TableRecord

#: Seconds that a lease lasts unless it is renewed.
LEASE = 5.0


class Fenced(StoreError):
    """This node's lease has been ended. Its tables may have other owners already."""


class Node(Struct, frozen=True):
    id: int
    #: HOST:PORT, where the other nodes reach it.
    address: str
    #: Whether it takes on tables, which a draining node does not.
    taking: bool


class Standing(Struct, frozen=True):
    """How a table in some node's memory stands in the lobby."""

    code: str
    game: str
    opened: float
    listed: bool
    wanting: bool


class ILeases(Interface):
    """A code has at most one owner, which keeps it until it lets go or its lease is ended."""

    node: int = Attribute("This node's id, which changes when it rejoins.")
    secret: bytes = Attribute("Known to all the nodes of a hall, and to nobody else.")

    def renew(address: str, taking: bool, evict: bool) -> Deferred[list[Node]]:
        """Extend the lease, or fail with `Fenced`; and give the nodes that have one.

        With `evict`, first end the leases that have run out, unless this one is half gone too.
        """

    def nodes() -> Deferred[list[Node]]:
        """Those that have a lease, and have said where they are."""

    def rejoin() -> Deferred[None]:
        """Start again as a new node that owns nothing. Until then, every commit is fenced."""

    def owner(code: str) -> Deferred[Node | None]:
        """Whoever has a code now."""

    def claim(code: str) -> Deferred[Node]:
        """Take a code unless it has an owner, and give whoever has it now."""

    def release(codes: Collection[str]) -> Deferred[None]:
        """Let go of those that this node owns. Claims and releases keep their order."""

    def post(standing: Standing) -> None:
        """Publish this with the next commit, which also claims a code that nobody knows yet."""

    def wanting(game: str) -> Deferred[Node | None]:
        """Of the other nodes that take on tables, the one whose table has waited longest."""

    def lobby(limit: int) -> Deferred[list[tuple[bool, TableRecord]]]:
        """Other nodes' listed tables, and whether each wants players."""


class ISharedStore(IStore):
    leases: ILeases = Attribute("A commit fails with `Fenced` once this node's lease is ended.")
