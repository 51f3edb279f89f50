"""Hearts, from the first deal to the last."""

from collections.abc import Sequence

from gamehall.games.hearts import rules
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit import Card, Option, Playable, Script, TrickRules, events

PASSING = {"hold": "In turn, then a deal without", "always": "Every deal", "none": "Never"}
MOONS = {
    "add": "Others add 26",
    "subtract": "Shooter subtracts 26",
    "safe": "Others add 26, unless the shooter would lose",
}


class Hearts(TrickRules):
    """Avoid the hearts and the queen of spades, or take them all.

    # Play

    [[not passing=none: Each deal begins with a pass of three cards: to the left, then the right,
    then across if four play.]] [[passing=hold: Then comes a deal without a pass.]]

    The lowest club leads. Follow suit if you can; the highest card of the suit led takes the trick
    and leads the next. Unless your hand leaves no choice:

    - [[not first_trick_points: No heart and no queen of spades may fall on the first trick.]]
    - Hearts may not be led until one [[queen_breaks_hearts: or the queen of spades]] is played.

    # Scoring

    Each heart you take costs 1 point and the queen of spades 13.
    [[jack: The jack of diamonds takes 10 off.]]

    Take all the hearts and the queen, and you shoot the moon.
    [[not moon=subtract: Everyone else gets the 26 points instead.]]
    [[moon=safe: If that would lose you the game, you take 26 off your own total.]]
    [[moon=subtract: You then take 26 off your total.]]

    [[not deals: When someone reaches [[target]], the lowest total wins.]]
    [[deals: After deal [[deals]], the lowest total wins.]]
    """

    name = "hearts"
    seat_counts = (4, 3, 5)
    robots = ROBOTS
    levels = {"Easy": "easy", "Medium": "steady", "Hard": "expert"}
    emblem = ("AH", "QS", "KH")
    options = (
        Option("target", 100, "Points that end the game", range(1, 1001)),
        Option("deals", 0, "Fixed number of deals (0 plays to the target)", range(1001)),
        Option("passing", "hold", "Passing", PASSING),
        Option("moon", "add", "Shooting the moon", MOONS),
        Option("first_trick_points", False, "Points may fall on the first trick"),
        Option("queen_breaks_hearts", False, "The queen of spades breaks hearts"),
        Option("jack", False, "The jack of diamonds is worth −10"),
    )

    def play(self) -> Script[list[int]]:
        self.lay_out()
        for number in self.deal_numbers():
            self.new_deal()
            self.chapter(f"Deal {number}")
            self.first_trick, self.broken = True, False
            self.deal(rules.DECKS[len(self.seats)])
            yield from self.passing(rules.pass_step(number - 1, self.settings))
            yield from self.tricks()
            self.score_deal(number)
            if winners := rules.winners(self.totals, number, self.settings):
                break
            yield self.pause(3)
        return winners

    def passing(self, step: int) -> Script[None]:
        self.emit(events.Pass(3 if step else 0, step))
        if not step:
            self.note("No passing this deal")
            return
        way = {1: "left", len(self.seats) - 1: "right"}.get(step, "across")
        self.note(f"Passing {way}")
        to = self.clockwise_from(step)
        passes = yield [
            self.pick(seat, hand, hand, f"Pass three cards {way}", count=3, to=to[seat])
            for seat, hand in enumerate(self.hand)
        ]
        for seat, cards in enumerate(passes):
            self.move(cards, self.hand[seat], self.hand[to[seat]])
            self.mark(self.hand[to[seat]], cards)
        self.note(f"Passed {way}")

    def tricks(self) -> Script[None]:
        opening = rules.opening_card(len(self.seats))
        leader = next(seat for seat in self.seats if opening in self.hand[seat])
        while self.hand[leader].pieces:
            trick = yield from self.trick(leader)
            leader, self.first_trick = trick.taker, False
            if rules.points(trick.cards, self.settings):
                points = rules.points(self.taken[leader].pieces, self.settings)
                self.note("1 point" if points == 1 else f"{points} points", leader)

    def playable(self, hand: Sequence[Card], trick: Sequence[Card]) -> Playable:
        return rules.playable(hand, trick, self.first_trick, self.broken, self.settings)

    def played(self, seat: int, card: Card) -> None:
        if self.first_trick:
            for hand in self.hand:
                if hand.marked:
                    self.mark(hand, ())
        if not self.broken and rules.breaks_hearts(card, self.settings):
            self.broken = True
            self.note("Hearts are broken")

    def score_deal(self, deals: int) -> None:
        taken = [place.pieces for place in self.taken]
        reasons = []
        if (shooter := rules.shooter(taken)) is not None:
            self.say("shoots the moon!", shooter)
            reasons = ["Shot the moon" if seat == shooter else "" for seat in self.seats]
        points = rules.deal_scores(taken, self.totals, deals, self.settings)
        self.score(points, f"Deal {deals}", reasons=reasons)
