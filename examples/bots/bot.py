"""Plays a game of Hearts against robots: python bot.py [HOST:PORT | ws://HOST:PORT/ws]"""

import sys

from gamehall.client import Client
from gamehall.kit import Turn, rank


def timid(turn: Turn) -> list[str]:
    """Pass the highest cards, and play the lowest."""
    prompt = turn.prompt
    return sorted(prompt.pieces, key=rank, reverse=prompt.to is not None)[: prompt.count]


with Client(*sys.argv[1:]) as client:
    client.open("Timid", "hearts", fill=True)
    result = client.play(timid)
    print(f"I had seat {client.seat}. The totals are {result.totals}.")
