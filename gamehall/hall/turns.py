"""Whose turn it is, as a table's record says: for members' lists, and for slow tables' deadlines.

These deadlines are dates, since they run on while no server has the table in memory.
"""

from msgspec import structs

from gamehall.hall.dealer import Dealer
from gamehall.hall.seating import Seating
from gamehall.store.records import TableRecord

#: A slow table that is saved with a robot to move is woken after so many seconds, should its
#: server have died meanwhile.
_ROBOTS_TIME = 10


def noted(record: TableRecord, seating: Seating, dealer: Dealer | None, now: float) -> TableRecord:
    if dealer is None or dealer.stopped:
        return structs.replace(record, asked=(), wake=None, time_outs=())
    people = [seat for seat in dealer.asked if not dealer.is_robots_turn(seat)]
    if record.days is None:
        return structs.replace(record, asked=tuple((seat, None) for seat in people))
    due = {seat: now + left for seat, left in dealer.clocks().items()}
    return structs.replace(
        record,
        asked=tuple((seat, due.get(seat)) for seat in people),
        wake=now + _ROBOTS_TIME if dealer.busy else min(due.values(), default=now),
        time_outs=tuple(seat.time_outs for seat in seating.seats),
    )


def time_left(record: TableRecord, steps: int, now: float) -> dict[int, float]:
    """By seat, the seconds to answer in a table that is loaded after so many steps."""
    if record.days is not None:
        return {seat: max(0, due - now) for seat, due in record.asked if due is not None}
    return record.clocks[1] if record.clocks and record.clocks[0] == steps else {}
