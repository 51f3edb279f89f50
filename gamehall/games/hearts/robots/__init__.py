from gamehall.kit import Robot

ROBOTS: dict[str, Robot] = {}
