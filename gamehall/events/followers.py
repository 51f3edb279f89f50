"""Telling this node's connections how events stand: their followers, and whoever is to play."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

from gamehall.events import describe
from gamehall.events.records import Event
from gamehall.events.shelf import Copy
from gamehall.hall import messages as m
from gamehall.hall.player import Player


@dataclass
class _Following:
    event: str
    wants_standings: bool
    #: What they were last told, and from which copy, and as whom.
    copy: Copy | None = None
    member: str = ""
    info: m.EventInfo | None = None


class Followers:
    def __init__(
        self, wall: Callable[[], float], connections: Callable[[str], Iterable[Player]]
    ) -> None:
        """`connections` gives a member's, by id."""
        self._wall, self._connections = wall, connections
        self._following: dict[Player, _Following] = {}
        #: By event, the members who have been called to a table, with the round.
        self._called: dict[str, set[tuple[str, int]]] = {}

    @property
    def events(self) -> set[str]:
        return {each.event for each in self._following.values()}

    def follow(self, player: Player, copy: Copy, standings: bool) -> None:
        self._following[player] = following = _Following(copy.event.id, standings)
        self._update(player, following, copy)

    def stop(self, player: Player) -> None:
        self._following.pop(player, None)

    def message(self, player: Player, event: Event) -> m.EventMessage:
        """The event for this player, who is taken to have been told it."""
        info = _info(player, event)
        if (following := self._following.get(player)) and following.event == event.id:
            following.info = info
        return m.EventMessage(info, self._wall())

    def tell(self, copies: Mapping[str, Copy]) -> None:
        """Whatever has changed since the last time."""
        for player, following in list(self._following.items()):
            copy = copies.get(following.event)
            if player.gone or player.hall.doorman.keeps_out(player.member_id):
                self.stop(player)
            elif copy and (copy is not following.copy or player.member_id != following.member):
                self._update(player, following, copy)
        self._called = {event: self._call(copy.event) for event, copy in copies.items()}

    def _update(self, player: Player, following: _Following, copy: Copy) -> None:
        before, following.copy, following.member = following.copy, copy, player.member_id
        if _info(player, copy.event) != following.info:
            player.line.reply(self.message(player, copy.event))
        if following.wants_standings and (before is None or before.standings != copy.standings):
            player.line.reply(copy.standings)

    def _call(self, event: Event) -> set[tuple[str, int]]:
        if event.kind == "solo" or event.state != "playing":
            return set()
        open_ = [table for table in event.rounds[-1].tables if table.outcome is None]
        seated = {member for table in open_ for member in table.members}
        due = {(member, len(event.rounds)) for member in event.active if member in seated}
        for member, _ in due - self._called.get(event.id, set()):
            for player in self._connections(member):
                following = self._following.get(player)
                if following is None or following.event != event.id:
                    player.line.reply(self.message(player, event))
        return due


def _info(player: Player, event: Event) -> m.EventInfo:
    return describe.info(event, player.member.id if player.member else None)
