"""From games to points, and from points to standings."""

from collections import Counter
from collections.abc import Iterator, Sequence
from statistics import fmean

from gamehall.contest.scoring import Scale, percentages
from gamehall.contest.standings import Mark
from gamehall.events.records import Event, Outcome, Round, Table
from gamehall.kit import Result, events
from gamehall.store.records import StoredMatch

#: For a game that was cut short through no fault of its players.
AVERAGE = 50.0

AT_TABLES = "A round is worth the percentage of your opponents at the table that you beat."
DUPLICATE = (
    "A deal is worth the percentage that you beat of those who held the same cards, and a round "
    "is the mean of its deals."
)
ALWAYS = "A tie counts half. You score 0 if you miss a round, or leave most of it to a robot."
TIES = "Equal totals are parted by fewer absences, and then by more wins, or else share the place."


def outcome_of(stored: StoredMatch) -> Outcome:
    """Moves made after the bell count neither for anyone nor against them."""
    own, others = Counter[int | None](), Counter[int | None]()
    scores, starts = [], []
    for number, step in enumerate(stored.steps):
        if step.by != "bell":
            (own if step.by == "owner" else others)[step.seat] += 1
        for event in step.events:
            if type(event) is events.Score:
                scores.append(event.points)
            elif type(event) is events.Deal:
                starts.append(number)
    ending, seats = stored.record.ending, range(len(stored.record.names))
    result = None if ending is None else ending.result
    present = [seat for seat in seats if own[seat] >= max(bool(result), others[seat])]
    if ending is not None and result is None:  # Nobody gains by withdrawing to cut a game short.
        last = {each.seat: each for each in ending.tenures}
        present = [seat for seat in present if seat in last and not last[seat].robot]
    return Outcome(result, present, scores, starts or [0])


def points_of(event: Event, round_: Round) -> dict[str, float]:
    """What each member has earned who was present at a game that is over."""
    finished = _finished(round_)
    earned: dict[str, list[float]] = {table.match: [] for table, _, _ in finished}
    if event.duplicate:
        for seat in range(1 if event.kind == "solo" else event.seats):
            for table, _, by_deal in compared(event, round_, seat):
                earned[table.match].append(fmean(by_deal))
    else:
        sign = Scale.of([result for _, _, result in finished]).sign
        for table, _, result in finished:
            earned[table.match] = [_at_table(event, result, n, sign) for n in range(event.seats)]
    points = {}
    for table in round_.tables:
        for seat in table.outcome.present if table.outcome else ():
            member = table.members[seat]
            if member is not None and table.match in earned:
                points[member] = earned[table.match][seat]
            elif member is not None and event.kind == "tables":
                points[member] = AVERAGE
    return points


def compared(event: Event, round_: Round, seat: int) -> list[tuple[Table, list[int], list[float]]]:
    """Each table that has a result, with this seat's score for each deal and what that earned."""
    finished = _finished(round_)
    sign = Scale.of([result for _, _, result in finished]).sign
    deals = int(event.settings.get("deals", 0))
    merits: list[list[tuple[int, ...]]]
    if deals and any(outcome.scores for _, outcome, _ in finished):
        sheets = [[row[seat] for row in outcome.scores] for _, outcome, _ in finished]
        sheets = [(sheet + [0] * deals)[:deals] for sheet in sheets]  # A game may end early.
        merits = [[(sign * score,) for score in sheet] for sheet in sheets]
    else:
        sheets = [[result.totals[seat]] for _, _, result in finished]
        merits = [[_merit(result, seat, sign)] for _, _, result in finished]
    by_deal = [percentages(deal) for deal in zip(*merits, strict=True)]
    return [
        (table, sheet, [deal[at] for deal in by_deal])
        for at, ((table, _, _), sheet) in enumerate(zip(finished, sheets, strict=True))
    ]


def marks(event: Event) -> Iterator[Mark[str]]:
    """One for each entrant and round, but none for a game that is still to be finished."""
    corrected = corrections(event)
    for number, round_ in enumerate(event.rounds, 1):
        tables = {member: table for table in round_.tables for member in table.members}
        for member in event.entrants:
            table, points = tables.get(member), round_.points.get(member)
            points = corrected.get((number, member), points)
            if points is not None:
                won = _share_of_win(table, member) if member in round_.points else 0
                yield Mark(member, number, points, won)
            elif table.outcome if table else round_.closed:
                yield Mark(member, number, 0, forfeit=True)


def corrections(event: Event) -> dict[tuple[int, str], float]:
    """Those that stand, by round and member."""
    latest = {(each.round, each.member): each.points for each in event.corrections}
    return {key: points for key, points in latest.items() if points is not None}


def _finished(round_: Round) -> Sequence[tuple[Table, Outcome, Result]]:
    return [
        (t, t.outcome, t.outcome.result) for t in round_.tables if t.outcome and t.outcome.result
    ]


def _merit(result: Result, seat: int, sign: int) -> tuple[int, ...]:
    """A win, a draw or a loss; then the place; then the score."""
    drawn = not result.shared and len(result.winners) in (0, len(result.totals))
    verdict = 1 if drawn else 2 * (seat in result.winners)
    return verdict, -result.ranks[seat] if result.ranks else 0, sign * result.totals[seat]


def _at_table(event: Event, result: Result, seat: int, sign: int) -> float:
    if result.shared:
        return 100.0 * (result.shared == "won")
    team = next((team for team in event.teams if seat in team), [seat])
    rivals = [other for other in range(event.seats) if other not in team]
    return percentages([_merit(result, each, sign) for each in (seat, *rivals)])[0]


def _share_of_win(table: Table | None, member: str) -> float:
    if table is None or table.outcome is None or table.outcome.result is None:
        return 0
    winners = table.outcome.result.winners
    return (table.members.index(member) in winners) / max(1, len(winners))
