"""A table for a test, set up by saying how chance falls."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import nullcontext
from typing import Any, Self, cast

from msgspec import structs

from gamehall.kit import (
    DECK,
    Card,
    IGame,
    Piece,
    Place,
    Prompt,
    Result,
    Robot,
    Rules,
    Turn,
    View,
    cards,
)
from gamehall.kit.chance import Chance, Stacked, starting
from gamehall.kit.events import Event
from gamehall.kit.general import robots_of
from gamehall.kit.match import Match, Step
from gamehall.kit.robots import at_random, consult
from gamehall.testing.start import Contents, holding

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


class _Pieces(list[Piece]):
    """What a place held when it was looked at. A board's are also read by cell."""

    def __init__(self, place: Place) -> None:
        super().__init__(place)
        self._place = structs.replace(place, pieces=list(place))

    def __getitem__(self, at: Any) -> Any:
        return self._place[at] if isinstance(at, tuple | str) else super().__getitem__(at)


class Position:
    """A game at its first prompt. Pauses pass at once, and an illegal answer raises `Refusal`.

    `stacked` gives the outcomes of the game's first draws from chance, in order. The rest come
    from the seed. `first` is the seat that goes first, in a game that asks. `start` says
    what some places and counters hold at the first prompt, whatever the script has put there.
    """

    def __init__(
        self,
        game: IGame | type[Rules],
        settings: Mapping[str, object] | None = None,
        *,
        stacked: Iterable[Any] = (),
        seed: int = 0,
        first: int = 0,
        start: Mapping[str, Contents] | None = None,
    ) -> None:
        whole = starting(seed_bytes(seed), first)
        self._match = Match(
            cast(IGame, game), settings or {}, whole, chance=Stacked(stacked, whole)
        )
        #: All that has happened, with nothing hidden.
        self.events: list[Event] = []
        with holding(self._match.table, start) if start else nullcontext():
            self._settle()

    def __getitem__(self, place: str) -> _Pieces:
        """What lies in a place, such as "hand.0"."""
        if place in self.view.counters and place not in self.view.places:
            raise KeyError(f"{place} is a counter: read view.counters[{place!r}].value")
        if place not in self.view.places:
            raise KeyError(f"there is no place {place!r}; there are: {', '.join(self.view.places)}")
        return _Pieces(self.view.places[place])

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
        """Several pieces are a list, or one string with spaces between them."""
        words = [answer] if isinstance(answer, str) else answer
        if not isinstance(words, Iterable) or not all(isinstance(word, str) for word in words):
            raise TypeError(f'an answer is text, such as "QS", "a1" or "40", not {answer!r}')
        prompt = self.prompts.get(seat)
        if isinstance(answer, str) and prompt and (prompt.count > 1 or prompt.most):
            words = words if answer in prompt.pieces + prompt.choices else answer.split()
        self._settle(self._match.answer(seat, words))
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
        self,
        robot: Robot | str = at_random,
        until: Callable[[Self], object] = lambda position: False,
    ) -> Self:
        """Let a robot answer for everyone, until `until(position)` holds or the game ends."""
        if isinstance(robot, str):
            robots = robots_of(self._match.game)
            if robot not in robots:
                raise ValueError(f"there is no robot {robot!r}; there are: {', '.join(robots)}")
            robot = robots[robot]
        while not self.result and not until(self):
            self.play(consult(robot, self.turn()))
        return self

    def _settle(self, step: Step | None = None) -> None:
        self.events += step.events if step else []
        while self._match.paused:
            self.events += self._match.resume().events
