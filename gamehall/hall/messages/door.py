"""What a hall tells anyone at its door, and how the people at a table keep order."""

from gamehall.hall.messages.base import BaseMessage, BaseRequest


class HallRequest(BaseRequest):
    """Answered with `hall`, even to a guest where only members may enter."""


class MuteRequest(BaseRequest):
    """Hear no more chat from the person in this seat, or hear them again. Answered with `muted`."""

    seat: int
    muted: bool = True


class RemoveRequest(BaseRequest):
    """As the host, take this seat from its person or, with null, send the spectators away."""

    seat: int | None


class LockRequest(BaseRequest):
    """As the host, let nobody new sit or watch, or let them again."""

    locked: bool = True


class MutedMessage(BaseMessage):
    """The seats whose people you have muted. It follows each `table` once you have muted anyone."""

    seats: list[int]


class HallMessage(BaseMessage):
    title: str
    #: The operator's words for the front page, marked up as a rule book is.
    welcome: str
    #: A guest may only sign in, or sign up with an invitation.
    members_only: bool
