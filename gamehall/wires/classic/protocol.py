"""The classic wire's messages: 1 to 7 from the client, A to K from the server."""

import re
import unicodedata

from twisted.logger import Logger

from gamehall.hall.names import one_line
from gamehall.hall.player import Telling
from gamehall.kit import DECK, IGame, Prompt, Refusal, Settings, View
from gamehall.kit.pieces import is_card
from gamehall.wires.classic import display
from gamehall.wires.classic.display import Display
from gamehall.wires.classic.framing import Frame, FrameReceiver, frame
from gamehall.wires.connection import Pending
from gamehall.wires.heads import Headers
from gamehall.wires.link import Link

log = Logger()

_CODES = {"malformed": "001", "illegal": "003"}
_PLAYS = {f"2{card}": (card,) for card in DECK}
_SOUND = re.compile(r"(?:^|\s)(sound[0-9]{1,4}\.wav)$")


class UnknownMessage(Refusal):
    pass


class ClassicProtocol(FrameReceiver):
    holds_seat = False

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        self._token = ""

    # From the client

    def handle(self, message: Frame) -> Pending:
        if message.body is None:
            raise Refusal("a message begins POST /gamehandler HTTP/1.0", "malformed")
        if message.body in _PLAYS and self.room is not None:
            self.answer(_PLAYS[message.body])
            return None
        body = message.body.removeprefix("\ufeff")
        if self.room is None:
            self.margin = " " if body.startswith(" ") else ""
        body = body.strip()
        kind, rest = body[:1], body[1:]
        match kind:
            case "2":
                self._send_cards(rest)
            case "1":
                return self._log_in(rest, message.headers)
            case "3":
                self._report(rest)
            case "4":
                self.play_again()
            case "5":
                self._chat(rest)
            case "6":
                self._start_robots(rest.strip())
            case "7":
                self._choose(rest)
            case "":
                raise Refusal("the body is empty", "malformed")
            case _:
                raise UnknownMessage(f"there is no message {kind!r}; a client sends 1 to 7")
        return None

    def _log_in(self, name: str, headers: Headers) -> Pending:
        if self.room is not None:
            self._log_in_again()
            return None
        if token := headers.get("game-token"):
            return self.hall.resume(self, token)
        name = unicodedata.normalize("NFC", name.strip())
        if not name.isalnum() or len(name) > 16:
            raise Refusal("a name is 1 to 16 letters or digits", "malformed")
        game = headers.get("game") or None
        if "game-table" in headers:
            return self.hall.join(self, name, headers["game-table"], game, create=True)
        return self.hall.join_any(self, name, game)

    def _log_in_again(self) -> None:
        room, seat = self.at_seat()
        if room.state == "playing":
            self.hall.house.check_open()
            self.seats_changed()
            self.rebuild()
        elif room.state == "waiting":
            self.seats_changed()
        else:
            room.again(seat)

    def _send_cards(self, text: str) -> None:
        letters = "".join(text.upper().split())
        cards = [letters[at : at + 2] for at in range(0, len(letters), 2)]
        for card in cards:
            if not is_card(card):
                raise Refusal(f"{card!r} is not a card: send rank and suit, as in QS", "malformed")
        room, _ = self.at_seat()
        if cards or room.dealer is None or not display.no_pass(room.dealer.match.recent):
            self.answer(cards)

    def _choose(self, text: str) -> None:
        room, seat = self.at_seat()
        asked = room.dealer.asked.get(seat) if room.dealer else None
        offered = room.dealer and asked and display.choices(asked[1], room.dealer.match.table.view)
        if not asked or not offered:
            raise Refusal("there is no choice to make now")
        choices = {display.one_choice(choice, room.seats).casefold(): choice for choice in offered}
        free = asked[1].number is not None or asked[1].writing
        choice = choices.get(" ".join(text.split()).casefold(), text if free else None)
        if choice is None:
            raise Refusal(f"choose one of: {', '.join(choices)}", "illegal")
        self.answer((choice,))

    def _report(self, text: str) -> None:
        house = self.hall.house
        if house.reports.spend(house.clock.seconds()):
            log.info("A client reports: {text!r}", text=one_line(text)[:200])

    def _chat(self, text: str) -> None:
        room, seat = self.at_seat()
        sound = _SOUND.search(text)
        room.chat(seat, text[: sound.start()] if sound else text, sound[1] if sound else None)

    def _start_robots(self, number: str) -> None:
        if number not in ("", "1", "2", "3", "4"):
            raise Refusal("a client number is 1 to 4", "malformed")
        room, seat = self.at_seat()
        room.add_robots(None if number in ("", str(seat + 1)) else int(number) - 1)

    # To the client

    def check_game(self, game: IGame, settings: Settings) -> None:
        if not display.can_show(game, tuple(settings.items())):
            raise Refusal(
                f"this protocol cannot show {game.name} for {settings['seats']}: "
                "it has four hands of cards and a trick. Use a browser"
            )

    def refuse(self, refusal: Refusal, message: Frame | None = None) -> None:
        code = "002" if isinstance(refusal, UnknownMessage) else _CODES.get(refusal.cause, "000")
        self.reply(frame(f"{self.margin}E{code}{refusal.reason}"))

    def seated(self, token: str | None) -> None:
        self._token = token or ""
        self.logged_in()

    def seats_changed(self) -> None:
        room, seat = self.at_seat()
        names = [display.name(each.name) for each in room.seats]
        body = f"A{seat + 1}" + "".join(f"{n}{name}" for n, name in enumerate(names, 1))
        headers = {"Game": room.game.name, "Game-Table": room.code, "Game-Token": self._token}
        headers["Game-Names"] = ",".join(names)
        self._say(body, "".join(f"{name}: {value}\r\n" for name, value in headers.items()))

    def dropped(self, seat: int) -> None:
        room, _ = self.at_seat()
        self._say(f"H{seat + 1}{display.name(room.seats[seat].name)} left")

    def rebuild(self) -> None:
        room, seat = self.at_seat()
        view = View() if room.dealer is None else room.dealer.match.table.view
        self.send(Display(self.margin).whole_table(view, room.seats).by_seat()[seat])
        if room.dealer is not None and seat in room.dealer.asked:
            self.asked(*room.dealer.asked[seat])

    def game_begun(self, restarted: bool) -> None:
        if restarted:
            _, seat = self.at_seat()
            self.send(Display(self.margin).swept(seat).by_seat()[seat])

    def told(self, telling: Telling) -> None:
        key = "classic spaced" if self.margin else "classic"
        if key not in telling.shared:
            assert self.room is not None
            seats = self.room.seats
            telling.shared[key] = display.shown(telling.events, telling.view, seats, self.margin)
        if data := telling.shared[key][self.seat]:
            self.send(data)

    def asked(self, number: int, prompt: Prompt) -> None:
        assert self.room is not None and self.room.dealer is not None
        view = self.room.dealer.match.table.view
        self.send(display.asking(prompt, view, self.room.seats, self.margin))

    def heard(self, seat: int, text: str, sound: str | None, channel: str | None) -> None:
        words = " ".join(part for part in (channel and f"({channel})", text, sound) if part)
        self._say(f"I{words}", f"Game-From: {seat + 1}\r\n")

    def notice(self, text: str) -> None:
        self.reply(frame(f"{self.margin}I{text}"))

    def _say(self, body: str, headers: str = "") -> None:
        self.send(frame(self.margin + body, headers))
