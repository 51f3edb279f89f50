"""`gamehall arena`: play robots against each other on duplicate deals."""

import secrets
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import closing, redirect_stdout
from itertools import islice
from pathlib import Path

from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress

from gamehall.arena import fence, local, printing
from gamehall.arena.entrants import Entrant, enter
from gamehall.arena.fixtures import Fixture, Forfeit, Outcome, Terms, draw_up, games_a_round
from gamehall.arena.processes import Processes
from gamehall.arena.report import Report
from gamehall.arena.saving import Saver
from gamehall.arena.standings import Results
from gamehall.kit import IGame, Refusal
from gamehall.kit.interfaces import options_of
from gamehall.kit.options import settle
from gamehall.plugins import find_games, game_among
from gamehall.robots.worker import cores

MOST_GAMES = 1_000_000
#: Too many for an entrant to try them all, and few enough digits for a spreadsheet.
SEEDS = 10**15
_LIMITS = {
    "rounds": (1, MOST_GAMES),
    "jobs": (1, 1024),
    "clock": (0.01, 86400),
    "wait": (0, 86400),
    "memory": (0.5, 4096),
}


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
    add("--format", type=str.lower, choices=printing.FORMATS, default="table")
    add("--jobs", type=int, default=cores(), metavar="N", help="games at once (default: the cores)")
    add("--clock", type=float, default=10, metavar="SECONDS", help="for one move (default 10)")
    add("--memory", type=float, default=4, metavar="GB", help="for one FILE.py (default 4)")
    add("--confine", action="store_true", help="keep each FILE.py from writing files, and from TCP")
    add("--fresh-deals", action="store_true", help="play no deal twice, so none can be remembered")
    add("--report", type=Path, metavar="DIR", help="write web pages that need no server to DIR")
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
    fence.hide_seed()
    _check(args)
    with redirect_stdout(sys.stderr):  # What a game prints is no part of the output.
        game = game_among(find_games(args.plugins), args.game)
        pairs = (option.split("=", 1) for option in args.option)
        given = {name.strip().lower().removeprefix(f"{game.name}."): value for name, value in pairs}
        settings = settle(options_of(game), given)
        terms = Terms(game.name, settings, args.plugins, args.clock, args.memory, args.confine)
        seed = secrets.randbelow(SEEDS) if args.seed is None else args.seed
        entrants = enter(game, args.entrants)
        if games_a_round(len(entrants), int(settings["seats"])) * args.rounds > MOST_GAMES:
            raise Refusal(f"that would be more than {MOST_GAMES:,} games", "limit")
        report = args.report and Report(args.report)
        unloaded = _try_out(game, terms, entrants)
        fixtures = _fixtures([e for e in entrants if e.name not in unloaded], terms, seed, args)
        outcomes = _play_and_save(game, terms, fixtures, args)
    if args.replay:
        printing.move_by_move(game, terms, outcomes[0])
        return 0
    results = Results(outcomes, unloaded)
    try:
        printing.FORMATS[args.format](terms, seed, results)
    finally:
        if report:
            with redirect_stdout(sys.stderr):
                print(f"The report is {report.write(game, terms, seed, results)}")
    return 1 if unloaded else 0


def _try_out(game: IGame, terms: Terms, entrants: Sequence[Entrant]) -> dict[str, Forfeit]:
    """Those who cannot be loaded, and why. They are left out."""
    unloaded = {}
    with closing(Processes(game, terms)) as processes:
        for entrant in entrants:
            if why := processes.try_out(entrant):
                unloaded[entrant.name] = Forfeit(0, why.fault, why.detail, why.traceback)
                print(f"{entrant.name} did not load, and is left out: {why.detail}", flush=True)
    if len(entrants) - len(unloaded) < 2:
        raise Refusal("fewer than two entrants can play", "malformed")
    return unloaded


def _fixtures(
    entrants: Sequence[Entrant], terms: Terms, seed: int, args: Namespace
) -> list[Fixture]:
    seats = int(terms.settings["seats"])
    games = games_a_round(len(entrants), seats) * args.rounds
    drawn = draw_up(entrants, seats, args.rounds, seed, not args.fresh_deals)
    if args.replay is None:
        return list(drawn)
    if not 1 <= args.replay <= games:
        raise Refusal(f"--replay must be from 1 to {games}", "not_found")
    return list(islice(drawn, args.replay - 1, args.replay))


def _play_and_save(
    game: IGame, terms: Terms, fixtures: Sequence[Fixture], args: Namespace
) -> list[Outcome]:
    outcomes: list[Outcome] = []
    saver = args.save and Saver(args.save, game, terms, fixtures)
    console = Console(stderr=True)
    columns = *Progress.get_default_columns(), MofNCompleteColumn()
    with Progress(
        *columns, console=console, transient=True, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task(game.title, total=len(fixtures))

        def played(outcome: Outcome) -> None:
            if saver:
                saver.add(outcome)
            outcomes.append(outcome)
            bar.advance(task)

        _play(game, terms, fixtures, args, played)
    return sorted(outcomes, key=lambda outcome: outcome.fixture.number)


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
    if args.replay is not None and args.report:
        raise Refusal("--replay plays one game, so it has no --report", "malformed")
    if args.confine and not fence.landlock():
        raise Refusal("--confine needs Linux 5.13 or later, with Landlock", "unavailable")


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
