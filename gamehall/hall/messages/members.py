"""Becoming a member, a member's devices, and their games."""

from msgspec import Struct

from gamehall.hall.messages.base import BaseMessage, BaseRequest, ClubRequest
from gamehall.hall.messages.play import TableInfo
from gamehall.store.records import Outcome


class SignUpRequest(ClubRequest):
    """Become a member, and keep the seat that you have. Answered with `member`."""

    name: str
    invite: str | None = None
    #: What to call this device in the list of them.
    device: str = ""


class SignInRequest(ClubRequest):
    """Answered with `member`."""

    key: str


class LinkUpRequest(ClubRequest):
    """Use a link's code, once, to make this one of a member's devices. Answered with `member`."""

    link: str
    device: str = ""


class SignOutRequest(ClubRequest):
    """Revoke this device. Answered with `guest`."""


class RenameRequest(ClubRequest):
    """Answered with `member`."""

    name: str


class EraseRequest(ClubRequest):
    """Erase yourself for good. The name confirms it. Answered with `guest`."""

    name: str


class LinkRequest(ClubRequest):
    """Make a link that adds a device. Answered with `link`."""

    #: The page's address, which the link begins with.
    page: str = ""


class DevicesRequest(ClubRequest):
    """Answered with `devices`."""


class RevokeRequest(ClubRequest):
    """Make a device's key useless, and sign it out. Answered with `devices`."""

    device: str


class MineRequest(ClubRequest):
    """Answered with `mine`."""

    #: The `next` of the last answer, for older games.
    before: str | None = None


class ClaimRequest(BaseRequest):
    """Make a seat that you hold as a guest your own as a member. Answered with `claimed`."""

    token: str


class MemberMessage(BaseMessage):
    """You are signed in. Keep the key: the server cannot give it again."""

    name: str
    #: Null if this is not the answer to signing up or in.
    key: str | None
    id: str
    organiser: bool = False


class GuestMessage(BaseMessage):
    """You are no longer signed in, and your key is of no more use."""

    reason: str


class ClaimedMessage(BaseMessage):
    table: str


class LinkMessage(BaseMessage):
    code: str
    url: str
    #: The url as a QR code, with no margin. A row has "1" for each dark square.
    qr: list[str]
    #: For how long it works.
    seconds: float


class DeviceInfo(Struct):
    id: str
    label: str
    added: float
    #: When it last signed in, to within an hour.
    used: float
    current: bool


class DevicesMessage(BaseMessage):
    devices: list[DeviceInfo]


class MyTable(TableInfo, kw_only=True):
    seat: int
    your_turn: bool
    #: When your answer is due at a slow table, in seconds since 1970.
    due: float | None


class SeatResult(Struct):
    name: str
    #: The id of the member who held the seat.
    member: str | None
    robot: bool
    total: int | None
    #: 1 is the first.
    place: int | None
    outcome: Outcome
    #: The share of the seat's moves that a robot made, from 0 to 1.
    robot_share: float
    rated: bool


class MyGame(Struct):
    id: str
    game: str
    title: str
    ended: float
    #: Whether the game itself is still kept, and can be fetched.
    replay: bool
    seat: int
    seats: list[SeatResult]


class MineMessage(BaseMessage):
    """Your tables, with those that wait for you first; and your finished games, newest first."""

    tables: list[MyTable]
    games: list[MyGame]
    #: If there are older games, what to send as `before`.
    next: str | None
