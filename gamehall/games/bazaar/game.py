"""Bazaar, turn by turn."""

from gamehall.games.bazaar import rules
from gamehall.games.bazaar.robot import planner
from gamehall.games.bazaar.rules import COLORS, DONE, drawn
from gamehall.kit import Option, Rules, Script


class Bazaar(Rules):
    """Trade pebbles by the equations, and buy cards with as few left over as you can.

    On your turn, either roll the die or make one trade. The die shows the five colours and a star,
    and the star pays the colour that you roll for. A trade gives one side of an equation for the
    other, in either direction.

    Then you may buy one card, by paying its five pebbles. It scores 80 if you have no pebbles left,
    60 with one, 50 with two and 40 with more. A card with a star scores 110, 80, 60 or 50, and one
    with two stars 150, 110, 80 or 60.

    If you end a turn with more than ten pebbles, chance takes the excess. After the last round,
    the highest total wins.
    """

    name = "bazaar"
    seat_counts = (3, 2, 4, 5, 6)
    robots = {"planner": planner}
    options = (Option("rounds", 30, "Rounds in a game", range(1, 1001)),)

    def play(self) -> Script[list[int]]:
        self.lay_out()
        rounds = self.settings["rounds"]
        for number in range(1, rounds + 1):
            self.note(rules.round_caption(number, rounds))
            for seat in self.seats:
                yield from self.roll_or_trade(seat)
                yield from self.buy(seat)
                self.punish(seat)
        return [seat for seat in self.seats if self.totals[seat] == max(self.totals)]

    def lay_out(self) -> None:
        self.market = self.place("market", label="Cards")
        equations = self.place("equations", label="Equations")
        self.pebbles = self.places("pebbles", "hand")
        sides = rules.draw_equations(self.chance)
        self.trades = {rules.trade_choice(trade): trade for trade in rules.trades(sides)}
        self.lay(equations, map(rules.equation_tile, sides))
        self.lay(self.market, [self.new_card() for _ in range(rules.MARKET)])
        for held in self.pebbles:
            self.move(self.chance.choice(COLORS), None, held)

    def new_card(self) -> str:
        return rules.card_tile(rules.draw_card(self.chance))

    def roll_or_trade(self, seat: int) -> Script[None]:
        held = self.pebbles[seat]
        rolls = {rules.roll_choice(color): color for color in COLORS}
        trades = [
            text for text, (give, _) in self.trades.items() if rules.covers(held.pieces, give)
        ]
        text = "Roll, naming the colour that a ★ pays" + (", or trade" if trades else "")
        choice = yield self.choose(seat, [*rolls, *trades], text)
        if choice in rolls:
            face = self.chance.choice(rules.DIE)
            color = rolls[choice] if face == rules.STAR else face
            self.move(color, None, held)
            self.note(f"Rolled {'★ for ' if face == rules.STAR else ''}{drawn([color])}", seat)
        else:
            give, get = self.trades[choice]
            self.move(give, held, None)
            self.move(get, None, held)
            self.note(f"{drawn(give)} → {drawn(get)}", seat)

    def buy(self, seat: int) -> Script[None]:
        held = self.pebbles[seat]
        cards = [card for card in self.market if rules.covers(held.pieces, rules.pebbles_in(card))]
        if cards:
            why = "you do not hold that card's pebbles"
            card = yield self.pick(seat, self.market, cards, "Buy a card", why=why, instead=[DONE])
            if card == DONE:
                return
            price = rules.pebbles_in(card)
            self.move(price, held, None)
            self.replace(self.market, card, self.new_card())
            points = rules.points(price, len(held))
            self.note(f"Bought for {points}", seat)
            self.score(points if each == seat else 0 for each in self.seats)
        yield self.confirm(seat, DONE)

    def punish(self, seat: int) -> None:
        held = self.pebbles[seat]
        if (excess := len(held) - rules.MOST_PEBBLES) > 0:
            lost = rules.ordered(self.chance.shuffled(held)[:excess])
            self.move(lost, held, None)
            self.note(f"Lost {drawn(lost)}", seat)
