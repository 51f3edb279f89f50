"""Two games that differ only in what a seat cannot see should give that seat the same bytes.

A game is played again beside a twin, in which one draw from chance comes out otherwise. Once the
rules show a seat pieces or numbers that differ, it may know, and is compared no further. Until
then its words, its prompts and who it is waiting for must be the same in both.
"""

from collections.abc import Iterable, Iterator, Sequence
from random import Random
from typing import Any, TypeVar

from msgspec import json

from gamehall.kit import Chance, Refusal
from gamehall.kit.events import Deal, End, Event, Score, facts, seen_by
from gamehall.kit.match import Match, Step

T = TypeVar("T")

#: How far into a game its twin is played.
MOST_STEPS = 150


class _Nudged(Chance):
    """The same chance, but for one draw: another item is chosen, or two are swapped."""

    def __init__(self, seed: bytes, draw: int | None, random: Random) -> None:
        super().__init__(seed)
        self.draws = 0
        #: What fell in the game and what falls instead, once it has.
        self.swap: tuple[Any, Any] | None = None
        self._nudged, self._random = draw, random

    def below(self, limit: int) -> int:
        return self.choice(range(limit))

    def choice(self, items: Sequence[T]) -> T:
        item = super().choice(items)
        if self._is_due():
            self.swap = item, self._random.choice(items)
            return self.swap[1]
        return item

    def shuffled(self, items: Iterable[T]) -> list[T]:
        pile = super().shuffled(items)
        if self._is_due() and len(pile) > 1:
            one, other = self._random.sample(range(len(pile)), 2)
            self.swap = pile[one], pile[other]
            pile[other], pile[one] = self.swap
        return pile

    def _is_due(self) -> bool:
        self.draws += 1
        return self.draws - 1 == self._nudged


def differences(played: Match, steps: Sequence[Step], random: Random) -> Iterator[str]:
    """What a seat or a spectator is told differently in one twin of this game."""
    steps = steps[:MOST_STEPS]
    counter = _Nudged(played.seed, None, random)
    Match(played.game, played.settings, played.seed, chance=counter).replay(steps)
    if not counter.draws:
        return
    chance = _Nudged(played.seed, random.randrange(counter.draws), random)
    game = Match(played.game, played.settings, played.seed)
    twin = Match(played.game, played.settings, played.seed, chance=chance)
    in_the_dark: list[int | None] = [None, *range(int(played.settings["seats"]))]
    apart = False
    for at, step in enumerate(steps):
        events, others = _take(game, step, None), _take(twin, step, chance.swap)
        if events is None or others is None or not in_the_dark:
            return
        places = game.table.view.places
        apart = apart or facts(events, places) != facts(others, twin.table.view.places)
        if not apart and events != others:
            return  # The draw was simply announced, and is no secret.
        for seat in list(in_the_dark) if apart and chance.swap else ():
            told, also = (
                seen_by(seat, events, places),
                seen_by(seat, others, twin.table.view.places),
            )
            one, two = _bytes(game, seat, told), _bytes(twin, seat, also)
            if one == two:
                continue
            in_the_dark.remove(seat)
            if _settles(told, game) or facts(told, places) != facts(also, twin.table.view.places):
                continue
            if told != also or not _is_shown_next(
                chance.swap or (), steps[at + 1 : at + 2], played
            ):
                yield _explained(seat, chance.swap or ("", ""), one, two)


def _settles(told: list[Event], game: Match) -> bool:
    """A step that scores may tell what was held, unless a seat is asked to play on in that deal."""
    kinds = set(map(type, told))
    goes_on = Deal not in kinds and any(not each.automatic for each in game.table.prompts.values())
    return End in kinds or (Score in kinds and not goes_on)


def _take(match: Match, step: Step, swap: tuple[Any, Any] | None) -> list[Event] | None:
    """An answer that names a piece which is no longer there names the one in its place."""
    if step.seat is None:
        return match.resume().events if match.paused else None
    answers = [step.answer]
    for old, new in (swap, swap[::-1]) if swap else ():
        answers.append([word.replace(str(old), str(new)) for word in step.answer])
    for answer in answers:
        try:
            return match.answer(step.seat, answer).events
        except Refusal:
            continue
    return None


def _bytes(match: Match, seat: int | None, told: list[Event]) -> dict[bytes, str]:
    """Each part of what the seat is sent, as it is sent and in words."""
    parts: list[tuple[object, str]] = [(event, repr(event)) for event in told]
    parts.append(([match.waiting(seat)], f"that it waits for seats {match.waiting(seat)}"))
    parts.append((match.steps_told(seat), f"of {match.steps_told(seat)} steps"))
    if seat is not None and (prompt := match.table.prompts.get(seat)):
        parts.append((prompt, f"to answer {prompt.text!r} from {prompt.pieces + prompt.choices}"))
    return {json.encode(part): words for part, words in parts}


def _is_shown_next(swap: Sequence[Any], steps: Sequence[Step], played: Match) -> bool:
    """Whoever holds a card may be asked to play it, since everyone then sees that they did."""
    public = [seen_by(None, step.events, played.table.view.places) for step in steps]
    return not public or any(set(map(str, swap)) & {*getattr(e, "pieces", ())} for e in public[0])


def _explained(
    seat: int | None, swap: tuple[Any, Any], one: dict[bytes, str], two: dict[bytes, str]
) -> str:
    who = "A spectator" if seat is None else f"Seat {seat}"
    here = next((one[part] for part in one if part not in two), "nothing")
    there = next((two[part] for part in two if part not in one), "nothing")
    return (
        f"{who} is told {here[:200]}. Had chance given {swap[1]} for {swap[0]}, out of its sight,"
        f" it would have been told {there[:200]}. Ask `secretly`, or say it only `to` some seats."
    )
