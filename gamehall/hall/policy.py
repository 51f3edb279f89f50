"""The operator's choices, with their defaults."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from gamehall.kit.options import Value

DAY = 24 * 3600.0
DEFAULT_GAME = "hearts"


@dataclass(frozen=True)
class Policy:
    """Times are in seconds."""

    title: str = "gamehall"
    welcome: str = ""
    members_only: bool = False
    #: The game that has a solo event each day.
    deal_of_the_day: str | None = None
    #: The origins of push services that may be called, besides the browsers' own.
    push_services: tuple[str, ...] = ()
    pace: float = 0.7
    grace: float = 60
    fill_after: float = 20
    #: The default for every table. With None, only a public table of several people has a clock.
    turn_clock: float | None = None
    public_clock: float = 120
    #: Defaults for options, and the robot that fills seats, by game.
    options: Mapping[str, Mapping[str, Value]] = field(default_factory=dict)
    robots: Mapping[str, str] = field(default_factory=dict)
    #: The longest that a crowded hall leaves a move unread, so as to take several together.
    batch_time: float = 0
    tables_per_address: int = 64
    resume_for: float = 7 * DAY
    #: None keeps finished games for ever.
    keep_games: float | None = 90 * DAY
