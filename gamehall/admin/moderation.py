"""The operator's mutes, bans and hidden games."""

import re
from ipaddress import IPv6Network, ip_network

from twisted.logger import Logger

from gamehall.admin import members
from gamehall.admin import messages as m
from gamehall.club.club import Club
from gamehall.hall import names
from gamehall.hall.doorman import terms
from gamehall.kit import Refusal
from gamehall.store.club import roster, sanctions
from gamehall.store.club.sanctions import Kind, Sanction

log = Logger()

MAX_REASON = 200

_DONE = {"mute": "muted", "ban": "banned", "hide": "hidden"}
_LIKE_AN_ADDRESS = re.compile(r"([0-9]+\.){2}[0-9.:/*]+")
_GAME = re.compile(r"(?:.*(?:#replay=|/api/games/))?([0-9a-f]{32})(?:[&/].*)?", re.IGNORECASE)


async def impose(club: Club, command: m.Impose) -> str:
    target, name = await _target(club, command.kind, command.target)
    if len(reason := names.tidy(command.reason)) > MAX_REASON:
        raise Refusal(f"a reason is limited to {MAX_REASON} characters", "limit")
    if command.kind == "hide" and await club.hall.store.finished(target) is None:
        raise Refusal("no finished game has that id; `close` ends one that is in play", "not_found")
    until = command.seconds and club.hall.context.wall() + command.seconds
    sanction = Sanction(command.kind, target, until, reason)
    await club.store.write(sanctions.impose, sanction)
    _log(command.kind, target)
    return f"{name} is {_DONE[command.kind]}{terms(sanction)}"


async def lift(club: Club, command: m.Lift) -> str:
    kind = command.kind
    target, name = await _target(club, kind, command.target)
    if not any((each.kind, each.target) == (kind, target) for each in await _in_force(club)):
        raise Refusal(f"{name} is not {_DONE[kind]}; `sanctions` lists what is", "not_found")
    await club.store.write(sanctions.lift, kind, target)
    _log(f"un{kind}", target)
    return f"{name} is no longer {_DONE[kind]}"


async def listing(club: Club) -> list[m.Sanctioned]:
    found = await _in_force(club)
    entries = await club.store.read(roster.with_ids, [each.target for each in found])
    named = {entry.id: entry.name for entry in entries}
    return [
        m.Sanctioned(
            each.kind, _shown(each.target), named.get(each.target), each.until, each.reason
        )
        for each in found
    ]


async def _in_force(club: Club) -> list[Sanction]:
    return await club.store.read(sanctions.in_force, club.hall.context.wall())


async def _target(club: Club, kind: Kind, text: str) -> tuple[str, str]:
    """As it is stored, and as it is shown. Whatever reads as an address is one."""
    if kind == "hide":
        if not (game := _GAME.fullmatch(text.strip())):
            raise Refusal("name a game by its replay's link, or by the id in that", "malformed")
        return game[1].lower(), f"game {game[1].lower()}"
    try:
        network = ip_network(text.strip().strip("[]").partition("%")[0], strict=False)
    except ValueError:
        if _LIKE_AN_ADDRESS.fullmatch(text.strip()):
            raise Refusal(f"{text.strip()[:50]} is not an IP address or network") from None
        member = await members.find(club, text)
        return member.id, member.name
    if isinstance(network, IPv6Network) and "/" not in text:  # One subscriber has a whole /64.
        mapped = network.network_address.ipv4_mapped
        network = ip_network(mapped) if mapped else network.supernet(new_prefix=64)
    return str(network), _shown(str(network))


def _shown(target: str) -> str:
    return target if ":" in target else target.removesuffix("/32")


def _log(command: str, target: str) -> None:
    """An address in the log would outlast its sanction."""
    target = "an address" if "/" in target else target
    log.info("Admin: {command} {target}", command=command, target=target)
