"""Lets a test choose the seed of the games to come, by a file in the server's folder."""

from hashlib import sha256
from pathlib import Path

from gamehall.hall import formats
from gamehall.kit.chance import new_seed


def chosen_seed():
    file = Path("seed")
    return sha256(file.read_bytes()).digest() if file.exists() else new_seed()


formats.new_seed = chosen_seed
