"""The robots that play Hearts, strongest first."""

from gamehall.games.hearts.robots.easy import easy
from gamehall.games.hearts.robots.steady import steady
from gamehall.kit import Robot

ROBOTS: dict[str, Robot] = {"steady": steady, "easy": easy}
