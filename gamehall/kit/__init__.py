"""All that a game needs: the interfaces, and the kit that makes them easy to provide."""

from gamehall.kit import events
from gamehall.kit.asking import Offer, way
from gamehall.kit.chance import Chance
from gamehall.kit.faces import Face, die, disc, face, own_card, pips, tile
from gamehall.kit.general import search, trained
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
from gamehall.kit.places import Cell, Place
from gamehall.kit.prompts import Prompt, Way
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import Robot, Turn, instant, valuing
from gamehall.kit.rules import Rules, Script
from gamehall.kit.tricks import Playable, TrickRules, following, leading, winning
from gamehall.kit.view import Counter, Result, Trick, View
from gamehall.kit.words import name_of

__all__ = [
    "BACK", "CLUBS", "COLORS", "DECK", "DIAMONDS", "HEARTS", "SPADES", "SUITS",
    "Card", "Cell", "Chance", "Counter", "Face", "IGame", "ITable", "Offer", "Option", "Piece",
    "Place", "Playable", "Prompt", "Refusal", "Result", "Robot", "Rules", "Script", "Settings",
    "Trick", "TrickRules", "Turn", "View", "Way",
    "cards", "cells", "die", "disc", "events", "face", "following", "instant", "leading", "name_of",
    "own_card", "pips", "rank", "search", "suit", "tile", "trained", "valuing", "way", "winning",
]  # fmt: skip
