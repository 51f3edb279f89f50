"""A client's end of the JSON protocol: what it knows, kept up to date by what it receives."""

import time
from collections.abc import Sequence
from typing import TypeVar, get_args

from msgspec import Struct, ValidationError, json, structs

from gamehall.client.links import Link
from gamehall.hall import messages
from gamehall.kit import BACK, Piece, Prompt, Refusal, View
from gamehall.kit.events import Deal, Event, Gather, Move

_M = TypeVar("_M")
_TYPES = {each.__struct_config__.tag: each for each in get_args(messages.Message)}
_EVENTS = {each.__struct_config__.tag for each in get_args(Event)}


class Follower:
    def __init__(self, link: Link) -> None:
        self.table: messages.TableInfo | None = None
        self.seat: int | None = None
        self.token: str | None = None
        #: Who is signed in, if anyone.
        self.member: messages.MemberMessage | None = None
        #: The id of the game being played, or the last one, under which it can be fetched.
        self.match: str | None = None
        self.view = View()
        #: What this seat is being asked, if anything.
        self.prompt: Prompt | None = None
        self._link = link
        self._prompt_id = 0
        #: The prompt that was last answered, which is open again if the server refuses the answer.
        self._answered: Prompt | None = None
        self._events: list[Event] = []
        #: The last step that the view holds, or None while a new view is awaited.
        self._step: int | None = None

    def answer(self, answer: str | Sequence[str]) -> None:
        """Answer the open prompt. An illegal answer raises here, and leaves the prompt open."""
        if self.prompt is None:
            raise Refusal("nothing is being asked")
        held = self.view.places[self.prompt.place] if self.prompt.place else ()
        checked = self.prompt.check([answer] if isinstance(answer, str) else answer, held)
        self._answered, self.prompt = self.prompt, None
        self.send(messages.AnswerRequest(self._prompt_id, list(checked)))

    def again(self) -> None:
        """Ask for a new game, which the next `play` waits for."""
        self.view.result = None
        self.send(messages.AgainRequest())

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

    def _note(self, message: messages.Message) -> None:
        match message:
            case messages.SeatedMessage(_, seat, token):
                self.seat, self.token = seat, token
                self._look(View(), None)
            case messages.MemberMessage():
                self.member = message
            case messages.GuestMessage():
                self.member = None
            case messages.TableMessage(table):
                self.table, self.match = table, message.match
            case messages.ErrorMessage("illegal", _, "answer") if self.prompt is None:
                self.prompt = self._answered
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


def follow(view: View, event: Event, seat: int | None) -> None:
    """Bring one seat's view up to date. An event's own `apply` is for one with nothing hidden."""

    def as_seen(place: str | None, pieces: tuple[Piece, ...]) -> tuple[Piece, ...]:
        return pieces if place is None or view.places[place].shows(seat) else (BACK,) * len(pieces)

    match event:
        case Move(source, target, pieces, at):
            Move(source, None, as_seen(source, pieces), at).apply(view)
            Move(None, target, as_seen(target, pieces)).apply(view)
        case Gather() | Deal():
            event.apply(view)
            view.places = {name: place.seen_by(seat) for name, place in view.places.items()}
        case _:
            event.apply(view)


class _Typed(Struct):
    type: str


def _read(data: bytes, kind: type[_M]) -> _M:
    try:
        return json.decode(data, type=kind)
    except ValidationError:
        fields = json.decode(data)
        fields["events"] = [each for each in fields.get("events", ()) if each["is"] in _EVENTS]
        return json.decode(json.encode(fields), type=kind)
