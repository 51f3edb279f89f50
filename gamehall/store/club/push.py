"""Each device's Web Push subscription, and the key with which the hall signs its pushes."""

import msgspec

from gamehall.store.club.sql import Sql


class Subscription(msgspec.Struct, frozen=True):
    endpoint: str
    p256dh: str
    auth: str
    #: Whom the push service is told that the sender is.
    contact: str


def key(sql: Sql, new: str) -> str:
    """The first that is offered is kept for ever, since every subscription is tied to it."""
    sql("INSERT INTO {settings} VALUES ('vapid', ?) ON CONFLICT DO NOTHING", new)
    return str(sql("SELECT value FROM {settings} WHERE name = 'vapid'")[0][0])


def keep(sql: Sql, device: str, subscription: Subscription | None) -> None:
    sql("UPDATE {devices} SET push = ? WHERE id = ?", subscription and _text(subscription), device)


def forget(sql: Sql, device: str, subscription: Subscription) -> None:
    """Unless the device has made another since."""
    sql("UPDATE {devices} SET push = NULL WHERE id = ? AND push = ?", device, _text(subscription))


def of_member(sql: Sql, member: str) -> dict[str, Subscription]:
    """By device."""
    rows = sql("SELECT id, push FROM {devices} WHERE member = ? AND push IS NOT NULL", member)
    return {device: msgspec.json.decode(text, type=Subscription) for device, text in rows}


def _text(subscription: Subscription) -> str:
    return msgspec.json.encode(subscription).decode()
