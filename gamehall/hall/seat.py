"""One seat at a table: whose it is, and who plays it now."""

from typing import Literal

from twisted.internet.interfaces import IDelayedCall

from gamehall.hall.allowance import Allowance
from gamehall.hall.player import Player
from gamehall.store.records import SeatRecord

Status = Literal["empty", "present", "away", "standin", "robot"]


class Seat:
    """A seat with a token is a person's, even while a robot stands in."""

    __slots__ = ("again", "chat", "grace", "held", "name", "player", "robot", "token")

    def __init__(self, record: SeatRecord = SeatRecord()) -> None:  # noqa: B008 (it is frozen)
        self.name = record.name
        self.token = record.token
        self.robot = record.robot
        self.again = record.again
        self.held = record.held
        self.player: Player | None = None
        #: Runs while the table waits for an owner who is away.
        self.grace: IDelayedCall | None = None
        self.chat: Allowance | None = None

    @property
    def status(self) -> Status:
        if self.player is not None:
            return "present"
        if self.token:
            return "standin" if self.robot else "away"
        return "robot" if self.robot else "empty"

    @property
    def overdue(self) -> bool:
        """Whether the owner is away, and the table has waited long enough."""
        return self.status == "away" and self.grace is None

    def end_grace(self) -> None:
        if self.grace is not None and self.grace.active():
            self.grace.cancel()
        self.grace = None

    def record(self) -> SeatRecord:
        return SeatRecord(self.name, self.token, self.robot, self.again, self.held)
