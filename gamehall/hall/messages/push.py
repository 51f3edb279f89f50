"""Web Push, by which a device hears that a slow game waits for its member."""

from gamehall.hall.messages.base import BaseMessage, ClubRequest


class PushRequest(ClubRequest):
    """Answered with `push`."""


class SubscribeRequest(ClubRequest):
    """Give this device's `PushSubscription`, in place of any other. Answered with `push`."""

    endpoint: str
    p256dh: str
    auth: str
    #: The page's origin, by which the push service may know who sends.
    site: str = ""


class UnsubscribeRequest(ClubRequest):
    """Answered with `push`."""


class PushMessage(BaseMessage):
    #: The hall's public key, for `applicationServerKey`.
    key: str
    #: Where this device's pushes go, if anywhere.
    endpoint: str | None
