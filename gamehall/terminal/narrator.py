"""The server's messages, put into words."""

from collections.abc import Sequence
from itertools import groupby

from msgspec import structs
from rich.text import Text

from gamehall.client.follow import Follower
from gamehall.hall import messages as m
from gamehall.kit import BACK, Place, Result, View, events
from gamehall.kit.pieces import is_card
from gamehall.terminal.drawing import Drawing
from gamehall.terminal.question import Question
from gamehall.terminal.screen import Screen


class Narrator:
    #: Of more options than this, only the first are listed unless the player asks for the table.
    MOST_LISTED = 24

    def __init__(self, screen: Screen, player: Follower, command: str) -> None:
        self._screen, self._player, self._command = screen, player, command
        self.names: list[str] = []
        self._muted: list[int] = []
        #: Whether the table has been set afresh, so that cards in the trick have not been told.
        self._unseen = False
        #: The boards as they were before the latest events, which do not say what left a cell.
        self._boards: dict[str, Place] = {}

    @property
    def _draw(self) -> Drawing:
        return Drawing(self.names, self._player.seat, self._screen.unicode)

    def tell(self, message: m.Message) -> None:
        show = self._screen.show
        match message:
            case m.TableMessage(table):
                self._seats(table)
            case m.ViewMessage(_, view):
                self._unseen = bool(view.places)
                self._note_boards()
                for seat, text in [*view.notes.items(), (None, view.caption)]:
                    self._event(events.Note(text, seat))
                if view.result is not None:
                    self._end(view.result)
            case m.EventsMessage(_, happened):
                for on_board, run in groupby(happened, lambda each: isinstance(each, events.Put)):
                    if on_board:
                        self._played([each for each in run if isinstance(each, events.Put)])
                    else:
                        for event in run:
                            self._event(event)
                self._note_boards()
            case m.PromptMessage(automatic=False):
                self.repeat(self._unseen)
            case m.ChatMessage(_, name, text, sound, channel):
                where = f" to {channel}" if channel else ""
                show(f"<{name}{where}> {text}{' ♪' if sound else ''}", style="cyan")
            case m.MutedMessage(seats) if seats != self._muted:
                self._muted = seats
                show(f"Muted: {', '.join(self.names[seat] for seat in seats) or 'nobody'}")
            case m.NoticeMessage(text):
                show(text, style="yellow")
            case m.RulesMessage(rule_book=book):
                for line in book.replace("**", "").splitlines():
                    show(self._draw.text(line))
            case m.ErrorMessage(_, reason):
                self.object(reason)

    def object(self, reason: str) -> None:
        self._screen.show(reason[:1].upper(), reason[1:], style="red")

    def repeat(self, in_full: bool) -> None:
        """Show the table, and what is being asked."""
        draw, prompt, self._unseen = self._draw, self._player.prompt, False
        for line in draw.table(self._player.view, prompt, in_full):
            self._screen.show(line)
        if prompt is None:
            return
        question = Question(prompt, self.names)
        options = [draw.piece(option) for option in question.options]
        if not in_full and len(options) > self.MOST_LISTED:
            more = Text(f"and {len(options) - self.MOST_LISTED} more: type table to see all")
            options[self.MOST_LISTED :] = [more]
        inline = Text.assemble(": ", Text(", ").join(options)) if options else Text()
        ending = Text() if question.numbered else inline
        self._screen.show(draw.text(prompt.text), _how(question), ending, style="bold")
        for number, option in enumerate(options if question.numbered else (), 1):
            listed = in_full or number <= self.MOST_LISTED
            self._screen.show(f"  #{number} " if listed else "  ", option)

    def _seats(self, table: m.TableInfo) -> None:
        show, player = self._screen.show, self._player
        names = [seat.name for seat in table.seats]
        if not self.names:
            show(f"{table.title} at table {table.code}. Type help for help.", style="bold")
            show(f"Friends join with: {self._command} --table {table.code}", style="dim")
            show(f"You come back with: {self._command} --token={player.token}", style="dim")
        if names != self.names:
            listed = [f"{n} (you)" if at == player.seat else n or "-" for at, n in enumerate(names)]
            show("Seats: ", ", ".join(listed))
        self.names = names

    def _event(self, event: events.Event) -> None:
        show, draw, places = self._screen.show, self._draw, self._player.view.places
        match event:
            case events.Move(source, target, pieces) if pieces and BACK not in pieces:
                self._moved(source, target, draw.pieces(pieces))
            case events.Show(place, shown):
                if faces := [piece for piece in shown.values() if not piece.startswith("@")]:
                    show(f"  {draw.title(places[place])}, face up: ", draw.pieces(faces))
            case events.Deal():
                self._boards.clear()
            case events.Take(trick):
                show(f"  {self.names[trick.taker]} takes the trick", style="italic")
            case events.Note(text, seat) if text:
                who = "" if seat is None else f"{self.names[seat]}: "
                show(f"  ({who}", draw.text(text), ")", style="dim")
            case events.Say(text, seat, to):
                who = "" if seat is None else f"{self.names[seat]} "
                show("(In secret) " if to else "", who, draw.text(text), style="yellow")
            case events.Channel(name, _, True):
                show("Type team and your words to speak only to: ", draw.text(name), style="cyan")
            case events.Score():
                self._scored(event)
            case events.End(result):
                self._end(result)

    def _note_boards(self) -> None:
        self._boards = {
            name: structs.replace(place, pieces=list(place))
            for name, place in self._player.view.places.items()
            if place.rows and place.look != "sheet"
        }

    def _played(self, puts: Sequence[events.Put]) -> None:
        """What has changed on each board, unless it is only now being set up."""
        changes: dict[str, list[Text]] = {}
        for put, then in zip(puts, [*puts[1:], None], strict=True):
            if (board := self._boards.get(put.place)) is None:
                continue
            before, cell = board.pile(put.at), board.name_of(put.at)
            put.apply(View(self._boards))
            if before and list(put.pieces) == before[:-1]:
                if then and (then.place, then.source) == (put.place, put.at):
                    continue
                piece, words = before[-1], f" taken from {cell}"
            elif put.pieces:
                start = "on" if put.source is None else f"from {board.name_of(put.source)} to"
                piece, words = put.pieces[-1], f" {start} {cell}"
            elif before:
                piece, words = before[-1], f" and all below it taken from {cell}"
            else:
                continue
            changes.setdefault(put.place, []).append(Text.assemble(self._draw.piece(piece), words))
        for name, told in changes.items():
            self._screen.show(f"  {self._draw.title(self._boards[name])}: ", Text(", ").join(told))

    def _moved(self, source: str | None, target: str | None, pieces: Text) -> None:
        show, draw, places = self._screen.show, self._draw, self._player.view.places
        start, end = places.get(source or ""), places.get(target or "")
        ours = end is not None and end.seen != "all" and end.owner == draw.seat is not None
        if end is not None and end.shape == "trick" and end.owner is not None:
            show(f"  {self.names[end.owner]:{max(map(len, self.names))}}  ", pieces)
        elif ours and start is not None and start.owner != draw.seat:
            show("You receive ", pieces)
        elif end is not None and start is not None:
            show(f"  {draw.title(start)} to {draw.title(end)}: ", pieces)
        elif end is not None and (end.owner is None or end.seen == "all"):
            show(f"  {draw.title(end)}, new: ", pieces)

    def _scored(self, score: events.Score) -> None:
        show = self._screen.show
        show()
        for name, points, why in zip(self.names, score.points, score.reasons, strict=False):
            if "\n" in why:
                show(f"  {name} {points:+}:")
                for line in why.splitlines():
                    show("    ", self._draw.text(line))
            elif why:
                show(f"  {name} {points:+}: ", self._draw.text(why))
        totals = ", ".join(f"{n} {t}" for n, t in zip(self.names, score.totals, strict=False))
        show(f"Totals: {totals}", style="bold")
        show()

    def _end(self, result: Result) -> None:
        winners = " and ".join(self.names[seat] for seat in result.winners)
        if result.shared:
            outcome = f"You have all {result.shared}."
        elif len(result.winners) == len(self.names) > 1 or not winners:
            outcome = "It is a draw."
        else:
            outcome = f"The game goes to {winners}."
        for line in self._draw.table(self._player.view, None, False):
            self._screen.show(line)
        if len(result.ranks) > 2:
            ranked = sorted(zip(result.ranks, self.names, strict=False))
            self._screen.show(", ".join(f"{rank}. {name}" for rank, name in ranked))
        self._screen.show(f"{outcome} Play again? (y/n)", style="bold")


def _how(question: Question) -> str:
    """How to answer, where a list of options does not say it all."""
    prompt, how = question.prompt, ""
    if prompt.number is not None:
        named = "".join(f", {name} is {value}" for name, value in prompt.number.named.items())
        how = f"{prompt.button or 'a number:'} {prompt.number.least} to {prompt.number.most}{named}"
    elif prompt.writing:
        how = f"write up to {prompt.writing} characters"
    elif prompt.most is not None:
        how = f"pick {prompt.least} to {prompt.most}{', or type none' * (not prompt.least)}"
    elif prompt.ordered:
        how = f"pick {prompt.count} in order"
    elif prompt.pieces and prompt.choices and not question.numbered:
        how = "pick a card" if all(map(is_card, prompt.pieces)) else "pick one"
    return f" ({how}{', or choose' * bool(question.options)})" if how else ""
