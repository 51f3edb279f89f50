"""The built-in games, in the order in which they are offered."""

from gamehall.games import bazaar, checkers, euchre, four, gin, hearts, holdem, spades, yacht

Hearts = hearts.Hearts
Spades = spades.Spades
Bazaar = bazaar.Bazaar
Euchre = euchre.Euchre
Gin = gin.Gin
Holdem = holdem.Holdem
Checkers = checkers.Checkers
Four = four.Four
Yacht = yacht.Yacht
