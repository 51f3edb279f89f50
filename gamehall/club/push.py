"""Tells a member's devices, by Web Push, that a slow game waits for them."""

import re
from base64 import b64decode, urlsafe_b64encode
from hashlib import sha256

import msgspec
from cryptography.hazmat.primitives.asymmetric import ec
from cryptography.hazmat.primitives.serialization import Encoding, PublicFormat
from twisted.internet.defer import Deferred, gatherResults

from gamehall.club.courier import Courier
from gamehall.club.mine import title
from gamehall.club.roll import signed_in
from gamehall.hall import messages as m
from gamehall.hall.hall import Hall
from gamehall.hall.player import Player
from gamehall.hall.policy import DAY
from gamehall.kit import Refusal
from gamehall.store.club import push
from gamehall.store.club.push import Subscription
from gamehall.store.records import TableRecord

_CURVE = ec.SECP256R1()
_SITE = re.compile(r"(https://[a-z0-9-]{1,63}(?:\.[a-z0-9-]{1,63}){1,9})(?::[0-9]{1,5})?")
#: A push must name its sender. This serves for a page that has no public name.
_NOBODY = "mailto:gamehall@localhost"
#: How many of the others a push names.
_NAMED = 3


class Push:
    def __init__(self, hall: Hall) -> None:
        self._store, self._context, self._doorman = hall.store.club, hall.context, hall.doorman
        self.courier = Courier(hall.clock, hall.context.policy.push_services)
        self._key: ec.EllipticCurvePrivateKey | None = None

    async def describe(self, player: Player, request: object) -> m.PushMessage:
        member = signed_in(player)
        public = (await self._own_key()).public_key()
        point = public.public_bytes(Encoding.X962, PublicFormat.UncompressedPoint)
        held = (await self._store.read(push.of_member, member.id)).get(member.device)
        endpoint = held.endpoint if held else None
        return m.PushMessage(urlsafe_b64encode(point).decode().rstrip("="), endpoint)

    async def subscribe(self, player: Player, request: m.SubscribeRequest) -> m.PushMessage:
        member = signed_in(player)
        self.courier.service_of(request.endpoint)
        site = _SITE.fullmatch(request.site)
        made = Subscription(request.endpoint, *_keys(request), site[1] if site else _NOBODY)
        await self._store.write(push.keep, member.device, made)
        return await self.describe(player, request)

    async def unsubscribe(self, player: Player, request: object) -> m.PushMessage:
        await self._store.write(push.keep, signed_in(player).device, None)
        return await self.describe(player, request)

    async def asked(self, member: str, table: TableRecord) -> None:
        subscriptions = await self._store.read(push.of_member, member)
        if not subscriptions or self._doorman.sanction("ban", member):
            return
        key, data = await self._own_key(), self._words(member, table)
        # A service holds a push until the answer is due, and only the latest for each table.
        topic = sha256(key.private_numbers().private_value.to_bytes(32) + table.code.encode())
        headers = {"TTL": str(int((table.days or 1) * DAY)), "Topic": topic.hexdigest()[:32]}
        sending = [self.courier.send(to, key, data, headers) for to in subscriptions.values()]
        kept = await gatherResults(map(Deferred.fromCoroutine, sending), consumeErrors=True)
        for (device, subscription), keeps in zip(subscriptions.items(), kept, strict=True):
            if not keeps:
                await self._store.write(push.forget, device, subscription)

    def _words(self, member: str, table: TableRecord) -> bytes:
        others = [seat.name for seat in table.seats if seat.token and seat.member != member]
        if len(others) > _NAMED:
            others[_NAMED - 1 :] = [f"{len(others) - _NAMED + 1} others"]
        company = f"With {', '.join(others)}" if others else "With robots"
        heading = f"Your turn in {title(self._context, table.game)}"
        return msgspec.json.encode({"title": heading, "body": company, "table": table.code})

    async def _own_key(self) -> ec.EllipticCurvePrivateKey:
        if self._key is None:
            new = ec.generate_private_key(_CURVE).private_numbers().private_value
            kept = await self._store.write(push.key, f"{new:x}")
            self._key = ec.derive_private_key(int(kept, 16), _CURVE)
        return self._key


def _keys(request: m.SubscribeRequest) -> tuple[str, str]:
    try:
        point, secret = (
            b64decode(text.rstrip("=") + "=" * (-len(text.rstrip("=")) % 4), "-_", validate=True)
            for text in (request.p256dh, request.auth)
        )
        ec.EllipticCurvePublicKey.from_encoded_point(_CURVE, point)
    except ValueError:
        point = secret = b""
    if (len(point), len(secret)) != (65, 16):
        raise Refusal("`p256dh` is a P-256 point and `auth` 16 bytes, in base64url", "malformed")
    return urlsafe_b64encode(point).decode(), urlsafe_b64encode(secret).decode()
