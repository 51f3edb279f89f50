"""All that a game needs: the interfaces, and the kit that makes them easy to provide."""

from gamehall.kit import events
from gamehall.kit.chance import Chance
from gamehall.kit.interfaces import IGame, ITable
from gamehall.kit.options import Option, Settings
from gamehall.kit.pieces import (
    BACK,
    CLUBS,
    COLORS,
    DECK,
    DIAMONDS,
    HEARTS,
    SPADES,
    SUITS,
    Card,
    Piece,
    cards,
    cells,
    rank,
    suit,
)
from gamehall.kit.prompts import Prompt
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Robot, Turn, instant
from gamehall.kit.rules import Rules, Script
from gamehall.kit.tricks import Playable, TrickRules, following, leading, winning
from gamehall.kit.view import Place, Result, Trick, View

__all__ = [
    "BACK", "CLUBS", "COLORS", "DECK", "DIAMONDS", "HEARTS", "SPADES", "SUITS",
    "Card", "Chance", "IGame", "ITable", "Option", "Piece", "Place", "Playable", "Prompt",
    "Refusal", "Result", "Robot", "Rules", "Script", "Settings", "Trick", "TrickRules", "Turn",
    "View", "cards", "cells", "events", "following", "instant", "leading", "rank", "suit",
    "winning",
]  # fmt: skip
