"""The things that a script can ask a seat for."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

from msgspec import structs

from gamehall.kit.pieces import Piece
from gamehall.kit.places import Place, Spot, Where
from gamehall.kit.prompts import Answer, Number, Prompt, Way
from gamehall.kit.refusal import Refusal
from gamehall.kit.words import name_of

#: Turns a checked answer into what the script is given. It may still raise `Refusal`.
Reader = Callable[[Answer], object]
Asked = TypeVar("Asked", Prompt, list[Prompt])

LONGEST_LINE = 500


class Offer(NamedTuple):
    """A way to answer, and what the script is then given."""

    way: Way
    value: object


Choices = str | Offer | Iterable[str | Offer]


class Question(Prompt, frozen=True, gc=True):
    """A prompt on its way from a script to its table, which keeps the reader to itself."""

    read: Reader | None = None

    def prompt(self) -> Prompt:
        return Prompt(*structs.astuple(self)[:-1])


def way(
    choice: str,
    *presses: Place | Spot | int,
    value: object = ...,
    button: str = "",
    preview: str = "",
    any_order: bool = False,
) -> Offer:
    """A choice that is made by pressing places, pieces, cells or seats, one after another.

    The script is given `value`, which is the choice unless it is stated.
    """
    made = Way(choice, tuple(map(_spot, presses)), button, preview, any_order)
    return Offer(made, choice if value is ... else value)


class Asking:
    """Yield one of these, or a list of them to ask several seats at once."""

    def pick(
        self,
        seat: int,
        place: Place,
        pieces: Iterable[Piece],
        text: str = "Your turn",
        *,
        why: str = "",
        count: int = 1,
        instead: Choices = (),
        to: int | None = None,
    ) -> Prompt:
        """Ask for one of these pieces, or for a tuple of `count`, or for a choice `instead`."""
        offered = tuple(pieces)
        if not place.shows(seat):
            _require_shown(seat, place, offered)
        prompt = Prompt(seat, text, place.name, offered, why, count, (), to)
        return _with(prompt, instead) if instead else prompt

    def pick_some(
        self,
        seat: int,
        place: Place,
        pieces: Iterable[Piece],
        text: str = "Your turn",
        *,
        least: int = 1,
        most: int | None = None,
        button: str = "",
        why: str = "",
        instead: Choices = (),
    ) -> Prompt:
        """Ask for from `least` to `most` of these pieces, which come back as a tuple."""
        offered = tuple(pieces)
        most = len(offered) if most is None else min(most, len(offered))
        if not 0 <= least <= most or not most:
            raise ValueError(
                f"there is no picking from {least} to {most} of {len(offered)} pieces:"
                " ask only when there is something to pick, or else use `choose`"
            )
        if not place.shows(seat):
            _require_shown(seat, place, offered)
        prompt = Prompt(seat, text, place.name, offered, why, max(1, least), button=button)
        return _with(structs.replace(prompt, least=least, most=most), instead, tuple)

    def pick_order(
        self,
        seat: int,
        place: Place,
        pieces: Iterable[Piece],
        text: str = "Put these in order",
        *,
        count: int | None = None,
        button: str = "",
        instead: Choices = (),
    ) -> Prompt:
        """Ask for all these pieces, or `count` of them, as a tuple in the order picked."""
        offered = tuple(pieces)
        count = len(offered) if count is None else count
        if not 0 < count <= len(offered):
            raise ValueError(f"there is no putting {count} of {len(offered)} pieces in order")
        if not place.shows(seat):
            _require_shown(seat, place, offered)
        prompt = Prompt(seat, text, place.name, offered, count=count, ordered=True, button=button)
        return _with(prompt, instead, tuple)

    def choose(
        self, seat: int, choices: Choices, text: str = "Your turn", *, why: str = ""
    ) -> Prompt:
        """Ask for one of these strings or ways."""
        listed = [choices] if isinstance(choices, Offer) else list(choices)
        return _with(Prompt(seat, text, why=why), listed)

    def pick_cell(
        self,
        seat: int,
        board: Place,
        cells: Iterable[Where],
        text: str = "Your turn",
        *,
        why: str = "",
        instead: Choices = (),
    ) -> Prompt:
        """Ask for one of these cells, which comes back as (x, y)."""
        ways = [way(board.name_of(at), board.at(at), value=board.cell(at)) for at in cells]
        return _one_of(Prompt(seat, text, why=why), "cell", ways, instead)

    def pick_column(
        self,
        seat: int,
        board: Place,
        columns: Iterable[int],
        text: str = "Your turn",
        *,
        why: str = "",
        instead: Choices = (),
    ) -> Prompt:
        ways = [way(str(x + 1), board.column(x), value=x) for x in columns]
        return _one_of(Prompt(seat, text, why=why), "column", ways, instead)

    def pick_route(
        self,
        seat: int,
        board: Place,
        routes: Mapping[str, Iterable[Where]],
        text: str = "Your turn",
        *,
        why: str = "",
        instead: Choices = (),
    ) -> Prompt:
        """Ask for one of these routes, pressed cell by cell. Its name comes back."""
        ways = [way(name, *map(board.at, cells)) for name, cells in routes.items()]
        return _one_of(Prompt(seat, text, why=why), "route", ways, instead)

    def pick_seat(
        self,
        seat: int,
        seats: Iterable[int],
        text: str = "Pick a player",
        *,
        why: str = "",
        instead: Choices = (),
    ) -> Prompt:
        ways = [way(name_of(other), other, value=other) for other in seats]
        return _one_of(Prompt(seat, text, why=why), "seat", ways, instead)

    def ask_number(
        self,
        seat: int,
        numbers: range,
        text: str = "How many?",
        *,
        button: str = "",
        named: Mapping[str, int] | None = None,
        instead: Choices = (),
    ) -> Prompt:
        """Ask for a number in this range. Those of `named` that are in it get a button each."""
        if not numbers or numbers.step < 0:
            raise ValueError(
                f"{numbers} has no number to count up through: its end is left out, so write"
                " range(least, most + 1), and use `choose` when no number may be given"
            )
        quick = {name: value for name, value in (named or {}).items() if value in numbers}
        number = Number(numbers[0], numbers[-1], numbers.step, quick)
        listed = sorted({number.least, number.most, *quick.values()})
        if not quick:
            listed = sorted({*listed, *numbers[:: -(-len(numbers) // 6)]})
        prompt = Prompt(seat, text, number=number, button=button)
        offers = [*_each(instead), *(way(str(value), value=value) for value in listed)]
        return _with(prompt, offers, lambda answer: int(answer[0]))

    def ask_text(
        self,
        seat: int,
        text: str,
        default: str,
        *,
        most: int = 40,
        test: Callable[[str], str | None] | None = None,
        button: str = "",
        instead: Choices = (),
    ) -> Prompt:
        """Ask for a line of text. `test` returns its objection to a line, if it has one.

        A client that cannot write, such as a simple robot, answers with the default.
        """
        if not 0 < len(default) <= most <= LONGEST_LINE:
            raise ValueError(f"give a default that fits in `most`, which is up to {LONGEST_LINE}")
        if test is not None and (objection := test(default)):
            raise ValueError(f"the default must pass the test, which says: {objection}")

        def read(answer: Answer) -> str:
            if test is not None and (objection := test(answer[0])):
                raise Refusal(objection, "illegal")
            return answer[0]

        prompt = Prompt(seat, text, writing=most, button=button)
        return _with(prompt, [default, *_each(instead)], read)

    def confirm(self, seat: int, choice: str) -> Prompt:
        """Wait for a seat's client to say so, which a browser does without troubling its player."""
        return Prompt(seat, choice, choices=(choice,), automatic=True)

    def secretly(self, asked: Asked) -> Asked:
        """The same prompt or prompts, but nobody else learns who is asked, or how many are."""
        if isinstance(asked, Prompt):
            return structs.replace(asked, secret=True)
        return [structs.replace(prompt, secret=True) for prompt in asked]


def simply(answer: Answer) -> str | Answer:
    return answer[0] if len(answer) == 1 else answer


def _with(prompt: Prompt, choices: Choices, otherwise: Reader = simply) -> Prompt:
    """The prompt with these choices. Any other answer is read by `otherwise`."""
    values: dict[str, Any] = {}
    ways = []
    offers = _each(choices)
    if otherwise is simply and not any(isinstance(offer, Offer) for offer in offers):
        return structs.replace(prompt, choices=tuple(offers))
    for offer in offers:
        if isinstance(offer, Offer):
            values.setdefault(offer.way.choice, offer.value)
            ways += [offer.way] if offer.way.presses else []
        else:
            values.setdefault(offer, offer)
    if not values.keys().isdisjoint(prompt.pieces):
        raise ValueError("a choice has the name of a piece that may be picked: rename the choice")

    def read(answer: Answer) -> object:
        return values[answer[0]] if len(answer) == 1 and answer[0] in values else otherwise(answer)

    question = Question(*structs.astuple(prompt))
    return structs.replace(question, choices=tuple(values), ways=tuple(ways), read=read)


def _one_of(prompt: Prompt, thing: str, ways: list[Offer], instead: Choices) -> Prompt:
    if not (offers := [*ways, *_each(instead)]):
        raise ValueError(f"there is no {thing} to pick: test for that first, or give an `instead`")
    return _with(prompt, offers)


def _each(choices: Choices) -> list[str | Offer]:
    return [choices] if isinstance(choices, str | Offer) else list(choices)


def _spot(press: Place | Spot | int) -> Spot:
    if isinstance(press, Spot):
        return press
    if isinstance(press, Place):
        return Spot(press.name)
    if isinstance(press, int):
        return Spot(seat=press)
    raise TypeError("press a place, a seat, place.piece(...), place.at(...) or board.column(...)")


def _require_shown(seat: int, place: Place, pieces: Sequence[Piece]) -> None:
    if not place.shown or not set(pieces) <= set(place.shown.values()):
        raise ValueError(
            f"seat {seat} cannot see {place.name}, so it cannot pick from it by name:"
            " offer positions, with choose and way(name, place.at(position))"
        )
