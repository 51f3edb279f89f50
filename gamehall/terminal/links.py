"""A board of points, with the lines that join them."""

from collections.abc import Iterator, Sequence

from rich.text import Text

from gamehall.kit import Place

#: By the direction of a line, from its upper or left end.
_STROKES = {(1, 0): "-", (0, 1): "|", (1, 1): "\\", (-1, 1): "/"}


def with_links(board: Place, cells: Sequence[Text], turned: bool) -> Iterator[Text]:
    """Cells lie at even places of a grid, and strokes between. Lines at other angles are listed."""
    last = len(cells) - 1

    def spot(at: int) -> tuple[int, int]:
        y, x = divmod(last - at if turned else at, board.columns)
        return 2 * x, 2 * y

    strokes: dict[tuple[int, int], str] = {}
    undrawn = []
    points = {spot(at): cell for at, cell in enumerate(cells) if cell}
    for link in board.links:
        (x, y), (end_x, end_y) = map(spot, link[::-1] if turned else link)
        steps = max(abs(end_x - x), end_y - y)
        dx, dy = (end_x - x) // steps, (end_y - y) // steps
        way = [(x + step * dx, y + step * dy) for step in range(1, steps + 1)]
        if way.pop() != (end_x, end_y) or not points.keys().isdisjoint(way):
            undrawn.append("-".join(map(board.name_of, link)))
            continue
        for each in way:
            crossing = "X" if dx and dy else "+"
            strokes[each] = crossing if each in strokes else _STROKES[dx, dy]
    width = max(map(len, cells))
    for y in range(2 * board.rows - 1):
        line = Text("  ")
        for x in range(2 * board.columns - 1):
            stroke = strokes.get((x, y), " ")
            drawn = points.get((x, y)) or Text(stroke, "dim")
            onward = "-" if "-" in (stroke, strokes.get((x + 1, y))) else " "
            line += Text.assemble(drawn, (onward * ((1 if x % 2 else width) - len(drawn)), "dim"))
        line.rstrip()
        yield line
    if undrawn:
        yield Text(f"  Also joined: {', '.join(undrawn)}", "dim")
