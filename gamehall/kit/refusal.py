"""The one exception that becomes an error reply."""

from typing import Literal

Cause = Literal[
    "not_now",  # well formed, but not allowed at the moment
    "malformed",
    "unknown",  # no such message, game, option or robot
    "illegal",  # an answer that the rules refuse
    "stale",  # an answer to a prompt that is no longer open
    "not_found",  # no such table, seat or record
    "limit",
    "unavailable",  # the server cannot do it now, and may later
]


class Refusal(Exception):
    """A request that changed nothing, with the reason in plain words."""

    def __init__(self, reason: str, cause: Cause = "not_now") -> None:
        super().__init__(reason)
        self.reason = reason
        self.cause = cause
