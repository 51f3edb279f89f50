from gamehall.games.hearts import Hearts

__all__ = ["Hearts"]
