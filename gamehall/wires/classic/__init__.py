"""The 1997 card protocol: short bodies in HTTP/1.0 frames, on a connection that stays open."""

from zope.interface import implementer

from gamehall.wires.classic.framing import REQUEST
from gamehall.wires.classic.protocol import ClassicProtocol
from gamehall.wires.interfaces import IWire
from gamehall.wires.link import Link


@implementer(IWire)
class ClassicWire:
    name = "classic"

    def recognises(self, start: bytes) -> bool:
        return REQUEST.match(start) is not None

    def connect(self, link: Link) -> ClassicProtocol:
        return ClassicProtocol(link)
