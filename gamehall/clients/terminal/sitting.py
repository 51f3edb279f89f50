"""One sitting at a table: frames go to the screen, and typed lines to the server."""

import select
import socket

from gamehall.clients import classic
from gamehall.clients.address import PATIENCE
from gamehall.clients.terminal.screen import Screen
from gamehall.clients.terminal.table import Table
from gamehall.kit import Refusal

COMMANDS = {
    "robots": "fill the empty seats; robots 3 fills seat 3",
    "say": "chat with the table: say well played",
    "hand": "show your hand, and what you are asked",
    "again": "ask for a new game",
    "help": "show this",
    "quit": "leave the table",
}
ALIASES = {"robot": "robots", "chat": "say", "exit": "quit", "?": "help"}
ANSWERS = {
    "qs 10h": "pick these cards; a rank is enough if only one card fits",
    "(Enter)": "pick the only card that may be picked",
    "any": "answer at random",
}
#: Once the input has ended, seconds of silence after which no more replies are awaited.
LINGER = 0.5


class Sitting:
    def __init__(self, connection: socket.socket, screen: Screen, table: Table) -> None:
        self.connection, self.screen, self.table = connection, screen, table
        self.leaving = False
        self._unread = b""

    def run(self) -> None:
        """Until the player quits, or the input ends."""
        screen = self.screen
        while not self.leaving:
            if screen.lines and self._ready_for(screen.lines[0]):
                self._obey(screen.take())
            elif screen.ended and not screen.lines:
                break
            else:
                screen.invite()
                self._wait()
        if not screen.interactive:
            while select.select([self.connection], [], [], LINGER)[0]:
                self._receive()

    def send(self, body: str, headers: dict[str, str] | None = None) -> None:
        self.connection.sendall(classic.request(body, headers))

    def seat(self, name: str, headers: dict[str, str]) -> None:
        self.send(f"1{name}", headers)
        while not self.table.seat:
            if not select.select([self.connection], [], [], PATIENCE)[0]:
                raise Refusal(f"the server gave no answer for {PATIENCE} s", "unavailable")
            self._receive()

    def _wait(self) -> None:
        sources: list[socket.socket | Screen] = [self.connection]
        if not self.screen.lines:
            sources.append(self.screen)
        if self.connection in select.select(sources, [], [])[0]:
            self._receive()
        else:
            self.screen.read()

    def _receive(self) -> None:
        data = self.connection.recv(65536)
        if not data:
            raise Refusal("the server closed the connection", "unavailable")
        frames, self._unread = classic.frames(self._unread + data)
        for head, body in frames:
            try:
                self.table.told(body.decode(errors="replace"), classic.headers(head))
            except (LookupError, ValueError):
                raise Refusal(f"cannot read the server's {body[:40]!r}", "malformed") from None

    def _ready_for(self, line: str) -> bool:
        """A pipe holds all its answers at once, so each waits for its question."""
        table = self.table
        asked = table.finished or (table.question is not None and not table.answered)
        return asked or self.screen.interactive or _command(line)[0] in set(COMMANDS) - {"again"}

    def _obey(self, line: str) -> None:
        table, show = self.table, self.screen.show
        match _command(line):
            case "robots", seat:
                self.send(f"6{seat}")
            case "say", text:
                self.send(f"5{text}")
            case "hand", _:
                table.repeat()
            case "help", _:
                for words, meaning in (ANSWERS | COMMANDS).items():
                    show(f"  {words:9}{meaning}")
            case "quit", _:
                self.leaving = True
            case word, _ if word == "again" or (table.finished and word in ("y", "yes")):
                self.send(f"4{table.names[table.seat]}")
                table.finished = False
            case word, _ if table.finished:
                self.leaving = word in ("n", "no") or not self.screen.interactive
                show("Goodbye." if self.leaving else "Play again? (y/n)")
            case _ if table.question and not table.answered:
                try:
                    self.send(table.question.answer(line))
                    table.answered = True
                except Refusal as refusal:
                    show(refusal.reason, style="red")
            case _ if line:
                show("It is not your turn. To chat, start with say.", style="red")


def _command(line: str) -> tuple[str, str]:
    word, _, rest = line.removeprefix("/").partition(" ")
    return ALIASES.get(word.lower(), word.lower()), rest.strip()
