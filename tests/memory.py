"""A whole server in memory: no sockets, no threads, and a clock that the test moves."""

import json
import math
import re
import sqlite3

import msgspec
from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, execute, fail, succeed
from twisted.internet.protocol import connectionDone
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.web.resource import Resource
from twisted.web.server import Site

from gamehall.club.club import Club
from gamehall.games.hearts import Hearts
from gamehall.games.spades import Spades
from gamehall.hall.hall import Hall
from gamehall.hall.policy import Policy
from gamehall.kit import cards
from gamehall.kit.match import Step
from gamehall.kit.robots import at_random, consult
from gamehall.store.club import tables as club_tables
from gamehall.store.encoding import encode, migrations
from gamehall.store.interfaces import StoreError
from gamehall.store.none import NoStore
from gamehall.store.records import StoredMatch, StoredTable
from gamehall.store.sqlite.club import SQLiteSql
from gamehall.store.sqlite.file import transaction
from gamehall.wires.admission import Admission
from gamehall.wires.door import Door

NAMES = ("Ann", "Bob", "Cy", "Dee")


class MemoryClub:
    """The club's own SQL, run at once. It has a database only from its first job on."""

    def __init__(self, store):
        self._store, self._db = store, None

    def read(self, job, *args, **named):
        if self._store.broken:
            return fail(StoreError("the disk is full"))
        return execute(self._whole, job, *args, **named)

    write = read

    def keep(self, batch):
        if not batch.only_steps and (self._db or club_tables.concerns(batch)):
            self._whole(self._mirror, batch)

    def _whole(self, job, *args, **named):
        if self._db is None:
            self._db = sqlite3.connect(":memory:", isolation_level=None)
            self._db.executescript("".join(migrations("gamehall.store.sqlite")))
        with transaction(self._db):
            return job(SQLiteSql(self._db), *args, **named)

    def _mirror(self, sql, batch):
        for code in batch.to_delete():
            sql("DELETE FROM tables WHERE code = ?", code)
        for table in filter(None, batch.tables.values()):
            sql("REPLACE INTO tables VALUES (?, ?, '', NULL, 0)", table.code, encode(table))
        for code, line in batch.chat:
            sql("REPLACE INTO chat VALUES (?, ?, ?)", code, line.n, encode(line))
        for match in map(self._store.matches.get, {*batch.ended, *(m.id for m in batch.begun)}):
            ending = match.ending
            sql(
                "REPLACE INTO matches (id, record, public, ending, ended) VALUES (?, ?, 0, ?, ?)",
                *(match.id, encode(match), ending and encode(ending), ending and ending.time),
            )
        club_tables.keep(sql, batch)


class MemoryStore(NoStore):
    """Commits at once, unless it is `broken`, or `slow` until `finish` is called."""

    def __init__(self):
        self.tables, self.matches, self.steps, self.ended = {}, {}, {}, {}
        self.chat = {}
        self.broken = self.slow = False
        self.club = MemoryClub(self)

    def commit(self, batch):
        if self.broken:
            return fail(StoreError("the disk is full"))
        self._pending = Deferred().addCallback(lambda _: self._keep(batch))
        if not self.slow:
            self._pending.callback(None)
        return self._pending

    def finish(self):
        self.slow = False
        self._pending.callback(None)

    def table(self, code):
        if (record := self.tables.get(code)) is None:
            return succeed(None)
        match = self.matches.get(record.match)
        match = match and StoredMatch(match, self.steps[match.id])
        return succeed(StoredTable(record, match, self.chat.get(code, [])[-100:]))

    def finished(self, match_id):
        ended = match_id in self.ended
        return succeed(StoredMatch(self.matches[match_id], self.steps[match_id]) if ended else None)

    def _keep(self, batch):
        for code in batch.to_delete():
            self.chat.pop(code, None)
        self.tables.update(batch.tables)
        for code, line in batch.chat:
            self.chat.setdefault(code, []).append(line)
        for match in batch.begun:
            self.matches[match.id], self.steps[match.id] = match, []
        for match_id, ending in batch.ended.items():
            ending = self.ended.setdefault(match_id, ending)
            self.matches[match_id] = msgspec.structs.replace(self.matches[match_id], ending=ending)
        for match_id, number, step in batch.steps:
            assert number == len(self.steps[match_id]) + 1
            self.steps[match_id].append(msgspec.json.decode(step, type=Step))
        self.club.keep(batch)


class RandomRobots:
    def think(self, game, robot, turn, effort=None):
        return succeed(consult(at_random, turn))


class Venue:
    def __init__(self, *games, store=None, admission=None, chores=True, **policy):
        """Without `chores`, nothing is done each second, and so hours pass quickly."""
        self.clock = Clock()
        self.store = store or MemoryStore()
        known = {game.name: game for game in (Hearts, Spades, *games)}
        policy = Policy(**{"pace": 0, **policy})
        self.hall = Hall(self.clock, known, self.store, RandomRobots(), policy)
        #: Its chores run only once a test has started it.
        self.club = Club(self.hall)
        self.door = Door(
            self.hall, Site(Resource(), reactor=self.clock), [], admission or Admission()
        )
        if chores:
            self.hall.start()
            self.door.doStart()

    @property
    def rooms(self):
        return list(self.hall.directory.rooms.values())

    def wait(self, seconds=0):
        """Let time pass, with each timer firing at its own moment."""
        end = self.clock.seconds() + seconds
        calls = self.clock.getDelayedCalls
        while (due := min((call.getTime() for call in calls()), default=math.inf)) <= end:
            self.clock.advance(due - self.clock.seconds())
        self.clock.advance(end - self.clock.seconds())

    def four(self, headers=None):
        return [Classic(self).login(name, headers) for name in NAMES]


class _Transport(StringTransport):
    def loseConnection(self):
        if not self.disconnecting:
            self.disconnecting = True
            self.clock.callLater(0, self.link.connectionLost, connectionDone)

    abortConnection = loseConnection


class Client:
    def __init__(self, venue, host="127.0.0.1"):
        self.venue = venue
        self.transport = _Transport(
            IPv4Address("TCP", "127.0.0.1", 1997), IPv4Address("TCP", host, 50000)
        )
        self.transport.link = self.link = venue.door.buildProtocol(None)
        self.transport.clock = venue.clock
        self.link.makeConnection(self.transport)

    @property
    def closed(self):
        return self.transport.disconnecting

    def write(self, *chunks):
        for chunk in chunks:
            self.link.dataReceived(chunk)
        self.venue.wait()
        return self

    def read(self):
        data = self.transport.value()
        self.transport.clear()
        return data

    def drop(self):
        self.transport.loseConnection()
        self.venue.wait()


def frame(body, headers=None):
    body = body if isinstance(body, bytes) else body.encode()
    extra = "".join(f"{name}: {value}\r\n" for name, value in (headers or {}).items())
    head = f"POST /gamehandler HTTP/1.0\r\n{extra}Content-Length: {len(body)}\r\n\r\n"
    return head.encode() + body


def split_frames(data):
    """The whole frames as (status, headers, body), and the bytes left over."""
    found = []
    while (end := data.find(b"\r\n\r\n")) >= 0:
        status, *lines = data[:end].decode().split("\r\n")
        headers = dict(line.split(": ", 1) for line in lines)
        stop = end + 4 + int(headers["Content-Length"])
        if len(data) < stop:
            break
        found.append((int(status.split()[1]), headers, data[end + 4 : stop].decode()))
        data = data[stop:]
    return found, data


class CardPlayer:
    """What a classic client knows, and its first legal answer."""

    seat, hand, prompt = 0, (), None

    def note(self, body):
        body = body.removeprefix(" ")
        if body[0] == "A":
            self.seat = int(body[1])
        elif shown := re.fullmatch(rf"B{self.seat}H[UC]\d+?((?:.[CDHS])*)", body):
            self.hand = cards(shown[1])
        elif body[0] in "CDK" and body != "C0N":
            self.prompt = body

    def legal(self):
        listed = cards(self.prompt[3:]) if self.prompt[0] == "D" else []
        return [card for card in self.hand if (card in listed) == (self.prompt[2:3] == "M")]

    def reply(self):
        if self.prompt[0] == "K":
            body = "7" + self.prompt.split("\n")[4].upper()
        else:
            body = "2" + "".join(self.legal()[: int(self.prompt[1])])
        self.prompt = None
        return body


class Classic(Client, CardPlayer):
    def __init__(self, venue, host="127.0.0.1"):
        super().__init__(venue, host)
        self.headers, self.frames, self._told = {}, [], 0

    def login(self, name, headers=None):
        return self.write(frame("1" + name, headers)).listen()

    def listen(self):
        frames, rest = split_frames(self.read())
        assert not rest
        for _, headers, body in frames:
            self.headers.update(headers)
            self.note(body)
        self.frames += frames
        return self

    def heard(self):
        """The bodies that have come since the last call."""
        self.listen()
        bodies, self._told = [body for *_, body in self.frames[self._told :]], len(self.frames)
        return bodies

    def ask(self, body, headers=None):
        self.heard()
        return self.write(frame(body, headers)).heard()

    def answer(self):
        self.write(frame(self.listen().reply()))

    def come_back(self, venue=None):
        token = self.headers["Game-Token"]
        return Classic(venue or self.venue).login("Anyone", {"Game-Token": token})


class Json(Client):
    def __init__(self, venue, host="127.0.0.1"):
        super().__init__(venue, host)
        self.messages, self.last, self.prompt, self._told = [], {}, None, 0

    def send(self, kind, /, **fields):
        return self.write(json.dumps({"type": kind, **fields}).encode() + b"\n").listen()

    def listen(self):
        for message in map(json.loads, self.read().splitlines()):
            self.messages.append(message)
            self.last[message["type"]] = message
            if message["type"] == "prompt":
                self.prompt = message
        return self

    def heard(self):
        self.listen()
        messages, self._told = self.messages[self._told :], len(self.messages)
        return messages

    def ask(self, kind, /, **fields):
        self.heard()
        return self.send(kind, **fields).heard()

    def refusal(self, kind, /, **fields):
        (message,) = self.ask(kind, **fields)
        return message["cause"], message["reason"]

    def answer(self):
        prompt, self.prompt = self.listen().prompt, None
        answer = prompt["pieces"][: prompt["count"]] or prompt["choices"][0]
        self.send("answer", prompt=prompt["id"], answer=answer)

    def come_back(self, venue=None):
        return Json(venue or self.venue).send("resume", token=self.last["seated"]["token"])

    @property
    def code(self):
        return self.last["seated"]["table"]

    @property
    def statuses(self):
        return [seat["status"] for seat in self.listen().last["table"]["table"]["seats"]]


def play(clients, moves=10_000):
    """Answer prompts until none is open, or so many have been."""
    for made in range(moves):
        asked = [client for client in clients if client.listen().prompt]
        if not asked:
            return made
        asked[0].answer()
    return moves
