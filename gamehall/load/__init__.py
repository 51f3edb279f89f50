"""A crowd of players who answer every prompt at random, to put a server under load.

It often shares a machine with the server, so it is one thread on bare sockets, and reads no
more of a message than it needs.
"""

from gamehall.load.classic import ClassicPlayer
from gamehall.load.crowd import Crowd, Player, Tally
from gamehall.load.websocket import WebSocketPlayer

WIRES: dict[str, type[Player]] = {"classic": ClassicPlayer, "websocket": WebSocketPlayer}

__all__ = ["WIRES", "Crowd", "Tally"]
