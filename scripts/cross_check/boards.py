"""Checkers and Four in a row against OpenSpiel."""

from collections import Counter
from collections.abc import Iterator
from random import Random
from typing import Any

import pyspiel

from gamehall.games.checkers import Checkers
from gamehall.games.four import Four
from gamehall.kit import IGame
from gamehall.testing import Position
from scripts.cross_check.agreement import actions, agree, same_turn


def same_end(table: Position, state: Any, seen: Counter[str]) -> None:
    agree("the game is over", bool(table.result), state.is_terminal())
    winners = tuple(seat for seat, score in enumerate(state.returns()) if score > 0)
    agree("the winners", table.result and table.result.winners, winners)
    seen["wins" if winners else "draws"] += 1


def four(random: Random, seen: Counter[str]) -> None:
    size = {"columns": random.choice((7, 7, 5, 8)), "rows": random.choice((6, 6, 4, 8))}
    table, state = (
        Position(IGame(Four), size),
        pyspiel.load_game("connect_four", size).new_initial_state(),
    )
    while not table.result and not state.is_terminal():
        theirs = [str(column + 1) for column in state.legal_actions()]
        same_turn(table, state.current_player(), table.prompt.choices, theirs)
        table.play(column := random.choice(theirs))
        state.apply_action(int(column) - 1)
    same_end(table, state, seen)
    seen["compared"] += 1


def square(name: str) -> str:
    """The standard number of a square such as c3. OpenSpiel's first player starts on row 1."""
    return str(4 * int(name[1]) - "abcdefgh".index(name[0]) // 2)


def whole_moves(state: Any, so_far: str = "") -> Iterator[tuple[str, Any]]:
    """Each move in standard notation, and the state after it. OpenSpiel takes a jump at a time."""
    for name, action in actions(state).items():
        joint = "x" if abs(int(name[1]) - int(name[3])) == 2 else "-"
        move, after = (so_far or square(name[:2])) + joint + square(name[2:]), state.child(action)
        if after.current_player() == state.current_player():
            yield from whole_moves(after, move)
        else:
            yield move, after


def checkers(random: Random, seen: Counter[str]) -> None:
    table, state = Position(IGame(Checkers)), pyspiel.load_game("checkers").new_initial_state()
    played: list[str] = []
    while not table.result and not state.is_terminal():
        theirs = dict(whole_moves(state))
        same_turn(table, state.current_player(), table.prompt.choices, theirs)
        played.append(move := random.choice(table.prompt.choices))
        table.play(move)
        state = theirs[move]
        seen["multiple jumps"] += move.count("x") > 1
    seen["compared"] += 1
    seen["crownings"] += sum("crowns" in getattr(event, "text", "") for event in table.events)
    if len(played) >= 40 and not any("x" in move for move in played[-40:]):
        seen["differs: they draw after 20 moves each without a capture"] += 1
    elif "three times" in table.view.caption:
        seen["differs: they play on when a position comes up three times"] += 1
    else:
        same_end(table, state, seen)
