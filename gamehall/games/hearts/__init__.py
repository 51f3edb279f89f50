from gamehall.games.hearts.game import Hearts

__all__ = ["Hearts"]
