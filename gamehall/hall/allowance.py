"""A rate limit that allows a burst."""


class Allowance:
    __slots__ = ("_burst", "_checked", "_rate", "left")

    def __init__(self, burst: float, per_second: float) -> None:
        self.left = self._burst = burst
        self._rate = per_second
        self._checked = 0.0

    def spend(self, now: float, cost: float = 1) -> bool:
        """Take the cost, if there is enough left."""
        left = self.left
        if now > self._checked:
            left += (now - self._checked) * self._rate
        if left > self._burst:
            left = self._burst
        self._checked = now
        enough = cost <= left
        self.left = left - cost if enough else left
        return enough
