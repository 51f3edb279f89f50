"""Robots against each other, on duplicate deals."""
