"""The owner's end of a trunk. Each player on it gets a connection of their own wire's class."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import msgspec
from twisted.internet.defer import Deferred
from twisted.internet.protocol import connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.cluster.trunk import Arrival, Trunk, Word, wire_named
from gamehall.hall.directory import Elsewhere
from gamehall.kit import Refusal
from gamehall.wires.direct import Outlet
from gamehall.wires.door import Door
from gamehall.wires.link import Link

log = Logger()


class Inbound(Trunk):
    def __init__(self, door: Door, trunks: set[Inbound]) -> None:
        super().__init__(door.hall.house.clock)
        self.door = door
        #: The front's id, once it has said.
        self.front: int | None = None
        self.guests: dict[int, Guest] = {}
        self._trunks = trunks
        self._turning_away = False

    def connectionMade(self) -> None:
        super().connectionMade()
        self._trunks.add(self)

    def heard(self, word: int, number: int, data: bytes) -> None:
        if guest := self.guests.get(number):
            if word == Word.MESSAGE:
                guest.serve(data)
            elif word == Word.INPUT_ENDED:
                guest.protocol.input_ended()
            elif word == Word.GONE:
                guest.forget()
        elif word == Word.ARRIVE and self._turning_away:
            self.say(Word.LEFT, number)
        elif word == Word.ARRIVE and self in self._trunks:
            try:
                self.guests[number] = Guest(
                    self, number, msgspec.msgpack.decode(data, type=Arrival)
                )
            except Exception as error:
                log.error("A player from another node cannot be served: {error}", error=str(error))
                self.say(Word.ABORT, number)
        elif word == Word.HELLO:
            self.front = number

    def turn_away(self) -> None:
        """Send back every login, from now on too, so that its front tries again."""
        self._turning_away = True
        for guest in list(self.guests.values()):
            if not guest.sat:
                self.say(Word.LEFT, guest.number)
                guest.forget()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        super().connectionLost(reason)
        self._trunks.discard(self)
        for guest in list(self.guests.values()):
            guest.forget()


class Guest(Link):
    """Stands for a socket at the front, for as long as its player is at a table here.

    The front pings the socket, and cuts it off if it does not read.
    """

    silence = property(lambda self: 0, lambda self, rounds: None)

    def __init__(self, trunk: Inbound, number: int, arrival: Arrival) -> None:
        super().__init__(trunk.door)
        self.address = arrival.address
        self.outlet = _Outlet(self._write)
        wire, self._decoder = wire_named(arrival.wire)
        self.protocol = wire(self)
        self.protocol.walked_out = arrival.walked_out
        self._trunk, self.number = trunk, number
        self._busy = self._leaving = self.sat = self._forgotten = False
        self.door.links.add(self)

    def serve(self, data: bytes) -> None:
        if not self._leaving and not self.closing:
            self._busy = True
            Deferred.fromCoroutine(self._serve(data))

    def hang_up(self) -> None:
        self._last_word(Word.HANG_UP)

    def abort(self) -> None:
        self._last_word(Word.ABORT)

    def forget(self) -> None:
        if not self._forgotten:
            self._forgotten = self.closing = True
            del self._trunk.guests[self.number]
            self.address = ""  # It is the front that counts this client's connections.
            self.connectionLost()

    async def _serve(self, data: bytes) -> None:
        connection, handled, message = self.protocol, True, None
        try:
            message = self._decoder.decode(data)
            if connection.spend() and (pending := connection.handle(message)) is not None:
                await pending
        except Elsewhere:
            handled = False
        except Refusal as refusal:
            connection.turn_down(refusal, message)
        except Exception:
            log.failure("A request failed")
            connection.close()
        self._busy = False
        if connection.room is None:
            self._leave(Word.DONE_AND_LEFT if handled else Word.LEFT)
        elif handled:
            self.sat = True
            self._say(Word.DONE)
        else:
            self.door.hall.outbox.delivered().addCallback(lambda _: self._say(Word.PASS))

    def _write(self, data: bytes) -> None:
        self._say(Word.DATA, data)
        if not self._busy and self.protocol.room is None:
            self._leave(Word.LEFT)

    def _leave(self, word: Word) -> None:
        def left(_: None = None) -> None:
            if not self.closing:
                self._last_word(word, self.protocol.walked_out.encode())

        if not self._leaving:
            self._leaving, outbox = True, self.door.hall.outbox
            if outbox.trouble and not self.sat:  # The refusal has gone round the outbox.
                left()
            else:
                outbox.delivered().addCallback(left)

    def _last_word(self, word: Word, data: bytes = b"") -> None:
        self._say(word, data)
        self.forget()

    def _say(self, word: Word, data: bytes = b"") -> None:
        if not self._forgotten:
            self._trunk.say(word, self.number, data)


class _Outlet(Outlet):
    def __init__(self, write: Callable[[bytes], Any]) -> None:
        super().__init__(write)

    def write(self, data: bytes) -> None:
        if not self.closed:
            self._transport(data)
