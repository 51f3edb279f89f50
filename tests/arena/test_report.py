import json
import re
from html.parser import HTMLParser

from tests.authors.support import write

MARKUP = "<img src=x onerror=alert(1)>&amp;.py"
WORDS = "--option=deals=1", "--rounds=5", "--report=pages"


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.text, self.tags, self.links = "", [], []
        self.feed(path.read_text())

    def handle_starttag(self, tag, attrs):
        self.tags.append((tag, dict(attrs)))
        self.links += [dict(attrs)["href"]] if tag == "a" else []

    def handle_data(self, data):
        self.text += data


def test_a_report_has_the_standings_each_entrant_and_the_games_it_links_to(arena, tmp_path):
    write(tmp_path, {MARKUP: "def robot(turn): raise OSError('</pre><script>')", "no.py": "("})
    played = arena("hearts", "steady", "easy", MARKUP, "random", "no.py", *WORDS, status=1)
    folder, rows = tmp_path / "pages", played["standings"]
    index = Page(folder / "index.html")
    pages = [Page(folder / link) for link in index.links[:5]]
    for page in index, *pages:
        assert not {"img", "script"} & {tag for tag, _ in page.tags}
    for row, page in zip(rows, pages, strict=True):
        assert row["entrant"] in index.text
        assert row["entrant"] in page.text
    assert "raise OSError('</pre><script>')" in pages[3].text
    assert "Crash, in 20 games" in pages[3].text
    assert "SyntaxError" in pages[4].text

    bars = [each for _, each in index.tags if each.get("class") == "interval"]
    drawn = [float(bar[end][:-1]) for bar in bars for end in ("x1", "x2")]
    ends = [row[end] for row in rows[:4] for end in ("margin_low", "margin_high")]
    scale = (drawn[1] - drawn[0]) / (ends[1] - ends[0])
    assert all(
        abs(drawn[0] + (e - ends[0]) * scale - x) < 0.5 for e, x in zip(ends, drawn, strict=True)
    )

    def margin(game):
        own = game["totals"][game["seats"].index(rows[0]["entrant"])]
        return sum(game["totals"]) - 4 * own

    numbers = [int(re.search(r"game=(\d+)", link)[1]) for link in pages[0].links[1:]]
    shown = [margin(played["games"][number - 1]) for number in numbers]
    margins = sorted(map(margin, played["games"]))
    assert shown == margins[:-4:-1] + margins[:3]
    for number in numbers:
        script = (folder / f"games/{number}.js").read_text()
        record = json.loads(script.partition(", ")[2].removesuffix(");\n"))["record"]
        assert record["result"]["totals"] == played["games"][number - 1]["totals"]


def test_a_report_replaces_an_earlier_one_and_nothing_else(arena, tmp_path):
    write(tmp_path, {"pages/notes.txt": "mine", "site/index.html": "mine"})
    arena("hearts", "steady", "easy", "random", *WORDS)
    arena("hearts", "steady", "easy", *WORDS)
    assert {path.name for path in (tmp_path / "pages/entrants").iterdir()} == {"1.html", "2.html"}
    assert "is no report" in arena("hearts", "steady", "easy", "--report=site", status=2)
    assert (tmp_path / "pages/notes.txt").read_text() == "mine"
    assert (tmp_path / "site/index.html").read_text() == "mine"
