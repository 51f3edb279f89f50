"""Bazaar, turn by turn."""

from gamehall.games.bazaar import rules
from gamehall.games.bazaar.robot import easy, planner
from gamehall.games.bazaar.rules import COLORS, DONE, drawn
from gamehall.kit import Option, Rules, Script, way


class Bazaar(Rules):
    """Trade pebbles by the equations, and buy cards with as few left over as you can.

    On your turn, either roll the die or make one trade. The die shows the five colours and a star,
    and the star pays the colour that you roll for. A trade gives one side of an equation for the
    other, in either direction.

    Then you may buy one card, by paying its five pebbles. It scores by what you have left:

    | pebbles left | plain | ★ | ★★ |
    | none | 80 | 110 | 150 |
    | one | 60 | 80 | 110 |
    | two | 50 | 60 | 80 |
    | more | 40 | 50 | 60 |

    If you end a turn with more than ten pebbles, chance takes the excess. After round [[rounds]],
    the highest total wins.
    """

    name = "bazaar"
    seat_counts = (3, 2, 4, 5, 6)
    robots = {"planner": planner, "easy": easy}
    levels = {"Easy": "easy", "Hard": "planner"}
    emblem = COLORS
    options = (Option("rounds", 30, "Rounds in a game", range(1, 1001)),)

    def play(self) -> Script[list[int]]:
        self.lay_out()
        rounds = self.settings["rounds"]
        for number in range(1, rounds + 1):
            self.round = f"Round {number}"
            self.chapter(self.round)
            self.note(rules.round_caption(number, rounds))
            for seat in self.seats:
                yield from self.roll_or_trade(seat)
                yield from self.buy(seat)
                self.punish(seat)
        return [seat for seat in self.seats if self.totals[seat] == max(self.totals)]

    def lay_out(self) -> None:
        self.market = self.place("market", label="Cards")
        self.equations = self.place("equations", label="Equations")
        self.pebbles = self.places("pebbles", "hand")
        self.lay(self.equations, map(rules.equation_tile, rules.draw_equations(self.chance)))
        trades = rules.trades(map(rules.equation_in, self.equations))
        self.trades = {rules.trade_choice(trade): trade for trade in trades}
        self.lay(self.market, [self.new_card() for _ in range(rules.MARKET)])
        for held in self.pebbles:
            self.move(self.chance.choice(COLORS), None, held)

    def new_card(self) -> str:
        return rules.card_tile(rules.draw_card(self.chance))

    def roll_or_trade(self, seat: int) -> Script[None]:
        held = self.pebbles[seat]
        rolls = {rules.roll_choice(color): color for color in COLORS}
        trades = [
            way(text, self.equations.at(number // 2), button=text)
            for number, (text, (give, _)) in enumerate(self.trades.items())
            if rules.covers(held.pieces, give)
        ]
        text = "Roll (a ★ pays your colour)" + (", or press an equation" if trades else "")
        choice = yield self.choose(seat, [*rolls, *trades], text + self.warning(seat, 1))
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
            self.tag(self.market, {self.market.index(c): self.worth(c, seat) for c in cards})
            text = "Buy a card" + self.warning(seat, 0)
            card = yield self.pick(seat, self.market, cards, text, why=why, instead=[DONE])
            self.tag(self.market, {})
            if card == DONE:
                return
            price = rules.pebbles_in(card)
            self.move(price, held, None)
            self.replace(self.market, card, self.new_card())
            points = rules.points(price, len(held))
            self.note(f"Bought for {points}", seat)
            self.score((points if each == seat else 0 for each in self.seats), self.round)
        yield self.confirm(seat, DONE)

    def worth(self, card: str, seat: int) -> str:
        left = len(self.pebbles[seat]) - rules.PRICE
        return f"{rules.points(rules.pebbles_in(card), left)} points"

    def warning(self, seat: int, gain: int) -> str:
        too_many = len(self.pebbles[seat]) + gain > rules.MOST_PEBBLES
        return ". Pebbles past ten are lost when your turn ends" if too_many else ""

    def punish(self, seat: int) -> None:
        held = self.pebbles[seat]
        if (excess := len(held) - rules.MOST_PEBBLES) > 0:
            lost = rules.ordered(self.chance.shuffled(held)[:excess])
            self.move(lost, held, None)
            self.note(f"Lost {drawn(lost)}", seat)
