"""Two boards a seat, one of them secret, and setting up side by side."""

from collections.abc import Iterator
from itertools import cycle

from gamehall.kit import Cell, Option, Place, Rules, Script, Turn, disc, instant, tile, way

SHIPS = {"Frigate": 4, "Brig": 3, "Sloop": 3, "Cutter": 2}
HIT, MISS, WRECK = disc("red"), disc("white"), disc("black")
STEPS = (1, 0), (0, 1), (-1, 0), (0, -1)
ANYWHERE = "Place the rest for me"


def berths(sea: Place, length: int) -> Iterator[list[Cell]]:
    """Every straight run of empty cells that is this long."""
    for x, y in sea.cells():
        for dx, dy in STEPS[:2]:
            run = [(x + dx * n, y + dy * n) for n in range(length)]
            if all(sea.has(cell) and not sea[cell] for cell in run):
                yield run


@instant
def hunter(turn: Turn) -> str:
    """Follow a line of hits, or else fire beside one, or else search every other cell."""
    if ANYWHERE in turn.prompt.choices:
        return ANYWHERE
    chart, random = turn.view.places[f"chart.{turn.seat}"], turn.random()

    def is_hit(x: int, y: int) -> bool:
        return chart.has((x, y)) and chart[x, y] == HIT

    def promise(name: str) -> float:
        x, y = chart.cell(name)
        near = [1 + is_hit(x + 2 * dx, y + 2 * dy) for dx, dy in STEPS if is_hit(x + dx, y + dy)]
        return 4 * max(near, default=0) + (x + y) % 2 + random.random()

    return max(turn.prompt.choices, key=promise)


class SeaBattle(Rules):
    """Hide your fleet, and sink the other one first.

    Each player hides four ships, of 4, 3, 3 and 2 cells, in a sea of [[size]] by [[size]]. Ships
    lie across or down, and may touch. Then take turns to fire at a cell.
    [[streak: A hit earns another shot.]]

    | mark | meaning |
    | {disc:white} | a miss |
    | {disc:red} | a hit |
    | {disc:black} | a ship that has sunk |
    """

    name = "sea_battle"
    emblem = (MISS, HIT, WRECK)
    robots = {"hunter": hunter}
    options = (
        Option("size", 8, "Cells along a side", range(6, 11)),
        Option("streak", False, "A hit earns another shot"),
    )

    def play(self) -> Script[int]:
        self.charts = [self.sea("chart", seat, "Shots") for seat in self.seats]
        self.seas = [self.sea("sea", seat, "Fleet", secret=True) for seat in self.seats]
        self.note("Hide your ships")
        self.fleets = yield from self.side_by_side(map(self.set_up, self.seats))
        self.note("")
        self.afloat = self.counters("afloat", len(SHIPS), label="Ships")
        for seat in cycle(self.clockwise_from(self.first)):
            again = True
            while again and self.afloat[1 - seat].value:
                again = (yield from self.fire(seat, 1 - seat)) and self.settings["streak"]
            if not self.afloat[1 - seat].value:
                break
        self.note("The last ship has sunk")
        return seat

    def sea(self, name: str, seat: int, label: str, secret: bool = False) -> Place:
        size = self.settings["size"]
        return self.grid(
            name, size, size, "owner" if secret else "all",
            owner=seat, label=label, color="blue", counted=not secret,
        )  # fmt: skip

    def set_up(self, seat: int) -> Script[dict[str, list[Cell]]]:
        sea, fleet, by_hand = self.seas[seat], {}, True
        for ship, length in SHIPS.items():
            runs = list(berths(sea, length))
            if by_hand:
                ends = [(sea.name_of(run[0]), sea.name_of(run[-1]), run) for run in runs]
                ways = [
                    way(f"{bow}-{stern}", sea.at(bow), sea.at(stern), value=run, any_order=True)
                    for bow, stern, run in ends
                ]
                text = f"Press both ends of your {ship.lower()}, which is {length} cells long"
                run = yield self.choose(seat, [ANYWHERE, *ways], text)
                by_hand = run != ANYWHERE
            fleet[ship] = run if by_hand else self.chance.choice(runs)
            for cell in fleet[ship]:
                self.put(sea, cell, tile(ship[0], color="black"))
        return fleet

    def fire(self, seat: int, foe: int) -> Script[bool]:
        chart, sea = self.charts[seat], self.seas[foe]
        untried = [cell for cell in chart.cells() if not chart[cell]]
        cell = yield self.pick_cell(seat, chart, untried, "Fire at a cell")
        ship = next((ship for ship, run in self.fleets[foe].items() if cell in run), None)
        for board in chart, sea:
            self.put(board, cell, HIT if ship else MISS)
            self.mark(board, at=[cell])
        if ship and all(chart[part] for part in self.fleets[foe][ship]):
            for part in self.fleets[foe][ship]:
                self.put(chart, part, WRECK)
                self.put(sea, part, WRECK)
            self.pay(1, self.afloat[foe], None)
            self.say(f"sinks the {ship.lower()}.", seat)
        return ship is not None
