"""Who may come in, and who may speak: a hall for members only, and the operator's sanctions.

Every node holds the sanctions in memory, and reads them again when it is told that they have
changed. Until it has read them once, it lets nobody past the door.
"""

from collections.abc import Callable
from datetime import UTC, datetime
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network
from math import inf

from gamehall.hall import messages as m
from gamehall.hall.context import Context
from gamehall.hall.news import Keyed
from gamehall.hall.nodes import Nodes
from gamehall.kit import Refusal
from gamehall.store.club import sanctions
from gamehall.store.club.sanctions import Kind, Sanction
from gamehall.store.club.sql import ClubStore
from gamehall.store.interfaces import StoreError

MEMBERS_ONLY = "this hall is for members only: sign in, or ask for an invitation"

#: What a guest may ask where only members may enter.
_AT_THE_DOOR = m.HallRequest | m.SignUpRequest | m.SignInRequest | m.LinkUpRequest | Keyed
_TOPIC = "sanctions"


class Doorman:
    def __init__(self, context: Context, store: ClubStore, nodes: Nodes) -> None:
        #: Whether the sanctions have been read.
        self.briefed = False
        #: Called when there is a new ban, whose people may be inside.
        self.on_ban: Callable[[], None] = lambda: None
        self._context, self._store, self._nodes = context, store, nodes
        self._sanctions: dict[tuple[Kind, str], Sanction] = {}
        #: The IP versions and prefix lengths of the networks among them.
        self._sizes: set[tuple[int, int]] = set()
        nodes.topics[_TOPIC] = self._obey

    def check(self, request: object, member: str, ip: str) -> None:
        """A guest's `member` is ""."""
        if isinstance(request, m.PingRequest):
            return
        self.forbid("ban", member, ip)
        if self.keeps_out(member) and not isinstance(request, _AT_THE_DOOR):
            raise Refusal(MEMBERS_ONLY)
        if isinstance(request, m.ChatRequest):
            self.forbid("mute", member, ip)

    def keeps_out(self, member: str) -> bool:
        return self._context.policy.members_only and not member

    def forbid(self, kind: Kind, member: str, ip: str = "") -> None:
        """Refuse if the member or the address is under this kind of sanction."""
        for target in member, *self._networks(ip):
            if found := self.sanction(kind, target):
                who = "you" if target == member else "your address"
                did = "banned" if kind == "ban" else "muted"
                raise Refusal(f"the operator has {did} {who}{terms(found)}")

    def sanction(self, kind: Kind, target: str) -> Sanction | None:
        found = self._sanctions.get((kind, target))
        return found if found and (found.until or inf) > self._context.wall() else None

    async def brief(self) -> None:
        try:
            await self._read()
        except Refusal:  # There is no store.
            self.briefed = True
        except StoreError:
            raise Refusal("the server cannot read its store just now", "unavailable") from None

    async def _read(self) -> None:
        found = await self._store.read(sanctions.in_force, self._context.wall())
        before, self._sanctions = self._sanctions, {(s.kind, s.target): s for s in found}
        networks = [each.target.split("/") for each in found if "/" in each.target]
        self._sizes = {(6 if ":" in first else 4, int(length)) for first, length in networks}
        self._context.hidden = frozenset(each.target for each in found if each.kind == "hide")
        self.briefed = True
        if any(each.kind == "ban" for each in {*found} - {*before.values()}):
            self.on_ban()

    async def make_rounds(self) -> None:
        """Makes up for a change that was not passed on, and keeps no address past its time."""
        await self._read()
        await self._store.write(sanctions.forget_ended, self._context.wall())

    async def changed(self) -> list[str]:
        """Have every node read them again. Says which did not, and why."""
        return (await self._nodes.ask_all(_TOPIC)).missing

    async def _obey(self, _: bytes) -> bytes:
        await self.brief()
        return b""

    def _networks(self, ip: str) -> list[str]:
        """Those that hold this address, and have the size of one that is under a sanction."""
        address = parse_ip(ip.partition("%")[0]) if self._sizes else None
        return [
            str(ip_network((address, length), strict=False))
            for version, length in self._sizes
            if address is not None and version == address.version
        ]


def parse_ip(host: str) -> IPv4Address | IPv6Address | None:
    try:
        address = ip_address(host)
    except ValueError:
        return None
    return getattr(address, "ipv4_mapped", None) or address


def terms(sanction: Sanction) -> str:
    """For how long and why, to end a sentence with."""
    until = "" if sanction.until is None else f" until {minute(sanction.until)}"
    return until + (sanction.reason and f": {sanction.reason}")


def minute(time: float) -> str:
    return f"{datetime.fromtimestamp(time, UTC):%Y-%m-%d %H:%M} UTC"
