"""A table's talk, and its latest lines."""

from collections.abc import Collection, Iterable

from gamehall.hall import messages as m
from gamehall.hall import names
from gamehall.hall.context import Context
from gamehall.hall.limits import Allowance
from gamehall.hall.seating import Seat
from gamehall.kit import Refusal
from gamehall.store.records import CHAT_KEPT, ChatLine

#: Those who may read a channel's line, each as `reader` gives them, or None for everyone.
Readers = tuple[str, ...] | None


class Chat:
    __slots__ = ("_allowances", "lines")

    BURST, PER_SECOND = 30, 1
    #: Fewer lines are kept if they hold more characters than this.
    MOST_TEXT = 64 * 1024

    def __init__(self, lines: Iterable[ChatLine] = ()) -> None:
        self.lines = list(lines)
        self._allowances: dict[int, Allowance] = {}
        self._trim()

    def say(
        self, context: Context, seat: int, who: Seat, said: m.ChatRequest, to: Readers
    ) -> ChatLine:
        text, now = names.read_chat(said.text, said.sound), context.clock.seconds()
        if not self._allowances.setdefault(seat, Allowance(self.BURST, self.PER_SECOND)).spend(now):
            raise Refusal("you are chatting too fast; wait a moment", "limit")
        n, last = (self.lines[-1].n + 1, self.lines[-1].time) if self.lines else (1, 0)
        time = max(context.wall(), last + 0.002)
        line = ChatLine(n, time, seat, who.name, text, said.sound, to, said.channel, who.member)
        self.lines.append(line)
        self._trim()
        return line

    def history(self, token: str, muted: Collection[str]) -> list[m.ChatMessage]:
        """A channel's lines are for those who were in it, and not for whoever has their seats."""
        mine = (line for line in self.lines if line.to is None or reader(token) in line.to)
        return [message(line) for line in mine if not (muted and speaker(line) in muted)]

    def _trim(self) -> None:
        del self.lines[:-CHAT_KEPT]
        while sum(len(line.text) for line in self.lines) > self.MOST_TEXT:
            del self.lines[0]


def message(line: ChatLine) -> m.ChatMessage:
    """Its number comes from its time, since a count would tell of lines in others' channels."""
    n = int(line.time * 1000)
    member = line.member or None
    return m.ChatMessage(line.seat, line.name, line.text, line.sound, line.channel, n, member)


def speaker(who: Seat | ChatLine) -> str:
    """What a mute goes by. A guest may have a member's name, and a member may change theirs."""
    return who.member or names.key(who.name)


def reader(token_hash: str) -> str:
    return token_hash[:16]
