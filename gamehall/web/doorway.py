"""Who may fetch more than the page itself: the doorman's rules, for HTTP."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from gamehall.club.club import Club
from gamehall.hall.doorman import MEMBERS_ONLY
from gamehall.kit import Refusal
from gamehall.web.resources import Reply, origin_of, text


def key_of(request: Any) -> str:
    key: bytes = request.getHeader(b"Game-Key") or b""
    return key.decode("latin-1")


class Doorway:
    def __init__(
        self,
        club: Club,
        client_behind: Callable[[str, Mapping[str, str]], str],
        counted_as: Callable[[str], str],
    ) -> None:
        self._club, self._doorman = club, club.hall.doorman
        self._client_behind, self._counted_as = client_behind, counted_as

    def hidden(self) -> frozenset[str]:
        """The ids of the games that the operator has hidden."""
        return self._club.hall.context.hidden

    async def turn_away(self, request: Any) -> Reply | None:
        doorman, host = self._doorman, self._client_behind(*origin_of(request))
        if not doorman.briefed:
            await doorman.brief()
        try:
            doorman.forbid("ban", "", host)
            if doorman.keeps_out(""):
                if not (key := key_of(request)):
                    raise Refusal(MEMBERS_ONLY, "not_found")
                member = await self._club.membership.with_key(key, self._counted_as(host))
                doorman.forbid("ban", member.id)
        except Refusal as refusal:
            if refusal.cause == "not_found":
                return replace(text(401, MEMBERS_ONLY), headers={"WWW-Authenticate": "Game-Key"})
            return text(429 if refusal.cause == "limit" else 403, refusal.reason)
        return None
