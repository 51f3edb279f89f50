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


class Claim(Struct):
    """What the wall clock has been saying, while the store's own count says otherwise."""

    #: Its first reading and its latest.
    first: float
    latest: float
    held_for: float


class Reckoning(Struct):
    """What is kept across restarts."""

    #: A date that advances only while the store is open.
    trusted: float
    claim: Claim | None = None


class Calendar:
    #: A difference this small is believed at once, and a larger one after so long.
    SLACK = 900
    PROBATION = 7 * 24 * 3600
    #: The most that one spell of being closed, or one step of the clock, counts towards that.
    LONGEST_BREAK = 24 * 3600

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
        now, wall = self._steady(), self._wall()
        elapsed, self._reviewed = now - self._reviewed, now
        trusted = self.reckoning.trusted + elapsed
        if abs(wall - trusted) <= self.SLACK:
            self.reckoning = Reckoning(wall)
        elif (claim := self._claim(trusted, wall, elapsed)).held_for < self.PROBATION:
            self.reckoning = Reckoning(trusted, claim)
        else:
            self.reckoning = Reckoning(claim.first + claim.held_for)
        return min(wall, self.reckoning.trusted)

    def _trusted(self) -> float:
        return self.reckoning.trusted + self._steady() - self._reviewed

    def _claim(self, trusted: float, wall: float, elapsed: float) -> Claim:
        """The old one goes on, unless the wall clock has gone back on it or changed sides."""
        if (old := self.reckoning.claim) is not None:
            closed_for = min(max(wall - old.latest - elapsed, 0), self.LONGEST_BREAK)
            held_for = old.held_for + elapsed + closed_for
            date = old.first + held_for
            if date <= wall + self.SLACK and (date < trusted) == (wall < trusted):
                return Claim(old.first, wall, held_for)
        return Claim(wall, wall, 0)
