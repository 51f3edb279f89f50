"""Rows as CSV, in which a spreadsheet takes no name for a formula."""

import csv
import io
from collections.abc import Iterable

_FORMULA = tuple("=+-@\t\r\n＝＋－＠")


def sheet(rows: Iterable[Iterable[object]]) -> str:
    out = io.StringIO()
    csv.writer(out).writerows(map(_as_text, row) for row in rows)
    return out.getvalue()


def _as_text(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(_FORMULA) else cell
