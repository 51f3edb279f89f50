from gamehall.games.euchre.game import Euchre

__all__ = ["Euchre"]
