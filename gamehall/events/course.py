"""How an event goes, with no reactor and no I/O. Each function changes the event or refuses.

Any node may apply any of them, and more than once: to repeat one changes nothing more.
"""

from gamehall.contest.drawing import Meetings
from gamehall.events import scores, terms
from gamehall.events.records import Correction, Event, Outcome, Round, Table
from gamehall.hall import names
from gamehall.kit import Chance, Refusal
from gamehall.kit.chance import new_seed

FEWEST, MOST, MOST_DAILY = 2, 200, 1000
MOST_CORRECTIONS = 500

PLAYED = "you have played this round, and nobody plays one twice"

# Entrants


def enter(event: Event, member: str) -> None:
    if event.entrants.get(member):
        return
    _check_live(event)
    if member in event.entrants:
        raise Refusal("you have withdrawn: ask an organiser to let you back in")
    if event.kind == "tables" and event.rounds:
        raise Refusal("the event has begun: ask an organiser to add you")
    admit(event, member)


def admit(event: Event, member: str) -> None:
    """A latecomer has a robot's seat in this round if there is one, or else plays from the next."""
    _check_live(event)
    most = MOST_DAILY if event.daily else MOST
    if member not in event.entrants and len(event.entrants) >= most:
        raise Refusal(f"the event is full, with {most} entrants", "limit")
    if event.kind == "tables" and event.current and not event.table_of(member):
        short = [t for t in event.current.tables if None in t.members and t.outcome is None]
        if short and event.state == "playing":
            seats = max(short, key=lambda table: table.members.count(None)).members
            seats[seats.index(None)] = member
        elif len(event.rounds) == event.planned and member not in event.entrants:
            raise Refusal("the last round has begun, and has no seat free")
    event.entrants[member] = True


def withdraw(event: Event, member: str) -> None:
    """Whoever has had a table stays in the standings."""
    _check_live(event)
    seated = any(member in table.members for each in event.rounds for table in each.tables)
    if seated or any(each.member == member for each in event.corrections):
        event.entrants[member] = False
    else:
        event.entrants.pop(member, None)


def check_may_play(event: Event, member: str) -> None:
    _check_live(event)
    if event.state != "playing":
        raise Refusal("no round is being played just now")
    if event.entrants.get(member) is False:
        raise Refusal("you have withdrawn: ask an organiser to let you back in")
    table = event.table_of(member)
    if table is None and event.kind == "tables":
        raise Refusal("you have no table in this round")
    if table is not None and table.outcome is not None:
        raise Refusal(PLAYED)


def lay_table(event: Event, member: str) -> None:
    """A solo entrant's one table."""
    check_may_play(event, member)
    if event.table_of(member) is None:
        enter(event, member)
        event.rounds[-1].tables.append(_table([member, *[None] * (event.seats - 1)]))


# Rounds


def due(event: Event, now: float) -> bool:
    """Whether `keep_time` has something to do."""
    if (round_ := event.current) is None:
        return event.live and event.starts is not None and event.starts <= now
    return not round_.rung and round_.ends <= now


def keep_time(event: Event, now: float) -> None:
    if not due(event, now):
        return
    if event.state == "playing":
        end_round(event, len(event.rounds), now)
    elif _too_few(event):
        event.starts = None
    else:
        start_round(event, len(event.rounds) + 1, now)


def begun(event: Event) -> Event:
    """A new event. If it is solo and its start has come, it can be played at once."""
    if event.kind == "solo":
        keep_time(event, event.created)
    return event


def start_round(event: Event, number: int, now: float) -> None:
    if 1 <= number <= len(event.rounds):
        return
    _check_live(event)
    if event.current is not None:
        raise Refusal(f"round {len(event.rounds)} is still being played")
    if number != len(event.rounds) + 1:
        raise Refusal(f"the next round is round {len(event.rounds) + 1}")
    if _too_few(event):
        raise Refusal(f"a round needs at least {FEWEST} entrants")
    drawn = []
    if event.kind == "tables":
        met = Meetings(table.members for each in event.rounds for table in each.tables)
        drawn = met.draw(event.active, event.seats, Chance(new_seed()), 1 + event.duplicate)
    ends, seed = event.closes or now + 60 * event.minutes, new_seed() if event.duplicate else None
    event.rounds.append(Round(ends, seed, [_table(list(members)) for members in drawn]))
    event.starts = None


def extend_round(event: Event, number: int, ends: float, now: float) -> None:
    round_ = started(event, number)
    if round_.closed or round_.rung:
        raise Refusal(f"round {number} is over")
    terms.check_date("that end", ends, now)
    if ends < round_.ends:
        raise Refusal("the round already ends later than that", "malformed")
    round_.ends = ends
    event.closes = event.closes and ends


def end_round(event: Event, number: int, now: float) -> None:
    round_ = started(event, number)
    if not round_.closed:
        round_.rung = True
        _settle(event, now)


def end(event: Event, now: float) -> None:
    event.planned, event.starts = len(event.rounds), None
    if event.current is not None:
        end_round(event, len(event.rounds), now)


def report(event: Event, outcomes: dict[str, Outcome], now: float) -> None:
    """Take what came of these games, by their ids."""
    if event.current is not None:
        for table in event.current.tables:
            table.outcome = table.outcome or outcomes.get(table.match)
        _settle(event, now)


def give_up(event: Event, number: int, now: float) -> None:
    """Close a round whose games cannot be finished."""
    tables = started(event, number).tables
    report(event, {table.match: cut_short(event, table) for table in tables}, now)


def cut_short(event: Event, table: Table) -> Outcome:
    """Through no fault of its players."""
    seats = enumerate(table.members)
    return Outcome(present=[seat for seat, member in seats if event.entrants.get(member or "")])


def correct(event: Event, correction: Correction) -> None:
    started(event, correction.round)
    if correction.member not in event.entrants:
        raise Refusal("that member is not in this event", "not_found")
    terms.check_range("a round's points", correction.points or 0, 0, 100)
    key = correction.round, correction.member
    before = [(c.points, c.reason) for c in event.corrections if (c.round, c.member) == key]
    if before[-1:] == [(correction.points, correction.reason)]:
        return
    if len(event.corrections) >= MOST_CORRECTIONS:
        raise Refusal(f"an event takes at most {MOST_CORRECTIONS} corrections", "limit")
    event.corrections.append(correction)


def started(event: Event, number: int) -> Round:
    if not 1 <= number <= len(event.rounds):
        raise Refusal("that round has not started", "not_found")
    return event.rounds[number - 1]


def _settle(event: Event, now: float) -> None:
    """A solo round stays open until its bell, for those who have yet to come."""
    round_ = event.rounds[-1]
    round_.points = scores.points_of(event, round_)
    if all(t.outcome for t in round_.tables) and (event.kind == "tables" or round_.rung):
        round_.closed = True
        if event.live and event.pause is not None:
            event.starts = now + 60 * event.pause


def _too_few(event: Event) -> bool:
    return event.kind == "tables" and len(event.active) < FEWEST


def _table(members: list[str | None]) -> Table:
    return Table(names.new_event_code(), names.new_match_id(), members)


def _check_live(event: Event) -> None:
    if not event.live:
        raise Refusal("the event is over" if event.rounds else "the event has been cancelled")
