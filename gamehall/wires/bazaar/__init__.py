"""Bazaar's protocol of S-expressions. It is found as a plugin, like a third party's wire."""

from gamehall.wires.bazaar.wire import BazaarWire

__all__ = ["BazaarWire"]
