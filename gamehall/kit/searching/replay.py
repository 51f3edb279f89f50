"""Plays a game's rules again from a guess, and sees how much of a seat's record that explains.

A script cannot be copied, so this is the only way to come by a table to think ahead on.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import partial
from math import inf
from random import Random
from typing import Any, NamedTuple, TypeVar

from gamehall.kit.chance import Chance
from gamehall.kit.events import Deal, Event, Lay, Pause, Score, seen_by
from gamehall.kit.interfaces import IGame
from gamehall.kit.pieces import BACK, Piece
from gamehall.kit.places import Place
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.searching.guess import Copy, Decision, Draw, Guess, Said, Shuffle
from gamehall.kit.searching.playing import Budget, Dice
from gamehall.kit.searching.record import Record, words_in
from gamehall.kit.tabletop import Tabletop

T = TypeVar("T")
D = TypeVar("D", Shuffle, Draw, Said)

#: The most answers of one prompt that are considered, and the most items of a draw that are named.
MOST_ANSWERS, MOST_NAMED = 300, 64


class Miss(Exception):
    """The replay has parted from the record."""

    def __init__(
        self,
        got: Event | None = None,
        wanted: Event | None = None,
        lacking: "Lack | None" = None,
    ) -> None:
        self.got, self.wanted, self.lacking = got, wanted, lacking


class Lack(NamedTuple):
    """A hidden place does not hold what is about to be seen leaving it."""

    place: str
    pieces: Sequence[Piece]


class Replay(Chance):
    """It is also its table's chance, which falls as guessed until the record is explained."""

    def __init__(
        self, game: IGame, record: Record, guess: Guess, random: Random, budget: Budget
    ) -> None:
        self.record, self.random, self._guess, self._budget = record, random, guess, budget
        #: How many of the record's events are explained, and how many steps were worded otherwise.
        self.at = self.reworded = 0
        #: What each counter held when the deal began.
        self.counters: dict[str, int] = {}
        self.decisions: list[Decision] = []
        self.miss: Miss | None = None
        #: The last prompt that was answered.
        self.prompt: Prompt | None = None
        self.asked_first = False
        self._likely: list[str] | None = None
        self._deals_to_come = self._sure = 0
        #: Where chance comes from before the record's deal, and after the record's end.
        self.dice: Dice | None = None
        self.table = game.table(record.turn.settings, self, game.version)
        self._set_the_scene()

    @property
    def guess(self) -> Guess:
        """The guess as it was played, and then whatever of it was not reached."""
        rest = self._guess.decisions[len(self.decisions) :] if self.miss else ()
        return self._guess._replace(decisions=(*self.decisions, *rest))

    @property
    def rethought(self) -> Guess:
        """The guess, but with the answers that have yet to explain anything left open."""
        guess = self.guess
        decisions = (
            Said(each.at, each.seat, None) if type(each) is Said and each.at >= self._sure else each
            for each in guess.decisions
        )
        return guess._replace(decisions=tuple(decisions))

    def run(self) -> "Replay":
        """Go on until the seat is asked what it is now asked, or else note the `miss`."""
        try:
            self._compare(self._reach_the_deal(self._budget.left), strictly=False)
            record, table = self.record, self.table
            while self.at < len(record.events) or not record.is_now(table.prompts.get(record.seat)):
                self._likely = None
                if table.view.result is not None or not self._budget.spend(1.5):
                    raise Miss
                if table.prompts:
                    self._compare(self._answer(), strictly=True)
                else:
                    self._compare(table.resume(), strictly=False)
        except Miss as miss:
            self.miss = miss.with_traceback(None)
        except Exception:  # Rules may well fail in a game that could never have come about.
            self.miss = Miss()
        return self

    def rerun(self) -> "Replay":
        """Come to the same position as a guess that is known to be good, checking nothing."""
        self._reach_the_deal(inf)
        table, decisions = self.table, self._guess.decisions
        while len(self.decisions) < len(decisions) or not table.prompts:
            self._budget.spend()
            if table.prompts:
                self.decisions.append(said := decisions[len(self.decisions)])
                assert type(said) is Said and said.answer is not None
                table.answer(said.seat, said.answer)
            else:
                table.resume()
        return self

    # The start

    def _set_the_scene(self) -> None:
        table, start = self.table, self._guess.start
        if not isinstance(table, Tabletop):
            return
        if start.as_seen:
            table.lay = partial(self._lay_as_seen, table)  # type: ignore[method-assign]
        if self.record.dealt:
            self.dice, self._deals_to_come = Dice(Random(0)), start.skipped + 1
            table.new_deal = partial(self._new_deal, table)  # type: ignore[method-assign]
            if not start.skipped:
                self._restore_the_score()

    def _lay_as_seen(self, table: Tabletop, place: Place, pieces: Any) -> None:
        if not self.at and place.seen == "all":
            lays = (event for event in self.record.events if type(event) is Lay)
            pieces = next((lay.pieces for lay in lays if lay.place == place.name), pieces)
        type(table).lay(table, place, pieces)

    def _new_deal(self, table: Tabletop) -> None:
        type(table).new_deal(table)
        self._deals_to_come -= 1
        if self._deals_to_come > 0:
            table.view.totals = (0,) * len(table.seats)
        elif self._deals_to_come == 0:
            self.dice = None
            self._restore_the_score()
            for name, counter in table.view.counters.items():
                counter.value = self.counters[name] = self._guess.counters.get(name, counter.value)

    def _restore_the_score(self) -> None:
        view, now = self.table.view, self.record.turn.view
        since = [event.points for event in self.record.events if type(event) is Score]
        rows = len(now.scores) - len(since)
        view.scores, view.score_notes = now.scores[:rows], now.score_notes[:rows]
        view.totals = tuple(
            total - sum(row[seat] for row in since) for seat, total in enumerate(now.totals)
        )

    def _reach_the_deal(self, steps: float) -> list[Event]:
        """Play at random until the record's deal begins, and report what has happened in it."""
        told: list[Event] = []
        while self.dice is not None:
            self._budget.spend()
            if (steps := steps - 1) < 0:
                raise Miss
            told = self.dice.step(self.table)
        return told[max((n for n, each in enumerate(told) if type(each) is Deal), default=0) :]

    # Answers

    def _answer(self) -> list[Event]:
        table, record = self.table, self.record
        said = self._guessed(Said)
        if said is not None and said.answer is not None and said.seat in table.prompts:
            self.prompt = table.prompts[said.seat]
            self._require_held(self.prompt)
            self.decisions.append(said)
            try:
                return table.answer(said.seat, said.answer)
            except Refusal:
                self.decisions.pop()
        waiting = record.is_now(table.prompts.get(record.seat)) and self._ends_soon()
        seat = min(table.prompts, key=lambda seat: (waiting and seat == record.seat, seat))
        self.prompt = prompt = table.prompts[seat]
        self._require_held(prompt)
        self._budget.spend(3)
        answers = record.likely_answers(self.at, prompt, table.view, MOST_ANSWERS)
        if prompt.place and BACK in record.next_to_leave(self.at, prompt.place):
            answers.insert(0, tuple(prompt.sample(self.random)))
        tried = said.tried if said is not None and said.seat == seat else frozenset()
        if not (fresh := [answer for answer in answers if answer not in tried]):
            fresh, tried = answers, frozenset()
        self.decisions.append(Said(self.at, seat, fresh[0], tried, len(answers) > 1))
        return table.answer(seat, fresh[0])

    def _ends_soon(self) -> bool:
        """Nothing more is seen to happen to this seat, so its open prompt is the present one."""
        mine = {n for n, p in self.table.view.places.items() if p.owner == self.record.seat}
        rest = self.record.events[self.at :]
        return not any(getattr(event, "place", None) in list(mine) for event in rest)

    def _require_held(self, prompt: Prompt) -> None:
        record, places = self.record, self.table.view.places
        move = record.next_move(self.at)
        leaving = [(move.source, move.pieces)] if move and move.at is None else []
        if prompt.place and not prompt.choices:
            leaving.append((prompt.place, record.next_to_leave(self.at, prompt.place)))
        for name, pieces in leaving:
            place = places.get(name or "")
            if place is None or BACK in pieces or place.shows(record.seat):
                continue
            if any(piece not in place.pieces for piece in pieces):
                raise Miss(lacking=Lack(place.name, pieces))

    def _compare(self, happened: list[Event], strictly: bool) -> None:
        """Words may differ, unless they are all that an answer has to show for itself."""
        record, at = self.record, self.at
        told, gists, end = record.events, record.gists, len(record.events)
        firm = loose = False
        for event in seen_by(record.seat, happened, self.table.view.places):
            if at < end and told[at] == event:
                firm = firm or (gists[at] is not None and type(event) is not Pause)
                at += 1
            elif (gist := record.gist(event)) is None:
                loose = True
                if at < end and type(told[at]) is type(event):
                    if getattr(event, "seat", None) != getattr(told[at], "seat", None):
                        raise Miss
                    at += 1
            else:
                while at < end and gists[at] is None:
                    at, loose = at + 1, True
                if at == end or gists[at] != gist:
                    self.at = at
                    raise Miss(event, told[at] if at < end else None)
                at, firm = at + 1, firm or type(event) is not Pause
        if loose and strictly and not firm:
            raise Miss
        self.at, self._sure, self.reworded = at, at, self.reworded + loose

    # Chance

    @property
    def first(self) -> int:
        self.asked_first = True
        return self._guess.start.first

    def below(self, limit: int) -> int:
        return self.choice(range(limit))

    def choice(self, items: Sequence[T]) -> T:
        if self.dice is not None:
            return self.dice.choice(items)
        draw = self._guessed(Draw)
        if draw is None or draw.size != len(items):
            names = tuple(map(str, items)) if len(items) <= MOST_NAMED else ()
            draw = Draw(self.at, len(items), names, self._likeliest(names, len(items)))
        self.decisions.append(draw)
        return items[draw.drawn]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        if self.dice is not None:
            return self.dice.shuffled(items)
        pile = list(items)
        names, shuffle = tuple(map(str, pile)), self._guessed(Shuffle)
        if shuffle is None or len(shuffle.items) != len(pile):
            shuffle = Shuffle(self.at, names, self._likeliest_order(names))
        self.decisions.append(shuffle._replace(items=names))
        outcome: list[Any] = [pile[n] for n in shuffle.order]
        if len(set(names)) < len(names):
            outcome = [Copy.of(item, position) for position, item in enumerate(outcome)]
        return outcome

    def _guessed(self, kind: type[D]) -> D | None:
        decisions, count = self._guess.decisions, len(self.decisions)
        found = decisions[count] if count < len(decisions) else None
        return found if isinstance(found, kind) else None

    def _likeliest(self, names: Sequence[str], size: int) -> int:
        if self._likely is None:
            self._likely = self.record.likely_draws(self.at, self.table.view)
        named = {words[-1]: n for n, name in enumerate(names) if (words := words_in(name))}
        for at, word in enumerate(self._likely):
            if word in named:
                del self._likely[at]
                return named[word]
        return self.random.randrange(size)

    def _likeliest_order(self, names: Sequence[str]) -> tuple[int, ...]:
        """Most games deal from the top, in the order that the seat is told of."""
        rest = self.random.sample(range(len(names)), len(names))
        move = self.record.next_move(self.at)
        seen = move.pieces if move and move.source else ()
        wanted = [*(seen or self.record.arrivals(self.at, self.table.view))][: len(names)]
        left, placed = Counter(names), dict[int, int]()
        for position, piece in enumerate(wanted):
            if left[piece]:
                left[piece] -= 1
                placed[position] = rest.pop(
                    next(n for n, i in enumerate(rest) if names[i] == piece)
                )
        return tuple(placed[n] if n in placed else rest.pop() for n in range(len(names)))
