"""The base class that turns a rule book, written as a script, into a game."""

import inspect
import re
import sys
from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, ClassVar, TypeVar

from twisted.plugin import IPlugin
from zope.interface import directlyProvides, implementer

from gamehall.kit import events
from gamehall.kit.chance import Chance
from gamehall.kit.events import Event, Pause
from gamehall.kit.interfaces import IGame, ITable
from gamehall.kit.options import Option, Settings
from gamehall.kit.pieces import Piece, in_order
from gamehall.kit.prompts import Answer, Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Robot
from gamehall.kit.view import Place, Result, Seen, Shape, View

T = TypeVar("T")

#: A part of the rules. It yields what it waits for, and is sent the answer.
Script = Generator[Prompt | list[Prompt] | Pause, Any, T]

# A table remembers its deal's events for robots. They never change, so tables share the usual ones.
_shared_move = lru_cache(maxsize=2048)(events.Move)
_shared_gather = lru_cache(maxsize=256)(events.Gather)
_shared_pause = lru_cache(maxsize=16)(Pause)


def _several(items: str | Iterable[str]) -> tuple[str, ...]:
    return (items,) if isinstance(items, str) else tuple(items)


@implementer(ITable)
class Rules:
    """Subclass this with a `name` and a `play` script: the class is the game, an instance a table.

    The subclass's docstring is the rule book that players read.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    rule_book: ClassVar[str] = ""
    version: int = 1
    seat_counts: ClassVar[Sequence[int]] = (2,)
    options: ClassVar[Sequence[Option]] = ()
    robots: ClassVar[Mapping[str, Robot]] = {}

    def __init_subclass__(cls) -> None:
        if "name" in vars(cls):
            cls.title = vars(cls).get("title") or re.sub("[-_]", " ", str(cls.name)).title()
            written = inspect.cleandoc(cls.__doc__ or "")
            cls.rule_book = vars(cls).get("rule_book") or written or cls.rule_book
            directlyProvides(cls, IGame, IPlugin)

    @classmethod
    def table(cls, settings: Settings, chance: Chance, version: int) -> ITable:
        return cls(settings, chance, version)

    def __init__(self, settings: Settings, chance: Chance, version: int) -> None:
        self.settings = settings
        self.chance = chance
        self.version = version
        self.seats = range(settings["seats"])
        self.view = View(totals=(0,) * len(self.seats))
        self.prompts: dict[int, Prompt] = {}
        self.__script = self.play()
        if not isinstance(self.__script, Generator):
            raise TypeError("play must yield what it waits for, and be a def, not an async def")
        self.__events: list[Event] = []
        self.__together: dict[int, Any] | None = None

    def play(self) -> Script[int | Iterable[int] | None]:
        """The whole game, from laying out the table. Returns the seat or seats that won."""
        raise NotImplementedError(f"{type(self).__name__} needs a play method")

    # Laying out the table

    def place(
        self,
        name: str,
        shape: Shape = "row",
        seen: Seen = "all",
        *,
        owner: int | None = None,
        label: str = "",
        columns: int = 0,
    ) -> Place:
        """A new place in the middle of the table, or in front of its owner."""
        name = name if owner is None else sys.intern(f"{name}.{owner}")
        if name in self.view.places:
            raise ValueError(f"there is already a place called {name}")
        self.emit(events.Open(Place(name, shape, seen, owner, label, columns)))
        return self.view.places[name]

    def places(
        self, name: str, shape: Shape = "row", seen: Seen = "all", *, label: str = ""
    ) -> list[Place]:
        """A place for each seat, called "name.0" and so on."""
        return [self.place(name, shape, seen, owner=seat, label=label) for seat in self.seats]

    def clockwise_from(self, first: int) -> list[int]:
        return [*self.seats[first:], *self.seats[:first]]

    def teams(self, *teams: Iterable[int]) -> None:
        """Say which seats play together."""
        self.emit(events.Teams(tuple(map(tuple, teams))))

    # Things that happen

    def emit(self, event: Event) -> None:
        event.apply(self.view)
        self.__events.append(event)

    def new_deal(self) -> None:
        """Empty every place and wipe the notes."""
        self.emit(events.Deal())

    def move(
        self, pieces: Piece | Iterable[Piece], source: Place | None, target: Place | None
    ) -> None:
        """Move a piece or several. None stands for the box, where pieces come from and go to."""
        start = None if source is None else source.name
        end = None if target is None else target.name
        if isinstance(pieces, str):
            self.emit(_shared_move(start, end, (pieces,)))
        else:
            self.emit(events.Move(start, end, tuple(pieces)))

    def lay(self, place: Place, pieces: Piece | Iterable[Piece]) -> None:
        """Replace all that a place holds."""
        laid = _several(pieces)
        self.emit(events.Lay(place.name, tuple(in_order(laid)) if place.shape == "hand" else laid))

    def replace(self, place: Place, old: Piece, new: Piece) -> None:
        """Put a piece where another lies, such as a mark on a cell."""
        pieces = list(place)
        pieces[pieces.index(old)] = new
        self.lay(place, pieces)

    def mark(self, place: Place, pieces: Piece | Iterable[Piece]) -> None:
        self.emit(events.Mark(place.name, _several(pieces)))

    def gather(self, sources: Iterable[Place], target: Place) -> None:
        """Sweep up all that lies in some public places."""
        names = []
        for source in sources:
            if source.seen != "all":
                raise ValueError(f"{source.name} is not public: move its pieces instead")
            names.append(source.name)
        self.emit(_shared_gather(tuple(names), target.name))

    def say(self, text: str, seat: int | None = None) -> None:
        """Tell everyone something. With a seat, the text follows that player's name."""
        self.emit(events.Say(text, seat))

    def note(self, text: str, seat: int | None = None) -> None:
        """Leave public words beside a seat, or as the table's caption."""
        self.emit(events.Note(text, seat))

    def score(self, points: Iterable[int]) -> None:
        """Add a row, by seat, to the score sheet."""
        row = tuple(points)
        if isinstance(points, dict) or len(row) != len(self.seats):
            raise ValueError("score takes a list of points, with one number for each seat")
        totals = tuple(old + new for old, new in zip(self.totals, row, strict=True))
        self.emit(events.Score(row, totals))

    @property
    def totals(self) -> tuple[int, ...]:
        return self.view.totals

    # Things to yield. Yield a list of prompts to ask several seats at once.

    def pick(
        self,
        seat: int,
        place: Place,
        pieces: Iterable[Piece],
        text: str = "Your turn",
        *,
        why: str = "",
        count: int = 1,
        instead: str | Iterable[str] = (),
        to: int | None = None,
    ) -> Prompt:
        """Ask for one of these pieces, or for a tuple of `count`, or for a choice `instead`."""
        if not place.shows(seat):
            raise ValueError(f"seat {seat} cannot see {place.name}, so it cannot pick from it")
        choices = _several(instead) if instead else ()
        return Prompt(seat, text, place.name, tuple(pieces), why, count, choices, to)

    def choose(self, seat: int, choices: Iterable[str], text: str = "Your turn") -> Prompt:
        return Prompt(seat, text, choices=tuple(choices))

    def confirm(self, seat: int, choice: str) -> Prompt:
        """Wait for a seat's client to say so, which a browser does without troubling its player."""
        return Prompt(seat, choice, choices=(choice,), automatic=True)

    def pause(self, beats: float = 1) -> Pause:
        """Leave the table as it is for a moment, so that people can follow."""
        return _shared_pause(beats)

    # ITable

    def answer(self, seat: int, answer: Sequence[str]) -> list[Event]:
        prompt = self.prompts.get(seat)
        if prompt is None:
            raise Refusal("it is not your turn")
        held = () if prompt.place is None else self.view.places[prompt.place].pieces
        checked = prompt.check(answer, held)
        reply: str | Answer = checked[0] if len(checked) == 1 else checked
        del self.prompts[seat]
        if self.__together is None:
            return self.__run(reply)
        self.__together[seat] = reply
        if self.prompts:
            return []
        replies, self.__together = list(self.__together.values()), None
        return self.__run(replies)

    def resume(self) -> list[Event]:
        if self.prompts or self.view.result is not None:
            raise Refusal("the table is not paused")
        return self.__run(None)

    def _drop_script(self) -> None:
        """An unfinished script and its table hold each other, and would wait for the collector."""
        with suppress(Exception):
            self.__script.close()

    def __run(self, reply: object) -> list[Event]:
        try:
            wanted = self.__script.send(reply)
        except StopIteration as end:
            winners = [end.value] if isinstance(end.value, int) else end.value or ()
            self.emit(events.End(Result(tuple(sorted(winners)), self.totals)))
        except Refusal as error:
            # The script is dead, so this must not pass for a refusal that changed nothing.
            raise RuntimeError(f"the script raised a refusal: {error}") from error
        else:
            if isinstance(wanted, Prompt):
                self.prompts[wanted.seat] = wanted
            elif isinstance(wanted, Pause):
                self.emit(wanted)
            else:
                self.__ask_together(wanted)
        happened, self.__events = self.__events, []
        return happened

    def __ask_together(self, prompts: list[Prompt]) -> None:
        if isinstance(prompts, Generator):
            raise TypeError("write `yield from` before a script, and put several prompts in a list")
        if not isinstance(prompts, list) or not prompts:
            raise TypeError(f"yield a prompt, a list of prompts or a pause, not {prompts!r}")
        self.prompts = {prompt.seat: prompt for prompt in prompts}
        if len(self.prompts) < len(prompts):
            raise ValueError("a seat can be asked only one thing at a time")
        self.__together = dict.fromkeys(self.prompts)
