"""No real game: every shape of place at once, for any number of seats."""

from gamehall.kit import DECK, Option, Rules, die, disc, own_card, tile, way

RUN = ("2C", "3C", "4C")


class Jumble(Rules):
    """A bit of **everything**.

    # Pieces

    - A die is {die:3}[[boards=1:, and there is a board each]].
    - <b>Markup</b> stays text.

    | piece | worth |
    | {QS} | 13 |
    """

    name = "jumble"
    seat_counts = (2, 1, *range(3, 13))
    options = (Option("boards", 0, "Boards for each seat", range(3)),)

    def play(self):
        hands = self.places("hand", "hand", "owner")
        piles = self.places("pile", "stack", "none")
        self.counters("coins", 12, icon="yellow")
        self.counter("round", 1, label="Round")
        for hand, pile in zip(hands, piles, strict=True):
            self.move(DECK[:11], None, hand)
            self.move(DECK[:3], None, pile)
        stock = self.place("stock", "stack", "none", label="Stock", counted=False)
        self.lay(stock, DECK)
        market = self.place("market", label="Market")
        wares = [die(6, "red"), tile("", pips=(3, 5)), own_card("7", "Gulls", color="blue")]
        self.lay(market, wares)
        for seat in self.seats:
            for number in range(self.settings["boards"]):
                board = self.grid(f"field{number}", 9, 9, owner=seat, look="lines")
                self.put(board, (4, 4), [disc("black"), disc("white")])
        self.channel("Evens", self.seats[::2])
        while True:
            ways = [
                way("Meld", *map(hands[0].piece, RUN), any_order=True, button="Meld"),
                way("Swap", hands[0].piece("5C"), market.at(0)),
                way("Draw", stock),
                *(way(f"Rob {seat}", seat) for seat in self.seats[1:]),
            ]
            choice = yield self.choose(0, ["Stop", *ways], "Do anything")
            if choice == "Stop":
                return self.shared(won=False)
            self.note(f"Did: {choice}", 0)
