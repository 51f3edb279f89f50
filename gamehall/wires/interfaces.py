"""What a wire is to the door. `Wire` provides it."""

from typing import Any

from zope.interface import Attribute, Interface


class IWire(Interface):
    """A protocol plugin for the game port. Its clients must speak first."""

    name: str = Attribute("Unique among the hall's wires.")

    def recognises(start: bytes) -> bool:
        """Whether a connection is for this wire, from what has come past any white space.

        It is asked again as more comes, until the end of the first line.
        """

    def connect(link: Any) -> Any:
        """A `Wire`, or a Twisted protocol that the hall leaves alone, for all from `start` on."""
