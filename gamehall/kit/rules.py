"""The base class that turns a rule book, written as a script, into a game."""

import inspect
import re
from collections.abc import Generator, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import count
from pathlib import Path
from typing import Any, ClassVar, NamedTuple, TypeVar

from twisted.plugin import IPlugin
from zope.interface import directlyProvides, implementer

from gamehall.kit.asking import Asking, Question, Reader
from gamehall.kit.chance import Chance
from gamehall.kit.events import End, Event, Pause
from gamehall.kit.interfaces import IGame, ITable
from gamehall.kit.options import Option, Settings
from gamehall.kit.pieces import Piece
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Robot
from gamehall.kit.tabletop import Tabletop
from gamehall.kit.view import Result

T = TypeVar("T")


class _FirstOf(NamedTuple):
    """Waits for any one of these prompts, and is sent its seat and the answer."""

    prompts: list[Prompt]


#: A part of the rules. It yields what it waits for, and is sent the answer.
Script = Generator[Prompt | list[Prompt] | Pause | _FirstOf, Any, T]

_shared_pause = lru_cache(maxsize=16)(Pause)


@implementer(ITable)
class Rules(Tabletop, Asking):
    """Subclass this with a `name` and a `play` script: the class is the game, an instance a table.

    The subclass's docstring is the rule book that players read.
    """

    name: ClassVar[str]
    title: ClassVar[str]
    rule_book: ClassVar[str] = ""
    version: int = 1
    #: Seats that always play together, so that people can be told before the game begins.
    partners: ClassVar[Sequence[Sequence[int]]] = ()
    seat_counts: ClassVar[Sequence[int]] = (2,)
    options: ClassVar[Sequence[Option]] = ()
    robots: ClassVar[Mapping[str, Robot]] = {}
    #: The robots' names, by the words that a player picks from, the easiest first.
    levels: ClassVar[Mapping[str, str]] = {}
    #: A few pieces that stand for the game in the lobby.
    emblem: ClassVar[Sequence[Piece]] = ()
    #: The images that its pieces name.
    art: ClassVar[Mapping[str, Path | bytes | str]] = {}
    #: Findings of `gamehall check` that are no fault, each with the reason.
    waivers: ClassVar[Mapping[str, str]] = {}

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
        super().__init__(settings["seats"])
        self.settings = settings
        self.chance = chance
        self.version = version
        self.prompts: dict[int, Prompt] = {}
        self.__script = self.play()
        if not isinstance(self.__script, Generator):
            raise TypeError("play must yield what it waits for, and be a def, not an async def")
        self.__readers: dict[int, Reader] = {}
        #: While several seats are asked: the replies so far, or the wait for the first of them.
        self.__several: dict[int, Any] | _FirstOf | None = None

    def play(self) -> Script[int | Iterable[int] | Result | None]:
        """The whole game, from laying out the table. Returns the seat or seats that won."""
        raise NotImplementedError(f"{type(self).__name__} needs a play method")

    @cached_property
    def first(self) -> int:
        """The seat that goes first, which at a table of two alternates with each new game."""
        return self.chance.first % len(self.seats)

    def deal_numbers(self) -> Iterator[int]:
        """1, 2, 3... for deals that each add one row to the score sheet.

        A robot that thinks ahead starts the script at the present deal, with the score and the
        counters as they then stood. Nothing else should be carried from one deal to the next.
        """
        return count(len(self.view.scores) + 1)

    # Waiting

    def pause(self, beats: float = 1) -> Pause:
        """Leave the table as it is for a moment, so that people can follow."""
        return _shared_pause(beats)

    def side_by_side(self, scripts: Iterable[Script[T]]) -> Script[list[T]]:
        """Run scripts that each ask their own seat, at that seat's pace. Pauses are skipped."""
        listed = list(scripts)
        asking: dict[int, Prompt] = {}
        results: dict[int, T] = {}

        def advance(at: int, reply: object) -> None:
            try:
                wanted = listed[at].send(reply)
                while isinstance(wanted, Pause):
                    wanted = next(listed[at])
            except StopIteration as end:
                results[at] = end.value
                asking.pop(at, None)
            else:
                if not isinstance(wanted, Prompt):
                    raise TypeError("a script that runs beside others yields one prompt at a time")
                asking[at] = wanted

        for at in range(len(listed)):
            advance(at, None)
        while asking:
            seat, reply = yield _FirstOf(list(asking.values()))
            advance(next(at for at, prompt in asking.items() if prompt.seat == seat), reply)
        return [results[at] for at in range(len(listed))]

    # Results, for `play` to return

    def ranked(self, values: Iterable[Any]) -> Result:
        """Rank the seats by these values, one for each, with the highest first. Ties share."""
        listed = list(values)
        if len(listed) != len(self.seats):
            raise ValueError("ranked takes a list with one value for each seat")
        ranks = tuple(1 + sum(other > value for other in listed) for value in listed)
        return Result(tuple(seat for seat in self.seats if ranks[seat] == 1), self.totals, ranks)

    def shared(self, won: bool) -> Result:
        """Everyone wins, or everyone loses."""
        return Result(tuple(self.seats) if won else (), self.totals, (), "won" if won else "lost")

    # ITable

    def answer(self, seat: int, answer: Sequence[str]) -> list[Event]:
        prompt = self.prompts.get(seat)
        if prompt is None:
            raise Refusal("it is not your turn")
        held = () if prompt.place is None else self.view.places[prompt.place].pieces
        checked = prompt.check(answer, held)
        reply: object
        if seat in self.__readers:
            reply = self.__readers[seat](checked)
            del self.__readers[seat]
        else:
            reply = checked[0] if len(checked) == 1 else checked
        del self.prompts[seat]
        several = self.__several
        if several is None:
            return self.__run(reply)
        if isinstance(several, _FirstOf):
            reply = seat, reply
        else:
            several[seat] = reply
            if self.prompts:
                return []
            reply = list(several.values())
        self.__several, self.prompts, self.__readers = None, {}, {}
        return self.__run(reply)

    def resume(self) -> list[Event]:
        if self.prompts or self.view.result is not None:
            raise Refusal("the table is not paused")
        return self.__run(None)

    def _drop_script(self) -> None:
        """An unfinished script and its table hold each other, and would wait for the collector."""
        self.__readers.clear()
        self.__several = None
        with suppress(Exception):
            self.__script.close()

    def __run(self, reply: object) -> list[Event]:
        try:
            wanted = self.__script.send(reply)
        except StopIteration as end:
            self.emit(End(self.__result(end.value)))
        except Refusal as error:
            # The script is dead, so this must not pass for a refusal that changed nothing.
            raise RuntimeError(f"the script raised a refusal: {error}") from error
        else:
            if type(wanted) is Prompt:
                self.prompts[wanted.seat] = wanted
            elif isinstance(wanted, Pause):
                self.emit(wanted)
            elif isinstance(wanted, Prompt):
                self.__ask([wanted])
            elif isinstance(wanted, _FirstOf):
                self.__ask(wanted.prompts)
                self.__several = wanted
            else:
                self.__ask(wanted)
                self.__several = dict.fromkeys(self.prompts)
        happened, self._unreported = self._unreported, []
        return happened

    def __ask(self, prompts: list[Prompt]) -> None:
        if isinstance(prompts, Generator):
            raise TypeError("write `yield from` before a script, and put several prompts in a list")
        if not isinstance(prompts, list) or not prompts:
            raise TypeError(f"yield a prompt, a list of prompts or a pause, not {prompts!r}")
        for prompt in prompts:
            if prompt.seat in self.prompts:
                raise ValueError("a seat can be asked only one thing at a time")
            if isinstance(prompt, Question) and prompt.read is not None:
                self.__readers[prompt.seat] = prompt.read
                prompt = prompt.prompt()
            self.prompts[prompt.seat] = prompt

    def __result(self, returned: int | Iterable[int] | Result | None) -> Result:
        if isinstance(returned, Result):
            return returned
        winners = [returned] if isinstance(returned, int) else returned or ()
        return Result(tuple(sorted(winners)), self.totals)
