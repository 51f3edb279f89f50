"""Gin Rummy, from the first upcard to the last knock."""

from itertools import cycle

from gamehall.games.gin import rules
from gamehall.games.gin.robot import easy, expert, steady
from gamehall.games.gin.rules import DISCARD, DRAW, KNOCK, PASS, TAKE, Arrangement
from gamehall.kit import DECK, Card, Option, Prompt, Rules, Script, name_of, way

KNOCKS = {"ten": "With 10 or less", "oklahoma": "As the first upcard says", "gin": "With gin only"}


class Gin(Rules):
    """Draw and discard until your cards make sets and runs, and knock before your rival does.

    A meld is three or four cards of a rank, or a run of three or more in a suit. Aces are low.
    Cards in no meld are deadwood: an ace counts 1, a picture 10, and the rest their number. Your
    hand is always arranged for the least deadwood.

    # Play
    - Each player gets ten cards, and one is turned up. The non-dealer may take it, or else the
      dealer may. If both pass, the non-dealer draws from the stock. The deal alternates.
    - On your turn, draw from the stock or take the top discard. Then discard a card, but not one
      that you have just taken.
    - [[knock=ten: You may knock as you discard, if your deadwood is then 10 or less.]]
    - [[knock=oklahoma: You may knock as you discard, if your deadwood is then no more than the
      first upcard counts. If that was an ace, you must have none.]]
    - [[knock=gin: You may knock as you discard, if you then have no deadwood.]]
    - If a turn ends with two cards in the stock and no knock, the deal is over and nobody scores.

    # Scoring
    - To knock with no deadwood is gin. You score [[gin_bonus]], and your rival's deadwood.
    - After any other knock, your rival lays off the cards that fit your melds. If you have less
      deadwood, you score the difference.
    - If you have as much or more, you are undercut. Your rival scores [[undercut_bonus]], and the
      difference.
    - [[deals=0: The first to reach [[target]] wins.]]
    - [[not deals=0: The higher total after deal [[deals]] wins.]]
    """

    name = "gin"
    title = "Gin Rummy"
    emblem = ("7H", "8H", "9H")
    robots = {"expert": expert, "steady": steady, "easy": easy}
    levels = {"Easy": "easy", "Medium": "steady", "Hard": "expert"}
    options = (
        Option("target", 100, "Points that end the game", range(1, 1001)),
        Option("deals", 0, "Fixed number of deals (0 plays to the target)", range(1001)),
        Option("knock", "ten", "Knocking", KNOCKS),
        Option("gin_bonus", 25, "Bonus for gin", range(101)),
        Option("undercut_bonus", 25, "Bonus for an undercut", range(101)),
    )

    def play(self) -> Script[list[int]]:
        self.hand = self.places("hand", "hand", "owner")
        self.shown = [self.place(f"shown{seat}", label=name_of(seat)) for seat in self.seats]
        self.deadwood = self.counters("deadwood", label="Deadwood", seen="owner")
        self.stock = self.place("stock", "stack", "none", label="Stock")
        self.discards = self.place("discards", "stack", label="Discards")
        for number in self.deal_numbers():
            first = (self.first + number - 1) % 2
            self.deal(title := f"Deal {number}", dealer=1 - first)
            if (knocker := (yield from self.turns(first))) is None:
                self.note("The stock has run out, and nobody scores")
                self.score([0, 0], title, reasons=["The stock ran out"] * 2)
            else:
                self.showdown(title, knocker)
            deals = self.settings["deals"]
            if number == deals if deals else max(self.totals) >= self.settings["target"]:
                break
            yield self.pause(6)
        return [seat for seat in self.seats if self.totals[seat] == max(self.totals)]

    def deal(self, title: str, dealer: int) -> None:
        self.new_deal()
        self.chapter(title)
        self.badge("Dealer", dealer)
        self.reopen(self.stock)
        self.reopen(self.discards)
        cards = self.chance.shuffled(DECK)
        for seat, hand in enumerate(self.hand):
            self.close(self.shown[seat])
            self.move(cards[10 * seat : 10 * seat + 10], None, hand)
            self.arrange(seat)
        self.move(cards[20], None, self.discards)
        self.move(reversed(cards[21:]), None, self.stock)
        self.limit = rules.knock_limit(cards[20], self.settings)
        self.note(f"Knock with {self.limit} or less" if self.limit else "Only gin will do")

    def arrange(self, seat: int) -> None:
        best = rules.best(self.hand[seat])
        self.group(self.hand[seat], [*best.melds, best.deadwood])
        self.set_count(self.deadwood[seat], best.points)

    def turns(self, first: int) -> Script[int | None]:
        """Play until the stock runs out, or until someone knocks."""
        passes = 0
        for turn, seat in enumerate(cycle(self.clockwise_from(first))):
            draw, take, top = way(DRAW, self.stock), way(TAKE, self.discards), self.discards.top
            if turn > passes:
                answer = yield self.choose(seat, [draw, take], f"Draw, or take {{{top}}}")
            elif passes < 2:
                answer = yield self.choose(seat, [take, PASS], f"Take {{{top}}}, or pass")
            else:
                answer = yield self.choose(seat, [draw], "Draw from the stock")
            if answer == PASS:
                self.say("passes.", seat)
                passes += 1
            elif (yield from self.turn(seat, answer)) == KNOCK:
                return seat
            elif len(self.stock) == 2:
                break
        return None

    def turn(self, seat: int, draw: str) -> Script[str]:
        hand, pile = self.hand[seat], self.stock if draw == DRAW else self.discards
        self.move(drawn := pile.top, pile, hand)
        self.note("Drew a card" if draw == DRAW else f"Took {{{drawn}}}", seat)
        self.arrange(seat)
        self.mark(hand, drawn)
        verb, card = yield self.discarding(seat, barred=drawn if draw == TAKE else None)
        self.move(card, hand, self.discards)
        self.mark(hand, ())
        self.arrange(seat)
        return str(verb)

    def discarding(self, seat: int, barred: Card | None) -> Prompt:
        hand, left = self.hand[seat], rules.points_without(self.hand[seat])
        cards = sorted((card for card in hand if card != barred), key=left.__getitem__)
        knocks = [card for card in cards if left[card] <= self.limit]
        buttons = {(KNOCK, c): f"Knock with {left[c]}" if left[c] else "Gin" for c in knocks}
        buttons |= {(DISCARD, card): DISCARD if knocks else "" for card in cards}
        ways = [
            way(f"{verb} {card}", hand.piece(card), button=button, value=(verb, card))
            for (verb, card), button in buttons.items()
        ]
        return self.choose(seat, ways, "Pick a discard. You can knock!" if knocks else "Discard")

    def showdown(self, title: str, knocker: int) -> None:
        defender, knock = 1 - knocker, rules.best(self.hand[knocker])
        self.say(f"knocks with {knock.points}." if knock.points else "has gin!", knocker)
        answer, laid_off = rules.defence(self.hand[defender], knock)
        self.close(self.stock)
        self.close(self.discards)
        self.turn_up(knocker, knock, [])
        self.turn_up(defender, answer, laid_off)
        undercut, points, reason = rules.deal_score(knock.points, answer.points, self.settings)
        scorer = defender if undercut else knocker
        self.say(f"scores {points}. {reason}.", scorer)
        reasons = [reason if seat == scorer else "" for seat in self.seats]
        self.score([points * (seat == scorer) for seat in self.seats], title, reasons=reasons)

    def turn_up(self, seat: int, cards: Arrangement, laid_off: list[Card]) -> None:
        self.reopen(self.shown[seat])
        self.move(self.hand[seat], self.hand[seat], self.shown[seat])
        self.group(self.shown[seat], [*cards.melds, laid_off, cards.deadwood])
        self.mark(self.shown[seat], laid_off)
        self.set_count(self.deadwood[seat], cards.points)
        off = "".join(f"{{{card}}}" for card in laid_off)
        self.note(f"Laid off {off}" if off else "", seat)
