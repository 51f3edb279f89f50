"""A club in memory, whose every message is held to the protocol's schema."""

import json

from jsonschema import Draft202012Validator

from gamehall.hall.policy import DAY
from gamehall.kit import Rules
from gamehall.web import club as club_pages
from gamehall.web.doorway import Doorway
from gamehall.web.site import make_site
from tests.clients.test_schema import SCHEMA
from tests.memory import Json, Venue
from tests.web.support import Visitor

PARTS = json.loads(SCHEMA)["$defs"]


class Race(Rules):
    """In turn, each names a number, three times. The highest total wins."""

    name, title, seat_counts = "race", "Race", range(2, 5)

    def play(self):
        sums = [0] * len(self.seats)
        for _ in range(3):
            for seat in self.seats:
                sums[seat] += int((yield self.choose(seat, ["0", "1", "9"], "Name a number")))
        self.score(sums)
        return [seat for seat in self.seats if sums[seat] == max(sums)]


class Device(Json):
    key = id = None

    def listen(self):
        before = len(self.messages)
        super().listen()
        for message in self.messages[before:]:
            if message["type"] == "member":
                self.key, self.id = message["key"] or self.key, message["id"]
            if message["type"] in ("member", "guest", "claimed", "link", "devices", "mine", "push"):
                named = PARTS["Message"]["discriminator"]["mapping"][message["type"]]
                Draft202012Validator({"$ref": named, "$defs": PARTS}).validate(message)
        return self

    def call(self, kind, **fields):
        """The last message that a request brings, which must be no error."""
        heard = self.ask(kind, **fields)
        assert "error" not in [message["type"] for message in heard], heard
        return heard[-1]

    def again(self, venue=None):
        """The same device, newly connected."""
        return Device(venue or self.venue).send("sign_in", key=self.key)

    def another(self):
        return Device(self.venue).send("link_up", link=self.call("link")["code"], device="laptop")

    def says(self, number):
        prompt, self.prompt = self.listen().prompt, None
        self.call("answer", prompt=prompt["id"], answer=str(number))

    @property
    def games(self):
        return self.call("mine")["games"]

    @property
    def tables(self):
        return self.call("mine")["tables"]

    @property
    def outcomes(self):
        return [game["seats"][game["seat"]]["outcome"] for game in self.games]


class Clubhouse(Venue):
    def __init__(self, *games, after=None, **policy):
        """`after` is the server whose store, and date, this one takes over."""
        super().__init__(Race, *games, store=after and after.store, chores=False, **policy)
        self.clock.advance(after.clock.seconds() if after else 20_000 * DAY)
        self.visitor = Visitor()
        api = club_pages.pages(self.club, lambda peer, headers: headers["x-forwarded-for"])
        admission = self.door.links.admission
        doorway = Doorway(self.club, admission.client_behind, admission.counted_as)
        self.visitor.clock = self.clock
        self.visitor.site = make_site(self.store, None, self.clock, api=api, doorway=doorway)
        self.club.start()

    def skip(self, seconds):
        """Let a long time pass at one stroke, and then a little for the chores."""
        self.clock.advance(seconds - 5)
        self.wait(5)

    def member(self, name, host="127.0.0.1"):
        device = Device(self, host)
        device.call("sign_up", name=name, device="phone")
        return device

    def seat(self, first, *others, **fields):
        first.call("open", game="race", options={"seats": 1 + len(others)}, name="Host", **fields)
        for number, other in enumerate(others):
            other.call("join", table=first.code, name=f"Guest {number}")

    def race(self, *entries):
        """Each of these (device, number) names that number every time. Then they all leave."""
        self.seat(*(device for device, _ in entries))
        for device, number in entries * 3:
            device.says(number)
        for device, _ in entries:
            device.call("leave")

    def get(self, path, *headers):
        status, _, body = self.visitor.get(path, *headers)
        return status, json.loads(body) if body.startswith(b"{") else body.decode("utf-8-sig")

    def standings(self, query=""):
        rows = self.get(f"/api/standings/race{query}")[1]["rows"]
        return [(row["name"], row["won"], row["drawn"], row["lost"]) for row in rows]
