"""The server's lists, in columns for the operator to read."""

from collections.abc import Sequence

from rich.cells import cell_len

from gamehall.admin import messages as m
from gamehall.hall.doorman import minute
from gamehall.store.club.roster import Entry


def tables(found: list[m.Listing]) -> str:
    rows: list[tuple[str, ...]] = [("TABLE", "GAME", "KIND", "STATE", "WATCHERS", "SEATS")]
    for table in found:
        kind = "public" if table.public else "private"
        seats = ", ".join(_seat(number, seat) for number, seat in enumerate(table.seats, 1))
        rows.append((table.code, table.game, kind, table.state, str(table.watchers), seats))
    if len({table.node for table in found}) > 1:
        nodes = ["NODE", *(str(table.node) for table in found)]
        rows = [(row[0], node, *row[1:]) for row, node in zip(rows, nodes, strict=True)]
    return _columns(rows)


def members(found: list[Entry]) -> str:
    rows = [("ID", "JOINED", "SEEN", "DEVICES", "ROLE", "NAME")]
    for each in found:
        role = "organiser" if each.organiser else "member"
        seen = "" if each.seen is None else _day(each.seen)
        rows.append((each.id, _day(each.joined), seen, str(each.devices), role, each.name))
    return _columns(rows)


def sanctions(found: list[m.Sanctioned]) -> str:
    rows = [("KIND", "UNTIL", "OF", "REASON")]
    for each in found:
        until = "for ever" if each.until is None else minute(each.until)
        rows.append((each.kind, until, each.name or each.target, each.reason))
    return _columns(rows)


def _seat(number: int, seat: m.Sitter) -> str:
    note = seat.address if seat.status == "present" else seat.status
    return " ".join(filter(None, [str(number), seat.name, note and f"({note})"]))


def _day(time: float) -> str:
    return minute(time).split()[0]


def _columns(rows: Sequence[Sequence[str]]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(_padded, row, widths)).rstrip() for row in rows)


def _padded(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))
