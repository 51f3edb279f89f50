"""Teaches a network a game by self-play, for `gamehall train`."""
