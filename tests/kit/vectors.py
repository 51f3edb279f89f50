"""Writes vectors.json, which holds the kit, the page and the terminal to the same views.

After a change to an event: python -m tests.kit.vectors
"""

from pathlib import Path

import msgspec

from gamehall.kit import Rules, Trick, cards, die, disc, events, name_of, own_card
from gamehall.kit.match import Match

FILE = Path(__file__).with_suffix(".json")
SEATS = 3
RED, BLACK = disc("red"), disc("black")


def hands_and_tricks(self):
    hand, centre = self.places("hand", "hand", "owner"), self.places("centre", "trick")
    stock, won = self.place("stock", "stack", "none"), self.place("won", "stack", "none", owner=1)
    self.teams((0, 2), (1,))
    self.lay(stock, cards("AS 2C 9H 3C KD"))
    self.move([*stock[:3], "3C"], stock, hand[0])
    self.move(["zebra", "red", die(2)], None, hand[0])
    self.emit(events.Pass(1, 1))
    self.move("AS", hand[0], hand[1])
    self.mark(hand[1], "AS")
    self.group(hand[0], [["3C", "2C"]])
    self.move("9H", hand[0], centre[0])
    self.emit(events.Take(Trick(0, ("9H",), 1, (0,))))
    self.gather(centre, won)
    self.show(hand[0], ["3C", "red"])
    self.move("red", hand[0], None)
    self.note("Hearts are broken")
    self.note("1 trick", 1)
    yield self.pause()


def rows_by_position(self):
    row = self.place("row", "row", "others", owner=0, slots=4)
    pile = self.place("pile", "stack")
    one = own_card(1, color="red")
    self.lay(row, [one, own_card(2, "a: b"), one, die(6)])
    self.tag(row, {1: "two", 3: "six"})
    self.mark(row, at=[2, 3])
    self.show(row, at=[3])
    self.take(row, 2, pile)
    yield self.pause()


def boards(self):
    board = self.grid("board", 2, 2, look="chequered", names=["", "1", "2", ""], turned=1)
    sea = self.grid("sea", 2, 1, "owner", owner=0, color="blue")
    self.put(board, "1", [RED, BLACK, RED])
    self.shift(board, "1", "2")
    self.put(sea, (1, 0), [BLACK, RED])
    self.put(sea, "a1", RED)
    self.take(sea, "a1")
    self.mark(board, at=["2"])
    points = self.grid("points", 2, 2, look="lines", links=[["a1", "b2", "b1"]])
    self.take(sea, "b1", points.at("b2"))
    yield self.pause()


def a_new_deal(self):
    for script in hands_and_tricks, rows_by_position, boards:
        yield from script(self)
    self.sit_out(2)
    self.new_deal()


def secrets(self):
    den = self.place("den", "row", [0, 2], counted=False)
    chart = self.grid("chart", 1, 1, [0], counted=False)
    green, gone = self.place("green"), self.place("gone")
    self.lay(den, ["wolf", "cub"])
    self.put(chart, "a1", "X")
    self.move("cub", den, green)
    self.move(["sheep"], None, green)
    self.move("sheep", green, den)
    self.lay(gone, "QS")
    self.close(gone)
    self.channel("Pack", [0, 1])
    self.channel("Pack", [0, 2])
    self.say(f"{name_of(1)} is a sheep", to=0)
    yield self.pause()


def counters_and_scores(self):
    chips, pot = self.counters("chips", 100, look="chips"), self.counter("pot", label="Pot")
    hidden = self.counter("deadwood", owner=0, seen="owner")
    self.chapter("Deal 1")
    self.pay(30, chips[1], pot)
    self.set_count(hidden, 12)
    self.badge("Dealer", 1)
    self.badge("Maker", [0, 2])
    self.badge("Maker")
    self.sit_out([2])
    self.score([1, 0, 0])
    self.score([0, 25, 1], "Deal 1", reasons=["", "Gin", "A box"])
    yield self.pause()
    return self.ranked(self.totals)


def vectors():
    for script in (
        hands_and_tricks,
        rows_by_position,
        boards,
        a_new_deal,
        secrets,
        counters_and_scores,
    ):
        game = type("Game", (Rules,), {"name": "game", "play": script, "seat_counts": (SEATS,)})
        match, told = Match(game, {}, b""), []
        while not match.result:
            told += match.resume().events
        view, case = match.table.view, {"name": script.__name__, "seats": SEATS}
        yield {**case, "seat": "all", "events": told, "view": view}
        for seat in 0, 1, None:
            seen = events.seen_by(seat, told, view.places)
            yield {**case, "seat": seat, "events": seen, "view": view.seen_by(seat)}


def written():
    return b"[\n" + b",\n".join(map(msgspec.json.encode, vectors())) + b"\n]\n"


if __name__ == "__main__":
    FILE.write_bytes(written())
