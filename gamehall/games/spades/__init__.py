from gamehall.games.spades.game import Spades

__all__ = ["Spades"]
