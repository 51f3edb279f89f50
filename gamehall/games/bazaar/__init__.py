from gamehall.games.bazaar.game import Bazaar

__all__ = ["Bazaar"]
