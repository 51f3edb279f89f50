"""Recorded games: a file for each version of each built-in game's rules. A file never changes.

After raising a game's `version`, record the new one: python -m tests.games.playthroughs
"""

import gzip
from pathlib import Path

import msgspec

from gamehall.games.bazaar import Bazaar
from gamehall.games.hearts import Hearts
from gamehall.games.spades import Spades
from gamehall.kit import events
from gamehall.kit.interfaces import robots_of
from gamehall.kit.match import Diverged, Match, Step
from gamehall.kit.robots import consult

FOLDER = Path(__file__).parent


def moon(steps):
    return any(isinstance(event, events.Say) for step in steps for event in step.events)


def anything(steps):
    return True


#: Settings, the robots that play round the table, and what the game must show to be kept.
CASES = {
    Hearts: [
        ({}, ["random"], moon),
        ({"seats": 3, "moon": "subtract", "jack": True, "deals": 4}, ["random"], moon),
        ({"seats": 5, "passing": "always", "queen_breaks_hearts": True}, ["random"], anything),
        ({"moon": "safe", "target": 40, "first_trick_points": True}, ["random"], moon),
        ({"passing": "none", "target": 20}, ["random"], anything),
    ],
    Spades: [
        ({"target": 1000}, ["steady"], anything),
        ({"blind_nil": True}, ["random", "steady"], anything),
        ({"bags": False, "blind_nil": True}, ["steady"], anything),
    ],
    Bazaar: [
        ({}, ["planner", "random"], anything),
        ({"seats": 2, "rounds": 60}, ["planner"], anything),
        ({"seats": 6, "rounds": 40}, ["random"], anything),
    ],
}


class Playthrough(msgspec.Struct):
    settings: dict[str, bool | int | str]
    seed: bytes
    steps: list[Step]
    #: The legal answers after each step, since a rule can change without any move showing it.
    offers: list[str]


def path(game, version):
    return FOLDER / f"{game.name}-{version}.json.gz"


def load(game, version):
    return msgspec.json.decode(
        gzip.decompress(path(game, version).read_bytes()), type=list[Playthrough]
    )


def offer(match):
    return "; ".join(
        f"{seat}: {prompt.count} of {sorted(prompt.pieces + prompt.choices)}"
        for seat, prompt in sorted(match.table.prompts.items())
    )


def replay(game, version, playthrough):
    match = Match(game, playthrough.settings, playthrough.seed, version=version)
    for step, offered in zip(playthrough.steps, playthrough.offers, strict=True):
        match.replay([step])
        if offer(match) != offered:
            raise Diverged(f"step {match.steps} now leads to other legal answers")


def record(game, settings, robots, seed):
    match = Match(game, settings, seed)
    playthrough = Playthrough(match.settings, seed, [], [])
    while not match.result:
        if match.paused:
            playthrough.steps.append(match.resume())
        else:
            seat = max(match.table.prompts)
            robot = robots_of(game)[robots[seat % len(robots)]]
            playthrough.steps.append(match.answer(seat, consult(robot, match.turn(seat))))
        playthrough.offers.append(offer(match))
    return playthrough
