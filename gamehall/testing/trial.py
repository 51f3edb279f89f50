"""One random game, with every promise of `ITable` tested along the way."""

import time
import traceback
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from random import Random
from typing import get_args

import msgspec

from gamehall.kit import IGame, Place, Prompt, Refusal, Robot, Settings, Turn
from gamehall.kit.events import Event, Note, Open, Say
from gamehall.kit.general import robot_of
from gamehall.kit.match import Diverged, Match, Step
from gamehall.kit.places import Seen, Shape
from gamehall.kit.robots import consult, is_instant
from gamehall.testing import appearance
from gamehall.testing.onlooker import Onlooker
from gamehall.testing.position import Move, seed_bytes
from gamehall.testing.problems import WARNINGS, Fault, Kind, Problem, Waivers
from gamehall.testing.source import hiding
from gamehall.testing.twins import differences
from gamehall.testing.watchdog import watchdog

_EVENT = msgspec.json.Decoder(Event)
_PROMPT = msgspec.json.Decoder(Prompt)
_MACHINERY = (str(Path(__file__).parent), str(Path(__file__).parent.with_name("kit")))


class Trial:
    """The seed settles the deal and every answer, so the same trial always goes the same way."""

    MOST_STEPS = 20_000
    #: Random play may seldom do what ends a game, so after this many steps a robot takes over.
    RANDOM_STEPS = 1000
    STEP_SECONDS = 10.0
    #: Wrong answers are tried at every early step, and then now and again.
    EARLY_STEPS, LATER_SHARE = 20, 0.05
    ROBOT_STEPS = 80
    #: Far more than an instant robot promises, so that a slow machine is no fault.
    INSTANT_SECONDS = 0.02

    def __init__(self, game: IGame, settings: Settings, seed: int, waivers: Waivers) -> None:
        self.game, self.settings, self.seed = game, settings, seed
        #: The first of each kind.
        self.warnings: dict[Kind, Problem] = {}
        self._waivers = waivers
        # A robot that thinks is slow to play a whole game, so any other is better for that.
        self._finisher = min(game.robots, key=lambda n: not is_instant(game.robots[n]), default="")
        self.steps: list[Step] = []
        self.moves: list[Move] = []
        self._random = Random(seed)

    def run(self, robots: Sequence[str], stop_after: int | None, twins: int) -> Problem | None:
        """Play to the end, or for so many steps, and ask these robots what they would do."""
        try:
            with watchdog(self.STEP_SECONDS) as tick:
                self._play(tick, robots, stop_after)
                self._replay(tick)
                for _ in range(twins):
                    tick()
                    self._find(Kind.SECRECY, differences(self._match, self.steps, self._random))
        except Fault as fault:
            problem = self.problem(fault.kind, fault.detail)
        except (Exception, SystemExit) as error:
            problem = self.problem(Kind.EXCEPTION, self._explained(error))
        else:
            return None
        return None if self._waivers.excuse(problem.kind, problem.detail) else problem

    def problem(self, kind: Kind, detail: str) -> Problem:
        return Problem(kind, detail, self.settings, self.seed, list(self.moves))

    def _explained(self, error: BaseException) -> str:
        line = traceback.extract_tb(error.__traceback__)[-1].line or ""
        advice = hiding(self.game, line) if isinstance(error, TypeError) else ()
        return "\n".join([_trace(error), *advice])

    def _find(self, kind: Kind, details: Iterable[str]) -> None:
        """The game goes on after a warning, and after anything that is waived."""
        for detail in details:
            if kind in self.warnings or self._waivers.excuse(kind, detail):
                continue
            if kind not in WARNINGS:
                raise Fault(kind, detail)
            self.warnings[kind] = self.problem(kind, detail)

    def _new_match(self) -> Match:
        return Match(self.game, self.settings, seed_bytes(self.seed))

    def _play(
        self, tick: Callable[[], object], robots: Sequence[str], stop_after: int | None
    ) -> None:
        match = self._match = self._new_match()
        self._seats = range(int(match.settings["seats"]))
        onlooker = self._onlooker = Onlooker(self.game, len(self._seats))
        while not match.result and match.steps != stop_after:
            tick()
            if match.steps == self.MOST_STEPS:
                raise Fault(Kind.ENDLESS, self._endless())
            if match.steps == self.RANDOM_STEPS and self._waivers.excuse(Kind.ENDLESS, ""):
                break
            prompts = list(match.table.prompts.values())
            for prompt in prompts:
                self._examine(prompt)
                self._find(Kind.LEAK, onlooker.read(prompt))
            if match.steps < self.EARLY_STEPS or self._random.random() < self.LATER_SHARE:
                self._try_wrong_answers(prompts)
                self._find(Kind.LAYOUT, appearance.crowding(match.table.view, prompts))
                self._find(Kind.DOUBTFUL, appearance.doubts(self.game, match.table.view, prompts))
            if prompts and match.steps < self.ROBOT_STEPS:
                self._ask_robots(robots, prompts[0].seat)
            step = self._answer(self._random.choice(prompts)) if prompts else match.resume()
            self.steps.append(step)
            for event in step.events:
                self._examine_event(event)
            self._find(Kind.LEAK, onlooker.watch(step.events))
            if onlooker.view != match.table.view:
                raise Fault(Kind.MALFORMED, "The view was changed other than by an event.")
        if match.result and not set(match.result.winners) <= set(self._seats):
            raise Fault(Kind.MALFORMED, f"The winners, {match.result.winners}, are not all seats.")

    def _endless(self) -> str:
        how = "at random. If only good play ends it, give it a robot"
        if self._finisher:
            how = f"at random and then by robot {self._finisher}"
        return f"It was still going after {self._match.steps} steps, played {how}."

    def _examine(self, prompt: Prompt) -> None:
        _require_plain(prompt, _PROMPT.decode)
        asked = f"Seat {prompt.seat} is asked {prompt.text!r}"
        if prompt.seat not in self._seats:
            raise Fault(Kind.NO_ANSWER, f"{asked}, and there is no such seat.")
        if not prompt.choices and not 0 < prompt.count <= len(prompt.pieces):
            offer = f"no choice, and {len(prompt.pieces)} pieces to pick {prompt.count} from"
            raise Fault(Kind.NO_ANSWER, f"{asked}, with {offer}.")
        place = self._match.table.view.places.get(prompt.place or "")
        held = [] if place is None else [*place.seen_by(prompt.seat), *place.shown.values()]
        if missing := [*(Counter(prompt.pieces) - Counter(held))]:
            where = f"which it cannot see in {prompt.place}"
            raise Fault(Kind.MALFORMED, f"{asked}, and is offered {missing[0]}, {where}.")

    def _examine_event(self, event: Event) -> None:
        if isinstance(event, Open) and (flaw := _flaw_in(event.place, self._seats)):
            raise Fault(Kind.MALFORMED, f"The place {event.place.name} {flaw}.")
        _require_plain(event, _EVENT.decode)
        self._find(Kind.DOUBTFUL, appearance.shifted(event, self._match.table.view))
        if isinstance(event, Say | Note) and event.seat not in (None, *self._seats):
            raise Fault(Kind.MALFORMED, f"{event}: there is no such seat.")

    def _answer(self, prompt: Prompt) -> Step:
        answer = self._any_answer(prompt)
        self.moves.append((prompt.seat, answer[0] if len(answer) == 1 else answer))
        if answer and answer[0] in prompt.choices:
            self._onlooker.hear(answer[0])
        try:
            return self._match.answer(prompt.seat, answer)
        except (Refusal, RuntimeError) as error:
            refusal = error if isinstance(error, Refusal) else error.__cause__
            if not isinstance(refusal, Refusal):
                raise
            detail = f"Seat {prompt.seat} answered {answer}, and was told: {refusal.reason}"
            raise Fault(Kind.REFUSED, detail) from None

    def _any_answer(self, prompt: Prompt) -> Sequence[str]:
        if self._finisher and self._match.steps >= self.RANDOM_STEPS and not prompt.writing:
            turn = msgspec.structs.replace(self._match.turn(prompt.seat), effort=0.0)
            with _blaming(self._finisher, prompt.seat):
                return consult(robot_of(self.game, self._finisher), turn)
        random = Random(self._random.getrandbits(32))
        if prompt.number is not None and random.random() < 0.2:
            return [str(random.choice(prompt.number.values))]
        return prompt.sample(random)

    def _wrong_answers(self, prompts: list[Prompt]) -> Iterator[tuple[int, Sequence[str]]]:
        table = self._match.table
        for prompt in prompts:
            offered = prompt.pieces + prompt.choices
            yield prompt.seat, ["{no such answer}"]
            if prompt.most is None or prompt.least:
                yield prompt.seat, []
            if prompt.number is not None:
                yield prompt.seat, [str(prompt.number.most + 1)]
            if not prompt.writing:
                yield prompt.seat, offered[:1] * (len(offered) + 1)
            held = table.view.places[prompt.place].pieces if prompt.pieces and prompt.place else []
            if others := [piece for piece in held if piece not in offered]:
                yield prompt.seat, [self._random.choice(others), *prompt.pieces[: prompt.count - 1]]
            for seat in self._seats:
                if seat not in table.prompts:
                    yield seat, prompt.pieces[: prompt.count] or offered[:1]

    def _try_wrong_answers(self, prompts: list[Prompt]) -> None:
        table = self._match.table
        before = repr(table.prompts), msgspec.msgpack.encode(table.view)
        for seat, answer in self._wrong_answers(prompts):
            tried = f"Next, seat {seat} answered {list(answer)}."
            try:
                table.answer(seat, answer)
            except Refusal:
                if (repr(table.prompts), msgspec.msgpack.encode(table.view)) != before:
                    raise Fault(Kind.CHANGED, tried) from None
            except Exception as error:
                raise Fault(Kind.EXCEPTION, f"{tried}\n{self._explained(error)}") from None
            else:
                raise Fault(Kind.ACCEPTED, tried)

    def _ask_robots(self, names: Sequence[str], seat: int) -> None:
        for name in names:
            turn = msgspec.structs.replace(self._match.turn(seat), effort=0.0)
            robot = robot_of(self.game, name)
            with _blaming(name, seat):
                slow = _seconds_for(robot, turn) > self.INSTANT_SECONDS and is_instant(robot)
                if slow and min(_seconds_for(robot, turn) for _ in range(3)) > self.INSTANT_SECONDS:
                    detail = f"Robot {name} took over {self.INSTANT_SECONDS * 1000:g} ms of CPU,"
                    raise Fault(Kind.SLOW, f"{detail} while all tables wait. Take @instant off it.")

    def _replay(self, tick: Callable[[], object]) -> None:
        """A replay leaves out the wrong answers, so a difference may be their doing."""
        if (difference := self._difference(tick)) is None:
            return
        if self._repeats(tick):
            detail = f"Played again without the answers that were refused, {difference}."
            raise Fault(Kind.CHANGED, detail)
        advice = "Draw from self.chance only, and keep no state outside the table."
        raise Fault(Kind.DIVERGED, f"With the same seed and moves, {difference}. {advice}")

    def _difference(self, tick: Callable[[], object]) -> str | None:
        again = self._new_match()
        try:
            for step in self.steps:
                tick()
                again.replay([step], verbatim=True)
        except Diverged as error:
            return str(error)
        return None

    def _repeats(self, tick: Callable[[], object]) -> bool:
        """Does this very trial, wrong answers and all, go the same way every time?"""
        for _ in range(10):
            again = Trial(self.game, self.settings, self.seed, self._waivers)
            again._play(tick, (), len(self.steps))
            if again.steps != self.steps:
                return False
        return True


@contextmanager
def _blaming(robot: str, seat: int) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise Fault(Kind.ROBOT, f"Robot {robot}, seat {seat}:\n{_trace(error)}") from None


def _seconds_for(robot: Robot, turn: Turn) -> float:
    start = time.thread_time()
    consult(robot, turn)
    return time.thread_time() - start


def _flaw_in(place: Place, seats: range) -> str | None:
    if place.shape not in get_args(Shape):
        return f"has the shape {place.shape!r}; there are: {', '.join(get_args(Shape))}"
    if place.seen not in get_args(Seen):
        return f"is seen by {place.seen!r}; there are: {', '.join(get_args(Seen))}"
    if place.owner not in seats and (place.owner is not None or place.seen == "owner"):
        return "needs a seat as its owner"
    if place.shape == "grid" and not place.columns:
        return "is a grid, and needs columns"
    return None


def _require_plain(value: object, decode: Callable[[bytes], object]) -> None:
    """Whatever a table says must come back from the journal and the wire as it went in."""
    try:
        if decode(msgspec.json.encode(value)) == value:
            return
        reason = "it does not survive being stored"
    except (msgspec.MsgspecError, TypeError) as error:
        reason = str(error)
    advice = "Pieces, choices and texts are strings, and seats and points are integers."
    raise Fault(Kind.MALFORMED, f"{str(value)[:300]}: {reason}. {advice}")


def _trace(error: BaseException) -> str:
    """The error, after the lines of the game's own code that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(_MACHINERY)]
    words = [error.reason] if isinstance(error, Refusal) else traceback.format_exception_only(error)
    return "".join(traceback.format_list(own[-5:]) + words).rstrip()
