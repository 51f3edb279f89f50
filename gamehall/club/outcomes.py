"""What a finished game came to for each seat. It is pure.

A seat's result is the first member's who held it, whatever they did later. So nobody sheds a loss
by leaving, and nobody earns a win from a robot's play or another person's.
"""

from collections import Counter
from collections.abc import Sequence

from msgspec import structs

from gamehall.contest.scoring import Scale
from gamehall.kit import Result
from gamehall.kit.match import Maker
from gamehall.store.club.results import SeatRow
from gamehall.store.records import Ending, Outcome, Tenure

#: How many moves each seat's owner made, and how many a robot did.
Tally = Counter[tuple[int | None, Maker | None]]


def seat_rows(ending: Ending, tally: Tally, in_event: bool) -> list[SeatRow]:
    result, seats = ending.result, range(len(ending.names))
    order = None if result is None else places(result)
    rows = []
    for seat in seats:
        held = [each for each in ending.tenures if each.seat == seat]
        own = next((each for each in held if each.member), None)
        made, robot = tally[seat, "owner"], tally[seat, "standin"] + tally[seat, "robot"]
        share = 1 - made / moves if (moves := made + robot + tally[seat, "bell"]) else 0.0
        outcome = _verdict(result, seat)
        if (ending.void and seat not in ending.left) or _took_over(own, held):
            outcome = "none"
        elif held and held[0].robot:
            pass
        elif in_event and not made:  # The draw seated them, and they never came.
            outcome = "none"
        elif result is None or robot > made:
            outcome = "left"
        elif share > 0.5:  # Time was up.
            outcome = "none"
        place = order and (len(seats) + 1 if outcome == "left" else order[seat])
        rows.append(
            SeatRow(
                member=None if own is None else own.member,
                name=ending.names[seat],
                robot=all(each.robot for each in held) and bool(held),
                total=None if result is None else result.totals[seat],
                place=place or None,
                outcome=outcome,
                robot_share=round(share, 3),
                rated=own is not None and own is held[0] and bool(result) and outcome != "none",
            )
        )
    return rows if _is_contest(rows) else [structs.replace(row, rated=False) for row in rows]


def places(result: Result) -> list[int]:
    """By seat, with 1 for the first. Winners share it, and totals order the rest."""
    if result.ranks:
        return list(result.ranks)
    if not result.winners:
        return [1] * len(result.totals)
    points = Scale.of([result]).points(result)
    worth = [(1, 0.0) if seat in result.winners else (0, each) for seat, each in enumerate(points)]
    return [1 + sum(other > own for other in worth) for own in worth]


def _verdict(result: Result | None, seat: int) -> Outcome:
    if result is None:
        return "none"
    if result.shared:
        return result.shared
    if len(result.winners) in (0, len(result.totals)) and len(result.totals) > 1:
        return "drawn"
    return "won" if seat in result.winners else "lost"


def _took_over(own: Tenure | None, held: Sequence[Tenure]) -> bool:
    """A robot had the seat before the member. A guest before them was they themselves."""
    return own is not None and any(each.robot for each in held[: held.index(own)])


def _is_contest(rows: Sequence[SeatRow]) -> bool:
    """Two members or more, who were not all partners."""
    rated = [row for row in rows if row.rated]
    drawn = all(row.outcome == "drawn" for row in rated)
    return len(rated) > 1 and (drawn or len({row.place for row in rated}) > 1)
