"""A table for a test, set up by saying how chance falls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Self, cast

from gamehall.kit import DECK, Card, IGame, Piece, Prompt, Result, Robot, Rules, Turn, View, cards
from gamehall.kit.chance import Chance, Stacked, starting
from gamehall.kit.events import Event
from gamehall.kit.match import Match, Step
from gamehall.kit.robots import at_random, consult

#: A seat and its answer.
Move = tuple[int, str | Sequence[str]]


def seed_bytes(seed: int) -> bytes:
    return b"%d" % seed


def hands(*stated: str, deck: Sequence[Card] = DECK, size: int | None = None) -> list[Card]:
    """A shuffle's outcome that, cut into hands from the top, gives each seat at least these cards.

    Hands are filled up from the rest of the deck, to `size` or else to an equal share.
    """
    size = size or len(deck) // len(stated)
    held = [cards(text) for text in stated]
    if any(len(hand) > size for hand in held):
        raise ValueError(f"a hand holds at most {size} cards")
    rest = [card for card in Chance(b"").shuffled(deck) if not any(card in hand for hand in held)]
    return [card for hand in held for card in hand + [rest.pop() for _ in range(size - len(hand))]]


class Position:
    """A game at its first prompt. Pauses pass at once, and an illegal answer raises `Refusal`.

    `stacked` gives the outcomes of the game's first draws from chance, in order. The rest come
    from the seed. `first` is the seat that goes first, in a game that asks.
    """

    def __init__(
        self,
        game: IGame | type[Rules],
        settings: Mapping[str, object] | None = None,
        *,
        stacked: Iterable[Any] = (),
        seed: int = 0,
        first: int = 0,
    ) -> None:
        whole = starting(seed_bytes(seed), first)
        self._match = Match(
            cast(IGame, game), settings or {}, whole, chance=Stacked(stacked, whole)
        )
        #: All that has happened, with nothing hidden.
        self.events: list[Event] = []
        self._settle()

    def __getitem__(self, place: str) -> list[Piece]:
        """What lies in a place, such as "hand.0"."""
        return list(self.view.places[place])

    @property
    def view(self) -> View:
        return self._match.table.view

    @property
    def result(self) -> Result | None:
        return self._match.result

    @property
    def prompts(self) -> Mapping[int, Prompt]:
        return self._match.table.prompts

    @property
    def prompt(self) -> Prompt:
        """What is being asked: of the lowest seat, if several are."""
        if not self.prompts:
            raise ValueError("the game is over")
        return self.prompts[min(self.prompts)]

    def turn(self) -> Turn:
        """What a robot would be given for `prompt`."""
        return self._match.turn(self.prompt.seat)

    def answer(self, seat: int, answer: str | Sequence[str]) -> Self:
        self._settle(self._match.answer(seat, (answer,) if isinstance(answer, str) else answer))
        return self

    def play(self, *answers: str | Sequence[str]) -> Self:
        """Give each answer in turn to `prompt`."""
        for answer in answers:
            self.answer(self.prompt.seat, answer)
        return self

    def replay(self, moves: Iterable[Move]) -> Self:
        """Make the moves that a failed check lists."""
        for seat, answer in moves:
            self.answer(seat, answer)
        return self

    def play_on(
        self, robot: Robot = at_random, until: Callable[[Self], object] = lambda position: False
    ) -> Self:
        """Let a robot answer for everyone, until the condition holds or the game ends."""
        while not self.result and not until(self):
            self.play(consult(robot, self.turn()))
        return self

    def _settle(self, step: Step | None = None) -> None:
        self.events += step.events if step else []
        while self._match.paused:
            self.events += self._match.resume().events
