"""Becoming a member, signing in, and a member's name and devices."""

from gamehall.club import links, words
from gamehall.club.roll import Roll, signed_in
from gamehall.hall import messages as m
from gamehall.hall.hall import Hall
from gamehall.hall.player import Player
from gamehall.kit import Refusal
from gamehall.store.club import members
from gamehall.store.club.members import Device, Member

#: The same for a key that never was, and for one that has been revoked.
WRONG_KEY = "that key is not known here"


class Membership:
    #: Seconds for which a link that adds a device works.
    LINK_TIME = 600

    def __init__(self, hall: Hall, roll: Roll) -> None:
        self._store, self._limits, self._roll = hall.store.club, hall.limits, roll
        self._context, self._doorman = hall.context, hall.doorman

    async def with_key(self, key: str, address: str) -> Member:
        now = self._context.wall()
        with self._limits.guessing(address):
            member, unseen = await self._store.read(members.with_key, words.hashed(key), now)
            if member is None:
                raise Refusal(WRONG_KEY, "not_found")
        if unseen:
            self._store.write(members.note_use, member.device, now).addErrback(lambda _: None)
        return member

    async def new_link(self, member: str | None, seconds: float) -> str:
        """The code of a link that adds a device or, with no member, of an invitation."""
        code, now = words.new_secret(words.CODE), self._context.wall()
        await self._store.write(members.add_link, words.hashed(code), member, now, seconds)
        return code

    async def sign_up(self, player: Player, request: m.SignUpRequest) -> m.MemberMessage:
        _check_guest(player)
        name, key = words.read_name(request.name), words.new_secret(words.KEY)
        invite = words.read_code(request.invite, "invitation") if request.invite else None
        if invite is None and self._context.policy.members_only:
            raise Refusal("this hall is for members only: you need an invitation")
        counted = player.address if invite is None else ""
        with self._limits.guessing(player.address), self._limits.signing_up(counted):
            member = await self._store.write(
                members.sign_up, words.new_id(), name, self._device(request.device),
                words.hashed(key), invite,
            )  # fmt: skip
        return self._welcome(player, member, key)

    async def sign_in(self, player: Player, request: m.SignInRequest) -> m.MemberMessage:
        member = await self.with_key(request.key, player.address)
        if player.member is None or player.member.id != member.id:
            _check_guest(player)
        return self._welcome(player, member, request.key)

    async def link_up(self, player: Player, request: m.LinkUpRequest) -> m.MemberMessage:
        _check_guest(player)
        link, key = words.read_code(request.link, "link"), words.new_secret(words.KEY)
        with self._limits.guessing(player.address):
            device = self._device(request.device)
            member = await self._store.write(members.link_up, link, device, words.hashed(key))
        return self._welcome(player, member, key)

    async def sign_out(self, player: Player, request: m.SignOutRequest) -> None:
        await self._revoke(member := signed_in(player), member.device)

    async def link(self, player: Player, request: m.LinkRequest) -> m.LinkMessage:
        member, page = signed_in(player), links.read_page(request.page)
        code = await self.new_link(member.id, self.LINK_TIME)
        url = f"{page}#link={code}"
        return m.LinkMessage(code, url, links.qr_rows(url), self.LINK_TIME)

    async def devices(self, player: Player, request: object) -> m.DevicesMessage:
        member = signed_in(player)
        found = await self._store.read(members.devices, member.id)
        return m.DevicesMessage(
            [m.DeviceInfo(d.id, d.label, d.added, d.used, d.id == member.device) for d in found]
        )

    async def revoke(self, player: Player, request: m.RevokeRequest) -> m.DevicesMessage | None:
        await self._revoke(signed_in(player), request.device.strip().lower())
        return None if player.member is None else await self.devices(player, request)

    async def _revoke(self, member: Member, device: str) -> None:
        await self._store.write(members.revoke, member.id, device, self._context.wall())
        await self._roll.changed(member.id)

    def _device(self, label: str) -> Device:
        now = self._context.wall()
        return Device(words.new_id(), words.read_label(label), now, now)

    def _welcome(self, player: Player, member: Member, key: str) -> m.MemberMessage:
        self._doorman.forbid("ban", member.id)
        self._roll.add(player, member)
        return m.MemberMessage(member.name, key, member.id, member.organiser)


def _check_guest(player: Player) -> None:
    if player.member is not None:
        raise Refusal(f"you are already signed in as {player.member.name}")
