"""The protocols of the game port. These names are all that a plugin needs to bring another."""

from gamehall.hall import messages
from gamehall.wires.wire import Wire

__all__ = ["Wire", "messages"]
