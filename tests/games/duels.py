from gamehall.kit.general import robots_of
from gamehall.testing import Position


def wins(game, robots, games):
    """How many games the first of these robots wins outright, moving a seat along each time."""
    players, seats, won = [robots_of(game)[name] for name in robots], len(robots), 0
    for seed in range(games):
        table = Position(game, {"seats": seats}, seed=seed)
        table.play_on(lambda turn, seed=seed: players[(turn.seat - seed) % seats](turn))
        won += seed % seats in table.result.winners and len(table.result.winners) < seats
    return won
