"""A network that learns, and the losses that it learns by."""

import copy
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from gamehall.games.hearts.robots.expert.bits import Array
from gamehall.games.hearts.robots.expert.network import Network

BATCH = 2560


class Learner:
    """Fully connected layers of the given widths, with their optimisers."""

    def __init__(self, *widths: int) -> None:
        self.layers = [nn.Linear(*pair) for pair in pairwise(widths)]
        *hidden, last = self.layers
        nn.init.zeros_(last.weight)
        self.network = nn.Sequential(*(m for layer in hidden for m in (layer, nn.ReLU())), last)
        self.optimisers = [
            torch.optim.Muon(
                [layer.weight for layer in hidden],
                weight_decay=0.02,
                momentum=0.9,
                ns_steps=4,
                adjust_lr_fn="match_rms_adamw",
            ),
            torch.optim.Adam([last.weight, *(layer.bias for layer in self.layers)]),
        ]

    def frozen(self) -> Network:
        """The network as it is now, whatever it learns later."""
        network = copy.deepcopy(self.network).bfloat16().requires_grad_(False)

        def answer(seen: Array) -> Array:
            # PyTorch compiles a kernel for each shape, so there had better be few shapes.
            padded = torch.zeros(-(-len(seen) // 64) * 64, seen.shape[1], dtype=torch.bfloat16)
            padded[: len(seen)] = torch.from_numpy(seen)
            answers: Array = network(padded)[: len(seen)].float().numpy()
            return answers

        return answer

    def learn(
        self,
        lessons: Sequence[tuple[Array, ...]],
        loss: Callable[..., Tensor],
        rate: float,
        rng: np.random.Generator,
    ) -> float:
        """Go through the lessons once, and return the mean loss."""
        columns = [np.concatenate(column) for column in zip(*lessons, strict=True)]
        order = rng.permutation(len(columns[0]))
        losses = []
        for rows in np.array_split(order, max(1, round(len(order) / BATCH))):
            rows = rows[: len(rows) // 64 * 64]
            seen, *rest = (torch.from_numpy(column.take(rows, axis=0)) for column in columns)
            with torch.autocast("cpu", torch.bfloat16):
                answers = self.network(seen.bfloat16())
            error = loss(answers.float(), *rest)
            torch.autograd.backward(error)
            for optimiser in self.optimisers:
                optimiser.param_groups[0]["lr"] = rate
                optimiser.step()
                optimiser.zero_grad()
            losses.append(error.item())
        return float(np.mean(losses))


def save(file: Path, learners: Mapping[str, Learner]) -> None:
    """Write the weights as the robot loads them: a matrix a layer, the biases its last row."""
    arrays: dict[str, Any] = {
        f"{name}{n}": torch.vstack([layer.weight.T, layer.bias]).detach().half().numpy()
        for name, learner in learners.items()
        for n, layer in enumerate(learner.layers)
    }
    np.savez_compressed(file, **arrays)


def regret(logits: Tensor, allowed: Tensor, gains: Tensor, *, daring: float) -> Tensor:
    """Points forgone by a policy, less `daring` points for each unit of its entropy."""
    logs = logits.masked_fill(~allowed, -50).log_softmax(dim=1)
    return (logs.exp() * (daring * logs - gains)).sum(dim=1).mean()
