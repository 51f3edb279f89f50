"""Time for a whole cluster: leases run by the database's clock, and renewals by each node's."""

import re
from datetime import timedelta

from gamehall.store.leases import LEASE
from tests.postgres import DatabaseClock, sql
from tests.support import wait_for

#: Seconds by when a dead node's lease would have been ended.
FAILOVER = 6


class ClusterClock:
    """Make it before the nodes start."""

    def __init__(self, postgres, url):
        self.database, self._url = DatabaseClock(postgres, url), url

    def advance(self, seconds, nodes):
        """A second at a time, since a node that has missed renewals evicts nobody."""
        for _ in range(seconds):
            self.database.leap(1)
            for node in nodes:
                self.beat(node)

    def leave_only(self, node):
        """Let time pass until this node has ended the lease of every other."""
        alive = "SELECT id FROM gamehall_nodes"
        wait_for(lambda: len(sql(self._url, alive)) == 1 or self.advance(1, [node]), "an eviction")

    def beat(self, node):
        """Move this node's clock alone by a second, and see it renew its lease."""
        number = int(re.findall(r"Node (\d+) is at", node.log)[-1])
        [[due]] = sql(self._url, "SELECT now() + %s", timedelta(seconds=LEASE))
        node.advance(1)
        renewed = "SELECT 1 FROM gamehall_nodes WHERE id = %s AND expires > %s"
        wait_for(lambda: sql(self._url, renewed, number, due), "a renewal")
