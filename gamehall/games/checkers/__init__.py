from gamehall.games.checkers.game import Checkers

__all__ = ["Checkers"]
