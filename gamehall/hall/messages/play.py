"""Finding a table, sitting at it and playing."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

from gamehall.hall.messages.base import BaseMessage, BaseRequest
from gamehall.kit import Piece, View, Way
from gamehall.kit.events import Event
from gamehall.kit.options import Value
from gamehall.kit.prompts import Number
from gamehall.kit.refusal import Cause

Status = Literal["empty", "present", "away", "standin", "robot"]


class GamesRequest(BaseRequest):
    """Answered with `games`."""


class RulesRequest(BaseRequest):
    """Answered with `rules`."""

    game: str
    options: dict[str, Value] = {}


class LobbyRequest(BaseRequest):
    """Answered with `lobby`."""


class PeekRequest(BaseRequest):
    """Look at a table without coming to it. Answered with `lobby`, listing that table alone."""

    table: str


class OpenRequest(BaseRequest):
    """Open a table and sit at it. With `fill`, robots take the other seats at once."""

    #: A member needs none, and sits under their own.
    name: str = ""
    game: str | None = None
    options: dict[str, Value] = {}
    public: bool = False
    robot: str | None = None
    clock: Annotated[float, Meta(ge=0, le=86400)] | None = None
    fill: bool = False
    #: For a slow table, the days that each answer may take.
    days: Annotated[int, Meta(ge=1, le=14)] | None = None


class JoinRequest(BaseRequest):
    """Sit at a table or, with none named, at the oldest public one that waits for players.

    An empty seat is taken before a robot's. Only with `create` does an unknown code open a table.
    A member who has a seat at the table gets it back.
    """

    name: str = ""
    table: str | None = None
    game: str | None = None
    seat: int | None = None
    create: bool = False


class WatchRequest(BaseRequest):
    table: str


class ResumeRequest(BaseRequest):
    """Take back a seat, from a robot or from an older connection."""

    token: str


class LeaveRequest(BaseRequest):
    """Go back to the lobby. In mid-game a robot stands in, and the token stays good."""

    #: A slow table keeps your seat and waits for you, unless you leave it for good.
    for_good: bool = False


class AnswerRequest(BaseRequest, gc=False):
    """The pieces picked or the choice made, for the prompt with this id, or null for any."""

    prompt: int | None
    answer: list[str] | str


class SyncRequest(BaseRequest):
    """Answered with `table`, `view` and any open `prompt`."""


class RobotRequest(BaseRequest):
    """Seat a robot where nobody is or, with no seat named, at every such seat."""

    seat: int | None = None
    robot: str | None = None


class ChatRequest(BaseRequest):
    text: str = ""
    sound: str | None = None
    #: One of the view's `channels`, whose seats alone will read it.
    channel: str | None = None


class AgainRequest(BaseRequest):
    """Ask for a new game, which starts when every person at the table has asked."""

    #: The game that the player has in view. If another has begun since, nothing is done.
    match: str | None = None


class HurryRequest(BaseRequest):
    """Give those whom the table waits for a minute, after which a robot stands in for them."""


class BackRequest(BaseRequest):
    """Take the seat back from a robot that stands in. Any other at the table does too."""


class HintRequest(BaseRequest):
    """Ask what a robot would answer. Only at a table with no other person."""


class PingRequest(BaseRequest):
    """Answered with `pong`."""


class OptionValue(Struct):
    value: Value
    label: str


class OptionInfo(Struct):
    """A switch is true or false; a number is from `least` to `most`; a choice lists `values`."""

    name: str
    help: str
    kind: Literal["switch", "number", "choice"]
    default: Value
    least: int | None = None
    most: int | None = None
    values: list[OptionValue] = []


class Level(Struct):
    """How hard a robot is, in words, and the robot's name."""

    label: str
    robot: str


class GameInfo(Struct):
    name: str
    title: str
    rule_book: str
    options: list[OptionInfo]
    #: The default first.
    robots: list[str]
    #: A few pieces that stand for the game.
    emblem: list[Piece] = []
    #: The seats that will play together, if that is known beforehand.
    teams: list[list[int]] = []
    #: The easiest first. The default robot is among them.
    levels: list[Level] = []
    #: Given as `?stamp=`, it fetches the game's images from a hall that is for members only.
    stamp: str = ""


class SeatInfo(Struct):
    name: str
    #: "away" is a person who has dropped; "standin" is a robot playing for one.
    status: Status
    robot: str | None
    again: bool
    #: Whether a member holds it, and their id.
    member: bool = False
    id: str | None = None


class TableInfo(Struct):
    code: str
    game: str
    title: str
    public: bool
    state: Literal["waiting", "playing", "finished", "stopped"]
    settings: dict[str, Value]
    seats: list[SeatInfo]
    #: Seconds for an answer, with the people who sit there now; 0 is no clock.
    clock: float = 0
    #: The id of the game being played, or the last one.
    match: str | None = None
    #: At a slow table, the days that each answer may take.
    days: int | None = None
    #: The id of the event that the table belongs to.
    event: str | None = None
    #: Whether the host lets nobody new sit or watch.
    locked: bool = False


class GamesMessage(BaseMessage):
    """The default game comes first."""

    games: list[GameInfo]


class RulesMessage(BaseMessage):
    """A game's rule book, as it reads with these options."""

    game: str
    options: dict[str, Value]
    rule_book: str


class LobbyMessage(BaseMessage):
    """Public tables, with those that wait for players first."""

    tables: list[TableInfo]


class SeatedMessage(BaseMessage):
    """You are at this table. `table` follows, and then `view` if a game has begun."""

    table: str
    seat: int | None
    token: str | None


class TableMessage(BaseMessage):
    """Sent whenever a seat or the table's state changes."""

    table: TableInfo
    watchers: int
    #: Seconds for an answer; 0 is no clock.
    clock: float
    #: The game's id, under which its record can be fetched once it has ended.
    match: str | None
    seed_hash: str | None
    #: Shown once the game has ended.
    seed: str | None
    #: By seat, whose game it is: whoever has held the seat for the most steps.
    names: list[str] | None = None
    #: Between games, the seconds that are left to those who have not asked for another.
    hurry: float | None = None
    #: At a private table, the seat whose person may remove others and lock it.
    host: int | None = None


class ViewMessage(BaseMessage):
    """The whole table after step `n`. It closes any prompt; one that is open follows."""

    n: int
    view: View
    waiting: list[int]
    #: Seconds that the waiting seats have left.
    clock: float | None


class EventsMessage(BaseMessage):
    """Step `n`. If that is not one more than the last, send `sync`.

    Your prompt is closed once your seat is not `waiting`, or another prompt comes.
    """

    n: int
    events: list[Event]
    waiting: list[int]
    clock: float | None


class PromptMessage(BaseMessage, omit_defaults=True):
    """Pick `count` of `pieces`, which lie in `place`, or make one of the `choices`."""

    id: int
    text: str
    place: str | None
    pieces: tuple[Piece, ...]
    count: int
    choices: tuple[str, ...]
    #: Why the place's other pieces would be refused.
    why: str
    #: The seat that the pieces are passed to.
    to: int | None
    #: There is one choice and nothing to decide, so a client may answer without asking its user.
    automatic: bool
    #: How choices are made by pressing things on the table.
    ways: tuple[Way, ...] = ()
    #: With a `most`, any number of the pieces from `least` to `most` may be picked.
    least: int = 0
    most: int | None = None
    #: The order in which the pieces are picked matters.
    ordered: bool = False
    number: Number | None = None
    #: Above zero, a line of up to this many characters may be written.
    writing: int = 0
    button: str = ""
    #: Nobody else knows that you are asked.
    secret: bool = False


class HintMessage(BaseMessage):
    prompt: int
    answer: tuple[str, ...]


class ChatMessage(BaseMessage, omit_defaults=True):
    seat: int
    name: str
    text: str
    sound: str | None
    channel: str | None = None
    #: Higher for each later line at a table.
    n: int = 0
    #: The id of the member who said it.
    member: str | None = None


class HistoryMessage(BaseMessage):
    """What was said at the table before you came, or came back. It follows `table`."""

    lines: list[ChatMessage]


class NoticeMessage(BaseMessage):
    """From the server, never from a player."""

    text: str


class LeftMessage(BaseMessage):
    """You are no longer at the table. Do not resume by yourself: someone meant it."""

    reason: str


class ErrorMessage(BaseMessage):
    """The request changed nothing. After "illegal" the prompt is still open."""

    cause: Cause
    reason: str
    #: The type of the request that was refused, if it could be read.
    request: str | None


class PongMessage(BaseMessage):
    pass


class HeartbeatMessage(BaseMessage):
    """Sent over TCP to a client that is quiet, so that no proxy takes the connection for dead."""
