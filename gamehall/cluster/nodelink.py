"""One connection between two nodes, shared by all the players whom it carries.

Nodes of two releases talk during an upgrade: a word's number is never used again, and one that
is not understood is passed over.
"""

from datetime import datetime
from enum import IntEnum
from typing import Any

import msgspec
from cryptography import x509
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import connectionDone
from twisted.internet.ssl import CertificateOptions, PrivateCertificate
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure

from gamehall.hall.audience import Why
from gamehall.kit.refusal import Cause
from gamehall.looping import looping
from gamehall.store.club.members import Member
from gamehall.wires.outlet import tune

encode = msgspec.msgpack.Encoder().encode
_decode = msgspec.msgpack.Decoder(list[tuple[int, int, bytes]]).decode


class Word(IntEnum):
    """The node that has a player's socket is the front, and the one with the table its owner."""

    # From the front
    HELLO = 1  # With the front's id where a player's number would be.
    ARRIVE = 2  # With an `Arrival`. A node that cannot read it answers ABORT.
    GONE = 5
    REQUEST = 14  # As JSON. The next waits for `Served` or `Left`.
    CALL = 16  # With a `Call`, and a number of its own.
    MEMBER = 20  # With who the player now is: a `Member`, or nil.
    # From the owner
    ABORT = 12
    NEWS = 15  # Lines of JSON: what the hall tells the player and, in their turn, the three below.
    OUTCOME = 17  # With the `Outcome` of the call that had this number.
    # From both
    BEAT = 13


#: The games that a player has left in play, each with the seat that they saw.
Seen = tuple[tuple[str, int], ...]


class Arrival(msgspec.Struct):
    #: The wire's name.
    wire: str
    #: What limits count the real client under.
    address: str
    seen: Seen
    member: Member | None = None


class Served(msgspec.Struct, tag=True):
    #: False if the request is for some other node.
    handled: bool
    accepted: bool
    #: If not, the player is the front's again.
    at_table: bool
    seen: Seen


class Left(msgspec.Struct, tag=True):
    """The player is at no table here, and any request that is on its way will not be served."""

    seen: Seen


class Closed(msgspec.Struct, tag=True):
    why: Why


class Call(msgspec.Struct):
    """Something for the node itself to do, on nobody's connection."""

    topic: str
    data: bytes


class Outcome(msgspec.Struct):
    data: bytes = b""
    refusal: str | None = None
    cause: Cause = "unavailable"


class NodeLink(Int32StringReceiver):
    """All that is said in one turn of the reactor goes in one write."""

    MAX_LENGTH = 1 << 30
    #: Seconds of silence that end it. Two nodes can lose each other and both keep their leases.
    SILENCE = 10

    transport: Any

    def __init__(self, clock: IReactorTime) -> None:
        self._clock = clock
        self._unsent: list[tuple[Word, int, bytes]] = []
        self._silence = 0
        self._beats = looping(clock, self._beat)

    def heard(self, word: int, number: int, data: bytes) -> None:
        raise NotImplementedError

    def drop(self, reason: Failure = connectionDone) -> None:
        """End the link, and all that it carries, here and now."""
        if self.transport is not None:
            self.transport.abortConnection()
        self.connectionLost(reason)

    def say(self, word: Word, number: int, data: bytes = b"") -> None:
        if not self._unsent:
            self._clock.callLater(0, self.flush)
        self._unsent.append((word, number, data))

    def flush(self) -> None:
        if self._unsent and self.transport is not None:
            unsent, self._unsent = self._unsent, []
            self.sendString(encode(unsent))  # type: ignore[no-untyped-call]

    def connectionMade(self) -> None:
        tune(self.transport)
        self.flush()
        self._beats.start(1, now=False)

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self.transport = None  # A TLS transport that has gone cannot be aborted again.
        if self._beats.running:
            self._beats.stop()

    def stringReceived(self, string: bytes) -> None:
        self._silence = 0
        for word, number, data in _decode(string):
            self.heard(word, number, data)

    def _beat(self) -> None:
        self._silence += 1
        if self._silence < self.SILENCE:
            self.say(Word.BEAT, 0)
        else:
            silent = TimeoutError(f"it has said nothing for {self.SILENCE} seconds")
            self.drop(Failure(silent))  # type: ignore[no-untyped-call]


def tls_options(secret: bytes) -> CertificateOptions:
    """Every node makes the same certificate from the hall's secret, and trusts only that."""
    key = Ed25519PrivateKey.from_private_bytes(secret)
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "gamehall")])
    certificate = x509.CertificateBuilder(
        name, name, key.public_key(), 1, datetime(2000, 1, 1), datetime(9999, 12, 31)
    ).sign(key, None)
    pem = serialization.Encoding.PEM
    pair = certificate.public_bytes(pem) + key.private_bytes(
        pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()
    )
    own = PrivateCertificate.loadPEM(pair)  # type: ignore[no-untyped-call]
    options: CertificateOptions = own.options(own)
    return options
