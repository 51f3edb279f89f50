"""A guess at all that a seat cannot see: how the deal began, how chance fell, what was answered."""

from collections.abc import Mapping
from typing import NamedTuple

from gamehall.kit.prompts import Answer


class Start(NamedTuple):
    first: int = 0
    #: Deals that are played at random first, to bring a script round to the right dealer.
    skipped: int = 0
    #: Whether the open places of the first step are laid as they were seen, whatever was drawn.
    as_seen: bool = False


class Shuffle(NamedTuple):
    #: How much of the record had been explained when this was decided.
    at: int
    items: tuple[str, ...]
    order: tuple[int, ...]
    #: Positions of the outcome that have been seen to be right.
    settled: frozenset[int] = frozenset()

    @property
    def outcome(self) -> list[str]:
        return [self.items[n] for n in self.order]


class Copy(str):
    """A piece from a pile that holds others like it. It remembers where its shuffle put it."""

    position: int

    @classmethod
    def of(cls, item: object, position: int) -> object:
        if type(item) not in (str, cls):
            return item
        copy = cls(item)
        copy.position = position
        return copy


class Draw(NamedTuple):
    at: int
    size: int
    #: The items, unless there are very many.
    items: tuple[str, ...]
    drawn: int


class Said(NamedTuple):
    at: int
    seat: int
    #: None asks for the likeliest answer that has not been tried.
    answer: Answer | None
    tried: frozenset[Answer] = frozenset()
    #: Whether the prompt had any other answer.
    free: bool = True

    def retracted(self) -> "Said":
        return self._replace(answer=None, tried=self.tried | {self.answer or ()})


Decision = Shuffle | Draw | Said


class Guess(NamedTuple):
    start: Start
    #: What each counter held when the deal began.
    counters: Mapping[str, int]
    #: A replay guesses afresh wherever these no longer fit, or have run out.
    decisions: tuple[Decision, ...] = ()

    def with_order(self, index: int, order: list[int], settled: frozenset[int]) -> "Guess":
        """Another outcome for a shuffle. Later answers name the pieces that took their places."""
        old = self.decisions[index]
        assert type(old) is Shuffle
        new = old._replace(order=tuple(order), settled=settled)
        pairs = zip(old.outcome, new.outcome, strict=True)
        instead = {was: now for was, now in pairs if was != now}
        later = [
            each._replace(answer=tuple(instead.get(word, word) for word in each.answer))
            if type(each) is Said and each.answer and not instead.keys().isdisjoint(each.answer)
            else each
            for each in self.decisions[index + 1 :]
        ]
        return self._replace(decisions=(*self.decisions[:index], new, *later))
