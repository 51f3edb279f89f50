"""`gamehall arena`: play robots against each other on duplicate deals."""

import secrets
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import redirect_stdout
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from gamehall.arena import local, report
from gamehall.arena.entrants import enter
from gamehall.arena.fixtures import Fixture, Outcome, Terms, draw_up
from gamehall.kit import IGame, Refusal
from gamehall.kit.interfaces import options_of
from gamehall.kit.options import settle
from gamehall.plugins import find_games, game_among
from gamehall.robots.worker import cores

MOST_GAMES = 1_000_000
_LIMITS = {"rounds": (1, MOST_GAMES), "jobs": (1, 1024), "clock": (0.01, 86400), "wait": (0, 86400)}


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME")
    add(
        "entrants",
        metavar="ROBOT",
        nargs="+",
        help="a name, FILE.py, FILE.npz or remote:NAME",
    )
    add("--rounds", type=int, default=20, metavar="N", help="games dealt, each in every rotation")
    add("--seed", type=int, help="decides every deal (default: a new one, which is printed)")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="a game's option")
    add("--format", type=str.lower, choices=report.FORMATS, default="table")
    add("--jobs", type=int, default=cores(), metavar="N", help="games at once (default: the cores)")
    add("--clock", type=float, default=10, metavar="SECONDS", help="for one move (default 10)")
    add("--save", type=Path, metavar="DIR", help="export every game to DIR")
    add("--replay", type=int, metavar="N", help="play only game N of --seed, move by move")
    add(
        "--listen",
        default="tcp:1997:interface=127.0.0.1",
        metavar="ENDPOINT",
        help="where remote entrants connect (default %(default)s)",
    )
    add("--wait", type=float, default=60, metavar="SECONDS", help="for a remote entrant to come")
    add("--plugins", action="append", default=[], type=Path, metavar="DIR", help="also look in DIR")


def run(args: Namespace) -> int:
    _check(args)
    with redirect_stdout(sys.stderr):  # What a game prints is no part of the report.
        game = game_among(find_games(args.plugins), args.game)
    pairs = (option.split("=", 1) for option in args.option)
    given = {name.strip().lower().removeprefix(f"{game.name}."): value for name, value in pairs}
    settings = settle(options_of(game), given)
    terms = Terms(game.name, settings, args.plugins, args.clock, bool(args.save or args.replay))
    seed = secrets.randbelow(10**9) if args.seed is None else args.seed
    drawn = draw_up(enter(game, args.entrants), int(settings["seats"]), args.rounds, seed)
    fixtures = list(islice(drawn, MOST_GAMES + 1))
    if len(fixtures) > MOST_GAMES:
        raise Refusal(f"that would be more than {MOST_GAMES:,} games", "limit")
    if args.replay is not None:
        if not 1 <= args.replay <= len(fixtures):
            raise Refusal(f"--replay must be from 1 to {len(fixtures)}", "not_found")
        fixtures = [fixtures[args.replay - 1]]

    outcomes: list[Outcome] = []
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    bar = Progress(*columns, console=console, transient=True, disable=not console.is_terminal)
    with redirect_stdout(sys.stderr), bar:
        task = bar.add_task(game.title, total=len(fixtures))

        def played(outcome: Outcome) -> None:
            if args.save:
                _save(args.save, outcome.fixture, report.exported(game, terms, outcome))
            if not args.replay:
                outcome.steps = []
            outcomes.append(outcome)
            bar.advance(task)

        _play(game, terms, fixtures, args, played)
    if args.replay:
        report.move_by_move(outcomes[0])
    else:
        outcomes.sort(key=lambda outcome: outcome.fixture.number)
        report.FORMATS[args.format](terms, seed, outcomes)
    return 0


def _check(args: Namespace) -> None:
    for flag, (least, most) in _LIMITS.items():
        if not least <= getattr(args, flag) <= most:
            raise Refusal(f"--{flag} must be from {least:,} to {most:,}", "malformed")
    if bad := [option for option in args.option if "=" not in option]:
        raise Refusal(f"write --option NAME=VALUE, not {bad[0]!r}", "malformed")
    if len(args.entrants) < 2:
        raise Refusal("name at least two entrants; the same one may be named twice", "malformed")
    if args.replay is not None and args.seed is None:
        raise Refusal("--replay needs the --seed that the games were played from", "malformed")


def _play(
    game: IGame,
    terms: Terms,
    fixtures: Sequence[Fixture],
    args: Namespace,
    played: Callable[[Outcome], None],
) -> None:
    connections: Counter[str] = Counter()
    here: list[Fixture] = []
    wired: list[Fixture] = []
    for fixture in fixtures:
        logins = Counter(entrant.login for entrant in fixture.seats if entrant.login)
        connections |= logins
        (wired if logins else here).append(fixture)

    def listening(url: str) -> None:
        wanted = [f"{name} ({n} at once)" if n > 1 else name for name, n in connections.items()]
        print(f"Listening on {url} for {', '.join(wanted)}", file=sys.stderr, flush=True)

    if wired:
        from gamehall.arena import remote  # It brings in the whole server.

        where, wait = args.listen, args.wait
        remote.play_all(
            game, terms, wired, endpoint=where, wait=wait, listening=listening, played=played
        )
    for outcome in local.play_all(game, terms, here, args.jobs):
        played(outcome)


def _save(folder: Path, fixture: Fixture, data: bytes) -> None:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        (folder / f"game-{fixture.number}.json").write_bytes(data)
    except OSError as error:
        raise Refusal(f"cannot save games in {folder}: {error.strerror}", "unavailable") from None
