"""What a table asks of a seat, and which answers it takes."""

from collections.abc import Iterable, Sequence

from msgspec import Struct

from gamehall.kit.pieces import Piece, in_order, plain
from gamehall.kit.refusal import Refusal

#: The pieces picked, or the one choice made.
Answer = tuple[str, ...]


class Prompt(Struct, frozen=True, gc=False, omit_defaults=True):
    """Pick `count` of `pieces`, which lie in `place`, or make one of the `choices`."""

    seat: int
    text: str
    place: str | None = None
    pieces: tuple[Piece, ...] = ()
    #: Why the place's other pieces may not be picked.
    why: str = ""
    count: int = 1
    choices: tuple[str, ...] = ()
    #: The seat that the pieces are passed to, if they are.
    to: int | None = None
    #: There is one choice and nothing to decide, so a client may make it without asking anyone.
    automatic: bool = False

    def check(self, answer: Sequence[str], held: Iterable[Piece] = ()) -> Answer:
        """The answer in a fixed order, so that its order tells nothing, or a refusal.

        `held` is what lies in the place, for a better reason.
        """
        if len(answer) == 1:
            if self.count == 1 and answer[0] in self.pieces:
                return (self.pieces[self.pieces.index(answer[0])],)  # Not a copy for each table.
            if answer[0] in self.choices:
                return (answer[0],)
        if not self.pieces:
            raise Refusal(f"choose one of: {plain(', '.join(self.choices))}", "illegal")
        if len(answer) != self.count:
            raise Refusal(f"pick {self.count}, not {len(answer)}", "illegal")
        left, picked = list(self.pieces), []
        for piece in answer:
            if piece not in left:
                raise Refusal(self._objection(piece, held), "illegal")
            picked.append(left.pop(left.index(piece)))
        return tuple(in_order(picked))

    def _objection(self, piece: Piece, held: Iterable[Piece]) -> str:
        name = plain(piece[:60])
        if piece in self.pieces:
            return f"{name} is picked more often than it is there"
        if piece in held:
            return plain(self.why) or f"{name} may not be picked now"
        return f"{name} is not among the ones you can pick from"
