"""The built-in games, in the order in which they are offered."""

from gamehall.games import bazaar, hearts, spades

Hearts = hearts.Hearts
Spades = spades.Spades
Bazaar = bazaar.Bazaar
