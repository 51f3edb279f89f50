"""What `gamehall admin` and the server say to each other."""

from typing import Annotated

from msgspec import Meta, Struct

from gamehall.admin.words import LONGEST
from gamehall.store.club.sanctions import Kind

Seconds = Annotated[float, Meta(ge=1, le=LONGEST)]


class _Command(Struct, tag=str.lower, tag_field="command", forbid_unknown_fields=True):
    pass


class Tables(_Command):
    """Answered with a list of `Listing`. One that lists nothing is answered with `Done`."""


class Announce(_Command):
    text: str


class Remove(_Command):
    table: str
    #: A name or, failing that, a seat's number from 1.
    player: str


class Close(_Command):
    table: str


class Drain(_Command):
    pass


class Backup(_Command):
    path: str


class Invite(_Command):
    count: int
    seconds: Seconds


class Uninvite(_Command):
    pass


class Members(_Command):
    """Answered with a list of the roster's next entries, which is empty after the last."""

    #: The id of the last entry so far.
    after: str


class Link(_Command):
    #: A name or an id.
    member: str
    seconds: Seconds
    revoke: bool


class Organiser(_Command):
    member: str
    organiser: bool


class Rename(_Command):
    member: str
    name: str


class Erase(_Command):
    member: str


class Rerate(_Command):
    pass


class Impose(_Command):
    kind: Kind
    #: A member, an address or a network; or a game to hide.
    target: str
    #: None is for ever.
    seconds: Seconds | None
    reason: str


class Lift(_Command):
    kind: Kind
    target: str


class Sanctions(_Command):
    """Answered with a list of `Sanctioned`."""


AboutMember = Link | Organiser | Rename | Erase
AboutClub = Invite | Uninvite | Members | AboutMember | Rerate | Impose | Lift | Sanctions
Command = Tables | Announce | Remove | Close | Drain | Backup | AboutClub
#: These take as long as they take.
Lengthy = Backup | Erase | Rerate


#: The reply's header that names the nodes which a command did not reach, if there are any.
MISSING = "Gamehall-Missing"


class Sitter(Struct):
    name: str
    status: str
    #: What limits count the player under, or "" if they spare it or nobody is connected.
    address: str


class Listing(Struct):
    code: str
    game: str
    public: bool
    state: str
    match: str | None
    seats: list[Sitter]
    watchers: int
    #: The node that has it, in a hall that can have several.
    node: int | None = None


class Sanctioned(Struct):
    kind: Kind
    target: str
    #: If the target is a member.
    name: str | None
    until: float | None
    reason: str


class Done(Struct):
    text: str
    #: How many games are being played.
    playing: int
