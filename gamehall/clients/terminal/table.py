"""The table as the server's frames tell it, put into words."""

import re
from urllib.parse import unquote

from gamehall.clients import classic
from gamehall.clients.terminal.question import Question
from gamehall.clients.terminal.screen import Screen
from gamehall.kit import Refusal

WAYS = {"L": "left", "R": "right", "A": "across"}


class Table:
    """Seats are the wire's client numbers, "1" to "4"."""

    def __init__(self, screen: Screen, command: str) -> None:
        self.screen, self.command = screen, command
        self.seat = ""
        self.names: dict[str, str] = {}
        self.hand: list[str] = []
        self.question: Question | None = None
        #: An answer is on its way. If it is refused, the question stands.
        self.answered = False
        self.finished = False
        self._notes: list[str] = []
        self._offer: Question | None = None
        self._winners = ""

    def told(self, body: str, headers: dict[str, str]) -> None:
        kind, rest = body[:1], body[1:]
        if kind in "CDK":  # Notes come after the news that they ride on, but before a question.
            self._noted(headers)
        match kind:
            case "A":
                self._seats(rest[0], headers)
            case "B":
                self._laid(body)
            case "C" if rest[0] != "0":
                count = int(rest[:-1])
                cards = "a card" if count == 1 else f"{count} cards"
                self._ask(Question(f"Pass {cards} {WAYS[rest[-1]]}", self.hand, count))
            case "D":
                text = "Your turn" if rest[0] == "1" else f"Pick {rest[0]} cards"
                question, self._offer = self._offer or Question(text), None
                question.cards, question.count = classic.pickable(body, self.hand), int(rest[0])
                self._ask(question)
            case "K":
                text, *choices = rest.split("\n")
                if "game-or" in headers:
                    self._offer = Question(text, choices=choices)
                else:
                    self._ask(Question(text, choices=choices))
            case "E":
                self._refused(rest[:3], rest[3:])
            case "F":
                winners = headers.get("game-winners", rest).split(",")
                self._winners = " and ".join(self.names.get(seat, "nobody") for seat in winners)
            case "G":
                self._totals(rest)
            case "H":
                self.screen.show(rest[1:], style="yellow")
            case "I" if rest not in self._notes_in(headers):
                self._said(rest, headers.get("game-from"))
            case "J":
                self.screen.show(f"  {self.names[rest]} takes the trick", style="italic")
        self._noted(headers)

    def repeat(self) -> None:
        """Show the hand, and what is being asked."""
        question = None if self.answered else self.question
        if self.hand:
            marked = question.cards if question and question.cards else None
            self.screen.show("Your hand: ", self.screen.cards(self.hand, marked))
        if question:
            choices = f": {', '.join(question.choices)}" if question.choices else ""
            either = " (pick a card, or choose)" if question.cards and choices else ""
            self.screen.show(question.text, either, choices, style="bold")

    def _ask(self, question: Question) -> None:
        self.question, self.answered = question, False
        self.repeat()

    def _seats(self, seat: str, headers: dict[str, str]) -> None:
        names = dict(zip("1234", headers["game-names"].split(","), strict=False))
        if not self.seat:
            game, code = headers.get("game", "").title(), headers.get("game-table")
            self.screen.show(f"{game} at table {code}. Type help for help.", style="bold")
            self.screen.show(f"Friends join with: {self.command} --table {code}", style="dim")
            token = headers.get("game-token")
            self.screen.show(f"You come back with: {self.command} --token={token}", style="dim")
        if names != self.names:
            shown = [f"{name} (you)" if at == seat else name or "-" for at, name in names.items()]
            self.screen.show("Seats: ", ", ".join(shown))
        self.seat, self.names = seat, names

    def _laid(self, body: str) -> None:
        seat, place, face = body[1], body[2], body[3]
        cards = classic.laid(body) if face == "U" else []
        if place == "H" and seat == self.seat:
            if cards != self.hand:  # The question is over, perhaps answered by the clock.
                self.question = None
            self.hand = cards
            self.finished &= face == "C"
        elif cards and place == "S" and seat == self.seat:
            self.screen.show("You receive ", self.screen.cards(cards))
        elif cards:
            width = max(map(len, self.names.values()))
            self.screen.show(f"  {self.names[seat]:{width}}  ", self.screen.cards(cards))

    def _refused(self, code: str, reason: str) -> None:
        if not self.seat:
            raise Refusal(reason)
        self.screen.show(reason[:1].upper(), reason[1:], style="red")
        if code != "000":
            self.answered = False

    def _totals(self, fields: str) -> None:
        width = len(fields) // 4
        totals = [int(fields[at * width : (at + 1) * width]) for at in range(4)]
        scores = zip(self.names.values(), totals, strict=False)
        self.screen.show()
        self.screen.show("Totals: ", ", ".join(f"{n} {t}" for n, t in scores if n), style="bold")
        if self._winners:
            self.screen.show(f"The game goes to {self._winners}. Play again? (y/n)", style="bold")
            self.finished, self.question, self._winners = True, None, ""
        self.screen.show()

    def _said(self, text: str, seat: str | None) -> None:
        if seat is None:
            self.screen.show(text, style="yellow")
        else:
            text = re.sub(r"sound\d+\.wav$", "♪", text)
            self.screen.show(f"<{self.names.get(seat, seat)}> {text}", style="cyan")

    def _noted(self, headers: dict[str, str]) -> None:
        if "game-notes" in headers:
            notes = self._notes_in(headers)
            for note in notes:
                if note not in self._notes:
                    self.screen.show(f"  ({note})", style="dim")
            self._notes = notes

    def _notes_in(self, headers: dict[str, str]) -> list[str]:
        caption, *by_seat = map(unquote, headers.get("game-notes", "").split(","))
        named = zip(self.names.values(), by_seat, strict=False)
        return [*(f"{name}: {note}" for name, note in named if note), *filter(None, [caption])]
