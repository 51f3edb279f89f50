"""A site in memory, and a visitor to it."""

import re

import h11
from twisted.internet.defer import succeed
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport

from gamehall.kit.view import Result
from gamehall.store.records import Ending, MatchRecord, StoredMatch, Tenure
from gamehall.web.site import make_site

HELD = [Tenure(0, "Ann", "", 1, "ann"), Tenure(1, "<b>", "", 1), Tenure(1, "Bob", "", 9, "bob")]
ENDING = Ending(20.0, ["Ann", "<b>"], Result((1,), (0, 5)), HELD)
RECORD = MatchRecord("id1", "SECRET", "duel", "Duel", 1, {}, b"seed", [], True, 10.0, ENDING)


class Store:
    def finished(self, match_id):
        return succeed(StoredMatch(RECORD, []) if match_id == RECORD.id else None)

    def recent(self, limit):
        return succeed([RECORD])


class Visitor:
    def __init__(self, healthy=lambda: succeed(None), **games):
        self.store, self.clock = Store(), Clock()
        self.site = make_site(self.store, healthy, self.clock, games)

    def connect(self):
        self.channel, self.transport = self.site.buildProtocol(None), StringTransport()
        self.channel.makeConnection(self.transport)

    def more(self, data):
        self.channel.dataReceived(data.encode("latin-1"))
        self.clock.advance(0)
        return self.transport

    def send(self, data):
        self.connect()
        return self.more(data)

    def get(self, path, *headers, method="GET"):
        self.send("\r\n".join([f"{method} {path} HTTP/1.1", "Host: hall", *headers, "", ""]))
        return self.reply(method)

    def reply(self, method="GET"):
        """The status, headers and body of a reply, which h11 must find well formed."""
        client = h11.Connection(h11.CLIENT)
        client.send(h11.Request(method=method, target="/", headers=[("Host", "hall")]))
        client.receive_data(self.transport.value())
        self.transport.clear()
        reply, body = client.next_event(), b""
        while isinstance(event := client.next_event(), h11.Data):
            body += event.data
        assert (type(event), client.trailing_data[0]) == (h11.EndOfMessage, b"")
        return reply.status_code, {k.decode(): v.decode() for k, v in reply.headers}, body

    def files(self):
        return ["/" + path for path in re.findall(r'"(static/.*?)"', self.get("/")[2].decode())]
