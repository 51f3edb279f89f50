"""Recorded games: a file for each version of each built-in game's rules. A file never changes.

After raising a game's `version`, record the new one: python -m tests.games.playthroughs
"""

import gzip
from pathlib import Path

import msgspec

from gamehall.games.bazaar import Bazaar
from gamehall.games.checkers import Checkers
from gamehall.games.euchre import Euchre
from gamehall.games.four import Four
from gamehall.games.gin import Gin
from gamehall.games.hearts import Hearts
from gamehall.games.holdem import Holdem
from gamehall.games.spades import Spades
from gamehall.games.yacht import Yacht
from gamehall.kit import events
from gamehall.kit.general import robots_of
from gamehall.kit.match import Diverged, Match, Step
from gamehall.kit.robots import consult

FOLDER = Path(__file__).parent


def moon(steps):
    return any(isinstance(event, events.Say) for step in steps for event in step.events)


def telling(*phrases):
    def wanted(steps):
        told = repr([step.events for step in steps])
        return all(phrase in told for phrase in phrases)

    return wanted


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
    Euchre: [
        ({}, ["steady"], telling("All five tricks, alone", "Euchred", "Made it")),
        ({"stick": False, "deals": 8}, ["steady"], telling("thrown in")),
        ({"defend_alone": True}, ["random"], telling("Euchred the maker, alone")),
    ],
    Gin: [
        ({}, ["steady"], telling("Undercut", "Laid off", "Gin:")),
        ({"knock": "oklahoma", "deals": 3, "undercut_bonus": 10}, ["steady"], telling("Undercut")),
        ({"knock": "gin", "deals": 2, "gin_bonus": 20}, ["steady"], telling("Gin:", "ran out")),
    ],
    Holdem: [
        ({"seats": 9, "chips": 300, "rise": 3}, ["random"], telling("side pots", "shares")),
        ({"seats": 2, "chips": 100, "blind": 15, "rise": 2}, ["steady"], telling("blinds rise")),
        ({"seats": 4, "deals": 8, "rise": 0}, ["steady", "steady", "random"], anything),
    ],
    Checkers: [
        ({}, ["random"], telling("crowns", "no move left")),
        ({}, ["random"], telling("three times")),
        ({"forced": False, "quiet": 5}, ["random"], telling("Only kings")),
    ],
    Four: [
        ({}, ["random"], anything),
        ({"columns": 5, "rows": 4}, ["random"], telling("is full")),
    ],
    Yacht: [
        ({}, ["planner", "random"], anything),
        (
            {"seats": 3, "bonus": True, "straights": "any", "rolls": 4},
            ["planner"],
            telling("in Ones"),
        ),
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
