"""Pieces, places and whole tables as lines of text."""

import re
from collections.abc import Container, Iterable, Iterator, Sequence
from itertools import groupby

from rich.text import Text

from gamehall.kit import BACK, COLORS, Counter, Piece, Place, Prompt, View, face
from gamehall.kit.faces import spoken
from gamehall.kit.pieces import cell_name, is_card
from gamehall.kit.words import DRAWN, plain
from gamehall.terminal.links import with_links

_SYMBOLS = {"C": "♣", "D": "♦", "H": "♥", "S": "♠"}
_SUIT_STYLES = {"C": "green", "D": "bright_blue", "H": "bright_red", "S": "default"}
_STYLES = dict(zip(COLORS, COLORS, strict=True))
_STYLES |= {"black": "bright_black", "orange": "dark_orange", "blue": "bright_blue"}


class Drawing:
    def __init__(self, names: Sequence[str], seat: int | None, unicode: bool) -> None:
        self.names, self.seat, self._unicode = names, seat, unicode

    def text(self, words: str) -> Text:
        """A game's text, with its pieces and names filled in."""
        parts = DRAWN.split(words.replace("}{", "} {"))
        return Text().join(
            Text(part) if at % 2 == 0 else self._drawn(part) for at, part in enumerate(parts)
        )

    def piece(self, piece: Piece) -> Text:
        if is_card(piece):
            suit = _SYMBOLS[piece[1]] if self._unicode else piece[1]
            return Text(piece[0].replace("T", "10") + suit, _SUIT_STYLES[piece[1]])
        if (look := face(piece)).kind:
            return Text(re.sub(r"\[(\d)\]", r"\1", spoken(piece)), _STYLES.get(look.color, ""))
        return (
            Text(piece, _STYLES[piece]) if piece in COLORS else self.text(" ".join(piece.split()))
        )

    def pieces(self, pieces: Iterable[Piece], legal: Container[Piece] | None = None) -> Text:
        """Those that may be picked stand in brackets, and the others fade."""
        return _listed([self._offered(piece, legal) for piece in pieces])

    def title(self, place: Place | Counter) -> str:
        what = plain(place.label, self.names) or place.name.partition(".")[0].replace("_", " ")
        if place.owner is None:
            return what[:1].upper() + what[1:]
        if place.label:  # It may be no noun, as in "To place".
            return f"{what} ({'you' if place.owner == self.seat else self.names[place.owner]})"
        whose = "Your" if place.owner == self.seat else f"{self.names[place.owner]}'s"
        return f"{whose} {what.lower()}"

    def table(self, view: View, prompt: Prompt | None, tricks: bool) -> Iterator[Text]:
        """All that is worth a look, with the player's own things last, next to the question."""
        if counters := [c for c in view.counters.values() if c.owner is None and c.value]:
            yield Text(", ".join(f"{self.title(each)} {each.value}" for each in counters))
        yield from filter(None, (self._seat(view, seat) for seat in range(len(self.names))))
        pressed = {spot.place for way in (prompt.ways if prompt else ()) for spot in way.presses}
        for place in sorted(view.places.values(), key=self._nearness):
            if place.closed or not place.pieces or (place.shape == "trick" and not tricks):
                continue
            if not self._tells(place) and place.name not in pressed:
                continue
            if place.shape == "grid":
                yield from self._board(place, prompt)
            else:
                yield self._row(place, prompt)

    def _tells(self, place: Place) -> bool:
        """Another seat's face-down pieces are not worth a line."""
        return bool(place.shows(self.seat) or place.shown or place.tags or place.owner is None)

    def _nearness(self, place: Place) -> int:
        return 1 if place.owner is None else 2 * (place.owner == self.seat)

    def _drawn(self, piece: Piece) -> Text:
        """Among words, a die keeps the brackets that tell it from a number."""
        in_words = piece.startswith(("seat:", "die:"))
        return Text(plain(f"{{{piece}}}", self.names)) if in_words else self.piece(piece)

    def _offered(self, piece: Piece, legal: Container[Piece] | None) -> Text:
        drawn = self.piece(piece)
        if legal is None:
            return drawn
        if piece in legal:
            return Text(f"[{drawn.plain}]", f"bold {drawn.style}")
        return Text(drawn.plain, f"dim {drawn.style}")

    def _seat(self, view: View, seat: int) -> Text | None:
        counters = [each for each in view.counters.values() if each.owner == seat]
        parts = [self.text(badge) for badge, seats in view.badges.items() if seat in seats]
        for each in counters:
            if each.value or each.look != "bet":
                name = plain(each.label, self.names) or each.name.partition(".")[0]
                parts.append(Text(f"{name.lower()} {each.value}"))
        parts += [Text("out")] * (seat in view.out)
        return Text.assemble(f"{self.names[seat]}: ", Text(", ").join(parts)) if parts else None

    def _row(self, place: Place, prompt: Prompt | None) -> Text:
        asked = prompt is not None and prompt.place == place.name and prompt.pieces
        legal = prompt.pieces if prompt and asked else None
        held = [place.shown.get(at, BACK) if p == BACK else p for at, p in enumerate(place)]
        if place.shape == "stack" and not asked:
            top = Text("face down") if held[-1] == BACK else self.piece(held[-1])
            return Text.assemble(f"{self.title(place)}: ", top, f" ({len(held)} in the pile)")
        groups = []

        def drawn(piece: Piece, lit: bool = False) -> Text:
            return _marked(self._offered(piece, legal), lit or piece in place.marked)

        for group in place.groups:
            if left := [held.pop(held.index(piece)) for piece in group if piece in held]:
                groups.append(_listed([drawn(piece) for piece in left]))
        rest = [drawn(piece, at in place.lit and not groups) for at, piece in enumerate(held)]
        for at, tag in place.tags.items() if not groups else ():
            rest[at] = Text.assemble(rest[at], " (", self.text(tag), ")")
        body = Text(" | ").join([*groups, _listed(rest)] if rest else groups)
        return Text.assemble(f"{self.title(place)}: ", body)

    def _board(self, board: Place, prompt: Prompt | None) -> Iterator[Text]:
        columns = board.columns or 1
        previews, free = {}, set(prompt.pieces if prompt and prompt.place == board.name else ())
        for way in prompt.ways if prompt else ():
            if way.preview and (spot := way.presses[-1]).place == board.name:
                previews[spot.at] = Text(f"({way.preview})", "bold")
        cells = [
            _marked(
                previews.get(at) or self._cell(board, at, free),
                at in board.lit or piece in board.marked,
            )
            for at, piece in enumerate(board)
        ]
        yield Text(f"{self.title(board)}:")
        if board.links:
            yield from with_links(board, cells, self.seat in board.turned)
            return
        rows = [cells[at : at + columns] for at in range(0, len(cells), columns)]
        if board.look == "holes":
            rows.append([Text(str(x + 1), "dim") for x in range(columns)])
        elif board.rows and board.look != "sheet" and not board.names:
            rows = [[Text(str(y + 1), "dim"), *row] for y, row in enumerate(rows)]
            rows.insert(0, [Text(), *(Text(cell_name(x, 0)[:-1], "dim") for x in range(columns))])
        if self.seat in board.turned:
            rows = [row[::-1] for row in rows[::-1]]
        gap = 2 if board.look == "sheet" else 1
        widths = [  # A star lies in the gap, so that columns stay where they are.
            gap + max(len(row[x].plain.removesuffix("*")) for row in rows if x < len(row))
            for x in range(len(rows[0]))
        ]
        for row in rows:
            padded = (
                Text.assemble(c, " " * (w - len(c))) for c, w in zip(row, widths, strict=False)
            )
            yield Text.assemble("  ", *padded)

    def _cell(self, board: Place, at: int, free: Container[Piece]) -> Text:
        """A disc is its colour's letter, in capitals once it is crowned."""
        piece = board.shown.get(at, board[at])
        name = board.blank(at)[1:] if board.names or board.links else ""
        if piece.startswith("@"):
            bare = "" if board.look == "sheet" or piece == "@" else "."
            return Text(piece[1:] if piece in free or name else bare, "dim")
        look = face(piece)
        drawn = Text(look.big, _STYLES.get(look.color, "")) if look.kind and look.big else None
        if look.kind == "disc":
            letter = look.color[0].upper() if look.crown else look.color[0]
            drawn = Text(name + letter, f"bold {_STYLES[look.color]}")
        return drawn or self.piece(piece)


def _marked(drawn: Text, marked: bool) -> Text:
    """A star, since colours and underlines may be off."""
    return Text.assemble(drawn, "*") if marked else drawn


def _listed(drawn: Sequence[Text]) -> Text:
    """Three or more of one long name are counted."""
    parts = []
    for name, equal in groupby(drawn, lambda each: each.plain):
        run = list(equal)
        counted = len(run) > 2 and " " in name
        parts += [Text.assemble(run[0], f" x{len(run)}")] if counted else run
    return Text(", " if any(" " in each.plain for each in drawn) else " ").join(parts)
