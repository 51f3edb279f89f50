"""What a wire is to the door."""

from twisted.internet.protocol import Protocol
from zope.interface import Attribute, Interface

from gamehall.wires.link import Link


class IWire(Interface):
    """A protocol plugin for the game port. Its clients must speak first."""

    name: str = Attribute("For the log.")

    def recognises(start: bytes) -> bool:
        """Whether a connection is for this wire, from what has come past any white space.

        It is asked again as more comes, until the end of the first line.
        """

    def connect(link: Link) -> Protocol:
        """The protocol, usually a `Connection`, that gets every byte from `start` on."""
