"""Who is alive, and who owns what. Only the database's clock is ever consulted."""

from collections.abc import Collection
from typing import Any

import psycopg
from twisted.internet.defer import Deferred, DeferredList
from zope.interface import implementer

from gamehall.store.encoding import decode_table
from gamehall.store.leases import LEASE, Fenced, ILeases, Node, Standing
from gamehall.store.postgres.session import Connection, Database, Session
from gamehall.store.records import TableRecord

FENCED = "this node has lost its lease"
_LEASE = f"interval '{LEASE} seconds'"
#: Nobody could renew while the database was down.
_SETTLED = f"pg_postmaster_start_time() + {_LEASE} < now()"


@implementer(ILeases)
class Leases:
    def __init__(self, reactor: Any, database: Database, node: int, secret: bytes) -> None:
        self.node = node
        self.secret = secret
        #: What the next commit is to publish.
        self.posted: dict[str, Standing] = {}
        # A crowd of logins must not delay a renewal.
        self._pulse = Session(reactor, database, "store-lease")
        self._desk = Session(reactor, database, "store-claims")

    def renew(self, address: str, taking: bool, evict: bool) -> Deferred[list[Node]]:
        return self._pulse.run(_renew, self.node, address, taking, evict)

    def nodes(self) -> Deferred[list[Node]]:
        return self._desk.run(_nodes)

    def rejoin(self) -> Deferred[None]:
        def joined(node: int) -> None:
            self.node = node

        self.posted.clear()
        return self._pulse.run(join).addCallback(joined)

    def owner(self, code: str) -> Deferred[Node | None]:
        return self._desk.run(_owner, code)

    def claim(self, code: str) -> Deferred[Node]:
        return self._desk.run(_claim, self.node, code)

    def release(self, codes: Collection[str]) -> Deferred[None]:
        for code in codes:
            self.posted.pop(code, None)
        return self._desk.run(_release, self.node, list(codes))

    def post(self, standing: Standing) -> None:
        self.posted[standing.code] = standing

    def wanting(self, game: str) -> Deferred[Node | None]:
        return self._desk.run(_wanting, self.node, game)

    def lobby(self, limit: int) -> Deferred[list[tuple[bool, TableRecord]]]:
        return self._desk.run(_lobby, self.node, limit)

    async def leave(self) -> None:
        """Free every table at once. If the database is away, the lease runs out instead."""
        left = self._pulse.run(_leave, self.node)
        await DeferredList([left, self._desk.close(), self._pulse.close()], consumeErrors=True)


def join(db: Connection) -> int:
    [[node]] = db.execute(
        f"""WITH new AS (
            INSERT INTO gamehall_nodes (expires) VALUES (now() + {_LEASE}) RETURNING id
        ) INSERT INTO gamehall_commits (node) SELECT id FROM new RETURNING node"""
    )
    return int(node)


def _leave(db: Connection, node: int) -> None:
    db.execute("DELETE FROM gamehall_nodes WHERE id = %s", [node])


def _renew(db: Connection, node: int, address: str, taking: bool, evict: bool) -> list[Node]:
    if evict:
        # If this node's own lease is stale, the database may have stalled for everyone.
        db.execute(
            f"""DELETE FROM gamehall_nodes WHERE id IN (
                SELECT id FROM gamehall_nodes WHERE expires < now() AND {_SETTLED}
                AND (SELECT expires FROM gamehall_nodes WHERE id = %s) > now() + {_LEASE} / 2
                FOR UPDATE SKIP LOCKED
            )""",
            [node],
        )
    # The lease runs from when its row is had, since a slow commit may hold that for long.
    renewal = f"""UPDATE gamehall_nodes
        SET address = %s, taking = %s, expires = clock_timestamp() + {_LEASE}
        WHERE id = (SELECT id FROM gamehall_nodes WHERE id = %s FOR NO KEY UPDATE)"""
    if not db.execute(renewal, [address, taking, node]).rowcount:
        raise Fenced(FENCED)
    return [Node(*row) for row in db.execute("SELECT id, address, taking FROM gamehall_nodes")]


def _nodes(db: Connection) -> list[Node]:
    rows = db.execute(
        "SELECT id, address, taking FROM gamehall_nodes WHERE address != '' ORDER BY id"
    )
    return [Node(*row) for row in rows]


def _owner(db: Connection, code: str) -> Node | None:
    row = db.execute(
        """SELECT id, address, taking FROM gamehall_owners JOIN gamehall_nodes ON id = node
        WHERE code = %s""",
        [code],
    ).fetchone()
    return None if row is None else Node(*row)


def _claim(db: Connection, node: int, code: str) -> Node:
    while (owner := _owner(db, code)) is None:
        try:
            db.execute(
                "INSERT INTO gamehall_owners VALUES (%s, %s) ON CONFLICT DO NOTHING", [code, node]
            )
        except psycopg.errors.ForeignKeyViolation:
            raise Fenced(FENCED) from None
    return owner


def _release(db: Connection, node: int, codes: list[str]) -> None:
    db.execute("DELETE FROM gamehall_owners WHERE node = %s AND code = ANY (%s)", [node, codes])


def _wanting(db: Connection, node: int, game: str) -> Node | None:
    row = db.execute(
        """SELECT id, address, taking FROM gamehall_owners JOIN gamehall_nodes ON id = node
        WHERE wanting AND taking AND game = %s AND node != %s ORDER BY opened LIMIT 1""",
        [game, node],
    ).fetchone()
    return None if row is None else Node(*row)


def _lobby(db: Connection, node: int, limit: int) -> list[tuple[bool, TableRecord]]:
    rows = db.execute(
        """SELECT wanting, record FROM (
            (SELECT code, wanting FROM gamehall_owners
            WHERE wanting AND node != %(node)s ORDER BY opened LIMIT %(limit)s)
            UNION ALL
            (SELECT code, wanting FROM gamehall_owners
            WHERE listed AND NOT wanting AND node != %(node)s ORDER BY opened DESC LIMIT %(limit)s)
        ) AS shown JOIN gamehall_tables USING (code)""",
        {"node": node, "limit": limit},
    )
    return [(wanting, decode_table(record)) for wanting, record in rows]
