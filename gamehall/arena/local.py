"""Games among local entrants, spread over the cores."""

from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from gamehall.arena.entrants import printable
from gamehall.arena.fixtures import Fixture, Outcome, Terms
from gamehall.arena.processes import Failed, Processes
from gamehall.kit import IGame, Refusal, Turn
from gamehall.kit.match import Match
from gamehall.kit.prompts import Answer
from gamehall.plugins import find_games
from gamehall.robots.children import Children

#: A game that is longer than this is taken never to end.
MOST_STEPS = 1_000_000

_play_here: partial[Outcome]


def play_all(
    game: IGame, terms: Terms, fixtures: Sequence[Fixture], jobs: int
) -> Iterator[Outcome]:
    """The outcomes, in order."""
    jobs = min(jobs, len(fixtures))
    if jobs <= 1:
        with closing(Processes(game, terms)) as processes:
            yield from (play(game, terms, processes, Outcome(fixture)) for fixture in fixtures)
        return
    with Children(game.name, jobs, partial(_move_in, terms)) as pool:
        yield from pool.map(_play, fixtures)


def play(game: IGame, terms: Terms, processes: Processes, outcome: Outcome) -> Outcome:
    """Play a game to its end, from wherever it has got to."""
    fixture = outcome.fixture
    try:
        match = Match(game, terms.settings, fixture.seed)
        deque(outcome.steps(match), 0)
        while match.result is None and match.steps < MOST_STEPS:
            if match.paused:
                outcome.note(match.resume())
                continue
            turn = outcome.turn(match, seat := min(match.table.prompts))
            try:
                outcome.note(match.answer(seat, answer(processes, outcome, turn)))
            except Refusal as refusal:  # A line of text, which only the rules can test.
                if refusal.cause == "unavailable":
                    raise
                if outcome.forfeit_of(seat):
                    outcome.note(match.answer(seat, turn.prompt.default))
                outcome.forfeit(seat, "illegal move", printable(refusal.reason))
    except Exception as error:
        if isinstance(error, Refusal) and error.cause == "unavailable":
            raise
        failed = f"game {fixture.number} of {game.name} failed with {error!r}"
        raise Refusal(f"{failed}; gamehall check can find the line") from None
    finally:
        processes.end_game()
    if match.result is None:
        raise Refusal(f"game {fixture.number} had not ended after {MOST_STEPS:,} steps", "limit")
    outcome.result = match.result
    return outcome


def answer(processes: Processes, outcome: Outcome, turn: Turn) -> Answer:
    """The entrant's or, once it has forfeited, the stand-in's."""
    if outcome.forfeit_of(turn.seat) is None:
        try:
            reply = processes.ask(outcome.fixture.seats[turn.seat], turn)
        except Failed as failure:
            outcome.forfeit(turn.seat, failure.fault, failure.detail, failure.traceback)
        else:
            outcome.times.append((turn.seat, reply.cpu_seconds))
            return reply.answer
    return processes.stand_in(turn)


def _move_in(terms: Terms) -> None:
    global _play_here
    game = find_games(terms.plugin_folders).named[terms.game]
    _play_here = partial(play, game, terms, Processes(game, terms))


def _play(fixture: Fixture) -> Outcome:
    return _play_here(Outcome(fixture))
