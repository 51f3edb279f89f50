"""Takes a push to a push service.

A client says where its pushes go. So only known services are called, and no redirect is followed.
"""

# Most of twisted.web has no annotations.
# mypy: allow-untyped-calls

import re
import time
from collections import defaultdict
from collections.abc import Collection
from io import BytesIO
from typing import Any, NoReturn

from cryptography.hazmat.primitives.asymmetric.ec import EllipticCurvePrivateKey
from twisted.internet.defer import DeferredSemaphore, TimeoutError
from twisted.internet.protocol import Protocol
from twisted.internet.threads import deferToThreadPool
from twisted.logger import Logger
from twisted.web.client import Agent, FileBodyProducer
from twisted.web.http_headers import Headers

from gamehall.kit import Refusal
from gamehall.store.club.push import Subscription

log = Logger()

#: Those of Chrome, Firefox, Safari and Edge. One that begins with a dot stands for its subdomains.
BROWSERS = (
    "fcm.googleapis.com",
    ".push.services.mozilla.com",
    ".push.apple.com",
    ".notify.windows.com",
)

# Stricter than a URL, so that no parser can find another host in it.
_ENDPOINT = re.compile(r"(https?://[a-z0-9.-]{1,253}(?::[0-9]{1,5})?)/[!-~]{0,2000}")


def origin_of(endpoint: str) -> str | None:
    found = _ENDPOINT.fullmatch(endpoint)
    return found[1].removesuffix(":443" if endpoint[4] == "s" else ":80") if found else None


class Courier:
    #: For each service: the seconds that it has to answer, the calls at once, and those that wait.
    PATIENCE, AT_ONCE, MOST_WAITING = 10, 8, 2000

    def __init__(self, reactor: Any, listed: Collection[str]) -> None:
        """`listed` are the origins of more services than the browsers' own."""
        self._reactor, self._listed = reactor, listed
        self._turns = defaultdict[str, DeferredSemaphore](lambda: DeferredSemaphore(self.AT_ONCE))
        self._failing: set[str] = set()

    def service_of(self, endpoint: str) -> str:
        """Its name, or a refusal."""
        if (origin := origin_of(endpoint)) is None:
            raise Refusal("that is not the address of a push service", "malformed")
        if origin in self._listed:
            return origin
        scheme, _, host = origin.partition("://")
        for name in BROWSERS if scheme == "https" else ():
            if host == name or (name[0] == "." and host.endswith(name)):
                return name.lstrip(".")
        raise Refusal(f"this hall sends no pushes to {origin}: its operator can allow them")

    async def send(
        self, to: Subscription, key: EllipticCurvePrivateKey, data: bytes, headers: dict[str, str]
    ) -> bool:
        """It is tried once. Returns whether the subscription is of any more use."""
        try:
            service = self.service_of(to.endpoint)
        except Refusal:  # The operator has taken it off the list.
            return True
        reactor, turns = self._reactor, self._turns[service]
        if len(turns.waiting) >= self.MOST_WAITING:
            self._report(service, "too many are waiting")
            return True
        async with turns:
            pool = reactor.getThreadPool()
            body, signed = await deferToThreadPool(reactor, pool, _sealed, to, key, data)
            try:
                status = await self._post(to.endpoint, body, {**headers, **signed})
            except Exception as error:  # Its text may hold the endpoint, which is a secret.
                late = isinstance(error, TimeoutError)
                self._report(service, "no answer" if late else type(error).__name__)
                return True
        gone = status in (404, 410)
        self._report(service, "" if gone or 200 <= status < 300 else f"status {status}")
        return not gone

    async def _post(self, endpoint: str, body: bytes, headers: dict[str, str]) -> int:
        sent = Agent(self._reactor).request(
            b"POST",
            endpoint.encode(),
            Headers({name: [value] for name, value in headers.items()}),
            FileBodyProducer(BytesIO(body)),
        )
        reply = await sent.addTimeout(self.PATIENCE, self._reactor, _timed_out)
        reply.deliverBody(_Unread())
        return int(reply.code)

    def _report(self, service: str, fault: str) -> None:
        """Only as a service begins or ceases to fail."""
        if fault and service not in self._failing:
            self._failing.add(service)
            log.warn("Pushes to {service} are failing: {fault}", service=service, fault=fault)
        elif not fault and service in self._failing:
            self._failing.remove(service)
            log.info("Pushes to {service} work again", service=service)


def _sealed(
    to: Subscription, key: EllipticCurvePrivateKey, data: bytes
) -> tuple[bytes, dict[str, str]]:
    """The body and its headers. It runs in a thread, as these take most of a second to import."""
    from py_vapid import Vapid
    from pywebpush import WebPusher

    keys = {"p256dh": to.p256dh, "auth": to.auth}
    body = WebPusher({"endpoint": to.endpoint, "keys": keys}).encode(data)["body"]
    claims = {"aud": origin_of(to.endpoint), "sub": to.contact, "exp": int(time.time()) + 12 * 3600}
    return body, {"Content-Encoding": "aes128gcm", **Vapid(key).sign(claims)}


def _timed_out(result: object, seconds: float) -> NoReturn:
    raise TimeoutError


class _Unread(Protocol):
    def connectionMade(self) -> None:
        self.transport.stopProducing()  # type: ignore[union-attr]
