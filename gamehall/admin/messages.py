"""What `gamehall admin` and the server say to each other."""

from msgspec import Struct


class _Command(Struct, tag=str.lower, tag_field="command", forbid_unknown_fields=True):
    pass


class Tables(_Command):
    """Answered with a list of `Listing`. The other commands are answered with `Done`."""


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


Command = Tables | Announce | Remove | Close | Drain | Backup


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


class Done(Struct):
    text: str
    #: How many games are being played.
    playing: int
