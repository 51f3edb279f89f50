"""For the tests of a game: a check by random play, and a way to start from a stated position."""

from gamehall.testing.checker import check
from gamehall.testing.position import Position, hands

__all__ = ["Position", "check", "hands"]
