"""Who has held each seat in a game, and so whose result it is."""

from collections import Counter
from collections.abc import Sequence

from gamehall.hall.seating import Seat
from gamehall.store.records import Tenure


def updated(tenures: list[Tenure], seats: Sequence[Seat], step: int) -> list[Tenure]:
    """With whoever sits there now as holders from this step on."""
    for number, seat in enumerate(seats):
        holder = seat.name, "" if seat.token else seat.robot, seat.member
        held = [each for each in tenures if each.seat == number]
        if not held or (held[-1].name, held[-1].robot, held[-1].member) != holder:
            # One that lasted for no step goes, unless it is a member's: they have seen the hand.
            tenures = [t for t in tenures if (t.seat, t.first) != (number, step) or t.member]
            tenures.append(Tenure(number, holder[0], holder[1], step, seat.member))
    return tenures


def credited(tenures: list[Tenure], seats: Sequence[Seat], steps: int) -> list[str]:
    """By seat, whoever has held it for the most steps, or the earlier of two."""
    names = []
    for number, seat in enumerate(seats):
        held, spans = [each for each in tenures if each.seat == number], Counter[str]()
        for tenure, end in zip(held, [*(each.first for each in held[1:]), steps + 1], strict=False):
            spans[tenure.name] += end - tenure.first
        names.append(spans.most_common(1)[0][0] if spans else seat.name)
    return names
