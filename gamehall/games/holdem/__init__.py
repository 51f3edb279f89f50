from gamehall.games.holdem.game import Holdem

__all__ = ["Holdem"]
