"""Members, their devices, and the one-use links that add either. Secrets come here as hashes."""

from collections.abc import Sequence

from msgspec import Struct

from gamehall.kit import Refusal
from gamehall.store.club.sql import Sql, marks

MOST_DEVICES = 32
#: A device's last use is written down no oftener than this, in seconds.
_USE = 3600
#: For so many seconds after it expires, a link can still say what became of it.
_LINKS_REMEMBERED = 30 * 24 * 3600

NO_MEMBER = "there is no such member"


class Member(Struct, frozen=True):
    """As signed in on one device."""

    id: str
    name: str
    device: str
    organiser: bool = False


class Name(Struct, frozen=True):
    text: str
    #: How it looks as it is written, and in lower case. No two members share either.
    look: str
    folded: str


class Device(Struct, frozen=True):
    id: str
    label: str
    added: float
    used: float


_SIGNED_IN = """SELECT m.id, m.name, d.id, m.organiser
    FROM {devices} AS d JOIN {members} AS m ON m.id = d.member"""


def sign_up(
    sql: Sql, member: str, name: Name, device: Device, key: str, invite: str | None
) -> Member:
    if not sql("SELECT 1 FROM {members} WHERE id = ?", member):
        if invite is not None:
            _use_link(sql, invite, device.added, invitation=True)
        _check_free(sql, member, name)
        sql(
            "INSERT INTO {members} VALUES (?, ?, ?, ?, ?, 0)",
            *(member, name.text, name.look, name.folded, device.added),
        )
        _add_device(sql, member, device, key)
    return Member(member, name.text, device.id)


def link_up(sql: Sql, link: str, device: Device, key: str) -> Member:
    if not on_devices(sql, [device.id]):
        _add_device(sql, _use_link(sql, link, device.added, invitation=False), device, key)
    return on_devices(sql, [device.id])[device.id]


def with_key(sql: Sql, key: str, now: float) -> tuple[Member | None, bool]:
    """Also whether it is time for `note_use`."""
    for device, used in sql("SELECT id, used FROM {devices} WHERE hash = ?", key):
        return on_devices(sql, [device])[device], abs(now - used) > _USE
    return None, False


def note_use(sql: Sql, device: str, now: float) -> None:
    sql("UPDATE {devices} SET used = ? WHERE id = ?", now, device)


def on_devices(sql: Sql, devices: Sequence[str]) -> dict[str, Member]:
    rows = sql(f"{_SIGNED_IN} WHERE d.id IN ({marks(devices)})", *devices)
    return {row[2]: Member(row[0], row[1], row[2], bool(row[3])) for row in rows}


def name_and_date(sql: Sql, member: str) -> tuple[str, float]:
    for name, joined in sql("SELECT name, joined FROM {members} WHERE id = ?", member):
        return name, joined
    raise Refusal(NO_MEMBER, "not_found")


def rename(sql: Sql, member: str, name: Name) -> None:
    _check_free(sql, member, name)
    sql(
        "UPDATE {members} SET name = ?, look = ?, folded = ? WHERE id = ?",
        *(name.text, name.look, name.folded, member),
    )
    refresh_events(sql, member)


def refresh_events(sql: Sql, member: str) -> None:
    """So that every node looks up the names in this member's events again."""
    theirs = "SELECT event FROM {entrants} WHERE member = ?"
    sql(f"UPDATE {{events}} SET version = version + 1 WHERE id IN ({theirs})", member)


def devices(sql: Sql, member: str) -> list[Device]:
    query = "SELECT id, label, added, used FROM {devices} WHERE member = ? ORDER BY added, id"
    return [Device(*row) for row in sql(query, member)]


def revoke(sql: Sql, member: str, device: str | None, now: float) -> None:
    """One device or, with None, all. An unused link goes too, since that device may have it."""
    for each in devices(sql, member):
        if device in (None, each.id):
            sql("DELETE FROM {devices} WHERE id = ?", each.id)
    sql("UPDATE {links} SET expires = ? WHERE member = ? AND expires > ?", now, member, now)


def add_link(sql: Sql, link: str, member: str | None, now: float, seconds: float) -> None:
    """With no member it is an invitation. A member's link takes the place of their last."""
    if member is not None:
        name_and_date(sql, member)
        sql(
            "UPDATE {links} SET expires = ? WHERE member = ? AND expires > ? AND hash != ?",
            *(now, member, now, link),
        )
    sql("DELETE FROM {links} WHERE expires < ?", now - _LINKS_REMEMBERED)
    sql(
        "INSERT INTO {links} VALUES (?, ?, ?, NULL) ON CONFLICT DO NOTHING",
        *(link, member, now + seconds),
    )


def _use_link(sql: Sql, link: str, now: float, *, invitation: bool) -> str:
    what = "invitation" if invitation else "link"
    for member, expires, used in sql(
        "SELECT member, expires, used FROM {links} WHERE hash = ?", link
    ):
        if (member is None) != invitation:
            break
        if used is not None:
            raise Refusal(f"that {what} has been used already: ask for a new one", "stale")
        if expires <= now:
            raise Refusal(f"that {what} has expired: ask for a new one", "stale")
        sql("UPDATE {links} SET used = ? WHERE hash = ?", now, link)
        return member or ""
    raise Refusal(f"this hall has no such {what}", "not_found")


def _add_device(sql: Sql, member: str, device: Device, key: str) -> None:
    if len(devices(sql, member)) >= MOST_DEVICES:
        raise Refusal(f"a member can have {MOST_DEVICES} devices: revoke one first", "limit")
    sql(
        "INSERT INTO {devices} VALUES (?, ?, ?, ?, ?, ?, NULL)",
        *(device.id, member, key, device.label, device.added, device.used),
    )


def _check_free(sql: Sql, member: str, name: Name) -> None:
    query = "SELECT 1 FROM {members} WHERE (look = ? OR folded = ?) AND id != ?"
    if sql(query, name.look, name.folded, member):
        raise Refusal(f"a member is already called {name.text}, or something very like it")
