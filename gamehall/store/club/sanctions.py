"""What the operator has forbidden: mutes, bans and hidden games."""

from typing import Literal

from msgspec import Struct, structs

from gamehall.kit import Refusal
from gamehall.store.club.sql import Sql

Kind = Literal["mute", "ban", "hide"]

#: Every node holds them all in memory.
MOST = 10_000


class Sanction(Struct, frozen=True):
    kind: Kind
    #: A member's id, a network such as 192.0.2.1/32, or a game's id.
    target: str
    #: None is for ever.
    until: float | None
    #: For the person to read.
    reason: str


def in_force(sql: Sql, now: float) -> list[Sanction]:
    query = "SELECT * FROM {sanctions} WHERE until IS NULL OR until > ? ORDER BY kind, target"
    return [Sanction(*row) for row in sql(query, now)]


def impose(sql: Sql, sanction: Sanction) -> None:
    """It takes the place of any that is like it."""
    lift(sql, sanction.kind, sanction.target)
    if sql("SELECT count(*) FROM {sanctions}")[0][0] >= MOST:
        raise Refusal(f"a hall keeps {MOST:,} mutes, bans and hidden games: lift some", "limit")
    sql("INSERT INTO {sanctions} VALUES (?, ?, ?, ?)", *structs.astuple(sanction))


def lift(sql: Sql, kind: Kind, target: str) -> None:
    sql("DELETE FROM {sanctions} WHERE kind = ? AND target = ?", kind, target)


def forget_ended(sql: Sql, now: float) -> None:
    sql("DELETE FROM {sanctions} WHERE until <= ?", now)
