"""No-limit Hold'em, from the first blind to the last chip."""

from itertools import cycle

from gamehall.games.holdem import hands
from gamehall.games.holdem.chips import FOLDED, UNOPPOSED, Stakes, shares
from gamehall.games.holdem.robot import easy, steady
from gamehall.kit import DECK, Option, Prompt, Result, Rules, Script


class Holdem(Rules):
    """Make the best five cards from your two and the table's five, and win all the chips.

    Everyone starts with [[chips]] play chips, and is out on losing them. [[deals=0: The last
    player left wins.]] [[not deals=0: Whoever has the most after deal [[deals]] wins.]]

    # A deal
    - The two players on the dealer's left put in the small and the big blind. With two players,
      the dealer has the small one. The big blind is [[blind]][[not rise=0: , and doubles every
      [[rise]] deals]]. If its player has less, the others must still call all of it.
    - Everyone gets two cards. There is a round of betting, from the big blind's left.
    - Three cards are turned up, then one, then one more. A round follows each time, from the
      dealer's left.
    - If more than one player is left, they all show their cards. Folded cards are never shown.

    # Betting
    - Check or bet if there is nothing to call. Otherwise call, raise or fold.
    - A bet is at least the big blind, and a raise at least the largest bet or raise of the round.
    - You may always go all in for less. That does not reopen the betting: a player who has
      already acted, even by checking, may raise again only when facing a full bet or raise.
    - You can win from each rival only as much as you put in. The rest goes into side pots.
    - Equal hands share a pot. Odd chips go one each from the dealer's left.

    # Hands, from the best down
    | hand | example |
    | Straight flush | {9H}{8H}{7H}{6H}{5H} |
    | Four of a kind | {QC}{QD}{QH}{QS}{4D} |
    | Full house | {8C}{8D}{8S}{KH}{KS} |
    | Flush | {AD}{JD}{8D}{6D}{2D} |
    | Straight, with an ace high or low | {5C}{4D}{3S}{2H}{AH} |
    | Three of a kind | {7C}{7H}{7S}{KD}{2C} |
    | Two pair | {JC}{JH}{4D}{4S}{AS} |
    | Pair | {TD}{TS}{AC}{8H}{3C} |
    | High card | {AS}{QD}{9C}{5H}{3S} |
    """

    name = "holdem"
    title = "Hold'em"
    seat_counts = (6, 2, 3, 4, 5, 7, 8, 9)
    emblem = ("AS", "AH")
    robots = {"steady": steady, "easy": easy}
    levels = {"Easy": "easy", "Hard": "steady"}
    options = (
        Option("chips", 1000, "Chips to start with", range(100, 100_001)),
        Option("blind", 20, "The first big blind", range(2, 101)),
        Option("rise", 10, "Deals until the blinds double (0 for never)", range(101)),
        Option("deals", 0, "Fixed number of deals (0 plays until one is left)", range(1001)),
    )

    def play(self) -> Script[Result]:
        self.lay_out()
        #: By seat, the deals that it has come through, and the chips that it last had.
        standing = [(0, chips.value) for chips in self.chips]
        dealer = self.first
        for number in self.deal_numbers():
            yield from self.deal(f"Deal {number}", dealer, self.big_blind(number))
            for seat in (left := self.playing_after(dealer)):
                standing[seat] = number, self.chips[seat].value
            if len(left) == 1 or number == self.settings["deals"]:
                break
            yield self.pause(4 if len(self.stakes.live) > 1 else 2)
            dealer = left[0]
            if (blind := self.big_blind(number + 1)) > self.big_blind(number):
                self.say(f"The blinds rise to {blind // 2} and {blind}.")
        return self.ranked(standing)

    def big_blind(self, deal: int) -> int:
        """It stops doubling once it is all the chips that there are."""
        blind, rise = int(self.settings["blind"]), self.settings["rise"]
        for _ in range((deal - 1) // rise if rise else 0):
            blind *= 2 if blind < self.settings["chips"] * len(self.seats) else 1
        return blind

    def lay_out(self) -> None:
        self.hand = self.places("hand", "hand", "owner")
        self.board = self.place("board", slots=5)
        self.chips = [
            self.counter("chips", self.settings["chips"] + won, owner=seat, look="chips")
            for seat, won in enumerate(self.totals)
        ]
        self.bets = self.counters("bet", 0, look="bet")
        self.pot = self.counter("pot", 0, label="Pot", look="chips")

    def playing_after(self, seat: int) -> list[int]:
        order = self.clockwise_from((seat + 1) % len(self.seats))
        return [each for each in order if self.chips[each].value]

    def deal(self, title: str, dealer: int, blind: int) -> Script[None]:
        self.new_deal()
        self.chapter(title)
        self.badge("Dealer", dealer)
        self.note(f"Blinds {blind // 2} and {blind}")
        order, before = self.playing_after(dealer), [chips.value for chips in self.chips]
        self.stakes = Stakes(before, order, blind)
        deck = self.chance.shuffled(DECK)
        for seat in order:
            self.move(deck[2 * seat : 2 * seat + 2], None, self.hand[seat])
        self.sit_out(set(self.seats) - set(order))
        small, big = order[:2] if len(order) > 2 else order[::-1]
        first_round = self.playing_after(big)
        for seat, chips in (small, blind // 2), (big, blind):
            self.stakes.put(seat, chips)
            self.push(seat, "Small blind" if seat == small else "Big blind")
        yield from self.betting(first_round)
        board = deck[2 * len(self.seats) :]
        for cards in board[:3], board[3:4], board[4:5]:
            if len(self.stakes.live) > 1:
                self.move(cards, None, self.board)
                yield from self.betting(order)
        reasons = self.award()
        won = [chips.value - had for chips, had in zip(self.chips, before, strict=True)]
        self.score(won, title, reasons=reasons)

    def betting(self, order: list[int]) -> Script[None]:
        stakes = self.stakes
        for seat in cycle(order):
            if not any(map(stakes.is_due, stakes.live)):
                break
            if stakes.is_due(seat):
                self.act(seat, (yield self.asking(seat)))
        if len(stakes.live) > 1:
            yield self.pause()
        self.collect()
        if len(stakes.live) > 1 >= sum(stakes.stacks[seat] > 0 for seat in stakes.live):
            self.turn_up()

    def asking(self, seat: int) -> Prompt:
        stakes = self.stakes
        owed, totals = stakes.to_call(seat), stakes.raises(seat)
        choices = [f"Call {owed}", "Fold"] if owed else ["Check"]
        if not totals:
            return self.choose(seat, choices, "Your bet")
        pot = sum(stakes.paid) + sum(stakes.bets) + owed
        sizes = {"Half pot": stakes.high + pot // 2, "Pot": stakes.high + pot}
        named = {name: total for name, total in sizes.items() if total in totals[:-1]}
        named["All in"], button = totals[-1], "Raise to" if stakes.high else "Bet"
        return self.ask_number(
            seat, totals, "Your bet", button=button, named=named, instead=choices
        )

    def act(self, seat: int, answer: str | int) -> None:
        stakes = self.stakes
        if answer == "Fold":
            stakes.live.remove(seat)
            self.move(self.hand[seat], self.hand[seat], None)
            self.note(FOLDED, seat)
            self.sit_out(set(self.seats) - set(stakes.live))
        elif isinstance(answer, int):
            words = f"Raised to {answer}" if stakes.high else f"Bet {answer}"
            stakes.bet(seat, answer)
            self.push(seat, words)
        else:
            stakes.bet(seat, stakes.bets[seat] + stakes.to_call(seat))
            self.push(seat, "Checked" if answer == "Check" else "Called")

    def push(self, seat: int, words: str) -> None:
        self.pay(self.stakes.bets[seat] - self.bets[seat].value, self.chips[seat], self.bets[seat])
        self.note(words if self.chips[seat].value else "All in", seat)

    def collect(self) -> None:
        self.stakes.end_round()
        for seat, bet in enumerate(self.bets):
            if uncalled := self.stakes.stacks[seat] - self.chips[seat].value:
                self.pay(uncalled, bet, self.chips[seat])
            if bet.value:
                self.pay(bet.value, bet, self.pot)
            if self.hand[seat] and self.chips[seat].value:
                self.note("", seat)
        main, *sides = (str(pot.chips) for pot in self.stakes.pots())
        if sides:
            self.note(f"Main pot {main}, side pot{'s' * (len(sides) > 1)} {', '.join(sides)}")

    def turn_up(self) -> None:
        for seat in self.stakes.live:
            self.show(self.hand[seat], self.hand[seat])

    def award(self) -> list[str]:
        """Pay out the pots, and say for each seat how its deal ended."""
        live, pots = self.stakes.live, self.stakes.pots()
        strength = {seat: hands.strength([*self.hand[seat], *self.board]) for seat in live}
        reasons = [FOLDED if self.stakes.paid[seat] else "" for seat in self.seats]
        for seat in live:
            reasons[seat] = hands.name(strength[seat]).capitalize() if live[1:] else UNOPPOSED
            self.note(reasons[seat], seat)
        if len(live) > 1:
            self.turn_up()
        for number, pot in enumerate(pots):
            best = max(strength[seat] for seat in pot.seats)
            winners = [seat for seat in pot.seats if strength[seat] == best]
            which = "a side pot" if number else "the main pot" if len(pots) > 1 else "the pot"
            for seat, chips in shares(pot.chips, winners).items():
                self.pay(chips, self.pot, self.chips[seat])
                verb = "shares" if len(winners) > 1 else "wins"
                self.say(f"{verb} {which}, and takes {chips}: {reasons[seat].lower()}.", seat)
        return reasons
