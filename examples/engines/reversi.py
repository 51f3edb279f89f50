"""A game without a script: OpenSpiel's engine, wrapped as an `ITable`. `pip install open-spiel`"""

from collections.abc import Mapping, Sequence

import pyspiel
from zope.interface import implementer

from gamehall.kit import (
    Chance,
    IGame,
    ITable,
    Option,
    Place,
    Prompt,
    Refusal,
    Result,
    Robot,
    Settings,
    Turn,
    View,
    Way,
    cells,
    disc,
    events,
    instant,
)

SIZE = 8
DISCS = disc("black"), disc("white")
PASS = "pass"


@instant
def cornering(turn: Turn) -> str:
    """Take corners and edges, and keep off the cells beside them."""
    board, random, worth = turn.view.places["board"], turn.random(), (3, -2, 1, 1, 1, 1, -2, 3)

    def value(name: str) -> float:
        return 0 if name == PASS else sum(worth[at] for at in board.cell(name)) + random.random()

    return max(turn.prompt.choices, key=value)


@implementer(ITable)
class Table:
    """The engine knows the rules. This turns its states into events, and answers into actions."""

    def __init__(self, first: int) -> None:
        self.view = View(totals=(0, 0))
        self.prompts: dict[int, Prompt] = {}
        self._state = pyspiel.load_game("othello").new_initial_state()
        #: The seat of each of the engine's players.
        self._seats = first, 1 - first

    def resume(self) -> list[events.Event]:
        if self.view.places:
            raise Refusal("the table is not paused")
        board = Place("board", "grid", columns=SIZE, rows=SIZE, look="plain", color="green")
        opening = self._tell(events.Open(board), events.Lay("board", tuple(cells(SIZE, SIZE))))
        for piece, seat in zip(DISCS, self._seats, strict=True):
            opening += self._tell(events.Badge(f"{{{piece}}}", (seat,)))
        return opening + self._catch_up()

    def answer(self, seat: int, answer: Sequence[str]) -> list[events.Event]:
        if seat not in self.prompts:
            raise Refusal("it is not your turn")
        [name] = self.prompts[seat].check(answer)
        self._state.apply_action(self._state.string_to_action(name))
        if name == PASS:
            return self._tell(events.Say("cannot move.", seat)) + self._catch_up()
        played = events.Light("board", (self.view.places["board"].position(name),))
        return self._tell(played) + self._catch_up()

    def _catch_up(self) -> list[events.Event]:
        """Make the board agree with the engine, and ask for the next move or end the game."""
        state, board, told = self._state, self.view.places["board"], []
        _, black, white = (state.observation_tensor(0)[n * 64 : n * 64 + 64] for n in range(3))
        for piece, plane in zip(DISCS, (black, white), strict=True):
            changed = [at for at, held in enumerate(plane) if held and board[at] != piece]
            told += self._tell(*(events.Put("board", at, (piece,)) for at in changed))
        if state.is_terminal():
            self.prompts = {}
            discs = tuple(board.count(DISCS[self._seats.index(seat)]) for seat in (0, 1))
            winners = tuple(seat for seat in (0, 1) if discs[seat] > discs[1 - seat])
            return told + self._tell(events.Score(discs, discs), events.End(Result(winners, discs)))
        seat = self._seats[state.current_player()]
        names = tuple(map(state.action_to_string, state.legal_actions()))
        ways = tuple(Way(name, (board.at(name),)) for name in names if name != PASS)
        prompt = Prompt(seat, "Place a disc", choices=names, ways=ways, automatic=not ways)
        self.prompts = {seat: prompt}
        return told

    def _tell(self, *happened: events.Event) -> list[events.Event]:
        for event in happened:
            event.apply(self.view)
        return list(happened)


@implementer(IGame)
class Reversi:
    name = "reversi"
    title = "Reversi"
    rule_book = """Outflank the other colour's discs to turn them over, and end with the most.

Black begins. Place a disc so that it traps a straight line of the other colour against one of your
own, and every line that it traps is turned. If you cannot, you pass. The game ends when neither
player can move."""
    version = 1
    seat_counts: Sequence[int] = (2,)
    options: Sequence[Option] = ()
    robots: Mapping[str, Robot] = {"cornering": cornering}
    emblem = DISCS

    def table(self, settings: Settings, chance: Chance, version: int) -> ITable:
        return Table(chance.first)


reversi = Reversi()
