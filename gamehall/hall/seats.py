"""The seats at a table: whose each is, and who plays it now."""

from hmac import compare_digest
from typing import Literal

from twisted.internet.interfaces import IDelayedCall

from gamehall.hall import names
from gamehall.hall.allowance import Allowance
from gamehall.hall.player import Player
from gamehall.kit import Refusal
from gamehall.store.records import SeatRecord

Status = Literal["empty", "present", "away", "standin", "robot"]

UNKNOWN_TOKEN = "that token holds no seat: its table has closed, or the seat was given up"


class Seat:
    """A seat with a token is a person's, even while a robot stands in."""

    __slots__ = ("_chat", "again", "grace", "held", "name", "player", "robot", "token")

    CHAT_BURST, CHAT_PER_SECOND = 30, 1

    def __init__(self, record: SeatRecord) -> None:
        self.name = record.name
        self.token = record.token
        self.robot = record.robot
        self.again = record.again
        self.held = record.held
        self.player: Player | None = None
        #: Runs while the table waits for an owner who is away.
        self.grace: IDelayedCall | None = None
        self._chat: Allowance | None = None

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

    def spend_on_chat(self, now: float) -> None:
        self._chat = self._chat or Allowance(self.CHAT_BURST, self.CHAT_PER_SECOND)
        if not self._chat.spend(now):
            raise Refusal("you are chatting too fast; wait a moment", "limit")


class Seats(list[Seat]):
    __slots__ = ()

    @property
    def names(self) -> list[str]:
        return [seat.name for seat in self]

    @property
    def anyone_present(self) -> bool:
        return any(seat.player for seat in self)

    @property
    def want_filling(self) -> bool:
        """Whether someone here wants a game, and a seat is empty."""
        return any(seat.player and seat.again for seat in self) and not all(self.names)

    @property
    def ready(self) -> bool:
        """Whether the seats are full, and every person has asked for a game."""
        return self.anyone_present and all(s.name and (s.again or s.robot) for s in self)

    def number(self, number: int) -> int:
        if not 0 <= number < len(self):
            raise Refusal(f"this table has {len(self)} seats", "malformed")
        return number

    def free(self, name: str | None, wanted: int | None, oust: bool) -> int:
        """The lowest empty seat or, with `oust`, a robot's. A name given must be new here."""
        numbers = range(len(self)) if wanted is None else [self.number(wanted)]
        free = [n for n in numbers if self[n].status == "empty"]
        free += [n for n in numbers if oust and self[n].status == "robot"]
        if not free:
            raise Refusal("that table is full" if wanted is None else "that seat is taken")
        others = [seat.name.casefold() for n, seat in enumerate(self) if n != free[0]]
        if name is not None and name.casefold() in others:
            raise Refusal(f"someone called {name} is already at that table")
        return free[0]

    def held_by(self, token: str) -> int:
        wanted = names.token_hash(token)
        for number, seat in enumerate(self):
            if compare_digest(seat.token, wanted):
                return number
        raise Refusal(UNKNOWN_TOKEN, "not_found")

    def replace(self, number: int, record: SeatRecord) -> None:
        self[number].end_grace()
        self[number] = Seat(record)

    def new_robot(self, robot: str) -> SeatRecord:
        return SeatRecord(names.robot_name([name.casefold() for name in self.names]), robot=robot)

    def clear_leavers(self) -> bool:
        """Whoever has left loses their seat, to the robot that stood in if there was one."""
        left = [
            number
            for number, seat in enumerate(self)
            if seat.status == "standin" or (seat.status == "away" and not seat.held)
        ]
        for number in left:
            robot = self[number].robot
            self.replace(number, self.new_robot(robot) if robot else SeatRecord())
        return bool(left)

    def forget_votes(self) -> None:
        for seat in self:
            seat.again = False
