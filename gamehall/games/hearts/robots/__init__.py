"""The robots that play Hearts, strongest first."""

from gamehall.games.hearts.robots.easy import easy
from gamehall.games.hearts.robots.expert import expert
from gamehall.games.hearts.robots.steady import steady
from gamehall.kit import Robot

ROBOTS: dict[str, Robot] = {"expert": expert, "steady": steady, "easy": easy}
