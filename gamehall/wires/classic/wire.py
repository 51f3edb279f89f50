"""The classic wire's messages: 1 to 7 from the client, A to K from the server."""

import re
import unicodedata
from collections.abc import Mapping

from gamehall.hall import messages as m
from gamehall.hall import news
from gamehall.kit import DECK, IGame, Place, Refusal, Settings, View
from gamehall.kit.pieces import is_card
from gamehall.wires.classic import display, names
from gamehall.wires.classic.display import Display
from gamehall.wires.classic.framing import Frame, FrameReceiver, frame, rejection
from gamehall.wires.heads import Headers
from gamehall.wires.wire import AtOnce, Peer

_CODES = {"malformed": "001", "illegal": "003"}
_PLAYS = {f"2{card}": m.AnswerRequest(None, card) for card in DECK}
_SOUND = re.compile(r"(?:^|\s)(sound[0-9]{1,4}\.wav)$")


class ClassicWire(FrameReceiver):
    __slots__ = (
        "_code", "_game", "_hand", "_held", "_margin", "_members", "_names", "_no_pass", "_prompt",
        "_returning", "_seat", "_state", "_token", "_wants_history",
    )  # fmt: skip

    name = "classic"
    holds_seat = ousts_robots = False
    detailed = True

    @classmethod
    def check_game(cls, game: IGame, settings: Settings) -> None:
        if not display.can_show(game, tuple(settings.items())):
            raise Refusal(
                f"this protocol cannot show {game.name} for {settings['seats']}: "
                "it has four hands of cards and a trick. Use a browser"
            )

    def __init__(self, peer: Peer) -> None:
        super().__init__(peer)
        #: What comes before each body: a space, for a client that puts one there itself.
        self._margin = ""
        self._seat = -1
        self._game = self._code = self._token = self._state = ""
        self._names: tuple[str, ...] = ()
        #: The numbers of the seats that members hold, as their header has them.
        self._members = ""
        #: The name of the player's hand, and what it holds.
        self._hand = ""
        self._held: list[str] = []
        #: The last prompt, if `7` can answer it.
        self._prompt: m.PromptMessage | None = None
        self._no_pass = self._returning = self._wants_history = False

    # From the client

    def read(self, frame: Frame | AtOnce) -> m.Request | news.Report | news.Keyed | AtOnce | None:
        if isinstance(frame, AtOnce):
            return frame
        if frame.body in _PLAYS:
            return _PLAYS[frame.body]
        if frame.body is None:
            raise Refusal("a message begins POST /gamehandler HTTP/1.0", "malformed")
        body = frame.body.removeprefix("\ufeff")
        if self._seat < 0:
            self._margin = " " if body.startswith(" ") else ""
        body = body.strip()
        kind, rest = body[:1], body[1:]
        match kind:
            case "1" if self._seat < 0:
                login, key = self._log_in(rest, frame.headers), frame.headers.get("game-key")
                return news.Keyed(key, login) if key else login
            case "1":
                return (
                    m.SyncRequest() if self._state in ("waiting", "playing") else m.AgainRequest()
                )
            case "2":
                cards = _cards(rest)
                return m.AnswerRequest(None, cards) if cards or not self._no_pass else None
            case "3":
                return news.Report(rest)
            case "6" if rest.strip() not in ("", "1", "2", "3", "4"):
                raise Refusal("a client number is 1 to 4", "malformed")
            case "4" | "5" | "6" | "7" if self._seat < 0:
                raise Refusal("log in first")
            case "4":
                return m.AgainRequest()
            case "5" if "game-order" in frame.headers:
                return _order(frame.headers["game-order"])
            case "5":
                sound = _SOUND.search(rest)
                return (
                    m.ChatRequest(rest[: sound.start()], sound[1]) if sound else m.ChatRequest(rest)
                )
            case "6":
                seat = int(rest or self._seat + 1) - 1
                return m.RobotRequest(None if seat == self._seat else seat)
            case "7":
                return m.AnswerRequest(None, self._choice(rest))
            case "":
                raise Refusal("the body is empty", "malformed")
        raise Refusal(f"there is no message {kind!r}; a client sends 1 to 7", "unknown")

    def _log_in(self, name: str, headers: Headers) -> m.Request:
        self._wants_history = "game-history" in headers
        token = headers.get("game-token")
        self._returning = bool(token)
        if token:
            return m.ResumeRequest(token)
        name = unicodedata.normalize("NFC", name.strip())
        fit = name == names.letters(name) and 0 < sum(map(str.isalnum, name)) <= 16
        if not fit and not headers.get("game-key"):
            raise Refusal("a name is 1 to 16 letters or digits", "malformed")
        return m.JoinRequest(
            name, headers.get("game-table"), headers.get("game") or None, None, True
        )

    def _choice(self, text: str) -> str:
        prompt = self._prompt
        if prompt is None or not (offered := display.choices(prompt, self._hand)):
            raise Refusal("there is no choice to make now")
        choices = {display.one_line(choice, self._names).casefold(): choice for choice in offered}
        return choices.get(" ".join(text.split()).casefold(), text)

    # To the client

    @property
    def voice(self) -> str:  # type: ignore[override]
        return "classic with a margin" if self._margin else "classic"

    def write(self, message: news.News) -> bytes:
        margin = self._margin
        if type(message) is news.Played:
            data, start = display.played(margin, message.seat, message.card)
            if hand := message.hand:
                self._held = hand
                data += frame(f"{start}U{message.left}{''.join(hand)}")
            else:
                data += display.backs(start, message.left)
            if message.taker is not None:
                data += display.taken(margin, message.taker)
            return display.with_notes(data, message.notes, self._names) if message.notes else data
        if type(message) is m.PromptMessage:
            self._no_pass &= message.to is None
            self._prompt = message if message.choices or message.place != self._hand else None
            return display.asking(message, self._seat, self._hand, self._held, self._names, margin)
        if type(message) is news.Swept:
            data = display.cleared(margin, message.seats)
            if message.totals is not None:
                data += self._say(display.scores(message.totals))
            return display.with_notes(data, message.notes, self._names)
        if type(message) is news.Shown:
            return self._step(message) if message.step.events else b""
        return self._other(message)

    def _step(self, shown: news.Shown) -> bytes:
        self._note_hands(shown.places)
        step = self._display().step(shown)
        if step.passing is not None:
            self._no_pass = not step.passing
        return step.frames()

    def _other(self, message: news.News) -> bytes:
        match message:
            case m.SeatedMessage(code, int(seat), str(token)):
                self._code, self._seat, self._token, self._hand = code, seat, token, ""
            case m.TableMessage(table):
                self._game, self._state = table.game, table.state
                self._names = names.shown(tuple(seat.name for seat in table.seats))
                self._members = ",".join(str(n) for n, s in enumerate(table.seats, 1) if s.member)
            case news.Reseated():
                return self._seats()
            case news.Dropped(seat):
                return self._say(f"H{seat + 1}{self._names[seat]} left")
            case news.Restarted():
                return self._display().swept().frames()
            case m.ViewMessage(_, view):
                self._note_hands(view.places)
                self._prompt = None
                self._no_pass = bool(view.places)  # It may be a deal that began with C0N.
                return self._display().whole_table(view).frames() if view.places else b""
            case m.ChatMessage():
                return self._chat(message, "")
            case m.HistoryMessage(lines) if self._wants_history:
                return b"".join(self._chat(line, "Game-History: yes\r\n") for line in lines)
            case m.NoticeMessage(text):
                return self._say(f"I{text}")
            case m.LeftMessage(reason):
                self.done = True
                return self._say(f"I{reason}")
            case m.ErrorMessage(_, reason) if self.rejected and reason == self.rejected.reason:
                return rejection(self.rejected, self._margin)
            case m.ErrorMessage(cause, reason, request):
                code = "002" if (cause, request) == ("unknown", None) else _CODES.get(cause, "000")
                return self._say(f"E{code}{reason}")
        return b""

    def _seats(self) -> bytes:
        body = f"A{self._seat + 1}" + "".join(f"{n}{name}" for n, name in enumerate(self._names, 1))
        headers = f"Game: {self._game}\r\nGame-Table: {self._code}\r\nGame-Token: {self._token}\r\n"
        headers += self._members and f"Game-Members: {self._members}\r\n"
        data = self._say(body, f"{headers}Game-Names: {','.join(self._names)}\r\n")
        returning, self._returning = self._returning, False
        if returning and self._state == "waiting":  # There is no view, and it is owed a `G`.
            data += self._display().whole_table(View()).frames()
        return data

    def _note_hands(self, places: Mapping[str, Place]) -> None:
        for place in places.values():
            if place.owner == self._seat and place.shape == "hand" and place.shows(self._seat):
                self._hand, self._held = place.name, place.pieces

    def _chat(self, said: m.ChatMessage, header: str) -> bytes:
        parts = said.channel and f"({said.channel})", said.text, said.sound
        return self._say(
            f"I{' '.join(filter(None, parts))}", f"Game-From: {said.seat + 1}\r\n{header}"
        )

    def _display(self) -> Display:
        return Display(self._margin, self._seat, self._names)

    def _say(self, body: str, headers: str = "") -> bytes:
        return frame(self._margin + body, headers)


def _order(text: str) -> m.Request:
    match text.lower().split():
        case ["mute" | "unmute" as word, "1" | "2" | "3" | "4" as seat]:
            return m.MuteRequest(int(seat) - 1, word == "mute")
        case ["remove", "1" | "2" | "3" | "4" as seat]:
            return m.RemoveRequest(int(seat) - 1)
        case ["lock" | "unlock" as word]:
            return m.LockRequest(word == "lock")
        case ["hurry"]:
            return m.HurryRequest()
    known = "mute, unmute or remove with a seat, or lock, unlock or hurry"
    raise Refusal(f"an order is {known}", "malformed")


def _cards(text: str) -> list[str]:
    letters = "".join(text.upper().split())
    cards = [letters[at : at + 2] for at in range(0, len(letters), 2)]
    for card in cards:
        if not is_card(card):
            raise Refusal(f"{card!r} is not a card: send rank and suit, as in QS", "malformed")
    return cards
