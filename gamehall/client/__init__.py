"""A small, blocking client of the JSON protocol, for bots, scripts and tests."""

import random
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import Self, TypeVar

from gamehall.client.address import DEFAULT, PATIENCE
from gamehall.client.follow import Follower
from gamehall.client.links import link_to
from gamehall.hall import messages
from gamehall.kit import Refusal, Result, Robot, Turn
from gamehall.kit.options import Value
from gamehall.kit.robots import consult

__all__ = ["Client", "messages"]

_M = TypeVar("_M")
#: Seconds between pings while waiting, since the server closes a silent connection in its lobby.
_IDLE = 5


class Client(Follower):
    """One connection: to "HOST:PORT" as lines over TCP, or to "ws://HOST:PORT/ws".

    A refused request raises `Refusal`, and a lost connection `ConnectionError`.
    """

    def __init__(self, address: str = DEFAULT) -> None:
        super().__init__(link_to(address))
        self._address = address
        self._key: str | None = None
        #: The event and round in which it last sat down.
        self._round = "", 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.close()

    def sign_up(self, name: str, *, invite: str | None = None, device: str = "") -> str:
        """Become a member. Keep the key that this returns: the server cannot give it again."""
        return self._sign(messages.SignUpRequest(name, invite, device))

    def link_up(self, link: str, *, device: str = "") -> str:
        """Use a member's link to become one of their devices, and return its key."""
        return self._sign(messages.LinkUpRequest(link, device))

    def sign_in(self, key: str) -> None:
        """A member sits under their own name, and `join` gives them back a seat that they have."""
        self._sign(messages.SignInRequest(key))

    def mine(self, before: str | None = None) -> messages.MineMessage:
        self.send(messages.MineRequest(before))
        return self._expect(messages.MineMessage)

    def open(
        self,
        name: str = "",
        game: str | None = None,
        *,
        options: Mapping[str, Value] | None = None,
        public: bool = False,
        robot: str | None = None,
        clock: float | None = None,
        fill: bool = False,
        days: int | None = None,
    ) -> messages.TableInfo:
        """Open a table and sit at it. With `fill`, robots take the other seats."""
        chosen = dict(options or {})
        request = messages.OpenRequest(name, game, chosen, public, robot, clock, fill, days)
        return self._come(request)

    def join(
        self,
        name: str = "",
        table: str | None = None,
        *,
        game: str | None = None,
        seat: int | None = None,
        create: bool = False,
    ) -> messages.TableInfo:
        """Sit at the table with this code or, with none, at a public one."""
        return self._come(messages.JoinRequest(name, table, game, seat, create))

    def watch(self, table: str) -> messages.TableInfo:
        return self._come(messages.WatchRequest(table))

    def resume(self, token: str) -> messages.TableInfo:
        return self._come(messages.ResumeRequest(token))

    def enter(self, event: str) -> messages.EventInfo:
        """Enter an event, by its id or its link."""
        self.send(messages.EnterRequest(event))
        return self._expect(messages.EventMessage).event

    def next_round(self, event: str) -> messages.TableInfo | None:
        """Wait for this member's next game in an event, and sit down. None if there is no more."""
        wanted = event.strip().rpartition("=")[2].upper()  # Or "DAILY", as each day's id begins.
        self.send(messages.FollowRequest(event, standings=False))
        while True:
            try:
                message = self.receive(_IDLE)
            except TimeoutError:
                self.send(messages.PingRequest())
                continue
            match message:
                case messages.ErrorMessage(cause, reason, request) if request != "answer":
                    if (cause, request) != ("not_now", "play"):  # That round has just ended.
                        raise Refusal(reason, cause)
                case messages.SeatedMessage():
                    return self._expect(messages.TableMessage).table
                case messages.EventMessage(info) if info.id.startswith(wanted):
                    if info.you == "play" and self._round != (info.id, info.round):
                        self._round = info.id, info.round
                        self.send(messages.PlayRequest(info.id))
                    elif _is_over(info):
                        return None

    def leave(self) -> None:
        """Go back to the lobby. A slow table keeps the seat, and waits."""
        self.send(messages.LeaveRequest())
        self._expect(messages.LeftMessage)

    def play(self, robot: Robot, *, patience: float = 60) -> Result:
        """Let the robot answer until the game ends.

        After a lost connection, keep trying to take the seat back for `patience` seconds.
        """
        while self.view.result is None:
            if self.table is None or self.table.state == "stopped":
                raise Refusal("the game was stopped" if self.table else "not at a table")
            try:
                self._step_with(robot, self.table)
            except ConnectionError:
                if self.token is None or not self._return(self.token, patience):
                    raise
        return self.view.result

    def _sign(self, request: messages.Request) -> str:
        self.send(request)
        while (key := self._expect(messages.MemberMessage).key) is None:
            pass
        self._key = key
        return key

    def _come(self, request: messages.Request) -> messages.TableInfo:
        self.send(request)
        self._expect(messages.SeatedMessage)
        return self._expect(messages.TableMessage).table

    def _expect(self, kind: type[_M]) -> _M:
        while not isinstance(message := self.receive(PATIENCE), kind):
            if isinstance(message, messages.ErrorMessage):
                raise Refusal(message.reason, message.cause)
        return message

    def _step_with(self, robot: Robot, table: messages.TableInfo) -> None:
        if self.prompt is not None:
            view, seed = self.view.seen_by(self.seat), random.getrandbits(64)
            turn = Turn(self.prompt, view, list(self._events), table.settings, seed)
            self.answer(consult(robot, turn))
        match self.receive():
            case messages.ErrorMessage(cause, reason) if cause != "stale":
                raise Refusal(reason, cause)
            case messages.LeftMessage(reason):
                raise Refusal(reason)

    def _return(self, token: str, patience: float) -> bool:
        deadline = time.monotonic() + patience
        while time.monotonic() < deadline:
            self.close()
            try:
                with suppress(OSError):
                    self._link = link_to(self._address)
                    if self._key is not None:
                        self.sign_in(self._key)
                    self.resume(token)
                    return True
            except Refusal as refusal:
                if refusal.cause != "unavailable":
                    raise
            time.sleep(random.uniform(0.1, 0.5))
        return False


def _is_over(event: messages.EventInfo) -> bool:
    """For the member whom it was described to."""
    done = event.you == "played" and event.round == event.rounds
    return done or event.state in ("finished", "cancelled") or event.you in ("out", "withdrawn")
