"""Holds each connection's output until the journal has made all that came before it safe.

So nothing that anyone has seen can be lost. What is held for one connection goes in one write.
"""

from collections import defaultdict
from functools import partial
from typing import Protocol

from twisted.logger import Logger

from gamehall.hall.journal import Journal

log = Logger()


class Recipient(Protocol):
    def write(self, data: bytes | bytearray, /) -> None: ...

    def abort(self) -> None: ...


class Gate:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        journal.on_seal = self._next_round
        self._next_round()

    def hold(self, recipient: Recipient, data: bytes) -> None:
        self.held[recipient] += data

    def reply(self, recipient: Recipient, data: bytes) -> None:
        """For words that tell nothing of a game: in order, or at once if the hall is paused."""
        if self._journal.trouble:
            _release({recipient: bytearray(data)})
        else:
            self.hold(recipient, data)

    def holding(self, recipient: Recipient) -> int:
        """How many bytes of the latest round wait for this recipient."""
        return len(self.held.get(recipient, b""))

    def _next_round(self) -> None:
        #: Adding to this is `hold` without the call, and never copies what is held already.
        self.held: defaultdict[Recipient, bytearray] = defaultdict(self._first_held)

    def _first_held(self) -> bytearray:
        self.held.default_factory = bytearray
        self._journal.when_safe(partial(_release, self.held))
        return bytearray()


def _release(held: dict[Recipient, bytearray]) -> None:
    for recipient, data in held.items():
        try:
            recipient.write(data)
        except Exception:
            log.failure("A connection could not be written to, and is dropped")
            recipient.abort()
