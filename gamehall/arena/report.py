"""A folder of pages that need no server: the standings, each entrant, and games to replay."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from math import floor, log10
from pathlib import Path
from typing import Any

import msgspec
from twisted.web.template import Tag, flatten, tags

from gamehall.arena.fixtures import Forfeit, Outcome, Terms
from gamehall.arena.printing import figures
from gamehall.arena.processes import stand_in
from gamehall.arena.saving import Folder, exported
from gamehall.arena.standings import Results, Standing
from gamehall.contest.standings import FEWEST_ROUNDS, Mark
from gamehall.kit import IGame, Refusal
from gamehall.kit.art import images_of
from gamehall.web.alone import viewer

#: How many of an entrant's best games are shown, and of its worst; and of its causes of forfeit.
GAMES, CAUSES = 3, 10

_GENERATOR = "gamehall arena"
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Report:
    """It replaces an earlier report, and nothing else."""

    def __init__(self, path: Path) -> None:
        self._folder, index = Folder(path, "write a report"), path / "index.html"
        if index.exists() and not (index.is_file() and _GENERATOR.encode() in index.read_bytes()):
            raise Refusal(f"{index} is no report of the arena's: choose another folder")

    def write(self, game: IGame, terms: Terms, seed: int, results: Results) -> Path:
        folder, pages = self._folder, _Pages(game, terms, seed, results)
        folder.remove("entrants/[0-9]*.html")
        folder.remove("games/[0-9]*.js")
        folder.write("index.html", pages.standings())
        for number, row in enumerate(results.rows, 1):
            folder.write(f"entrants/{number}.html", pages.entrant(number, row))
        folder.write("replay.html", viewer())
        for number, outcome in pages.linked.items():
            folder.write(f"games/{number}.js", _script(game, terms, outcome))
        for name, image in images_of(game).items():
            folder.write(f"art/{game.name}/{name}", image.data)
        return folder.path / "index.html"


def _script(game: IGame, terms: Terms, outcome: Outcome) -> bytes:
    """A game for the replay page. A seat has little room, so there "class/ann.py" is "ann"."""
    names = [name.rpartition("/")[2].replace(".py", "") or name for name in outcome.names]
    if len(set(names)) < len(set(outcome.names)):
        names = outcome.names
    notes = [
        {"step": each.step, "text": f"A stand-in plays for {names[each.seat]} ({each.fault})"}
        for each in outcome.forfeits
    ]
    shown = {"record": msgspec.Raw(exported(game, terms, outcome, names)), "notes": notes}
    return b'addGame("%d", %s);\n' % (outcome.fixture.number, msgspec.json.encode(shown))


class _Pages:
    def __init__(self, game: IGame, terms: Terms, seed: int, results: Results) -> None:
        self._game, self._terms, self._seed, self._results = game, terms, seed, results
        self._style = Path(__file__).with_name("report.css").read_text("utf-8")
        self._axis = _Axis(results.rows)
        #: The games that the pages so far link to, by number.
        self.linked: dict[int, Outcome] = {}

    def standings(self) -> bytes:
        results, rows = self._results, self._results.rows
        rounds = results.outcomes[-1].fixture.round + 1
        settings = " ".join(f"{name}={value}" for name, value in self._terms.settings.items())
        heads = figures(rows[0], results.unit)
        head = tags.tr(
            tags.th("place", class_="place"),
            tags.th("entrant", class_="name"),
            tags.th(self._axis.labels(), class_="chart"),
            [tags.th(each, class_=each.split()[0]) for each in _shown(heads)],
        )
        return self._page(
            f"{self._game.title} standings",
            tags.p("The arena", class_="eyebrow"),
            tags.h1(self._game.title),
            tags.p(
                f"{_count(len(rows), 'entrant')}, {_count(rounds, 'round')} and ",
                f"{_count(len(results.outcomes), 'game')}, from seed {self._seed}",
            ),
            tags.table(tags.thead(head), tags.tbody(list(self._rows())), class_="standings"),
            tags.h2("How to read it"),
            tags.p(
                f"A margin is the points a {results.unit} by which an entrant did better than the "
                "others at its tables. The dot marks it, and the bar is its 95% interval, which "
                f"takes {FEWEST_ROUNDS} rounds. Where two bars overlap much, more rounds could "
                "change the order. Equal margins go by fewer forfeits, and then by wins."
            ),
            tags.p(
                "A forfeit counts as the worst margin that anyone had in any game. The robot ",
                tags.code(stand_in(self._game)),
                " plays that game out, so that it counts as usual for the others.",
            ),
            tags.p("Options: ", tags.code(settings)),
            tags.p(tags.a("Open a saved game", href="replay.html")),
        )

    def _rows(self) -> Iterator[Tag]:
        for number, row in enumerate(self._results.rows, 1):
            cells = _shown(figures(row, self._results.unit))
            yield tags.tr(
                tags.td(str(row.place or ""), class_="place"),
                tags.th(
                    tags.a(row.entrant, href=f"entrants/{number}.html"), scope="row", class_="name"
                ),
                tags.td(self._axis.bar(row) if row.games else "did not load", class_="chart"),
                [tags.td(cell, class_=head.split()[0]) for head, cell in cells.items()],
                class_="faulty" if row.cause else "",
            )

    def entrant(self, number: int, row: Standing) -> bytes:
        results = self._results
        top = tags.p(tags.a(f"← {self._game.title} standings", href="../index.html"))
        if why := results.unloaded.get(row.entrant):
            left_out = tags.h2("It did not load, so it was left out")
            return self._page(row.entrant, top, tags.h1(row.entrant), left_out, _cause(why))
        place = f"{row.place} of {len(results.rows) - len(results.unloaded)}"
        facts = {"place": place} | figures(row, results.unit)
        played = [
            (outcome, mark) for outcome, mark in results.games[row.entrant] if not mark.forfeit
        ]
        played.sort(key=lambda game: -game[1].points)
        best = played[: min(GAMES, (len(played) + 1) // 2)]
        return self._page(
            row.entrant,
            top,
            tags.h1(row.entrant),
            tags.dl([tags.div(tags.dt(head), tags.dd(cell)) for head, cell in facts.items()]),
            list(self._forfeits(number, row)),
            self._games("Best games", number, best),
            self._games("Worst games", number, played[len(best) :][::-1][:GAMES]),
        )

    def _forfeits(self, number: int, row: Standing) -> Iterator[Tag]:
        """Those that were raised on one line are shown once, whatever cards they name."""
        alike = defaultdict[tuple[str, ...], list[tuple[Outcome, Forfeit]]](list)
        for outcome, forfeit in self._results.forfeits(row.entrant):
            lines = [line for line in forfeit.traceback.splitlines() if line.startswith("  File")]
            alike[forfeit.fault, *(lines[-1:] or [forfeit.detail])].append((outcome, forfeit))
        if alike:
            yield tags.h2("Forfeits")
        causes = sorted(alike.values(), key=len, reverse=True)
        for cause in causes[:CAUSES]:
            outcome, forfeit = cause[0]
            replay = self._replay(number, outcome, forfeit.seat, forfeit.step)
            heading = tags.h3(f"{forfeit.fault.capitalize()}, in {_count(len(cause), 'game')}")
            yield tags.section(
                tags.header(heading, replay(f"See it in game {outcome.fixture.number}")),
                _cause(forfeit),
                _numbers(cause) if len(cause) > 1 else "",
            )
        if rest := [game for cause in causes[CAUSES:] for game in cause]:
            lines = [f"Game {o.fixture.number}, {f.fault}: {f.detail}" for o, f in rest]
            more = tags.summary(f"{len(rest):,} more, with other causes")
            yield tags.details(more, tags.pre("\n".join(lines), tabindex="0"))

    def _games(self, heading: str, number: int, games: Sequence[tuple[Outcome, Mark[str]]]) -> Any:
        items = []
        for outcome, mark in games:
            assert outcome.result is not None
            totals = zip(outcome.names, outcome.result.totals, strict=True)
            seat, game = outcome.names.index(mark.entrant), outcome.fixture.number
            items.append(
                tags.li(
                    tags.strong(f"{mark.points:+.2f}"),
                    tags.p(
                        f"Game {game}, round {outcome.fixture.round + 1}",
                        tags.small(" · ".join(f"{name}: {total}" for name, total in totals)),
                    ),
                    self._replay(number, outcome, seat, 0)("Replay"),
                )
            )
        return [tags.h2(heading), tags.ol(items)] if items else ""

    def _replay(self, number: int, outcome: Outcome, seat: int, step: int) -> Tag:
        self.linked[game := outcome.fixture.number] = outcome
        address = f"../replay.html#game={game}&from={number}&step={step}&near={seat}"
        return tags.a(href=address, class_="button")

    def _page(self, title: str, *body: Any) -> bytes:
        head = tags.head(
            tags.meta(charset="utf-8"),
            tags.meta(name="viewport", content="width=device-width, initial-scale=1"),
            tags.meta(name="generator", content=_GENERATOR),
            tags.meta(**{"http-equiv": "Content-Security-Policy", "content": _POLICY}),
            tags.title(title),
            tags.link(rel="icon", href="data:,"),
            tags.style(self._style),
        )
        written = [b"<!doctype html>\n"]
        done = flatten(
            None, tags.html(head, tags.body(Tag("main")(*body)), lang="en"), written.append
        )
        assert done.result is None  # Nothing in a page has to be waited for.
        return b"".join(written)


class _Axis:
    """The scale of the chart. It holds zero and every interval."""

    def __init__(self, rows: Sequence[Standing]) -> None:
        ends = [
            end or 0 for row in rows for end in (0, row.margin, row.margin_low, row.margin_high)
        ]
        room = (max(ends) - min(ends)) * 0.05 or 1
        self._low, self._high = min(ends) - room, max(ends) + room
        power = 10.0 ** floor(log10(rough := (self._high - self._low) / 7))
        step = next(power * n for n in (1, 2, 5, 10) if power * n >= rough)
        self._ticks = [
            n * step for n in range(floor(self._low / step) + 1, floor(self._high / step) + 1)
        ]

    def labels(self) -> Tag:
        return Tag("svg")(
            [Tag("text")(f"{t:+g}" if t else "0", x=self._x(t), y="75%") for t in self._ticks],
            role="img",
            **{"aria-label": "Margin, with its 95% interval"},
        )

    def bar(self, row: Standing) -> Tag:
        chart = Tag("svg")(**{"aria-hidden": "true"})
        for tick in self._ticks:
            x = self._x(tick)
            chart(Tag("line")(x1=x, x2=x, y1="0", y2="100%", class_="tick" if tick else "zero"))
        if row.margin_low is not None and row.margin_high is not None:
            low, high = self._x(row.margin_low), self._x(row.margin_high)
            chart(Tag("line")(x1=low, x2=high, y1="50%", y2="50%", class_="interval"))
        return chart(Tag("circle")(cx=self._x(row.margin or 0), cy="50%", r="4"))

    def _x(self, value: float) -> str:
        return f"{(value - self._low) / (self._high - self._low):.2%}"


def _shown(cells: dict[str, str]) -> dict[str, str]:
    """The columns of the standings, with the margin beside its chart. An entrant's page has all."""
    games, margin, *others, _ = cells
    return {head: cells[head] for head in (margin, games, *others)}


def _cause(forfeit: Forfeit) -> list[Tag]:
    traceback = [tags.pre(forfeit.traceback, tabindex="0")] if forfeit.traceback else []
    return [tags.p(forfeit.detail), *traceback]


def _numbers(games: Sequence[tuple[Outcome, Forfeit]]) -> Tag:
    numbers = ", ".join(str(outcome.fixture.number) for outcome, _ in games)
    return tags.details(tags.summary("The games' numbers"), tags.p(numbers))


def _count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
