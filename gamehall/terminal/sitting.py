"""One sitting at a table: messages go to the screen, and typed lines to the server."""

import select
from contextlib import suppress

from gamehall.client.address import PATIENCE
from gamehall.client.follow import Follower
from gamehall.client.links import LineLink
from gamehall.hall import messages as m
from gamehall.kit import Refusal
from gamehall.terminal.narrator import Narrator
from gamehall.terminal.question import Question
from gamehall.terminal.screen import Screen

COMMANDS = {
    "robots": "fill the empty seats; robots 3 fills seat 3",
    "say": "chat with the table: say well played",
    "team": "chat with your team alone, where the game allows it",
    "table": "show the table, and what you are asked",
    "rules": "show the rule book",
    "again": "ask for a new game",
    "mute": "hear no more from a seat: mute 3; unmute 3 undoes it",
    "remove": "as the host, take a seat from its player: remove 3",
    "lock": "as the host, let nobody new sit or watch; unlock undoes it",
    "help": "show this",
    "quit": "leave the table",
}
KNOWN = {*COMMANDS, "unmute", "unlock"}
ALIASES = {"robot": "robots", "chat": "say", "hand": "table", "exit": "quit", "?": "help"}
ANSWERS = {
    "qs 10h": "pick these cards; a rank is enough if only one card fits",
    "5 5 3": "pick these dice, or any other pieces by name",
    "draw, #2": "make a choice by its name, its first letters or its number",
    "(Enter)": "pick the only card that may be picked",
    "any": "answer at random",
}
#: Once the input has ended, seconds of silence after which no more replies are awaited.
LINGER = 0.5


class Sitting:
    def __init__(self, link: LineLink, screen: Screen, command: str) -> None:
        self.player = Follower(link)
        self._link, self._screen = link, screen
        self._narrator = Narrator(screen, self.player, command)
        self._leaving = False

    def sign_in(self, key: str) -> None:
        self.player.send(m.SignInRequest(key))
        while self.player.member is None:
            self._await_reply()

    def seat(self, request: m.Request) -> m.TableInfo:
        self.player.send(request)
        while self.player.table is None:
            self._await_reply()
        return self.player.table

    def _await_reply(self) -> None:
        try:
            self._receive(PATIENCE)
        except TimeoutError:
            raise Refusal(f"the server gave no answer for {PATIENCE} s") from None

    def run(self) -> None:
        """Until the player quits, or the input ends. A seat in mid-game is kept for its token."""
        screen = self._screen
        while not self._leaving:
            if screen.lines and self._ready_for(screen.lines[0]):
                self._obey(screen.take())
            elif screen.ended and not screen.lines:
                break
            else:
                self._wait()
        if not screen.interactive:
            self._receive_for(LINGER)
        if self.player.table is not None and self.player.table.state != "playing":
            self.player.send(m.LeaveRequest())

    @property
    def _finished(self) -> bool:
        return self.player.view.result is not None

    def _wait(self) -> None:
        if self._receive_for(0):
            return
        self._screen.invite()
        sources: list[LineLink | Screen] = [self._link]
        if not self._screen.lines:
            sources.append(self._screen)
        if self._link not in select.select(sources, [], [])[0]:
            self._screen.read()

    def _receive_for(self, silence: float) -> bool:
        """Take messages until none comes for this long. Returns whether any did."""
        any_came = False
        with suppress(TimeoutError):
            while True:
                self._receive(silence)
                any_came = True
        return any_came

    def _receive(self, timeout: float) -> None:
        try:
            message = self.player.receive(timeout)
            if isinstance(message, m.ErrorMessage) and self.player.table is None:
                raise Refusal(message.reason)
            self._narrator.tell(message)
        except (LookupError, ValueError, TypeError):
            raise Refusal("cannot read what the server sent", "malformed") from None
        if isinstance(message, m.LeftMessage):
            raise Refusal(message.reason)
        if (prompt := self.player.prompt) is not None and prompt.automatic:
            self.player.answer(prompt.default)

    def _ready_for(self, line: str) -> bool:
        """A pipe holds all its answers at once, so each waits for its question."""
        asked = self._finished or self.player.prompt is not None
        return asked or self._screen.interactive or _command(line)[0] in KNOWN - {"again"}

    def _obey(self, line: str) -> None:
        prompt, (word, rest) = self.player.prompt, _command(line)
        question = prompt and Question(prompt, self._narrator.names)
        # A clue or a choice may begin with a command's word. A slash makes it a command.
        answers = question and (question.is_option(line) or (question.prompt.writing and rest))
        try:
            if word in KNOWN and (line.startswith("/") or not answers):
                self._command(word, rest)
            elif self._finished:
                self._part(word)
            elif question:
                self.player.answer(question.answer(line))
            elif line:
                raise Refusal("It is not your turn. To chat, start with say.")
        except Refusal as refusal:
            self._narrator.object(refusal.reason)

    def _command(self, word: str, rest: str) -> None:
        player = self.player
        match word:
            case "robots":
                seat = self._seat(rest) if rest else None
                player.send(m.RobotRequest(None if seat == player.seat else seat))
            case "say":
                player.send(m.ChatRequest(rest))
            case "team":
                if not player.view.channels:
                    raise Refusal("You have no team to speak to now.")
                player.send(m.ChatRequest(rest, channel=next(iter(player.view.channels))))
            case "table":
                self._narrator.repeat(in_full=True)
            case "rules" if player.table is not None:
                player.send(m.RulesRequest(player.table.game, player.table.settings))
            case "again":
                player.again()
            case "mute" | "unmute":
                player.send(m.MuteRequest(self._seat(rest), word == "mute"))
            case "remove":
                player.send(m.RemoveRequest(self._seat(rest)))
            case "lock" | "unlock":
                player.send(m.LockRequest(word == "lock"))
            case "help":
                for words, meaning in (ANSWERS | COMMANDS).items():
                    self._screen.show(f"  {words:10}{meaning}")
            case "quit":
                self._leaving = True

    def _seat(self, number: str) -> int:
        if not (number.isdecimal() and 0 < int(number) <= len(self._narrator.names)):
            raise Refusal(f"A seat's number is 1 to {len(self._narrator.names)}.")
        return int(number) - 1

    def _part(self, word: str) -> None:
        if word in ("y", "yes"):
            self.player.again()
        else:
            self._leaving = word in ("n", "no") or not self._screen.interactive
            self._screen.show("Goodbye." if self._leaving else "Play again? (y/n)")


def _command(line: str) -> tuple[str, str]:
    word, _, rest = line.removeprefix("/").partition(" ")
    return ALIASES.get(word.lower(), word.lower()), rest.strip()
