from gamehall.games.four.game import Four

__all__ = ["Four"]
