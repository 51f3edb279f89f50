"""Euchre, from the making of trumps to the last trick."""

from gamehall.games.euchre import rules
from gamehall.games.euchre.expert import expert
from gamehall.games.euchre.robot import easy, steady
from gamehall.games.euchre.rules import ALONE, PASS, TEAMS, TOGETHER
from gamehall.kit import SUITS, Card, Option, Script, TrickRules, suit


class Euchre(TrickRules):
    """Name trumps with your partner, and take three tricks of the five.

    Partners sit across from each other. The pack runs from nine to ace. Everyone gets five cards,
    and one more is turned up.

    # Making trumps
    - From the dealer's left, each may pass or make that card's suit trumps. The dealer then takes
      the card, and discards any one.
    - If all four pass, the card is turned down, and each may name another suit.
    - [[stick: The dealer may not pass a second time.]]
    - [[not stick: If all four pass again, the deal is thrown in.]]
    - The maker may go alone, and says so when naming trumps. Their partner sits the deal out.
    - [[defend_alone: Against a lone maker, one defender may go alone too.]]

    # Play
    The jack of trumps, the right bower, is the highest trump. Next is the left bower, the other
    jack of that colour, which belongs to trumps and not to its own suit. With hearts as trumps,
    they run {JH}{JD}{AH}{KH}{QH}{TH}{9H}.

    The first player on the dealer's left leads. Follow suit if you can; the highest trump takes
    the trick or, with none, the highest card of the suit led.

    # Scoring
    - The makers score 1 for three or four tricks, and 2 for all five, or 4 if alone.
    - With fewer they are euchred, and the defenders score 2[[defend_alone: , or 4 if alone]].
    - [[deals=0: The first side to reach [[target]] wins.]]
    - [[not deals=0: The higher total after deal [[deals]] wins.]]
    """

    name = "euchre"
    seat_counts = (4,)
    partners = TEAMS
    emblem = ("JH", "JD")
    robots = {"expert": expert, "steady": steady, "easy": easy}
    levels = {"Easy": "easy", "Medium": "steady", "Hard": "expert"}
    options = (
        Option("target", 10, "Points that end the game", range(1, 101)),
        Option("deals", 0, "Fixed number of deals (0 plays to the target)", range(1001)),
        Option("stick", True, "Stick the dealer, who may not pass twice"),
        Option("defend_alone", False, "A defender may go alone against a lone maker"),
    )
    trump: str

    def play(self) -> Script[list[int]]:
        self.lay_out()
        self.teams(*TEAMS)
        self.upcard = self.place("upcard", label="Turned up")
        self.sign = self.place("trumps", label="Trumps")
        for number in self.deal_numbers():
            self.begin(title := f"Deal {number}", dealer=(number + 2) % 4)
            if (maker := (yield from self.making())) is None:
                self.score([0] * 4, title, reasons=["Everyone passed"] * 4)
            else:
                yield from self.tricks()
                self.score_deal(title, maker)
            deals = self.settings["deals"]
            if number == deals if deals else max(self.totals) >= self.settings["target"]:
                break
            yield self.pause(3)
        return [seat for seat in self.seats if self.totals[seat] == max(self.totals)]

    def begin(self, title: str, dealer: int) -> None:
        self.new_deal()
        self.chapter(title)
        self.dealer, self.out = dealer, set[int]()
        self.badge("Dealer", dealer)
        self.badge("Maker")
        self.close(self.sign)
        self.reopen(self.upcard)
        self.move(self.deal(rules.PACK, size=5)[0], None, self.upcard)

    def making(self) -> Script[int | None]:
        up, order = self.upcard.top, self.trick_seats((self.dealer + 1) % 4)
        for seat in order:
            if (yield from self.call(seat, [suit(up)], f"Order up {{{up}}}?", may_pass=True)):
                return seat
        self.close(self.upcard)
        self.note(f"{{{up}}} was turned down")
        others = [each for each in SUITS if each != suit(up)]
        for seat in order:
            stuck = seat == self.dealer and self.settings["stick"]
            text = "You must name trumps" if stuck else "Name trumps?"
            if (yield from self.call(seat, others, text, may_pass=not stuck)):
                return seat
        self.note("Everyone passed, so the deal is thrown in")
        return None

    def call(self, seat: int, suits: list[str], text: str, may_pass: bool) -> Script[bool]:
        calls = rules.calls(suits)
        call = yield self.choose(seat, [*calls, *[PASS] * may_pass], text)
        if call == PASS:
            self.note("Passed" if self.upcard else "Passed again", seat)
            return False
        self.trump, alone = calls[call]
        for each in self.seats:
            self.note("", each)
        self.badge("Maker", seat)
        self.note(f"{SUITS[self.trump].title()} are trumps")
        self.say(f"makes {SUITS[self.trump]} trumps{', alone' * alone}.", seat)
        if alone:
            yield from self.going_alone(seat)
        yield from self.taking_up()
        return True

    def going_alone(self, maker: int) -> Script[None]:
        self.leave_out_partner(maker)
        for seat in (
            self.trick_seats((self.dealer + 1) % 4) if self.settings["defend_alone"] else ()
        ):
            if seat != maker and (yield self.choose(seat, (TOGETHER, ALONE), "Defend?")) == ALONE:
                self.say("defends alone.", seat)
                self.leave_out_partner(seat)
                return

    def leave_out_partner(self, seat: int) -> None:
        self.out.add(partner := (seat + 2) % 4)
        self.move(self.hand[partner], self.hand[partner], None)
        self.sit_out(self.out)

    def taking_up(self) -> Script[None]:
        dealer = self.hand[self.dealer]
        if self.upcard and dealer:
            self.move(self.upcard.top, self.upcard, dealer)
        self.close(self.upcard)
        self.reopen(self.sign)
        self.lay(self.sign, rules.SIGNS[self.trump])
        for hand in self.hand:
            trumps = [card for card in hand if self.trick_suit(card) == self.trump]
            self.group(hand, [sorted(trumps, key=self.trick_rank)])
        if len(dealer) > 5:
            self.move((yield self.pick(self.dealer, dealer, dealer, "Discard")), dealer, None)

    def tricks(self) -> Script[None]:
        leader = self.trick_seats((self.dealer + 1) % 4)[0]
        while self.hand[leader]:
            leader = (yield from self.trick(leader)).taker

    def trick_suit(self, card: Card) -> str:
        return rules.suit_of(card, self.trump)

    def trick_rank(self, card: Card) -> int:
        return rules.rank_of(card, self.trump)

    def trick_seats(self, leader: int) -> list[int]:
        return [seat for seat in self.clockwise_from(leader) if seat not in self.out]

    def score_deal(self, title: str, maker: int) -> None:
        tricks = sum(self.taken[seat].heaps for seat in TEAMS[maker % 2])
        points, reason = rules.deal_score(tricks, alone=bool(self.out), duel=len(self.out) == 2)
        scorer = maker if points > 0 else self.trick_seats(maker)[1]
        team = TEAMS[scorer % 2]
        self.say(f"and partner score {abs(points)}: {reason.lower()}.", scorer)
        reasons = [reason if seat in team else "" for seat in self.seats]
        self.score([abs(points) * (seat in team) for seat in self.seats], title, reasons=reasons)
