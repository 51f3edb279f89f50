"""Robots that `gamehall train` has taught: what they see, their network, and its file."""
