"""Trains the passer, the player and the judge by self-play: `python -m training.instinct OUT`."""

import argparse
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch

from gamehall.games.hearts.robots.expert import features
from gamehall.games.hearts.robots.expert.instinct import Instinct
from gamehall.games.hearts.robots.expert.simulator import Rules, after_passing
from training import selfplay
from training.learner import Learner, regret, save

SEED = 1997
ROUNDS = 1650
COOLING = 300
RATE = 2e-3


def newcomers() -> dict[str, Learner]:
    rules = Rules()
    dealt, shift = selfplay.shuffled(rules, 1, np.random.default_rng(0))
    deals = after_passing(rules, dealt, 0 * dealt, shift)
    return {
        "passer": Learner(
            features.to_pass(rules, deals.hand, 0 * deals.hand, shift).size, 256, 128, 52
        ),
        "player": Learner(features.to_play(deals).size, 256, 128, 128, 52),
        "judge": Learner(features.to_judge(deals).size, 256, 128, 128, features.MOST_SEATS),
    }


def train(out: Path, seed: int, rounds: int, cooling: int, checkpoint: Path | None) -> None:
    """One thread plays the next round while the other learns from the last."""
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    learners = newcomers()
    parts: list[Any] = [p for one in learners.values() for p in (one.network, *one.optimisers)]
    start = 0
    lessons: selfplay.Lessons = {}
    if checkpoint and checkpoint.exists():
        start, lessons, states = torch.load(checkpoint, weights_only=False)
        for part, state in zip(parts, states, strict=True):
            part.load_state_dict(state)

    with ThreadPoolExecutor(1, initializer=torch.set_num_threads, initargs=(1,)) as table:
        for done in range(start, rounds):
            playing, learning = np.random.default_rng([seed, done]).spawn(2)
            instinct = Instinct(**{name: one.frozen() for name, one in learners.items()})
            coming = table.submit(selfplay.lessons, instinct, playing)
            heat = min(1, (rounds - done) / cooling)
            rate = RATE * heat * min(1, done / 10) / (1 + done / 300) ** 0.5
            policy = partial(regret, daring=0.03 + 0.03 * heat + 0.2 / (1 + done / 80))
            losses: dict[str, Any] = {
                "passer": policy,
                "player": policy,
                "judge": torch.nn.functional.mse_loss,
            }
            report = {
                name: round(learners[name].learn(batches, losses[name], rate, learning), 4)
                for name, batches in lessons.items()
            }
            lessons = coming.result()
            if (done + 1) % 50 == 0 or done + 1 == rounds:
                print(f"round {done + 1}, {time.process_time():.0f} CPU s: {report}", flush=True)
                save(out, learners)
                if checkpoint:
                    torch.save((done + 1, lessons, [p.state_dict() for p in parts]), checkpoint)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, help="the .npz file to write")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help="of 1,024 deals each")
    parser.add_argument("--cooling", type=int, default=COOLING, help="rounds of slowing down")
    parser.add_argument("--checkpoint", type=Path, help="a file of your own to resume from")
    train(**vars(parser.parse_args()))
