"""Who is signed in at this node, and keeping that true when a member changes at any node."""

from twisted.logger import Logger

from gamehall.hall import messages as m
from gamehall.hall.hall import Hall
from gamehall.hall.player import Player
from gamehall.kit import Refusal
from gamehall.store.club import members
from gamehall.store.club.members import Member

log = Logger()

_TOPIC = "member"


class Roll:
    #: How many connections are checked in one job.
    SLICE = 500

    def __init__(self, hall: Hall) -> None:
        self._hall = hall
        self._players: dict[str, set[Player]] = {}
        hall.nodes.topics[_TOPIC] = self._obey

    def add(self, player: Player, member: Member) -> None:
        self._players.setdefault(member.id, set()).add(player)
        player.become(member)

    def players(self, member: str) -> list[Player]:
        """A member's connections to this node."""
        return [player for player in self._players.get(member, ()) if _is(player, member)]

    async def changed(self, member: str) -> None:
        """Call once a member's name, role or devices have changed in the store."""
        for why in (await self._hall.nodes.ask_all(_TOPIC, member.encode())).missing:
            log.warn("A change to a member will take a minute to spread. {why}", why=why)

    async def check_all(self) -> None:
        """Forgets those who have gone, and makes up for any change that was not passed on."""
        self._players = {id: set(here) for id in self._players if (here := self.players(id))}
        everyone = [player for here in self._players.values() for player in here]
        for at in range(0, len(everyone), self.SLICE):
            await self._check(everyone[at : at + self.SLICE])

    async def _obey(self, data: bytes) -> bytes:
        await self._check(self.players(data.decode()))
        return b""

    async def _check(self, players: list[Player]) -> None:
        devices = {player: player.member.device for player in players if player.member}
        if not devices:
            return
        found = await self._hall.store.club.read(members.on_devices, [*{*devices.values()}])
        for player, device in devices.items():
            was, now = player.member, found.get(device)
            if was is not None and was.device == device and was != now and not player.gone:
                player.become(now)
                player.line.reply(
                    m.GuestMessage("this device has been signed out")
                    if now is None
                    else m.MemberMessage(now.name, None, now.id, now.organiser)
                )


def signed_in(player: Player) -> Member:
    if player.member is None:
        raise Refusal("sign in first")
    return player.member


def _is(player: Player, member: str) -> bool:
    return not player.gone and player.member is not None and player.member.id == member
