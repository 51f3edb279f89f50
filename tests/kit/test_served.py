"""The kit through a whole server: secrets, channels, rule books and older clients."""

import json

import pytest

from gamehall.kit import Option, TrickRules, name_of
from gamehall.plugins import find_games
from tests.kit.support import game
from tests.memory import Classic, Json, Venue
from tests.support import EXAMPLES

GAMES = find_games(EXAMPLES).named


def sit(venue, seats, **table):
    first = Json(venue).send("open", name="P0", game="game", **table)
    return [first, *(Json(venue).send("join", name=f"P{n}", table=first.code) for n in seats)]


def night(*phases):
    def script(self):
        self.channel("Pack", phases[0])
        for seats in phases:
            yield self.secretly([self.choose(seat, ["Bite"]) for seat in seats])
            self.say("Tasty", to=seats)
        self.say("Morning")
        yield self.choose(0, ["Yawn"])

    return game(script, seat_counts=(4,))


def of_the_game(client):
    return [m for m in client.heard() if m["type"] not in ("seated", "table", "heartbeat")]


def heard_by_villager_and_spectator(*phases, late=False):
    venue = Venue(night(*phases))
    players = sit(venue, (1, 2, 3), clock=30)
    watcher = Json(venue).send("watch", table=players[0].code)
    for seats in phases:
        venue.wait(30 if late else 1)
        for seat in () if late else seats:
            players[seat].answer()
    assert players[0].listen().prompt["text"] == "Your turn"
    players[0].send("sync")
    return of_the_game(players[0]), of_the_game(watcher)


@pytest.mark.parametrize("late", [False, True], ids=["in time", "out of time"])
def test_nobody_else_learns_who_is_asked_in_secret_or_how_many_are(late):
    one = heard_by_villager_and_spectator([1], late=late)
    assert one == heard_by_villager_and_spectator([2, 3], [1], [3], late=late)


def test_the_night_looks_the_same_throughout_and_after_a_restart():
    venue = Venue(wolves := night([1, 2], [3]))
    players = sit(venue, (1, 2, 3), clock=30)
    dusk = players[0].send("sync").last["view"]
    players[1].answer()
    assert players[2].send("sync").last["view"]["waiting"] == [2]
    players[2].answer()
    assert players[0].send("sync").last["view"] == dusk
    again = Venue(wolves, store=venue.store)
    assert players[0].come_back(again).last["view"] == dusk
    seer = players[3].come_back(again)
    seer.answer()
    assert seer.last["events"]["n"] == seer.last["view"]["n"] + 1


def test_each_seats_steps_are_numbered_without_a_gap():
    players = sit(Venue(night([1, 2], [3], [1])), (1, 2, 3))
    for seat in 2, 1, 3, 1, 0:
        players[seat].answer()
    for player in players:
        numbers = [m["n"] for m in player.heard() if m["type"] == "events"]
        assert numbers == list(range(1, len(numbers) + 1))


def test_a_channel_is_read_by_its_own_seats_alone():
    venue = Venue(night([1, 2]))
    players = sit(venue, (1, 2, 3))
    everyone = [*players, Json(venue).send("watch", table=players[0].code)]
    players[1].send("chat", text="P0 first", channel="Pack")
    assert ["chat" in each.listen().last for each in everyone] == [0, 1, 1, 0, 0]
    assert players[2].last["chat"]["channel"] == "Pack"
    refusals = {players[0].refusal("chat", text="hi", channel=name)[0] for name in ("Pack", "No")}
    assert refusals == {"not_found"}


def test_who_goes_first_alternates_and_survives_a_restart():
    def script(self):
        yield self.choose(self.first, ["Go"])

    venue, firsts = Venue(duel := game(script, seat_counts=(2,))), []
    players = sit(venue, (1,))
    for _ in range(4):
        venue = Venue(duel, store=venue.store)
        players = [player.come_back(venue) for player in players]
        [first] = [seat for seat in (0, 1) if players[seat].prompt]
        firsts.append(first)
        players[first].answer()
        for player in players:
            player.send("again")
    assert firsts == [0, 1, 0, 1]


def test_a_rule_book_is_sent_for_the_options_asked_about():
    client = Json(Venue())
    [book] = client.ask("rules", game="hearts", options={"target": 50, "jack": True})
    assert "reaches 50" in book["rule_book"]
    assert "jack of diamonds" in book["rule_book"]
    assert "jack of diamonds" not in client.ask("games")[0]["games"][0]["rule_book"]
    assert client.refusal("rules", game="hearts", options={"x": 1})[0] == "unknown"


class Auction(TrickRules):
    name, seat_counts = "auction", (4,)
    options = (Option("size", 2, "", range(1, 5)),)

    def play(self):
        self.lay_out()
        kitty = self.place("kitty")
        self.lay(kitty, self.deal(size=self.settings["size"])[:2])
        self.say(f"Mind {name_of(1)}", to=0)
        self.move((yield self.pick(0, kitty, kitty, "Take one")), kitty, self.hand[0])
        bid = yield self.ask_number(0, range(1000), "Bid")
        self.say(f"bids {bid} against {name_of((yield self.pick_seat(0, [1, 2])))}", 0)
        yield from self.trick(0)


def test_the_classic_wire_tells_in_words_what_it_has_no_area_for():
    ann, bob, *_ = Venue(Auction).four({"Game": "auction"})
    *before, question = ann.heard()
    kitty = question.split("\n")[1:]
    assert {f"IKitty: {' '.join(kitty)}", "IMind Bob"} <= set(before)
    assert not any("Mind" in body for body in bob.heard())
    assert ann.ask(f"7{kitty[1]}")[-1].startswith("KBid")
    assert ann.ask("7 123")[-1] == "KPick a player\nBob\nCy"
    assert "IAnn bids 123 against Cy" in ann.ask("7cy")


def test_euchre_is_played_on_the_classic_wire():
    ann = Classic(Venue(GAMES["euchre"])).login("Ann", {"Game": "euchre"})
    bodies = ann.ask("6")
    while not any(body[0] == "F" for body in bodies):
        prompt, ann.prompt = ann.prompt, None
        if prompt[0] == "K":
            bodies = ann.ask("7" + prompt.split("\n")[-1])
        else:
            ann.prompt = prompt
            bodies = ann.ask(ann.reply())
        assert not any(body[0] == "E" for body in bodies)


class FirstRelease:
    """Knows the first release's events and fields alone, and fails if its places do not add up."""

    def __init__(self):
        self.places, self.result = {}, None

    def follow(self, event):
        match event["is"]:
            case "open":
                place = event["place"]
                assert place["shape"] in ("hand", "trick", "stack", "row", "grid")
                assert place["seen"] in ("all", "owner", "none")
                shown = place["seen"] == "all" or (place["seen"], place["owner"]) == ("owner", 0)
                self.places[place["name"]] = shown, []
            case "deal":
                for _, pieces in self.places.values():
                    pieces.clear()
            case "lay":
                self.places[event["place"]][1][:] = event["pieces"]
            case "move":
                self.move(event["pieces"], event["source"], event["target"])
            case "gather":
                for source in event["sources"]:
                    self.move(list(self.places[source][1]), source, event["target"])
            case "end":
                self.result = event["result"]

    def move(self, pieces, source, target):
        for name, change in (source, list.remove), (target, list.append):
            for piece in pieces if name else ():
                shown, held = self.places[name]
                change(held, piece if shown else "?")


@pytest.mark.parametrize("name", sorted(GAMES))
def test_a_client_of_the_first_release_finishes_every_game(name, seeded):
    options = {"gin": {"deals": 3}, "hearts": {"deals": 2}}.get(name, {})
    client, known, n = Json(Venue(GAMES[name])), FirstRelease(), 0
    client.send("open", name="Ann", game=name, options=options, fill=True)
    while known.result is None:
        for message in client.heard():
            assert message["type"] != "error", json.dumps(message)
            if message["type"] == "events":
                assert message["n"] == (n := n + 1)
                for event in message["events"]:
                    known.follow(event)
        if known.result is None:
            assert client.prompt["place"] in (None, *known.places)
            client.answer()
