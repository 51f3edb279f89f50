"""What the expert makes of every answer, for the review of a player's game."""

import numpy as np

from gamehall.games.hearts.robots.expert import worlds
from gamehall.games.hearts.robots.expert.bits import NAMES, NUMBERS, as_set
from gamehall.games.hearts.robots.expert.search import DEPTH, ENDGAME, trained
from gamehall.games.hearts.robots.expert.simulator import after_passing
from gamehall.games.hearts.robots.expert.stakes import Stakes
from gamehall.games.hearts.robots.memory import Memory
from gamehall.kit import Turn
from gamehall.kit.prompts import Answer

#: Each answer is tried in this many imagined deals, which are the same for all.
WORLDS = 128


def passes(turn: Turn, memory: Memory, played: Answer) -> dict[Answer, float]:
    """The pass that was made, and the expert's own."""
    mind, rng = trained(), np.random.default_rng(turn.seed)
    rules, count = worlds.rules_of(memory), 3 * WORLDS
    dealt, shift = worlds.before_the_pass(memory, count, rng), np.full(count, memory.step)
    passed, worths = mind.instinct.passes(rules, dealt, shift, rng), {}
    for cards in turn.prompt.check(mind.choose_pass(turn, memory)), played:
        passed[:, turn.seat] = as_set(NUMBERS[card] for card in cards)
        deals = after_passing(rules, dealt, passed, shift)
        worths[cards] = float(mind.worth(deals, DEPTH, Stakes(turn)).mean())
    return worths


def cards(turn: Turn, memory: Memory) -> dict[Answer, float]:
    mind, evidence = trained(), worlds.evidence_of(memory)
    possible = worlds.in_play(evidence, mind.reader, WORLDS, np.random.default_rng(turn.seed))
    depth = evidence.deals.left if evidence.deals.left <= ENDGAME else DEPTH
    legal = np.array([NUMBERS[card] for card in turn.prompt.pieces])
    deals = possible[np.tile(np.arange(WORLDS), len(legal))]
    worth = mind.worth(deals.play(legal.repeat(WORLDS)), depth, Stakes(turn))
    means = worth.reshape(len(legal), WORLDS).mean(axis=1)
    return {(NAMES[card],): float(mean) for card, mean in zip(legal, means, strict=True)}
