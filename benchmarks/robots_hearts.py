"""How far `expert` beats a rival, two against two on duplicate deals, and at what cost in CPU.

python benchmarks/robots_hearts.py steady
python benchmarks/robots_hearts.py ismcts      # needs: pip install open-spiel
"""

import argparse
import os
import time
from collections import defaultdict
from collections.abc import Sequence
from importlib import import_module
from statistics import fmean

from msgspec import structs

from gamehall.arena.standings import percentile
from gamehall.contest.standings import interval
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit import events
from gamehall.kit.match import Match
from gamehall.kit.robots import consult
from gamehall.plugins import find_games

HEARTS = find_games().named["hearts"]
#: One deal for each way of passing.
DEALS = 4
SPIEL_CARDS = [rank + suit for rank in "23456789TJQKA" for suit in "CDHS"]


class Ismcts:
    """OpenSpiel's searcher. It is handed the true deal, and resamples what it may not see."""

    def __init__(self, seed: int) -> None:
        spiel = import_module("pyspiel")
        self._game = spiel.load_game("hearts", {"qs_breaks_hearts": False})
        rollouts = spiel.RandomRolloutEvaluator(1, seed)
        most_visited = spiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
        self._bot = spiel.ISMCTSBot(seed, rollouts, 2.0, 1000, -1, most_visited, False, False)

    def answer(self, match: Match, seat: int) -> Sequence[str]:
        prompt = match.table.prompts[seat]
        if prompt.count > 1 or len(prompt.pieces) == 1:  # It crashes when asked to pass.
            return consult(ROBOTS["steady"], match.turn(seat))
        state = self._game.new_initial_state()
        state.apply_action(next(e.step for e in match.recent if isinstance(e, events.Pass)))
        moves = [event.pieces for event in match.recent if isinstance(event, events.Move)]
        for cards in [*zip(*moves[:4], strict=True), *moves[4:]]:
            for card in cards:
                state.apply_action(SPIEL_CARDS.index(card))
        assert state.current_player() == seat
        assert {SPIEL_CARDS[action] for action in state.legal_actions()} == set(prompt.pieces)
        return [SPIEL_CARDS[self._bot.step(state)]]


def play(rival: str, seed: int, side: int, effort: float, costs: dict[str, list[float]]) -> float:
    """The experts' margin a deal. The target is out of reach, so they play for points alone."""
    match = Match(HEARTS, {"target": 1000}, seed.to_bytes(32))
    searcher = Ismcts(seed) if rival == "ismcts" else None
    while len(match.table.view.scores) < DEALS:
        if match.paused:
            match.resume()
            continue
        seat = min(match.table.prompts)
        turn = match.turn(seat)
        answer: Sequence[str]
        if seat % 2 == side:
            start = time.process_time()
            answer = consult(ROBOTS["expert"], structs.replace(turn, effort=effort))
            kind = "pass" if turn.prompt.count > 1 else "card"
            costs[kind].append(1000 * (time.process_time() - start))
            if kind == "card" and len(turn.prompt.pieces) > 1:
                costs["card that was not forced"].append(costs[kind][-1])
        else:
            answer = searcher.answer(match, seat) if searcher else consult(ROBOTS[rival], turn)
        match.answer(seat, answer)
    totals = match.table.view.totals
    return (fmean(totals[1 - side :: 2]) - fmean(totals[side::2])) / DEALS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("rival", choices=["ismcts", "steady", "easy"])
    parser.add_argument("--deals", type=int, default=904, help="played, half of them repeats")
    parser.add_argument("--effort", type=float, default=1)
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # As in a worker. NumPy is not loaded yet.
    play("steady", 0, 0, 0, defaultdict(list))  # Loads the networks.

    margins: list[float] = []
    costs: dict[str, list[float]] = defaultdict(list)
    seeds = range(args.seed, args.seed + max(5, -(-args.deals // (2 * DEALS))))
    for seed in seeds:
        margins.append(fmean(play(args.rival, seed, side, args.effort, costs) for side in (0, 1)))
        if len(margins) % 10 == 0 or seed == seeds[-1]:
            mean, low, high = interval(margins)
            deals = 2 * DEALS * len(margins)
            print(f"{deals} deals: {mean:+.2f} a deal (95%: {low:+.2f} to {high:+.2f})", flush=True)
    for kind, spent in costs.items():
        print(f"CPU a {kind}: mean {fmean(spent):.1f} ms, p99 {percentile(spent, 99):.1f} ms")


if __name__ == "__main__":
    main()
