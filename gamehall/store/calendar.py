"""The date, as far as a store can trust it.

A wall clock that is ahead makes every record look old, and one that is behind writes records that
will look old once it is put right. So a store also counts the time for which it has been open, and
keeps that count across restarts. Where the two disagree, it stamps records with the later date and
prunes by the earlier, until the wall clock has held to its story for a week.
"""

from collections.abc import Callable

from msgspec import Struct

#: Gives seconds since 1970, as `time.time` does.
WallClock = Callable[[], float]


class Reckoning(Struct):
    """What is kept across restarts. Both dates advance only while the store is open."""

    trusted: float
    #: What the wall clock has been saying instead, and for how many seconds.
    claimed: float | None = None
    claimed_for: float = 0


class Calendar:
    #: A difference this small is believed at once, and a larger one after so long.
    SLACK = 900
    PROBATION = 7 * 24 * 3600

    def __init__(self, steady: Callable[[], float], wall: WallClock, kept: Reckoning) -> None:
        self.reckoning = kept
        self._steady, self._wall = steady, wall
        self._reviewed = steady()
        self.review()

    def stamp(self, date: float | None = None) -> float:
        """What to keep a record by, whose own date has just been read from the wall clock."""
        wall = self._wall()
        behind = self._trusted() - wall
        return (wall if date is None else date) + (behind if behind > self.SLACK else 0)

    def review(self) -> float:
        """Compare the two clocks, and give a date that has surely come."""
        now, wall, old = self._steady(), self._wall(), self.reckoning
        elapsed, self._reviewed = now - self._reviewed, now
        trusted = old.trusted + elapsed
        claimed = None if old.claimed is None else old.claimed + elapsed
        if abs(wall - trusted) <= self.SLACK:
            self.reckoning = Reckoning(wall)
        elif claimed is None or not self._upheld(trusted, claimed, wall):
            self.reckoning = Reckoning(trusted, wall)
        elif old.claimed_for + elapsed < self.PROBATION:
            self.reckoning = Reckoning(trusted, claimed, old.claimed_for + elapsed)
        else:
            self.reckoning = Reckoning(claimed)
        return min(wall, self.reckoning.trusted)

    def _trusted(self) -> float:
        return self.reckoning.trusted + self._steady() - self._reviewed

    def _upheld(self, trusted: float, claimed: float, wall: float) -> bool:
        """Whether the wall clock still differs in the same direction, and by at least as much."""
        return min(trusted, wall - self.SLACK) <= claimed <= max(trusted, wall + self.SLACK)
