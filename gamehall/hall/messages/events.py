"""Events: making one, playing in it and running it. Times are in seconds since 1970.

Rounds count from 1. A request is answered with `event` unless it says otherwise.
"""

from typing import Literal

from msgspec import Struct

from gamehall.hall.messages.base import BaseMessage, BaseRequest, ClubRequest
from gamehall.kit import Piece
from gamehall.kit.options import Value


class CreateEventRequest(ClubRequest):
    """For an organiser."""

    title: str
    game: str
    kind: Literal["tables", "solo"] = "tables"
    options: dict[str, Value] = {}
    robot: str | None = None
    #: Whether every table of a round gets the same deals. In a solo event they always do.
    duplicate: bool = False
    #: With none, a tables event starts when an organiser says, and a solo event at once.
    starts: float | None = None
    #: When a solo event closes.
    closes: float | None = None
    #: The rest is for a tables event. A round lasts for `minutes` at the most.
    rounds: int = 3
    minutes: float = 30
    #: Minutes between rounds. With null, each waits for an organiser.
    pause: float | None = 2
    #: Seconds for an answer.
    clock: float = 45


class EventListRequest(ClubRequest):
    """Answered with `event_list`."""


class FollowRequest(ClubRequest):
    """Be told of one event as it changes, in place of any other. Null stops that, unanswered."""

    #: Its id, or "daily" for the deal of the day.
    event: str | None
    #: Whether to be sent `event_standings` too.
    standings: bool = True


class EventLinkRequest(ClubRequest):
    """Answered with `event_link`."""

    event: str
    #: The page's address, as for `link`.
    page: str = ""


class EnterRequest(ClubRequest):
    event: str


class PlayRequest(BaseRequest):
    """Leave any other table, and go to yours in this round. Answered as `join` is.

    In a solo event this enters you too.
    """

    event: str


class WithdrawRequest(ClubRequest):
    event: str
    #: An organiser may give another member's id.
    member: str | None = None


class AdmitRequest(ClubRequest):
    """For an organiser: enter a member, though the event has begun or they have withdrawn."""

    event: str
    name: str


class StartRoundRequest(ClubRequest):
    """For an organiser: start the next round now."""

    event: str
    round: int


class ExtendRoundRequest(ClubRequest):
    """For an organiser: give the round that is being played a later end."""

    event: str
    round: int
    ends: float


class EndRoundRequest(ClubRequest):
    """For an organiser: end the round now, as if its time were up."""

    event: str
    round: int


class CorrectRequest(ClubRequest):
    """For an organiser: set a member's points for a round. Null gives back those they played."""

    event: str
    round: int
    member: str
    points: float | None
    reason: str


class EndEventRequest(ClubRequest):
    """For an organiser: play no more rounds. An event that has played none is cancelled."""

    event: str


class CompareRequest(ClubRequest):
    """Answered with `comparison`, once a duplicate round has closed."""

    event: str
    round: int
    #: Whose cards. By default your own or, if you held none, the first seat's.
    member: str | None = None


class EventInfo(Struct):
    id: str
    title: str
    kind: Literal["tables", "solo"]
    game: str
    game_title: str
    settings: dict[str, Value]
    robot: str
    duplicate: bool
    #: Whether it is a deal of the day.
    daily: bool
    #: "open" is before the first round, and "closing" is the moment after a round's time is up.
    state: Literal["open", "playing", "closing", "between", "finished", "cancelled"]
    #: The round being played, or the last that was; 0 before the first.
    round: int
    rounds: int
    #: When the next round starts. Null if it waits for an organiser, or there is none to start.
    starts: float | None
    #: When the round being played ends or, in a solo event, when that closes.
    ends: float | None
    minutes: float
    pause: float | None
    clock: float
    #: How many have entered and not withdrawn.
    entrants: int
    #: "play" means that `play` would give you a seat, and "played" that your game is over.
    you: Literal["out", "entered", "play", "played", "withdrawn"]
    #: Your table in this round, by its number from 1.
    table: int | None


class EventMessage(BaseMessage):
    """Also sent unasked: to followers, and to entrants when a round of theirs starts."""

    event: EventInfo
    #: The server's time, to count down by.
    now: float


class EventListMessage(BaseMessage):
    """The latest deals of the day, and your events or, for an organiser, all. Live ones first."""

    events: list[EventInfo]
    now: float


class EventLinkMessage(BaseMessage):
    url: str
    #: The url as a QR code, as in `link`.
    qr: list[str]


class RoundScore(Struct):
    #: From 0 to 100. Until the round closes, it moves as other tables finish.
    points: float
    #: Whether they missed the round, or left most of their moves to a robot.
    absent: bool
    corrected: bool
    #: The game's id, once its replay can be fetched.
    match: str | None


class EventRow(Struct):
    #: From 1, and shared in a tie. Null for someone with no score yet.
    place: int | None
    member: str
    name: str
    total: float
    #: One for each round that has started. Null while their game is unfinished.
    rounds: list[RoundScore | None]
    absences: int
    wins: float
    withdrawn: bool


class EventTable(Struct):
    number: int
    #: By seat. Null is a robot.
    names: list[str | None]
    finished: bool
    #: What to `watch`, if the event is not duplicate.
    code: str | None


class CorrectionInfo(Struct):
    round: int
    member: str
    name: str
    points: float | None
    reason: str
    #: The organiser's name.
    by: str
    time: float


class EventStandingsMessage(BaseMessage):
    event: str
    #: Every entrant, the best first.
    rows: list[EventRow]
    #: The tables of the round being played, in a tables event.
    tables: list[EventTable]
    #: Oldest first.
    corrections: list[CorrectionInfo]
    #: How points are earned, and how ties are broken, in sentences.
    scoring: str
    ties: str


class ComparedDeal(Struct):
    label: str
    #: What the seat was dealt, if the game has hands and is still kept.
    hand: list[Piece]


class Holder(Struct):
    name: str
    #: Null for a robot, and for a seat that was left to one.
    member: str | None
    match: str
    #: For each deal: the game's own score, the points that earned, and its first step from 0.
    scores: list[int]
    points: list[float]
    steps: list[int]
    #: The mean of `points`.
    mean: float


class ComparisonMessage(BaseMessage):
    """Everyone who held one seat's cards in a round, the best first."""

    event: str
    round: int
    seat: int
    deals: list[ComparedDeal]
    holders: list[Holder]
