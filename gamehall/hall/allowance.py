"""A rate limit that allows a burst."""


class Allowance:
    __slots__ = ("_burst", "_checked", "_rate", "left")

    def __init__(self, burst: float, per_second: float) -> None:
        self.left = self._burst = burst
        self._rate = per_second
        self._checked = 0.0

    def spend(self, now: float, cost: float = 1) -> bool:
        """Take the cost, if there is enough left."""
        self.left = min(self._burst, self.left + max(0, now - self._checked) * self._rate)
        self._checked = now
        if cost > self.left:
            return False
        self.left -= cost
        return True
