"""Bazaar's protocol of S-expressions. It is found as a plugin, like a third party's wire."""

from twisted.plugin import IPlugin
from zope.interface import implementer

from gamehall.wires.bazaar.protocol import BazaarProtocol
from gamehall.wires.interfaces import IWire
from gamehall.wires.link import Link


@implementer(IWire, IPlugin)
class BazaarWire:
    name = "bazaar"

    def recognises(self, start: bytes) -> bool:
        return start.startswith(b'"')

    def connect(self, link: Link) -> BazaarProtocol:
        return BazaarProtocol(link)
