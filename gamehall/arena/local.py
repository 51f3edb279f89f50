"""Games among local entrants, spread over the cores."""

from collections.abc import Iterator, Sequence
from contextlib import closing
from functools import partial

from gamehall.arena.fixtures import Fixture, Forfeit, Outcome, Terms
from gamehall.arena.processes import Processes
from gamehall.kit import IGame, Refusal
from gamehall.kit.match import Match
from gamehall.plugins import find_games
from gamehall.robots.children import children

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
            yield from (play(game, terms, processes, fixture) for fixture in fixtures)
        return
    with children(game.name, jobs, partial(_move_in, terms)) as pool:
        yield from pool.map(_play, fixtures, chunksize=1 + len(fixtures) // 500)


def play(game: IGame, terms: Terms, processes: Processes, fixture: Fixture) -> Outcome:
    outcome = Outcome(fixture)
    try:
        match = Match(game, terms.settings, fixture.seed)
        while match.result is None and match.steps < MOST_STEPS:
            if match.paused:
                outcome.note(match.resume(), terms.record)
                continue
            seat = min(match.table.prompts)
            reply = processes.ask(fixture.seats[seat], outcome.turn(match, seat))
            if isinstance(reply, Forfeit):
                outcome.forfeit = reply
                return outcome
            outcome.times.append((seat, reply.cpu_seconds))
            outcome.note(match.answer(seat, reply.answer), terms.record)
    except Exception as error:
        failed = f"game {fixture.number} of {game.name} failed with {error!r}"
        raise Refusal(f"{failed}; gamehall check can find the line") from None
    if match.result is None:
        raise Refusal(f"game {fixture.number} had not ended after {MOST_STEPS:,} steps", "limit")
    outcome.result = match.result
    return outcome


def _move_in(terms: Terms) -> None:
    global _play_here
    game = find_games(terms.plugin_folders).named[terms.game]
    _play_here = partial(play, game, terms, Processes(game, terms))


def _play(fixture: Fixture) -> Outcome:
    return _play_here(fixture)
