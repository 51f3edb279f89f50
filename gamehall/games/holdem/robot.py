"""Hold'em players who deal the cards out many times, and weigh their chances against the pot."""

from random import Random
from statistics import fmean

from gamehall.games.holdem.chips import FOLDED, UNOPPOSED
from gamehall.games.holdem.hands import strength
from gamehall.kit import DECK, Card, Turn, View

#: How many times `steady` deals out the cards that it cannot see.
TRIALS = 250
#: A bet means good cards, and the more so from a rival who often folds. Against a bet of the pot
#: from one who nearly always does, its chance of winning is taken to a power that is this higher.
RESPECT = 3
#: The most often that it bets a poor hand after the flop.
BLUFFS = 0.35
#: The chance of winning that it needs to raise a raise.
RERAISE = 0.92


def steady(turn: Turn) -> str:
    prompt, random, table = turn.prompt, turn.random(), Table(turn)
    tight = fmean(folding(turn.view, seat) for seat in table.rivals)
    rivals = len(table.rivals)
    if not table.board:  # Most of those who are still to act will fold.
        rivals = min(rivals, max(2, table.bets.count(table.high)))
    chance = share(table.hand, table.board, rivals, 20 + int(TRIALS * turn.effort), random)
    only_blinds = not table.board and prompt.number and prompt.number.least == 2 * table.high
    pressure = 0 if only_blinds else min(table.owed / max(table.pot - table.owed, 1), 1)
    chance **= 1 + RESPECT * tight**5 * max(pressure, 0.2 * bool(table.board))
    all_fold = 0 if pressure else tight ** len(table.rivals)
    bluffs = all_fold > 0.6 if only_blinds else random.random() < BLUFFS * all_fold
    strong = 1 / (rivals + 1) + 0.1 + 0.05 * bool(table.owed)
    if table.board and table.owed and table.bets[turn.seat]:  # Its own bet has been raised.
        strong = RERAISE
    if prompt.number and (chance > strong or bluffs):
        total = table.high + round((table.pot + table.owed) * random.uniform(0.5, 0.9))
        return str(min(max(total, prompt.number.least), prompt.number.most))
    return table.call_or_fold(chance)


def easy(turn: Turn) -> str:
    """Guesses its chances roughly, calls too much, and bets the least when it likes its cards."""
    table, number = Table(turn), turn.prompt.number
    chance = share(table.hand, table.board, 1, 10, turn.random())
    return str(number.least) if number and chance > 0.8 else table.call_or_fold(chance)


class Table:
    def __init__(self, turn: Turn) -> None:
        places, counters, seats = (
            turn.view.places,
            turn.view.counters,
            range(turn.settings["seats"]),
        )
        self.choices = turn.prompt.choices
        self.hand, self.board = places[f"hand.{turn.seat}"].pieces, places["board"].pieces
        self.rivals = [seat for seat in seats if seat != turn.seat and places[f"hand.{seat}"]]
        self.bets = [counters[f"bet.{seat}"].value for seat in seats]
        self.high, most = (
            max(self.bets),
            self.bets[turn.seat] + counters[f"chips.{turn.seat}"].value,
        )
        self.owed = min(self.high, most) - self.bets[turn.seat]
        self.pot = counters["pot"].value + sum(min(bet, most) for bet in self.bets)

    def call_or_fold(self, chance: float) -> str:
        too_dear = chance < self.owed / (self.pot + self.owed)
        return "Fold" if too_dear and "Fold" in self.choices else self.choices[0]


def folding(view: View, seat: int) -> float:
    """From the score sheet: how often a seat has folded, of late, rather than show its cards."""
    ends = [row.reasons[seat] for row in view.score_notes[-50:] if row.reasons[seat] != UNOPPOSED]
    return (ends.count(FOLDED) + ends.count("") + 1) / (len(ends) + 2)


def share(hand: list[Card], board: list[Card], rivals: int, trials: int, random: Random) -> float:
    """The part of the pot that a hand takes, on average, from rivals with any cards."""
    unseen, won = [card for card in DECK if card not in hand + board], 0.0
    for _ in range(trials):
        cards = random.sample(unseen, 2 * rivals + 5 - len(board))
        full = board + cards[2 * rivals :]
        mine = strength(hand + full)
        theirs = [strength(cards[2 * each : 2 * each + 2] + full) for each in range(rivals)]
        won += (mine >= max(theirs)) / (1 + theirs.count(mine))
    return won / trials
