"""An event as messages and files show it. No seed gets past this file, and no score of a deal
that someone has yet to play.
"""

from collections.abc import Mapping
from statistics import fmean

from gamehall.contest.standings import standings as ranked
from gamehall.events import course, scores
from gamehall.events.records import Event, Round, Table
from gamehall.hall import messages as m
from gamehall.kit import Piece, Refusal, View
from gamehall.store.records import ERASED, StoredMatch

#: Members' names, by id. One who has been erased has none.
Names = Mapping[str, str]


def info(event: Event, member: str | None) -> m.EventInfo:
    round_, table = event.current, event.table_of(member)
    numbered = round_ and table and event.kind == "tables" and round_.tables.index(table) + 1
    described = m.EventInfo(
        event.id, event.title, event.kind, event.game, event.game_title, event.settings,
        event.robot, event.duplicate, event.daily, event.state, len(event.rounds), event.planned,
        event.starts, round_.ends if round_ else event.closes, event.minutes, event.pause,
        event.clock, len(event.active), "out", numbered or None,
    )  # fmt: skip
    if member is None:
        return described
    if event.entrants.get(member) is False:
        described.you = "withdrawn"
    elif table is not None and table.outcome is not None:
        described.you = "played"
    elif event.state == "playing" and (table is not None or event.kind == "solo"):
        described.you = "play"
    elif member in event.entrants:
        described.you = "entered"
    return described


def standings(event: Event, names: Names) -> m.EventStandingsMessage:
    rounds = len(event.rounds)
    rows = {
        id: m.EventRow(None, id, names.get(id, ERASED), 0, [None] * rounds, 0, 0, not still_in)
        for id, still_in in event.entrants.items()
    }
    marks, corrected = list(scores.marks(event)), scores.corrections(event)
    replays = [_replays(event, round_) for round_ in event.rounds]
    for mark in marks:
        member, at = mark.entrant, mark.round - 1
        rows[member].rounds[at] = m.RoundScore(
            mark.points, mark.forfeit, (mark.round, member) in corrected, replays[at].get(member)
        )
    for each in ranked(marks, by_total=True):
        row = rows[each.entrant]
        row.place, row.total = each.place, each.total
        row.absences, row.wins = each.forfeits, each.wins
    drawn = event.current.tables if event.current and event.kind == "tables" else []
    tables = [
        m.EventTable(
            number,
            [member and names.get(member, ERASED) for member in table.members],
            table.outcome is not None,
            None if event.duplicate else table.code,
        )
        for number, table in enumerate(drawn, 1)
    ]
    corrections = [
        m.CorrectionInfo(
            c.round,
            c.member,
            rows[c.member].name,
            c.points,
            c.reason,
            names.get(c.by, ERASED),
            c.time,
        )
        for c in event.corrections
    ]
    return m.EventStandingsMessage(
        event.id,
        sorted(rows.values(), key=lambda row: (row.place is None, row.place, row.name.casefold())),
        tables,
        corrections,
        f"{scores.DUPLICATE if event.duplicate else scores.AT_TABLES} {scores.ALWAYS}",
        scores.TIES,
    )


def sheet(shown: m.EventStandingsMessage, rounds: int) -> list[list[object]]:
    """The standings as the rows of a spreadsheet, after its heading."""
    numbers = [f"round {number}" for number in range(1, rounds + 1)]
    lines: list[list[object]] = [
        ["place", "name", "total", *numbers, "absences", "wins", "withdrawn", "corrections"]
    ]
    for row in shown.rows:
        points = [score and round(score.points, 2) for score in row.rounds]
        notes = [
            f"round {each.round}: {each.reason} ({each.by})"
            for each in shown.corrections
            if each.member == row.member
        ]
        lines.append(
            [row.place, row.name, round(row.total, 2), *points, row.absences, round(row.wins, 2),
             "yes" if row.withdrawn else "", "; ".join(notes)]
        )  # fmt: skip
    return lines


def comparison(event: Event, names: Names, number: int, member: str | None) -> m.ComparisonMessage:
    """With no hands, which only a stored game has."""
    round_ = course.started(event, number)
    if not event.duplicate:
        raise Refusal("only a duplicate event has deals to compare")
    if not round_.closed:
        raise Refusal(f"round {number}'s deals are shown once it has closed")
    seat = next(
        (t.members.index(member) for t in round_.tables if member and member in t.members), 0
    )
    holders = [_holder(names, seat, *each) for each in scores.compared(event, round_, seat)]
    holders.sort(key=lambda holder: (-holder.mean, holder.name.casefold()))
    count = len(holders[0].scores) if holders else 0
    label = "Deal {}" if "deals" in event.settings else "The game"
    deals = [m.ComparedDeal(label.format(deal), []) for deal in range(1, count + 1)]
    return m.ComparisonMessage(event.id, number, seat, deals, holders)


def hands(stored: StoredMatch, seat: int, starts: list[int]) -> list[list[Piece]]:
    """What a seat held once each of these steps had been taken."""
    view, held = View(), {}
    for number, step in enumerate(stored.steps):
        for event in step.events:
            event.apply(view)
        if number in starts:
            own = [p for p in view.places.values() if p.owner == seat and p.shape == "hand"]
            held[number] = [piece for place in own for piece in place.pieces]
    return [held.get(number, []) for number in starts]


def _holder(names: Names, seat: int, table: Table, own: list[int], points: list[float]) -> m.Holder:
    assert table.outcome is not None
    member, name = table.members[seat], "A robot"
    if member is not None and seat in table.outcome.present:
        name = names.get(member, ERASED)
    elif member is not None:
        name, member = f"A robot for {names.get(member, ERASED)}", None
    steps = (table.outcome.steps + table.outcome.steps[-1:] * len(own))[: len(own)]
    return m.Holder(name, member, table.match, own, points, steps, fmean(points))


def _replays(event: Event, round_: Round) -> dict[str | None, str]:
    if event.duplicate and not round_.closed:
        return {}
    played = [table for table in round_.tables if table.outcome and table.outcome.steps]
    return {member: table.match for table in played for member in table.members}
