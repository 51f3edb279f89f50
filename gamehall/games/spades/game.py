"""Spades, from the first bid to the last trick."""

from collections.abc import Sequence

from gamehall.games.spades import rules
from gamehall.games.spades.expert import expert
from gamehall.games.spades.robot import steady
from gamehall.games.spades.rules import BLIND_NIL, LOOK, TEAMS
from gamehall.kit import SPADES, Card, Option, Playable, Script, TrickRules, name_of, suit


class Spades(TrickRules):
    """Bid the tricks that you and your partner will take, with spades as trumps.

    Partners sit across from each other. Everyone bids once, and the first to bid leads. Follow
    suit if you can; the highest spade takes the trick or, with none, the highest card of the suit
    led. Spades may not be led until one has been played, unless your hand leaves no choice.

    # Scoring

    Partners' bids add up to their contract, even past 13. Make it, and you score 10 for each trick
    bid and 1 for each trick over, called a bag. Fall short, and you lose 10 for each trick bid.
    [[bags: Every ten bags cost 100.]]

    A bid of nil wins 100 if you take no trick, and loses 100 if you do. Those tricks are bags, and
    do not help your partner. [[blind_nil: Nil that is bid before you look at your cards wins or
    loses 200.]]

    [[not deals: When a side reaches [[target]] or falls to −200, the higher total wins.]]
    [[deals: After deal [[deals]], the higher total wins.]]
    """

    name = "spades"
    seat_counts = (4,)
    partners = TEAMS
    robots = {"expert": expert, "steady": steady}
    levels = {"Easy": "steady", "Hard": "expert"}
    emblem = ("QS", "AS", "KS")
    options = (
        Option("target", 500, "Points that end the game", range(1, 1001)),
        Option("deals", 0, "Fixed number of deals (0 plays to the target)", range(1001)),
        Option("bags", True, "Every ten bags cost 100"),
        Option("blind_nil", False, "Nil may be bid before seeing the cards, for 200"),
    )
    trump = SPADES

    def play(self) -> Script[tuple[int, ...]]:
        self.lay_out()
        self.teams(*TEAMS)
        for deal in self.deal_numbers():
            first = (deal - 1) % len(self.seats)
            self.new_deal()
            self.chapter(f"Deal {deal}")
            self.bids: dict[int, str] = {}
            if self.settings["blind_nil"]:
                yield from self.blind_bidding()
            self.deal()
            yield from self.bidding(first)
            yield from self.tricks(first)
            self.score_deal(deal)
            if winners := rules.winners(self.totals, self.settings, deal):
                break
            yield self.pause(3)
        return winners

    def blind_bidding(self) -> Script[None]:
        question = "Bid nil without seeing your cards?"
        choices = yield [self.choose(seat, (LOOK, BLIND_NIL), question) for seat in self.seats]
        for seat, choice in enumerate(choices):
            if choice == BLIND_NIL:
                self.bid(seat, choice)

    def bidding(self, first: int) -> Script[None]:
        self.note("Bidding")
        for seat in self.clockwise_from(first):
            if seat not in self.bids:
                text = f"Bid your tricks. Your partner is {name_of((seat + 2) % 4)}"
                self.bid(seat, (yield self.choose(seat, rules.BIDS, text)))
        self.note(f"{rules.contract(list(self.bids.values()))} tricks bid")

    def bid(self, seat: int, bid: str) -> None:
        self.bids[seat] = bid
        self.note(rules.progress(bid, 0), seat)

    def tricks(self, leader: int) -> Script[None]:
        self.broken = False
        while self.hand[leader]:
            leader = (yield from self.trick(leader)).taker
            self.note(rules.progress(self.bids[leader], self.tricks_of(leader)), leader)

    def tricks_of(self, seat: int) -> int:
        return len(self.taken[seat]) // len(self.seats)

    def playable(self, hand: Sequence[Card], trick: Sequence[Card]) -> Playable:
        return rules.playable(hand, trick, self.broken)

    def played(self, seat: int, card: Card) -> None:
        if not self.broken and suit(card) == SPADES:
            self.broken = True
            self.note("Spades are broken")

    def score_deal(self, deal: int) -> None:
        scores, reasons = [], []
        for team in TEAMS:
            bids, tricks = [self.bids[seat] for seat in team], [*map(self.tricks_of, team)]
            parts = rules.score_parts(bids, tricks, self.totals[team[0]], self.settings)
            scores.append(sum(points for _, points in parts))
            reasons.append(", ".join(f"{why} {points:+}" for why, points in parts))
            self.say(f"and {name_of(team[1])} score {scores[-1]}: {reasons[-1].lower()}.", team[0])
        self.score(scores * 2, f"Deal {deal}", reasons=reasons * 2)
        if self.settings["bags"]:
            self.show_bags()

    def show_bags(self) -> None:
        for old in list(self.view.badges):
            self.badge(old)
        held = [rules.bags_held(total) for total in self.totals]
        for bags in sorted(set(held) - {0}):
            seats = [seat for seat in self.seats if held[seat] == bags]
            self.badge("1 bag" if bags == 1 else f"{bags} bags", seats)
