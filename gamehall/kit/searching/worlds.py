"""Imagines games in which a seat would have been told just what it has been told.

The first is found by replaying a guess and mending it wherever it parts from the record. The
others come from that one, by swapping things that the seat has not seen and replaying again.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import pairwise
from math import inf
from random import Random

from gamehall.kit.events import Count, Event, Move, Score, Tag
from gamehall.kit.interfaces import IGame
from gamehall.kit.pieces import BACK, Piece
from gamehall.kit.searching.guess import Copy, Draw, Guess, Said, Shuffle, Start
from gamehall.kit.searching.playing import Budget
from gamehall.kit.searching.record import Record, pieces_in, words_in
from gamehall.kit.searching.replay import Lack, Replay


class Worlds:
    #: Tries without progress before another start is tried.
    PATIENCE = 8

    def __init__(self, game: IGame, record: Record, random: Random, budget: Budget) -> None:
        self._game, self._record, self._random, self._budget = game, record, random, budget
        #: Pieces that a hidden place is thought not to hold, or its owner would have played them.
        self._bans: defaultdict[str, set[Piece]] = defaultdict(set)
        self._swaps = 16.0
        self._last: Replay

    def find(self) -> bool:
        """Look for the first world, until the budget is spent."""
        tried: list[Replay] = []
        changed = {event.name for event in self._record.events if type(event) is Count}
        now = self._record.turn.view.counters
        counters = {name: each.value for name, each in now.items() if name not in changed}
        for start in self._starts(tried):
            self._bans.clear()
            tried.append(self._climb(self._run(Guess(start, counters)), self.PATIENCE))
            if tried[-1].miss is None or self._budget.left <= 0:
                break
        best = max(tried, key=_progress)
        self._last = self._climb(best, None)
        return self._last.miss is None

    def another(self) -> Guess:
        """A world like the last, or the same one if the change does not fit the record."""
        if (guess := self._stirred()) is not None:
            replay = self._run(guess)
            if fits := replay.miss is None and replay.reworded <= self._last.reworded:
                self._last = replay
            elif (prompt := replay.prompt) and prompt.place and self._was_kept_from(replay):
                self._bans[prompt.place].update(prompt.pieces)
            self._swaps = min(32, self._swaps * 1.3) if fits else max(1, self._swaps / 2)
        return self._last.guess

    def enter(self, guess: Guess) -> Replay:
        """A table of that world, at the present turn."""
        return Replay(self._game, self._record, guess, self._random, self._budget).rerun()

    def _run(self, guess: Guess) -> Replay:
        return Replay(self._game, self._record, guess, self._random, self._budget).run()

    def _starts(self, tried: list[Replay]) -> Iterator[Start]:
        record = self._record
        seats = len(record.turn.view.totals)
        rows = len(record.turn.view.scores) - sum(type(e) is Score for e in record.events)
        skips = (0, rows % 2, rows % seats, rows % 4, rows) if record.dealt else (0,)
        for skipped in dict.fromkeys(skips):
            for first in range(seats):
                yield Start(first, skipped)
                if any(type(each) is Draw and not each.at for each in tried[-1].decisions):
                    yield Start(first, skipped, as_seen=True)
                if not tried[-1].asked_first:
                    break

    def _climb(self, best: Replay, patience: int | None) -> Replay:
        stalled = 0
        while best.miss is not None and self._budget.left > 0 and stalled != patience:
            if (guess := self._mended(best, stalled)) is None:
                break
            replay = self._run(guess)
            stalled = 0 if replay.at > best.at else stalled + 1
            if _progress(replay) >= _progress(best):
                best = replay
        return best

    # Mending

    def _mended(self, replay: Replay, stalled: int) -> Guess | None:
        """The obvious repair, or more and more often as those fail, any other."""
        miss, guess, mended = replay.miss, replay.guess, None
        assert miss is not None
        if self._random.random() * (4 + stalled) < 4:
            if miss.lacking:
                mended = self._supplied(replay, miss.lacking)
            elif self._was_kept_from(replay):
                mended = self._relieved(replay)
            elif type(miss.got) is Count and type(miss.wanted) is Count:
                if stalled > 1 or replay.prompt is None:  # An answer is more often to blame.
                    mended = self._recounted(replay, miss.got, miss.wanted)
            elif type(miss.got) is Tag and type(miss.wanted) is Tag:
                mended = self._retagged(replay, miss.got, miss.wanted)
            elif miss.got and miss.wanted and _alike(miss.got, miss.wanted):
                got, wanted = pieces_in(miss.got), pieces_in(miss.wanted)
                mended = self._swapped(replay, guess, list(zip(got, wanted, strict=True)), True)
                mended = mended or self._redrawn(replay, got, wanted)
        return mended or self._second_thought(replay, stalled)

    def _supplied(self, replay: Replay, lack: Lack) -> Guess | None:
        """Give every hidden place what will be seen to leave it."""
        record, guess = self._record, replay.rethought
        places = [p for p in replay.table.view.places.values() if not p.shows(record.seat)]
        holds = {place.name: list(place.pieces) for place in places}
        needs = {name: Counter(record.held(replay.at, name)) for name in holds}
        needs[lack.place] |= Counter(lack.pieces)
        for name, held in holds.items():
            for piece in (needs[name] - Counter(held)).elements():
                if not (spare := list(Counter(held) - needs[name])):
                    break
                other = next((n for n in holds if n != name and piece in holds[n]), "")
                spare = [each for each in spare if each not in record.seen] or spare
                welcome = [each for each in spare if each not in self._bans[other]]
                given = self._random.choice(welcome or spare)
                if swapped := self._swapped(replay, guess, [(given, piece)], False):
                    guess, held[held.index(given)] = swapped, piece
                    if other:
                        holds[other][holds[other].index(piece)] = given
        return None if guess == replay.rethought else guess

    def _was_kept_from(self, replay: Replay) -> bool:
        """Did a hidden hand have to play something else, as when it could follow suit?"""
        prompt, miss = replay.prompt, replay.miss
        if prompt is None or prompt.place is None or miss is None or miss.lacking:
            return False
        moved, wanted = getattr(miss.got, "source", None), pieces_in(miss.wanted)
        hidden = not replay.table.view.places[prompt.place].shows(self._record.seat)
        return hidden and moved == prompt.place and not set(wanted) & set(prompt.pieces)

    def _relieved(self, replay: Replay) -> Guess | None:
        """Take away the pieces that a hidden hand would have had to play."""
        prompt, seen = replay.prompt, self._record.seen
        assert prompt is not None and prompt.place is not None
        banned = self._bans[prompt.place]
        banned.update(prompt.pieces)
        guess, where = replay.rethought, self._whereabouts(replay)
        shuffles = [each for each in replay.decisions if type(each) is Shuffle]
        others = [item for each in shuffles[-1:] for item in each.items if item not in banned]
        others = [item for item in others if item not in seen and where[item] != prompt.place]
        self._random.shuffle(others)
        for piece in prompt.pieces:
            others.sort(key=lambda other: piece not in self._bans[where[other]])
            if others:
                guess = self._swapped(replay, guess, [(piece, others.pop())], False) or guess
        return None if guess == replay.rethought else guess

    def _recounted(self, replay: Replay, got: Count, wanted: Count) -> Guess | None:
        """The first change to a counter shows what it held when the deal began."""
        guess, before = replay.rethought, self._record.events[: replay.at]
        changed = {event.name for event in before if type(event) is Count}
        if not self._record.dealt or got.name != wanted.name or got.name in changed:
            return None
        value = replay.counters.get(got.name, 0) + wanted.value - got.value
        return guess._replace(counters={**guess.counters, got.name: value})

    def _retagged(self, replay: Replay, got: Tag, wanted: Tag) -> Guess | None:
        """Change a piece whose tag is wrong, for one that has the wanted words in its name."""
        wrong = [at for at in (*got.tags, *wanted.tags) if got.tags.get(at) != wanted.tags.get(at)]
        places = replay.table.view.places
        if got.place != wanted.place or places[got.place].shows(self._record.seat):
            return None
        at = self._random.choice(wrong)
        words = set(words_in(wanted.tags.get(at, "")))
        hidden = (place.pieces for place in places.values() if not place.shows(self._record.seat))
        fitting = [piece for pieces in hidden for piece in pieces if words <= {*words_in(piece)}]
        if not fitting or at >= len(places[got.place]):
            return None
        pair = places[got.place].pieces[at], self._random.choice(fitting)
        return self._swapped(replay, replay.rethought, [pair], False)

    def _swapped(
        self, replay: Replay, guess: Guess, pairs: list[tuple[Piece, Piece]], seen: bool
    ) -> Guess | None:
        """In the last shuffle of them, each wanted piece takes the place of the one that came."""
        for index in reversed(range(len(replay.decisions))):
            shuffle = guess.decisions[index]
            if type(shuffle) is Shuffle:
                with suppress(LookupError):
                    order, settled = self._reordered(shuffle, pairs)
                    return guess.with_order(index, order, settled if seen else shuffle.settled)
        return None

    def _reordered(
        self, shuffle: Shuffle, pairs: list[tuple[Piece, Piece]]
    ) -> tuple[list[int], frozenset[int]]:
        order, items = list(shuffle.order), shuffle.items

        def position(piece: Piece, taken: Sequence[int]) -> int:
            free = [n for n in range(len(order)) if n not in taken]
            found = [n for n in free if items[order[n]] == piece]
            if type(piece) is Copy and piece.position in found:
                return piece.position
            found = found or [n for n in free if items[order[n]] in piece.split(":")]
            return self._random.choice([n for n in found if n not in shuffle.settled] or found)

        targets: list[int] = []
        for got, _ in pairs:
            targets.append(position(got, targets))
        for done, (target, (_, wanted)) in enumerate(zip(targets, pairs, strict=True)):
            if items[order[target]] != wanted:
                source = position(wanted, targets[:done])
                order[target], order[source] = order[source], order[target]
        return order, shuffle.settled.union(targets)

    def _redrawn(self, replay: Replay, got: Sequence[str], wanted: Sequence[str]) -> Guess | None:
        """Change a recent draw that gave something unwanted, to something that is wanted."""
        have, want = (Counter(words_in(" ".join(pieces))) for pieces in (got, wanted))
        unwanted, missing, decisions = have - want, want - have, list(replay.guess.decisions)
        for index in reversed(range(len(replay.decisions))):
            draw = decisions[index]
            if type(draw) is Draw and draw.items and self._random.random() < 0.8:
                words = ["".join(words_in(item)[-1:]) for item in draw.items]
                better = [n for n, word in enumerate(words) if word in missing]
                if better and words[draw.drawn] in unwanted:
                    decisions[index] = draw._replace(drawn=better[0])
                    return replay.guess._replace(decisions=tuple(decisions))
        return None

    def _second_thought(self, replay: Replay, stalled: int) -> Guess | None:
        """Decide something otherwise: the latest answer at first, and then further back."""
        guess, random = replay.guess, self._random
        free = [n for n, each in enumerate(replay.decisions) if getattr(each, "free", True)]
        if not free:
            return None
        answers = [n for n in free if type(guess.decisions[n]) is Said]
        index = free[-1 - min(len(free) - 1, int(random.expovariate(4 / (1 + stalled))))]
        if answers and random.random() * (2 + stalled) < 2:
            index = answers[-1]
        decision = guess.decisions[index]
        if type(decision) is Shuffle:
            return self._stirred_once(replay, guess, index, 1)
        decisions = list(guess.decisions)
        if type(decision) is Draw:
            decisions[index] = decision._replace(drawn=random.randrange(decision.size))
        elif type(decision) is Said:
            decisions[index] = decision.retracted()
            if decision.at >= replay.decisions[-1].at:
                del decisions[max(index, *answers) + 1 :]
        return guess._replace(decisions=tuple(decisions))

    # Stirring

    def _stirred(self) -> Guess | None:
        """The last world with some hidden things changed, or None if nothing is hidden."""
        replay, random = self._last, self._random
        guess = unchanged = replay.guess
        shuffles = [n for n, each in enumerate(guess.decisions) if type(each) is Shuffle]
        for index in shuffles[-2:]:
            guess = self._stirred_once(replay, guess, index, round(self._swaps))
        decisions = list(guess.decisions)
        for index, (each, after) in enumerate(pairwise(guess.decisions)):
            unseen = each.at == after.at and random.random() * 64 < self._swaps
            if unseen and type(each) is Said and each.free and each.seat != self._record.seat:
                decisions[index] = each.retracted()
        guess = guess._replace(decisions=tuple(decisions))
        return None if guess == unchanged else guess

    def _stirred_once(self, replay: Replay, guess: Guess, index: int, swaps: int) -> Guess:
        shuffle, seen = guess.decisions[index], self._record.seen
        assert type(shuffle) is Shuffle
        order, items, bans = list(shuffle.order), shuffle.outcome, self._bans
        copies, where = Counter(items), self._whereabouts(replay)
        known = {word for piece in seen for word in piece.split(":")} | seen
        free = [
            n
            for n, item in enumerate(items)
            if n not in shuffle.settled and (item not in known or copies[item] > 1)
        ]
        for _ in range(swaps if len(free) > 1 else 0):
            one, two = self._random.sample(free, 2)
            a, b = items[one], items[two]
            if a not in bans[where[b]] and b not in bans[where[a]]:
                order[one], order[two], items[one], items[two] = order[two], order[one], b, a
                where[a], where[b] = where[b], where[a]
        return guess.with_order(index, order, shuffle.settled)

    def _whereabouts(self, replay: Replay) -> defaultdict[Piece, str]:
        places = replay.table.view.places.values()
        return defaultdict(str, {piece: place.name for place in places for piece in place.pieces})


def _progress(replay: Replay) -> tuple[float, int]:
    """How much of the record is explained, and how nearly the next event is."""
    if (miss := replay.miss) is None:
        return inf, 0
    if type(miss.got) is Tag and type(miss.wanted) is Tag and miss.got.place == miss.wanted.place:
        return replay.at, 1 + len(miss.got.tags.items() & miss.wanted.tags.items())
    near = type(miss.got) is type(miss.wanted) and _spot(miss.got) == _spot(miss.wanted)
    return replay.at, near and (miss.got or miss.lacking) is not None


def _spot(event: Event | None) -> list[object]:
    if type(event) is Move and event.at is not None:  # Where it went may depend on what it was.
        return [event.source, event.at]
    return [getattr(event, name, None) for name in ("source", "target", "place", "at", "name")]


def _alike(got: Event, wanted: Event) -> bool:
    """Do they differ only in their pieces?"""
    return (
        type(got) is type(wanted)
        and _spot(got) == _spot(wanted)
        and len(pieces_in(got)) == len(pieces_in(wanted)) > 0
        and pieces_in(got) != pieces_in(wanted)
        and BACK not in pieces_in(wanted)
    )
