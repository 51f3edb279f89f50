"""A hall with events, in memory, and the members who come to them."""

import json
import random
from fractions import Fraction

from twisted.internet.defer import succeed

from gamehall.events.events import Events
from gamehall.store.records import StoredMatch
from gamehall.web.events import EventPage, Published
from gamehall.web.reviews import Reviews
from gamehall.web.site import make_site
from tests.memory import Json, Venue
from tests.web.support import Visitor

#: 1 March 2027, at seven in the evening UTC.
NOW = 1_803_927_600
DUPLICATE = {"duplicate": True, "options": {"deals": 1}}


class Evening(Venue):
    def __init__(self, *games, store=None, now=NOW, **policy):
        super().__init__(*games, store=store, chores=False, **policy)
        self.hall.context.wall = lambda: now + self.clock.seconds()
        self.games, self.policy = games, policy
        self.events = Events(self.club)
        self.club.start()
        self.web, shown = Visitor(), Published(self.store, self.events)
        reviews = Reviews(shown, self.hall.context.games, self.hall.context.robots, spared)
        self.hall.context.robots.reactor = self.clock
        api = {"events": EventPage(self.club, spared, self.events)}
        self.web.clock = self.clock
        self.web.site = make_site(shown, lambda: succeed(None), self.clock, {}, reviews, api)
        if store is None:
            self.organiser = Entrant(self, "Olive", organiser=True)

    @property
    def now(self):
        return self.hall.context.wall()

    def create(self, **fields):
        (reply,) = self.organiser.ask(
            "create_event", **{"title": "Friday", "game": "hearts", **fields}
        )
        assert reply["type"] == "event", reply
        self.id = reply["event"]["id"]
        return reply["event"]

    def enter(self, count):
        people = [
            Entrant(self, f"Player {chr(65 + n // 26)}{chr(97 + n % 26)}") for n in range(count)
        ]
        for person in people:
            assert person.do("enter")["you"] in ("entered", "play")
        return people

    def begin(self, count, **fields):
        """An event whose first round has just started."""
        self.create(**fields)
        people = self.enter(count)
        self.organiser.do("start_round", round=1)
        return people

    def crashed(self, downtime=0):
        """Another server on what this one had committed."""
        self.club.stop()
        again = Evening(*self.games, store=self.store, now=self.now + downtime, **self.policy)
        again.id = self.id
        again.organiser = self.organiser.on(again)
        return again

    def get(self, path):
        status, _, body = self.web.get(path)
        return status, body.decode()

    @property
    def event(self):
        return json.loads(self.get(f"/api/events/{self.id}")[1])["event"]

    @property
    def standings(self):
        return json.loads(self.get(f"/api/events/{self.id}")[1])["standings"]

    def row(self, person):
        return next(row for row in self.standings["rows"] if row["member"] == person.id)

    def export(self, match):
        status, body = self.get(f"/api/games/{match}")
        assert status == 200, body
        return json.loads(body)

    def stored(self, person):
        return StoredMatch(self.store.matches[person.match], self.store.steps[person.match])


class Entrant(Json):
    def __init__(self, evening, name=None, organiser=False, key=None):
        super().__init__(evening)
        self.send("sign_in", key=key) if key else self.send("sign_up", name=name)
        member = self.last["member"]
        self.id, self.name, self.key = member["id"], member["name"], member["key"] or key
        self.random = random.Random(self.name)
        if organiser:
            job = "UPDATE {members} SET organiser = 1 WHERE id = ?"
            evening.store.club.write(lambda sql: sql(job, self.id))
            self.send("sign_in", key=self.key)

    def on(self, evening):
        """On another connection."""
        return Entrant(evening, key=self.key)

    def do(self, kind, **fields):
        """The event, as the answer describes it."""
        replies = self.ask(kind, event=self.venue.id, **fields)
        assert replies[-1]["type"] == "event", replies
        return replies[-1]["event"]

    def refused(self, kind, **fields):
        self.ask(kind, event=self.venue.id, **fields)
        assert self.messages[-1]["type"] == "error", self.messages[-1]
        return self.messages[-1]["reason"]

    def sit(self):
        kinds = [message["type"] for message in self.ask("play", event=self.venue.id)]
        assert "seated" in kinds and "error" not in kinds, self.messages[-1]
        return self

    def answer(self):
        prompt, self.prompt = self.listen().prompt, None
        pieces, count = prompt["pieces"], prompt["count"]
        answer = self.random.sample(pieces, count) if pieces else prompt["choices"][0]
        self.send("answer", prompt=prompt["id"], answer=answer)

    @property
    def match(self):
        return self.listen().last["table"]["match"]

    @property
    def seat(self):
        return self.last["seated"]["seat"]

    @property
    def over(self):
        return self.listen().last["table"]["table"]["state"] == "finished"


def spared(peer, headers):
    return ""


def play_out(people):
    """Until their games are over, waiting for whoever is missing."""
    while playing := [person for person in people if not person.over]:
        asked = [person for person in playing if person.prompt]
        for person in asked:
            person.answer()
        if not asked:
            playing[0].venue.wait(1)
    people[0].venue.wait()


def from_exports(rounds, names):
    """Totals for duplicate Hearts, worked out as the manual says from each round's exports."""
    totals = dict.fromkeys(names, Fraction())
    for exports in rounds:
        sheets = [
            [e["points"] for step in each["steps"] for e in step["events"] if e["is"] == "score"]
            for each in exports
        ]
        for export, sheet in zip(exports, sheets, strict=True):
            others = [other for other in sheets if other is not sheet]
            for seat, name in enumerate(export["names"]):
                by = [s["by"] for s in export["steps"] if s["seat"] == seat and s["by"] != "bell"]
                if name in totals and by and 2 * by.count("owner") >= len(by):
                    halves = [
                        (row[seat] < other[deal][seat]) + (row[seat] <= other[deal][seat])
                        for deal, row in enumerate(sheet)
                        for other in others
                    ]
                    totals[name] += Fraction(50 * sum(halves), len(halves)) if others else 50
    return {name: float(total) for name, total in totals.items()}


def matches_by_round(standings):
    by_round = zip(*(row["rounds"] for row in standings["rows"]), strict=True)
    return [{score["match"] for score in scores} - {None} for scores in by_round]
