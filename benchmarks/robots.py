"""Measures the tables of docs/robots.md in the arena, with 95% intervals.

python benchmarks/robots.py                  # every row; needs: pip install open-spiel
python benchmarks/robots.py four search      # the rows that hold all these words
"""

import argparse
import subprocess
import sys
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from typing import NamedTuple

from gamehall.arena.entrants import enter
from gamehall.arena.fixtures import Outcome, Terms, draw_up
from gamehall.arena.local import play_all
from gamehall.arena.standings import Results, percentile
from gamehall.contest.standings import interval
from gamehall.games.yacht.plan import plan
from gamehall.kit import search
from gamehall.kit.interfaces import options_of
from gamehall.kit.options import settle
from gamehall.kit.robots import consult
from gamehall.plugins import find_games
from gamehall.robots.worker import cores
from gamehall.testing import Position

HERE = Path(__file__).parent
EXAMPLES = [HERE.parent / "examples", HERE.parent / "examples" / "engines"]
TRAINED = "trained.npz"
#: Neither seed was used in tuning. The second is for rows that the first left in doubt.
SEED, AGAIN = 2026, 7031


def margin(outcomes: Sequence[Outcome], name: str) -> str:
    [row] = [row for row in Results(outcomes).rows if row.entrant == name]
    assert row.margin is not None and row.margin_high is not None
    each = "deal" if any(outcome.deals for outcome in outcomes) else "game"
    return f"{row.margin:+.2f} ±{row.margin_high - row.margin:.2f} a {each}"


def share(outcomes: Sequence[Outcome], name: str) -> str:
    """Games won, drawn and lost, and the share of the points with Wilson's interval."""
    points = []
    for outcome in outcomes:
        assert outcome.result is not None
        winners = {outcome.fixture.seats[seat].name for seat in outcome.result.winners}
        points.append(0.5 if len(winners) != 1 else float(name in winners))
    mean, prior = fmean(points), 1.96**2 / len(points)
    reach = (prior * mean * (1 - mean) + prior**2 / 4) ** 0.5
    low, high = ((mean + prior / 2 + way * reach) / (1 + prior) for way in (-1, 1))
    tally = "–".join(str(points.count(each)) for each in (1, 0.5, 0))
    return f"{tally}: {mean:.0%} ({low:.0%} to {high:.0%})"


def winning(outcomes: Sequence[Outcome], name: str) -> str:
    """How much more often its seats win than the others', in a game of hidden sides."""
    rounds: dict[int, list[float]] = {}
    for outcome in outcomes:
        assert outcome.result is not None
        won = [
            (each.name == name, n in outcome.result.winners)
            for n, each in enumerate(outcome.fixture.seats)
        ]
        own, others = (fmean(w for mine, w in won if mine == side) for side in (True, False))
        rounds.setdefault(outcome.fixture.round, []).append(100 * (own - others))
    mean, _, high = interval(map(fmean, rounds.values()))
    assert mean is not None and high is not None
    return f"{mean:+.0f} ±{high - mean:.0f} wins in 100"


def total(outcomes: Sequence[Outcome], name: str) -> str:
    totals = (
        outcome.result.totals[[each.name for each in outcome.fixture.seats].index(name)]
        for outcome in outcomes
        if outcome.result
    )
    mean, _, high = interval(totals)
    assert mean is not None and high is not None
    return f"{mean:.1f} ±{high - mean:.1f} a game"


def of_the_best(outcomes: Sequence[Outcome], name: str) -> str:
    return f"{total(outcomes, name)}, of a best mean of {plan(3, 'exact', False).outlook[-1]:.2f}"


class Row(NamedTuple):
    game: str
    #: The first is measured. Two at a table of four sit as partners.
    entrants: str
    rounds: int
    measure: Callable[[Sequence[Outcome], str], str] = margin
    options: str = ""
    seed: int = SEED


ROWS = [
    Row("four", "expert rivals/spiel.py:four", 15, share),
    Row("checkers", "expert rivals/spiel.py:checkers", 15, share, seed=AGAIN),
    Row("gin", "expert rivals/spiel.py:gin", 60, margin, "deals=10"),
    Row("spades", "expert steady", 20),
    Row("euchre", "expert rivals/euchre.py", 30, margin, "deals=10"),
    Row("holdem", "steady rivals/holdem.py:caller", 20, total, "seats=2 deals=30 rise=0"),
    Row("holdem", "steady rivals/holdem.py:raiser", 200, total, "seats=2 deals=30 rise=0"),
    Row("holdem", "steady rivals/holdem.py:rock", 40, total, "seats=2 deals=30 rise=0"),
    Row("yacht", "planner", 1000, of_the_best, "seats=1"),
    Row("hearts", f"{TRAINED} steady steady steady", 150, margin, "deals=4"),
    Row("four", "search random", 40, share, seed=AGAIN),
    Row("checkers", "search random", 40, share, seed=AGAIN),
    Row("hearts", "search random", 6, margin, "deals=1"),
    Row("spades", "search random", 5, margin, "target=1"),
    Row("euchre", "search random", 8, margin, "deals=2"),
    Row("gin", "search random", 14, margin, "deals=1", AGAIN),
    Row("holdem", "search random", 40, margin, "seats=2 deals=3"),
    Row("yacht", "search random", 5),
    Row("bazaar", "search random", 20, margin, "seats=2 rounds=10"),
    Row("reversi", "search random", 5),
    Row("crazy_eights", "search random", 300, margin, "seats=2"),
    Row("werewolf", "search random", 12, winning, "seats=6", AGAIN),
    Row("werewolf", "wary random", 2000, winning, "seats=6", AGAIN),
    Row("fireworks", "search", 20, total, "seats=2", AGAIN),
    Row("fireworks", "random", 400, total, "seats=2", AGAIN),
]


def measure(row: Row, weights: Path, seed: int, jobs: int) -> str:
    game = find_games(EXAMPLES).named[row.game]
    settings = settle(options_of(game), dict(each.split("=") for each in row.options.split()))
    words = [str(HERE / w) if "/" in w else w for w in row.entrants.split()]
    entrants = enter(game, [str(weights) if word == TRAINED else word for word in words])
    fixtures = list(draw_up(entrants, int(settings["seats"]), row.rounds, seed))
    outcomes = list(play_all(game, Terms(game.name, settings, EXAMPLES, 60), fixtures, jobs))
    if forfeits := [forfeit for outcome in outcomes for forfeit in outcome.forfeits]:
        raise SystemExit(f"{row.game}, {row.entrants}: {forfeits[0]}")
    name = entrants[0].name
    times = [t for o in outcomes for seat, t in o.times if o.fixture.seats[seat].name == name]
    cpu = f"{1000 * fmean(times):.1f} ms, {1000 * percentile(times, 99):.0f} ms"
    cells = row.game, row.options, row.entrants, len(outcomes), row.measure(outcomes, name)
    return " | ".join(map(str, ("", *cells, cpu, ""))).strip()


def every_tic_tac_toe(seed: int) -> str:
    """`search` in each seat, against every answer at every turn."""
    game, ends, tried = find_games(EXAMPLES).named["tictactoe"], Counter[str](), set()

    def explore(seat: int, moves: list[str]) -> None:
        table = Position(game, seed=seed).play(*moves)
        if (board := (seat, *table["board"])) in tried:
            return
        tried.add(board)
        if table.result:
            ends[{(): "drawn", (seat,): "won"}.get(table.result.winners, "lost")] += 1
            return
        own = table.prompt.seat == seat
        for move in consult(search.playing(game), table.turn()) if own else table.prompt.pieces:
            explore(seat, [*moves, move])

    explore(0, [])
    explore(1, [])
    tally = "–".join(str(ends[each]) for each in ("won", "drawn", "lost"))
    return f"| tictactoe | | search, against every line | {ends.total()} | {tally} | |"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("words", nargs="*", help="a game's or a robot's name")
    parser.add_argument("--seed", type=int, help="in place of each row's own")
    parser.add_argument("--jobs", type=int, default=cores())
    parser.add_argument(
        "--trained", type=Path, help="Hearts weights (default: train for 5 minutes)"
    )
    args = parser.parse_args()
    print("| game | options | entrants | games | result | CPU an answer: mean, p99 |")
    if set(args.words) <= {"tictactoe", "search"}:
        print(every_tic_tac_toe(args.seed or SEED), flush=True)
    with TemporaryDirectory() as folder:
        weights = args.trained or Path(folder, TRAINED)
        for row in ROWS:
            if not set(args.words) <= {row.game, *row.entrants.split()}:
                continue
            if TRAINED in row.entrants and not args.trained:
                train = "-m", "gamehall", "train", "hearts", "--against", "easy", "--out", weights
                subprocess.run([sys.executable, *train], stdout=sys.stderr, check=True)
            print(measure(row, weights, args.seed or row.seed, args.jobs), flush=True)


if __name__ == "__main__":
    main()
