"""`gamehall train`: teach a small network a game, by having it play itself."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterator
from contextlib import redirect_stdout
from pathlib import Path

from rich.console import Console
from rich.progress import Progress as Bar

from gamehall.cli.check import find
from gamehall.hall.context import robot_named
from gamehall.kit import IGame, Refusal
from gamehall.kit.general import robots_of
from gamehall.kit.interfaces import options_of
from gamehall.kit.learned.mind import load
from gamehall.kit.options import settle
from gamehall.kit.robots import is_instant
from gamehall.kit.searching.study import CHANCE, Study, study
from gamehall.robots.training.pupil import Course
from gamehall.robots.training.school import Progress, train
from gamehall.robots.worker import cores

MOST_MINUTES, MOST_JOBS = 7 * 24 * 60, 256


def configure(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("target", metavar="GAME_OR_FILE", help="a game's name, or the file that holds it")
    add("--minutes", type=float, default=5, metavar="N", help="how long to train (default 5)")
    add("--out", type=Path, required=True, metavar="FILE.npz", help="where the best network goes")
    add("--from", dest="start", type=Path, metavar="FILE.npz", help="go on from this network")
    add("--against", metavar="ROBOT", help="measures it (default: the game's first instant robot)")
    add("--option", action="append", default=[], metavar="NAME=VALUE", help="a game's option")
    add("--jobs", type=int, default=cores(), metavar="N", help="processes (default: the cores)")
    add("--plugins", action="append", default=[], type=Path, metavar="DIR", help="also look in DIR")


def run(args: Namespace) -> int:
    _check(args)
    with redirect_stdout(sys.stderr):  # What a game prints is no part of the report.
        game, file = _game(args)
        course = _course(game, file, args)
        known = study(game, course.settings["seats"])
    if not known.has_choices:
        raise Refusal(f"{game.name} cannot be trained: no prompt lists answers to choose between")
    mind = load(args.start, game.name, game.version) if args.start else None
    print(f"Training {game.name} for {args.minutes:g} minutes, tried against {course.rival}")
    run = train(game, course, mind, args.out, 60 * args.minutes, args.jobs)
    try:
        _show(run, known, args)
    except KeyboardInterrupt:
        kept = f"{args.out} holds the best so far" if args.out.exists() else "nothing was saved"
        print(f"Interrupted: {kept}.")
        return 130
    finally:
        run.close()
    print(f"List it among the game's robots as trained({args.out.name!r}, beside=__file__).")
    return 0


def _check(args: Namespace) -> None:
    if not 0 < args.minutes <= MOST_MINUTES:
        raise Refusal(f"--minutes must be above 0, and at most {MOST_MINUTES:,}", "malformed")
    if not 1 <= args.jobs <= MOST_JOBS:
        raise Refusal(f"--jobs must be from 1 to {MOST_JOBS}", "malformed")
    if bad := [option for option in args.option if "=" not in option]:
        raise Refusal(f"write --option NAME=VALUE, not {bad[0]!r}", "malformed")
    if args.out.suffix.lower() != ".npz":
        raise Refusal(f"--out must end in .npz, and {args.out} does not", "malformed")
    if not args.out.parent.is_dir():
        raise Refusal(f"there is no folder {args.out.parent}", "not_found")
    if args.out.exists() and not (args.start and args.start.resolve() == args.out.resolve()):
        raise Refusal(f"{args.out} is already there: remove it, or go on with --from {args.out}")


def _game(args: Namespace) -> tuple[IGame, Path | None]:
    found, file = find(args.target, args.plugins)
    if len(found.named) != 1:
        failures = "\n".join(failure.describe() for failure in found.failures)
        raise Refusal(failures or f"{args.target} holds several games: name one, with --plugins")
    return next(iter(found.named.values())), file


def _course(game: IGame, file: Path | None, args: Namespace) -> Course:
    pairs = (option.split("=", 1) for option in args.option)
    given = {name.strip().lower().removeprefix(f"{game.name}."): value for name, value in pairs}
    quick = next(name for name, robot in robots_of(game).items() if is_instant(robot))
    rival = robot_named(game, args.against) if args.against else quick
    return Course(game.name, file, args.plugins, settle(options_of(game), given), rival)


def _show(run: Iterator[Progress], known: Study, args: Namespace) -> None:
    console, bout = Console(highlight=False), "deal" if known.by_deals else "game"
    unit = known.yardstick.unit
    with Bar(console=console, transient=True, disable=not console.is_terminal) as bar:
        task, cpu_seconds = bar.add_task("Training", total=1), 0.0
        for progress in run:
            bar.update(task, completed=progress.done)
            cpu_seconds = progress.cpu_seconds
            if progress.strength is None:
                continue
            mean, reach = progress.strength
            strength = f"{mean:+.2f} ±{reach:.2f} {unit} a {bout}"
            if unit == CHANCE:
                strength = f"{50 + mean:.0f}% ±{reach:.0f} of games won, with a draw as half"
            played = f"{progress.done:4.0%} {progress.bouts:>10,} {bout}s"
            print(f"{played}  {strength}{'' if progress.saved else ', not kept'}", flush=True)
    print(f"{args.out} holds the best network, after {cpu_seconds / 60:.1f} minutes of CPU.")
