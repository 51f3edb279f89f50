"""What every wire does alike: requests in order, refusals, rates and deadlines."""

import typing
from collections import deque
from collections.abc import Coroutine, Sequence
from typing import Any, Generic, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.protocol import Protocol, connectionDone
from twisted.logger import Logger
from twisted.python.failure import Failure

from gamehall.hall.allowance import Allowance
from gamehall.hall.directory import Elsewhere
from gamehall.hall.house import PAUSED
from gamehall.hall.player import Player
from gamehall.hall.room import Room
from gamehall.kit import Refusal
from gamehall.wires.link import Link

log = Logger()

M = TypeVar("M")
#: What handling a message returns: nothing, or the rest of the work if it must wait.
Pending = Coroutine[Any, Any, object] | None


class Relay(typing.Protocol):
    """The way to another node, for a player whose table is there."""

    def forward(self, message: object) -> Pending: ...

    def input_ended(self) -> None: ...

    def close(self) -> None: ...


class Connection(Protocol, Player, Generic[M]):
    """A wire parses bytes into messages for `receive`, and supplies `handle` and `refuse`."""

    BURST, PER_SECOND = 1000, 50
    #: Messages earned by an accepted answer, so that play, mistakes and all, is never slowed.
    EARNED = 30
    #: Roughly how many bytes of messages may queue behind one that waits.
    MAX_BACKLOG = 128 * 1024

    def __init__(self, link: Link) -> None:
        # Set every attribute in __init__, here and in subclasses. One that first appears later
        # costs each connection a dictionary of its own, which is most of a kilobyte.
        Player.__init__(self)
        self.relay: Relay | None = None
        self.link = link
        self.hall = link.door.hall
        self.allowance = Allowance(self.BURST, self.PER_SECOND)
        self._backlog: deque[M] | None = None
        self._backlog_size = 0
        self._mid_message = False
        self._input_ended = False

    def handle(self, message: M) -> Pending:
        """Do what a message asks, or raise `Refusal`. Later messages wait for what is returned.

        A login may be handled again, at another node, so it changes nothing until `seated`.
        """
        raise NotImplementedError

    def refuse(self, refusal: Refusal, message: M | None = None) -> None:
        """Tell the client why."""
        raise NotImplementedError

    def keep_alive(self) -> None:
        """Called every 15 seconds on a silent link, for a wire that has pings of its own."""

    # Hearing

    def receive(self, message: M) -> None:
        if self._mid_message:
            self.mid_message(False)
        if not self.spend():
            return
        if self._backlog is None:
            self._dispatch(message)
            return
        self._backlog.append(message)
        self._backlog_size += len(repr(message))
        if self._backlog_size > self.MAX_BACKLOG:
            self._backlog.clear()
            self.fail(Refusal("too much was sent without waiting for an answer", "limit"))

    def spend(self, cost: float = 1) -> bool:
        """Charge the client's allowance of messages. Returns whether to go on with it."""
        if self.link.closing:
            return False
        if self.allowance.spend(self.hall.house.clock.seconds(), cost):
            return True
        limit = f"{self.BURST} at once and {self.PER_SECOND} a second"
        self.fail(Refusal(f"too many messages: the limit is {limit}", "limit"))
        return False

    def mid_message(self, unfinished: bool) -> None:
        """Say, after each read, whether part of a message is left over. It has only so long."""
        if unfinished != self._mid_message and not self.link.closing:
            self._mid_message = unfinished
            seconds = self.link.MESSAGE_TIME if unfinished else None
            self.link.door.set_deadline(self.link, "finish a message", seconds)

    def logged_in(self, done: bool = True) -> None:
        """Stop the time allowed for logging in or, if not `done`, start it afresh."""
        if not self.link.closing:
            seconds = None if done else self.link.LOGIN_TIME
            self.link.door.set_deadline(self.link, "log in", seconds)
            self.link.read_with_others()

    def input_ended(self) -> None:
        self._input_ended = True
        if self._backlog is None:
            (self.close if self.relay is None else self.relay.input_ended)()

    def turn_down(self, refusal: Refusal, message: M) -> None:
        # While paused, a refusal goes round the outbox, and could tell of a move still in it.
        if self.hall.outbox.trouble and refusal.cause in ("illegal", "stale", "not_now"):
            refusal = Refusal(PAUSED, "unavailable")
        self.refuse(refusal, message)

    def _dispatch(self, message: M) -> None:
        try:
            pending = self.handle(message) if self.relay is None else self.relay.forward(message)
        except Refusal as refusal:
            self.turn_down(refusal, message)
        else:
            if pending is not None:
                self._backlog, self._backlog_size = deque(), 0
                Deferred.fromCoroutine(self._see_through(pending, message))

    async def _see_through(self, pending: Pending, message: M) -> None:
        """Wait for one request, then work through those that came meanwhile."""
        backlog = self._backlog
        while not self.gone:
            try:
                if pending is None:
                    if not backlog:
                        break
                    message = backlog.popleft()
                    pending = (self.handle if self.relay is None else self.relay.forward)(message)
                if pending is not None:
                    await pending
            except Elsewhere as elsewhere:
                pending = self.link.door.seek(self, message, elsewhere.node)
                continue
            except Refusal as refusal:
                self.turn_down(refusal, message)
            except Exception:
                log.failure("A request failed")
                self.close()
            pending = None
        if pending is not None:
            pending.close()
        self._backlog = None
        if self._input_ended:
            self.input_ended()

    # Playing

    @property
    def address(self) -> str:  # type: ignore[override]
        return self.link.address

    def at_seat(self) -> tuple[Room, int]:
        if self.room is None or self.seat is None:
            raise Refusal("log in first" if self.room is None else "you are only watching")
        return self.room, self.seat

    def answer(self, answer: Sequence[str], number: int | None = None) -> None:
        room, seat = self.at_seat()
        if room.dealer is None:
            raise Refusal("the game has not begun")
        room.dealer.answer(seat, answer, number)
        self.allowance.left += self.EARNED

    def play_again(self) -> None:
        room, seat = self.at_seat()
        # A vote may store one more abandoned game, so it costs more than most messages.
        if room.state != "playing" or self.spend(19):
            room.again(seat)

    # Speaking

    def send(self, data: bytes) -> None:
        """Send in order, once everything that has happened so far is committed."""
        self.hall.outbox.post(self.link.outlet, data)

    def reply(self, data: bytes) -> None:
        """Send words that tell nothing of a game: in order, or at once if the outbox is paused."""
        if self.hall.outbox.trouble:
            self.link.outlet.write(data)
        else:
            self.send(data)

    def fail(self, refusal: Refusal) -> None:
        """Tell the client why, and close."""
        self.refuse(refusal)
        self.close()

    def close(self) -> None:
        self.link.close()
        self._leave()

    def dismissed(self, reason: str) -> None:
        self.notice(reason)
        self.close()

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        self._leave()

    def _leave(self) -> None:
        self.gone = True
        if self.room is not None:
            self.room.drop(self)
        if self.relay is not None:
            self.relay.close()
