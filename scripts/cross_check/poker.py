"""Hold'em against PokerKit. We play whole games, and it is given each deal as that begins."""

from collections import Counter
from random import Random

from pokerkit import Automation, ChipsPushing, NoLimitTexasHoldem, State

from gamehall.games.holdem import Holdem
from gamehall.kit import DECK, Card, IGame
from gamehall.testing import Position
from scripts.cross_check.agreement import agree

DEALS, RISE = 20, 5
BY_HAND = (Automation.HOLE_DEALING, Automation.BOARD_DEALING, Automation.CARD_BURNING)
AUTOMATIC = tuple(each for each in Automation if each not in BY_HAND)


def holdem(random: Random, seen: Counter[str]) -> None:
    seats, decks = random.randint(2, 9), [random.sample(DECK, 52) for _ in range(DEALS)]
    table = Position(
        IGame(Holdem), {"seats": seats, "chips": 300, "rise": RISE, "deals": DEALS}, stacked=decks
    )
    stacks, dealer, total = [300] * seats, -1, 300 * seats
    for number, deck in enumerate(decks):
        if number == len(table.view.scores) and table.result:
            break
        dealer = next(seat for seat in clockwise(dealer, seats) if stacks[seat])
        order = [seat for seat in clockwise(dealer, seats) if stacks[seat]]
        blind = 20 << number // RISE
        if stacks[order[len(order) > 2]] < blind:
            seen["differs: they let a short big blind be called for less"] += 1
            table.play_on(until=lambda table: len(table.view.scores) > number)  # noqa: B023
        else:
            state = NoLimitTexasHoldem.create_state(
                AUTOMATIC,
                True,
                0,
                (blind // 2, blind),
                blind,
                [stacks[s] for s in order],
                len(order),
            )
            for seat in order:
                state.deal_hole(written(deck[2 * seat : 2 * seat + 2]))
            play(table, state, order, deck[2 * seats :], random, seen)
            agree("the deal is over", len(table.view.scores) > number, True)
            same_winnings([table.view.scores[number][seat] for seat in order], state, seen)
        stacks = [had + won for had, won in zip(stacks, table.view.scores[number], strict=True)]
        agree("the chips in play", sum(stacks), total)


def clockwise(after: int, seats: int) -> list[int]:
    return [(after + step) % seats for step in range(1, seats + 1)]


def written(cards: list[Card]) -> str:
    return "".join(card[0] + card[1].lower() for card in cards)


def play(
    table: Position,
    state: State,
    order: list[int],
    board: list[Card],
    random: Random,
    seen: Counter[str],
) -> None:
    while state.status:
        if state.can_burn_card("??"):
            state.burn_card("??")
            dealt = len(state.board_cards)
            state.deal_board(written(board[dealt : max(dealt + 1, 3)]))
        elif not state.can_fold() and not state.can_complete_bet_or_raise_to():
            state.check_or_call()  # We do not ask a player who can only check.
        else:
            bet(table, state, order, random, seen)


def bet(
    table: Position, state: State, order: list[int], random: Random, seen: Counter[str]
) -> None:
    prompt, owed, at = table.prompt, state.checking_or_calling_amount or 0, state.actor_index or 0
    agree("the seat to move", prompt.seat, order[at])
    choices = [choice for choice in prompt.choices if not choice.isdecimal()]
    agree("the legal moves", choices, [f"Call {owed}", "Fold"] if state.can_fold() else ["Check"])
    ours = prompt.number and (prompt.number.least, prompt.number.most)
    least = state.min_completion_betting_or_raising_to_amount
    theirs = least and (least, state.max_completion_betting_or_raising_to_amount)
    blind = state.blinds_or_straddles[1]
    if theirs and not ours and 0 < state.completion_betting_or_raising_amount < blind > owed:
        seen["differs: they reopen betting if a round's first raise is a short all-in"] += 1
    else:
        agree("the least and most raise", ours, theirs)
    rivals = [s + b for i, (s, b) in enumerate(zip(state.stacks, state.bets, strict=True))
              if i != at and state.statuses[i]]  # fmt: skip
    if not theirs and state.stacks[at] > owed and max(rivals) > max(state.bets):
        seen["raises barred after a short all-in"] += 1
    if ours and random.random() < (0.6 if ours[0] == ours[1] else 0.25):
        total = random.choice((ours[0], ours[0], random.randint(*ours)))
        full = max(state.completion_betting_or_raising_amount, blind)
        seen["short all-ins"] += total - max(state.bets) < full
        table.play(str(total))
        state.complete_bet_or_raise_to(total)
    elif owed and random.random() < 0.3:
        table.play("Fold")
        state.fold()
    else:
        table.play(choices[0])
        state.check_or_call()


def same_winnings(ours: list[int], state: State, seen: Counter[str]) -> None:
    pots = [each.amounts for each in state.operations if isinstance(each, ChipsPushing)]
    shared = [amounts for amounts in pots if sum(map(bool, amounts)) > 1]
    odd = sum(sum(map(bool, amounts)) - 1 for amounts in shared)
    if ours != state.payoffs and all(
        abs(a - b) <= odd for a, b in zip(ours, state.payoffs, strict=True)
    ):
        seen["differs: they give all the odd chips to one player"] += 1
    else:
        agree("the winnings", ours, state.payoffs)
    seen["side pots"] += len(pots) > 1
    seen["shared pots"] += bool(shared)
    seen["compared"] += 1
