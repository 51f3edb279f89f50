"""Bazaar's players: one plans its trades several turns ahead, and one only rolls."""

from collections import Counter

from gamehall.games.bazaar import rules
from gamehall.kit import Turn, instant

#: How many of its own turns the robot looks ahead, at full effort and at none.
FARTHEST, NEAREST = 10, 4


def planner(turn: Turn) -> str:
    if turn.prompt.automatic:
        return rules.DONE
    # Imported on first use, so that NumPy and the tables stay out of the server's own process.
    from gamehall.games.bazaar.plan import Plan

    places = turn.view.places
    held = places[f"pebbles.{turn.seat}"].pieces
    turns_left = turn.settings["rounds"] - rules.round_in(turn.view.caption)
    plan = Plan(
        rules.trades(map(rules.equation_in, places["equations"])),
        [rules.pebbles_in(card) for card in places["market"]],
        min(turns_left, round(NEAREST + (FARTHEST - NEAREST) * turn.effort)),
    )
    if turn.prompt.pieces:
        price = plan.purchase(held)
        return rules.card_tile(price) if price else rules.DONE
    move = plan.roll_or_trade(held)
    return rules.roll_choice(move) if isinstance(move, str) else rules.trade_choice(move)


@instant
def easy(turn: Turn) -> str:
    """Roll for a colour that the nearest card lacks, and buy whatever it can."""
    if turn.prompt.pieces or turn.prompt.automatic:
        return turn.prompt.default[0]
    held = Counter(turn.view.places[f"pebbles.{turn.seat}"])
    lacks = (Counter(rules.pebbles_in(card)) - held for card in turn.view.places["market"])
    nearest = min(lacks, key=lambda lack: lack.total())
    return rules.roll_choice(next(iter(nearest), rules.COLORS[0]))
