"""Trains the reader to place hidden cards: `python -m training.reader INSTINCT OUT`."""

import argparse
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import torch
from torch import Tensor

from gamehall.games.hearts.robots.expert import features
from gamehall.games.hearts.robots.expert.belief import OTHERS, Evidence
from gamehall.games.hearts.robots.expert.bits import Array, as_flags
from gamehall.games.hearts.robots.expert.instinct import Instinct, draw, softmax
from gamehall.games.hearts.robots.expert.simulator import Rules, after_passing
from training import selfplay
from training.instinct import SEED
from training.learner import Learner, save

ROUNDS = 400
DEALS = 512
RATE = 3e-3
#: Some seats play carelessly, so that the reader does not take everyone for an expert.
CARE = (1, 1, 0.5, 0.25)


def lessons(instinct: Instinct, rng: np.random.Generator) -> Iterator[tuple[Array, ...]]:
    rules = Rules() if rng.random() < 0.7 else selfplay.variant(rng)
    dealt, shift = selfplay.shuffled(rules, DEALS, rng)
    deals = after_passing(rules, dealt, instinct.passes(rules, dealt, shift, rng), shift)
    care = rng.choice(CARE, (DEALS, rules.seats, 1))
    cards = players = np.zeros((DEALS, 0), np.int64)
    while deals.left > 2 * rules.seats:
        if deals.played and rng.random() < 0.3:
            evidence = Evidence(deals, cards, players)
            held = as_flags(features.by_seat(deals, deals.hands)[:, 1:]).swapaxes(1, 2)
            by_suit = (a.reshape(4 * DEALS, 13, OTHERS) for a in (evidence.possible(), held))
            yield evidence.features(), *by_suit
        logits = instinct.player(features.to_play(deals)) * care[deals.rows, deals.turn]
        choice = draw(softmax(logits, as_flags(deals.choices)), rng)
        card = deals.any_equal(deals.card(choice), rng)
        cards, players = np.column_stack([cards, card]), np.column_stack([players, deals.turn])
        deals = deals.play(card)


def surprise(logits: Tensor, possible: Tensor, held: Tensor) -> Tensor:
    """Nats a hidden card that the reader loses against a guess that is even among the possible."""
    # Seats go in the middle, where PyTorch's softmax is quick.
    logits, possible, held = (t.reshape(possible.shape).mT for t in (logits, possible, held))
    logs = logits.masked_fill(~possible, -50).log_softmax(dim=1)
    even = possible.sum(dim=1, keepdim=True).clamp(min=1).log()
    return -((logs + even) * held).sum() / held.sum()


def train(instinct: Path, out: Path, seed: int, rounds: int) -> None:
    torch.manual_seed(seed)
    torch.set_num_threads(1)
    players, rng = Instinct.load(instinct), np.random.default_rng(seed)
    learner = Learner(next(lessons(players, rng))[0].shape[1], 192, 128, 13 * OTHERS)
    for done in range(rounds):
        rate = RATE * min(1, (done + 1) / 5) * (1 - done / rounds)
        loss = learner.learn(list(lessons(players, rng)), surprise, rate, rng)
        if (done + 1) % 10 == 0:
            print(f"round {done + 1}, {time.process_time():.0f} CPU s: {loss:.4f}", flush=True)
    save(out, {"reader": learner})


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("instinct", type=Path, help="the networks whose play is to be read")
    parser.add_argument("out", type=Path, help="the .npz file to write")
    parser.add_argument("--seed", type=int, default=SEED)
    parser.add_argument("--rounds", type=int, default=ROUNDS, help=f"of {DEALS} deals each")
    train(**vars(parser.parse_args()))
