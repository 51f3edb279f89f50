"""The beginning and the end of a table's game, as the store and the log have them."""

from functools import partial

from twisted.logger import Logger

from gamehall import guard
from gamehall.hall.context import Context
from gamehall.kit import IGame
from gamehall.kit.match import Match
from gamehall.store.records import Ending, MatchRecord, TableRecord

log = Logger()


def begin(
    context: Context, game: IGame, table: TableRecord, match_id: str, seed: bytes
) -> Match | None:
    """None if its rules fail."""
    try:
        match = guard.call(Match, game, table.settings, seed)
    except Exception as error:
        what, where = guard.describe(error)
        log.error(
            "Game {game} {what} before it began\n{where}", game=game.name, what=what, where=where
        )
        return None
    context.journal.begin(
        MatchRecord(
            match_id, table.code, game.name, game.title, match.version, match.settings, match.seed,
            [seat.name for seat in table.seats], table.public, context.wall(), event=table.event,
        )
    )  # fmt: skip
    log.info("Game {game} {match} began", game=game.name, match=match_id)
    return match


def end(context: Context, game: str, match_id: str, ending: Ending) -> None:
    context.journal.end(match_id, ending)
    if any(each.member for each in ending.tenures):
        context.journal.when_safe(partial(context.on_ended, match_id))
    how = "was abandoned" if ending.result is None else "ended"
    log.info("Game {game} {match} {how}", game=game, match=match_id, how=how)
