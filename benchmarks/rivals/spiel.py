"""OpenSpiel's players as arena entrants: benchmarks/rivals/spiel.py:four, :checkers and :gin."""

from typing import Any

import pyspiel

from gamehall.games.checkers.robot import expert
from gamehall.kit import DECK, Card, Turn, events

SIMULATIONS, EXPLORATION, MEGABYTES = 1000, 2, 100
GIN, RUMMY = pyspiel.load_game("gin_rummy"), pyspiel.gin_rummy
MELDS = RUMMY.GinRummyUtils(13, 4, 10)


def mcts(state: Any, turn: Turn) -> int:
    """With the settings of OpenSpiel's own example: one random playout a leaf, and its solver."""
    seed = turn.seed % 2**31
    playouts = pyspiel.RandomRolloutEvaluator(1, seed)
    bot = pyspiel.MCTSBot(
        state.get_game(), playouts, EXPLORATION, SIMULATIONS, MEGABYTES, True, seed, False
    )
    return int(bot.step(state))


def four(turn: Turn) -> str:
    size = {name: turn.settings[name] for name in ("columns", "rows")}
    state = pyspiel.load_game("connect_four", size).new_initial_state()
    for event in turn.events:
        if isinstance(event, events.Put):
            state.apply_action(event.at % size["columns"])
    return str(mcts(state, turn) + 1)


def checkers(turn: Turn) -> str:
    """OpenSpiel calls a draw sooner than we do. Past that point, our own `expert` plays for it."""
    state = pyspiel.load_game("checkers").new_initial_state()
    for event in turn.events:
        if isinstance(event, events.Put) and event.source is not None:
            hop = "".join(f"{'hgfedcba'[at % 8]}{at // 8 + 1}" for at in (event.source, event.at))
            if hop not in map(state.action_to_string, state.legal_actions()):
                return expert(turn)
            state.apply_action(state.string_to_action(hop))
    if state.is_terminal():
        return expert(turn)
    player, squares = state.current_player(), list[str]()
    while state.current_player() == player:
        legal = state.legal_actions()
        hop = state.action_to_string(action := mcts(state, turn) if legal[1:] else legal[0])
        squares[-1:] = hop[:2], hop[2:]
        state.apply_action(action)
    numbers = [
        str(4 * int(row) - "abcdefgh".index(column) // 2) for column, row in map(tuple, squares)
    ]
    return "x".join(numbers) if "x" in turn.prompt.choices[0] else "-".join(numbers)


def gin(turn: Turn) -> str:
    """The simple bot looks only at its hand and the upcard, so it is dealt those afresh."""
    hand, choices = turn.view.places[f"hand.{turn.seat}"], turn.prompt.choices
    state, bot = GIN.new_initial_state(), pyspiel.make_simple_gin_rummy_bot(GIN.get_parameters(), 0)
    cards = [*hand, turn.view.places["discards"].top] if len(hand) == 10 else [*hand]
    for card in *cards[:10], *[card for card in DECK if card not in cards][:10], cards[10]:
        state.apply_action(number(card))
    if len(hand) == 10:
        takes = bot.step(state) == RUMMY.DRAW_UPCARD_ACTION and "Take" in choices
        return "Take" if takes else next(choice for choice in choices if choice != "Take")
    state.apply_action(RUMMY.DRAW_UPCARD_ACTION)
    verb = "Discard"
    if (action := bot.step(state)) == RUMMY.KNOCK_ACTION:
        verb, action = "Knock", bot.step(state.child(action))
    answer = f"{verb} {MELDS.card_string(action).upper()}"
    # It may wish to throw back the card that it took. Our first choice leaves the least deadwood.
    return answer if answer in choices else choices[0]


def number(card: Card) -> int:
    return int(MELDS.card_int(card[0] + card[1].lower()))
