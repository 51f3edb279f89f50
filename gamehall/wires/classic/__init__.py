"""The 1997 card protocol: short bodies in HTTP/1.0 frames, on a connection that stays open."""

from gamehall.wires.classic.wire import ClassicWire

__all__ = ["ClassicWire"]
