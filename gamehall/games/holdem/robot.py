"""A Hold'em player who deals the cards out many times, and weighs its chances against the pot."""

from random import Random

from gamehall.games.holdem.hands import strength
from gamehall.kit import DECK, Card, Turn

#: How many times it deals out the cards that it cannot see.
TRIALS = 250
#: Whoever bets has better cards than most, so against a bet of the pot it takes its chance of
#: winning to a power that is higher by this.
RESPECT = 0.5
#: How often it bets a poor hand when one rival is left, and nobody has bet.
BLUFFS = 0.15


def steady(turn: Turn) -> str:
    view, prompt, random = turn.view, turn.prompt, turn.random()
    seats = range(turn.settings["seats"])
    rivals = sum(bool(view.places[f"hand.{seat}"]) for seat in seats) - 1
    bets = [view.counters[f"bet.{seat}"].value for seat in seats]
    most = bets[turn.seat] + view.counters[f"chips.{turn.seat}"].value
    owed = min(max(bets), most) - bets[turn.seat]
    pot = view.counters["pot"].value + sum(min(bet, most) for bet in bets)
    hand, board = view.places[f"hand.{turn.seat}"].pieces, view.places["board"].pieces
    if not board:
        rivals = min(rivals, max(2, bets.count(max(bets))))  # Most of those still to act will fold.
    chance = share(hand, board, rivals, 20 + int(TRIALS * turn.effort), random)
    only_blinds = not board and prompt.number and prompt.number.least == 2 * max(bets)
    if not only_blinds:
        chance **= 1 + RESPECT * min(owed / max(pot - owed, 1), 1)
    bluffs = not owed and rivals == 1 and random.random() < BLUFFS
    if prompt.number and (chance > 1 / (rivals + 1) + 0.1 + 0.05 * bool(owed) or bluffs):
        total = max(bets) + round((pot + owed) * random.uniform(0.5, 0.9))
        return str(min(max(total, prompt.number.least), prompt.number.most))
    return (
        "Fold" if "Fold" in prompt.choices and chance < owed / (pot + owed) else prompt.choices[0]
    )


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
