"""Spades, Euchre and Gin Rummy against OpenSpiel."""

from collections import Counter
from collections.abc import Iterable, Sequence
from random import Random
from typing import Any

import pyspiel

from gamehall.games.euchre import Euchre
from gamehall.games.euchre.rules import ALONE, PACK
from gamehall.games.gin import Gin
from gamehall.games.spades import Spades
from gamehall.kit import DECK, SPADES, Card, IGame, suit
from gamehall.testing import Position
from scripts.cross_check.agreement import actions, agree, same_turn

RUMMY = pyspiel.gin_rummy
MELDS = RUMMY.GinRummyUtils(13, 4, 10)


def apply(state: Any, names: Iterable[str]) -> None:
    for name in names:
        state.apply_action(actions(state)[name])


def play_card(
    table: Position, state: Any, random: Random, first: int = 0, also: Iterable[Card] = ()
) -> Card:
    """OpenSpiel writes these games' cards with the suit first."""
    theirs = [name[::-1] for name in actions(state)]
    same_turn(table, (state.current_player() + first) % 4, table.prompt.pieces, {*theirs, *also})
    table.play(card := random.choice(theirs))
    apply(state, [card[::-1]])
    return card


def spades(random: Random, seen: Counter[str]) -> None:
    """Four deals, so that bags add up. OpenSpiel's seat 0 is always the first to bid."""
    table = Position(IGame(Spades), {"target": 1000}, seed=random.getrandbits(32))
    for first in range(4):
        seats = [(first + step) % 4 for step in range(4)]
        state = pyspiel.load_game("spades").new_initial_state()
        state.set_current_scores([table.view.totals[seat] % 10 for seat in seats[:2]])
        apply(state, [table[f"hand.{seat}"][at][::-1] for at in range(13) for seat in seats])
        bids: dict[int, int] = {}
        for seat in seats:
            room = 14 - bids.get((seat + 2) % 4, 0)
            same_turn(table, seat, table.prompt.choices[:room], actions(state))
            seen["differs: they refuse bids that add up to more than 13"] += room < 14
            bids[seat] = min(random.choice((0, 1, 1, 2, 2, 3, 3, 4, 4, 9)), room - 1)
            apply(state, [bid := table.prompt.choices[bids[seat]]])
            table.play(bid)
        start, bags = len(table.events), table.view.totals[first] % 10
        broken = False
        for turn in range(52):
            free = table[f"hand.{table.prompt.seat}"] if broken and turn % 4 == 0 else []
            seen["differs: their spades are never broken"] += len(free) > len(actions(state))
            broken |= suit(play_card(table, state, random, first, also=free)) == SPADES
        takers = {event.trick.taker for event in table.events[start:] if hasattr(event, "trick")}
        for at, seat in enumerate(seats[:2]):
            nils = {each for each in (seat, (seat + 2) % 4) if not bids[each]}
            if nils & takers:
                seen["differs: they count a failed nil's tricks for its partner"] += 1
            else:
                agree("the score", table.view.scores[-1][seat], state.returns()[at])
                seen["nils made"] += len(nils)
        seen["tenth bags"] += table.view.totals[first] % 10 < bags
        seen["compared"] += 1
        if table.result:
            break


def euchre(random: Random, seen: Counter[str]) -> None:
    stick, defend, deck = random.random() < 0.5, random.random() < 0.5, random.sample(PACK, 24)
    table = Position(
        IGame(Euchre), {"deals": 1, "stick": stick, "defend_alone": defend}, stacked=[deck]
    )
    game = pyspiel.load_game("euchre", {"stick_the_dealer": stick, "allow_lone_defender": defend})
    state = game.new_initial_state()
    dealt = [deck[5 * seat + at] for at in range(5) for seat in (3, 0, 1, 2)]
    apply(state, ["W", *(card[::-1] for card in [*dealt, deck[20]])])
    call = "Pass"
    while call == "Pass" and not state.is_terminal():
        choices = table.prompt.choices
        same_turn(table, state.current_player(), {c.split()[0] for c in choices}, actions(state))
        seen["dealers stuck"] += "Pass" not in choices
        call = "Pass" if "Pass" in choices and random.random() < 0.7 else random.choice(choices)
        table.play(call)
        apply(state, call.split()[:1])
    if call != "Pass":
        settle_trumps(table, state, random, call.endswith("alone"), seen)
    while not state.is_terminal():
        play_card(table, state, random)
    totals = table.view.totals
    agree("the deal is over", bool(table.result), True)
    agree("the score", list(totals), [max(score, 0) for score in state.returns()])
    seen[f"deals that scored {max(totals)}"] += 1
    seen["compared"] += 1


def settle_trumps(
    table: Position, state: Any, random: Random, alone: bool, seen: Counter[str]
) -> None:
    """We ask who goes alone before the dealer discards, and OpenSpiel asks afterwards."""
    lone = {state.declarer()} if alone else set()
    while table.prompt.choices:
        seat, answer = table.prompt.seat, random.choice(table.prompt.choices)
        table.play(answer)
        lone |= {seat} if answer == ALONE else set()
    if "Alone" not in actions(state):
        discard = random.choice(theirs := [name[::-1] for name in actions(state)])
        if table["hand.3"]:
            upcard = state.action_to_string(state.upcard())[::-1]
            same_turn(table, 3, table.prompt.pieces, [*theirs, upcard])
            seen["differs: their dealer may not discard the card turned up"] += 1
            table.play(discard)
        apply(state, [discard[::-1]])
    while "Alone" in actions(state):
        apply(state, ["Alone" if state.current_player() in lone else "Partner"])
    seen["lone makers"] += alone
    seen["lone defenders"] += len(lone) > 1


def numbers(cards: Iterable[Card]) -> list[int]:
    return [MELDS.card_int(card[0] + card[1].lower()) for card in cards]


def gin(random: Random, seen: Counter[str]) -> None:
    """Players who only ever moved at random would never knock, so these mostly cut deadwood."""
    oklahoma, deck = random.random() < 0.25, random.sample(DECK, 52)
    table = Position(
        IGame(Gin), {"deals": 1, "knock": "oklahoma" if oklahoma else "ten"}, stacked=[deck]
    )
    state = pyspiel.load_game("gin_rummy", {"oklahoma": oklahoma}).new_initial_state()
    stock, eagerness = iter(numbers(deck)), random.choice((0.1, 0.5, 1))
    names = {RUMMY.DRAW_UPCARD_ACTION: "Take", RUMMY.DRAW_STOCK_ACTION: "Draw"}
    names[RUMMY.PASS_ACTION] = "Pass"
    while state.current_phase() not in (RUMMY.WALL, RUMMY.KNOCK):
        if state.is_chance_node():
            state.apply_action(next(stock))
        elif state.current_phase() == RUMMY.DISCARD:
            discard(table, state, random, eagerness, seen)
        else:
            theirs = {names[action]: action for action in state.legal_actions()}
            same_turn(table, seat := state.current_player(), table.prompt.choices, theirs)
            hand = state.hands()[seat]
            gain = MELDS.min_deadwood(hand) - MELDS.min_deadwood([*hand, state.upcard()])
            answer = max(
                theirs, key=lambda name: (name == "Take") == (gain > random.randint(-1, 9))
            )
            table.play(answer)
            state.apply_action(theirs[answer])
    agree("the deal is over", bool(table.result), True)
    if state.current_phase() == RUMMY.KNOCK:
        showdown(table, state, seen)
    else:
        agree("the score", table.view.totals, (0, 0))
        seen["stocks that ran out"] += 1
        last = RUMMY.KNOCK_ACTION in state.legal_actions()
        seen["differs: they allow a knock with the last discard"] += last
    seen["compared"] += 1


def discard(
    table: Position, state: Any, random: Random, eagerness: float, seen: Counter[str]
) -> None:
    """OpenSpiel lets a card that was just taken go straight back, and we do not."""
    hand = state.hands()[seat := state.current_player()]
    free = {MELDS.card_string(card).upper(): card for card in hand if card != state.prev_upcard()}
    may_knock = RUMMY.KNOCK_ACTION in state.legal_actions()
    knocks = MELDS.legal_discards(hand, state.knock_card())
    seen["differs: they miss a knock that needs a meld to be broken"] += bool(knocks) > may_knock
    theirs = [f"Discard {name}" for name in free if free[name] in state.legal_actions()]
    theirs += [f"Knock {name}" for name in free if free[name] in knocks]
    same_turn(table, seat, table.prompt.choices, theirs)
    left = {name: MELDS.min_deadwood([c for c in hand if c != free[name]]) for name in free}
    name = min(left, key=left.__getitem__) if random.random() < 0.95 else random.choice([*free])
    wanted = not left[name] or random.random() < eagerness
    knock = wanted and may_knock and free[name] in knocks
    table.play(f"{'Knock' if knock else 'Discard'} {name}")
    for action in [RUMMY.KNOCK_ACTION] * knock + [free[name]]:
        state.apply_action(action)


def lay(state: Any, melds: Iterable[Sequence[int]]) -> None:
    """OpenSpiel has no run longer than five, so a longer one is laid in parts."""
    for meld in melds:
        while len(meld) > 5:
            state.apply_action(RUMMY.MELD_ACTION_BASE + MELDS.meld_to_int(meld[:3]))
            meld = meld[3:]
        state.apply_action(RUMMY.MELD_ACTION_BASE + MELDS.meld_to_int(meld))
    state.apply_action(RUMMY.PASS_ACTION)


def best_defence(state: Any, seat: int) -> float:
    """The defender's best score in OpenSpiel, over every way to lay off."""
    if state.finished_layoffs():
        lay(state, MELDS.best_meld_group(state.hands()[seat]))
        return float(state.returns()[seat])
    return max(best_defence(state.child(action), seat) for action in state.legal_actions())


def showdown(table: Position, state: Any, seen: Counter[str]) -> None:
    knocker = state.current_player()
    least = MELDS.min_deadwood(state.hands()[knocker])
    groups = [numbers(group) for group in table.view.places[f"shown{knocker}"].groups]
    lay(state, groups[:-1] if least else groups)
    agree("the knocker's deadwood", state.deadwood()[knocker], least)
    theirs = best_defence(state, 1 - knocker)
    if theirs == 0:
        seen["differs: equal deadwood is no undercut for them"] += 1
        theirs = 25
    agree("the score", table.view.totals[1 - knocker] - table.view.totals[knocker], theirs)
    seen["undercuts" if theirs > 0 else "knocks that won" if least else "gins"] += 1
    seen["lay-offs"] += "Laid off" in table.view.notes[1 - knocker]
