from gamehall.games.gin.game import Gin

__all__ = ["Gin"]
