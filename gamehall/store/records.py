"""What is stored. A field is never renamed or removed, and a new one has a default."""

from collections.abc import Sequence
from typing import Any, Literal

from msgspec import Raw, Struct

from gamehall.kit.match import Step
from gamehall.kit.view import Result

#: What a game came to for a seat's holder. With "none", it counts neither way.
Outcome = Literal["won", "drawn", "lost", "left", "none"]


class SeatRecord(Struct, frozen=True, gc=False):
    """Empty with no name; a person's with a token; otherwise a robot's."""

    name: str = ""
    #: The SHA-256 of the token, in hex.
    token: str = ""
    #: The robot that plays here, as the seat's own or standing in for its owner.
    robot: str = ""
    #: Whether the owner has asked for a new game.
    again: bool = False
    #: Whether the seat waits for its owner between games.
    held: bool = True
    #: Whether the owner's wire can come back to a seat at all.
    resumable: bool = True
    #: Whether the owner, for whom a robot stands in, is idle, or dropped and may still be back.
    awaited: bool = False
    #: The id of the member who owns it. Signing in is then the way back, and not the token.
    member: str = ""


class Tenure(Struct, frozen=True, gc=False, omit_defaults=True):
    """Someone holds a seat from a game's step `first` on, until the seat's next tenure."""

    seat: int
    name: str
    #: The robot whose seat it is, or "" for a person's.
    robot: str
    first: int
    member: str = ""


#: What an erased member is called.
ERASED = "Former member"

#: How many of a table's latest lines are kept.
CHAT_KEPT = 100


class ChatLine(Struct, frozen=True):
    #: Counts a table's lines from 1.
    n: int
    time: float
    seat: int
    name: str
    text: str
    sound: str | None
    #: How the hashes begin of the only tokens that may read it, or None for everyone.
    to: tuple[str, ...] | None = None
    channel: str | None = None
    member: str = ""


class FixtureRecord(Struct, frozen=True):
    """What makes a table one of an event's. It plays one game."""

    event: str
    match: str
    #: Other tables are dealt from it too. With none, the table's deals are its own.
    seed: bytes | None
    solo: bool


class TableRecord(Struct, frozen=True, omit_defaults=True):
    code: str
    game: str
    settings: dict[str, Any]
    public: bool
    #: Seconds for an answer, or None for the server's default.
    clock: float | None
    #: The robot that fills seats, or "" for the server's default.
    robot: str
    seats: list[SeatRecord]
    state: Literal["waiting", "playing", "finished", "stopped"]
    #: The id of the game being played, or last played.
    match: str | None
    #: How many steps the table's earlier games took, so that no number comes round again.
    offset: int
    opened: float
    #: Who has held the seats in that game.
    tenures: list[Tenure] = []
    #: By seat, the seconds left to answer when the table was put away, after so many steps.
    clocks: tuple[int, dict[int, float]] | None = None
    fixture: FixtureRecord | None = None
    #: The seats that people have taken, the latest last.
    arrivals: list[int] = []
    #: Whether the host lets nobody new sit or watch.
    locked: bool = False
    #: By seat, those whose chat its person does not want: members' ids, and guests' names.
    mutes: dict[int, list[str]] = {}
    #: At a slow table, the days for an answer.
    days: int | None = None
    #: The seats that were being asked, each with the date when a slow table wants its answer.
    asked: tuple[tuple[int, float | None], ...] = ()
    #: At a slow table: when it must next be in memory, and each seat's time-outs running.
    wake: float | None = None
    time_outs: tuple[int, ...] = ()

    @property
    def members(self) -> list[str]:
        return [seat.member for seat in self.seats if seat.member]

    @property
    def event(self) -> str | None:
        return None if self.fixture is None else self.fixture.event


class Ending(Struct, frozen=True):
    """A game that will never resume, so its seed may be shown. An abandoned one has no result."""

    time: float
    names: list[str]
    result: Result | None
    tenures: list[Tenure] = []
    #: It was abandoned through nobody's fault: by agreement, by the operator or by its rules.
    void: bool = False
    #: The seats whose people had left before the others agreed to that.
    left: list[int] = []


class MatchRecord(Struct, frozen=True):
    #: Cannot be guessed: it is the link to the game's replay.
    id: str
    table: str
    game: str
    title: str
    version: int
    settings: dict[str, Any]
    seed: bytes
    names: list[str]
    public: bool
    started: float
    ending: Ending | None = None
    #: The id of its event, which may keep it from the public for a while after it has ended.
    event: str | None = None


class Batch(Struct, omit_defaults=True):
    """What has happened, at all tables, since the last commit. It is stored too, for a while."""

    #: By code. None forgets the table and its chat, but not its games.
    tables: dict[str, TableRecord | None] = {}
    begun: list[MatchRecord] = []
    #: A game's id, the step's number from 1, and the `Step` as one line of JSON.
    steps: list[tuple[str, int, Raw]] = []
    ended: dict[str, Ending] = {}
    #: A table's code, and a line said there.
    chat: list[tuple[str, ChatLine]] = []
    #: Codes whose old table is forgotten before anything else is kept.
    forgotten: set[str] = set()

    def __bool__(self) -> bool:
        return bool(self.steps) or not self.only_steps

    @property
    def only_steps(self) -> bool:
        return not (self.tables or self.begun or self.ended or self.chat)

    def forget(self, code: str) -> None:
        """Forget a table, so that one which takes its code in this batch inherits no chat."""
        self.tables[code] = None
        self.forgotten.add(code)
        self.chat = [said for said in self.chat if said[0] != code]

    def to_delete(self) -> set[str]:
        return self.forgotten | {code for code, table in self.tables.items() if table is None}


class StoredMatch(Struct, frozen=True):
    record: MatchRecord
    #: A store decodes them as they are read, so take a long game a part at a time.
    steps: Sequence[Step]


class StoredTable(Struct, frozen=True):
    record: TableRecord
    #: Its game, unless the table is waiting, or the game is no longer kept or cannot be read.
    match: StoredMatch | None
    #: Its latest lines, oldest first.
    chat: list[ChatLine] = []
