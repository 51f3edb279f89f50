"""A small, blocking client of the JSON protocol, for bots, scripts and tests."""

import random
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Self, TypeVar, get_args

from msgspec import Struct, ValidationError, json, structs

from gamehall.clients.address import DEFAULT, PATIENCE
from gamehall.clients.follow import follow
from gamehall.clients.links import link_to
from gamehall.hall import messages
from gamehall.kit import Prompt, Refusal, Result, Robot, Turn, View
from gamehall.kit.events import Deal, Event
from gamehall.kit.options import Value
from gamehall.kit.robots import consult

__all__ = ["Client", "messages"]

_M = TypeVar("_M")
_TYPES = {each.__struct_config__.tag: each for each in get_args(messages.Message)}
_EVENTS = {each.__struct_config__.tag for each in get_args(Event)}


class _Typed(Struct):
    type: str


def _read(data: bytes, kind: type[_M]) -> _M:
    try:
        return json.decode(data, type=kind)
    except ValidationError:
        fields = json.decode(data)
        fields["events"] = [each for each in fields.get("events", ()) if each["is"] in _EVENTS]
        return json.decode(json.encode(fields), type=kind)


class Client:
    """One connection: to "HOST:PORT" as lines over TCP, or to "ws://HOST:PORT/ws".

    A refused request raises `Refusal`, and a lost connection `ConnectionError`.
    """

    def __init__(self, address: str = DEFAULT) -> None:
        self.table: messages.TableInfo | None = None
        self.seat: int | None = None
        self.token: str | None = None
        self.view = View()
        #: What this seat is being asked, if anything.
        self.prompt: Prompt | None = None
        self._address = address
        self._link = link_to(address)
        self._prompt_id = 0
        self._events: list[Event] = []
        #: The last step that the view holds, or None while a new view is awaited.
        self._step: int | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._link.close()

    def open(
        self,
        name: str,
        game: str | None = None,
        *,
        options: Mapping[str, Value] | None = None,
        public: bool = False,
        robot: str | None = None,
        clock: float | None = None,
        fill: bool = False,
    ) -> messages.TableInfo:
        """Open a table and sit at it. With `fill`, robots take the other seats."""
        chosen = dict(options or {})
        return self._come(messages.OpenRequest(name, game, chosen, public, robot, clock, fill))

    def join(
        self,
        name: str,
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

    def answer(self, answer: str | Sequence[str]) -> None:
        """Answer the open prompt. An illegal answer raises here, and leaves the prompt open."""
        if self.prompt is None:
            raise Refusal("nothing is being asked")
        held = self.view.places[self.prompt.place] if self.prompt.place else ()
        checked = self.prompt.check([answer] if isinstance(answer, str) else answer, held)
        self.prompt = None
        self.send(messages.AnswerRequest(self._prompt_id, list(checked)))

    def again(self) -> None:
        """Ask for a new game, which the next `play` waits for."""
        self.view.result = None
        self.send(messages.AgainRequest())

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

    def send(self, request: messages.Request) -> None:
        self._link.send(json.encode(request))

    def receive(self, timeout: float | None = None) -> messages.Message:
        """The next message, an error too, once the attributes are up to date with it.

        Heartbeats, and types of message and of event that are newer than this client, are skipped.
        """
        start = time.monotonic()
        while True:
            waited = time.monotonic() - start
            data = self._link.receive(None if timeout is None else max(0, timeout - waited))
            kind = _TYPES.get(json.decode(data, type=_Typed).type)
            if kind not in (None, messages.HeartbeatMessage):
                message: messages.Message = _read(data, kind)
                self._note(message)
                return message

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
                    self.resume(token)
                    return True
            except Refusal as refusal:
                if refusal.cause != "unavailable":
                    raise
            time.sleep(random.uniform(0.1, 0.5))
        return False

    def _note(self, message: messages.Message) -> None:
        match message:
            case messages.SeatedMessage(_, seat, token):
                self.seat, self.token = seat, token
                self._look(View(), None)
            case messages.TableMessage(table):
                self.table = table
            case messages.LeftMessage():
                self.table, self.seat, self.prompt = None, None, None
            case messages.ViewMessage(step, view):
                self._look(view.seen_by(self.seat), step)  # A copy, so the message stays as it is.
            case messages.EventsMessage() if self._step is not None:
                self._advance(message, self._step + 1)
            case messages.PromptMessage() if self._step is not None and self.seat is not None:
                fields = structs.asdict(message)
                self._prompt_id = fields.pop("id")
                self.prompt = Prompt(self.seat, **fields)

    def _look(self, view: View, step: int | None) -> None:
        self.view, self._step, self.prompt, self._events = view, step, None, []

    def _advance(self, message: messages.EventsMessage, expected: int) -> None:
        if message.n != expected:
            self._step = self.prompt = None
            self.send(messages.SyncRequest())
            return
        self._step = message.n
        for event in message.events:
            follow(self.view, event, self.seat)
            if isinstance(event, Deal):
                self._events = []
            self._events.append(event)
        if self.seat not in message.waiting:
            self.prompt = None
