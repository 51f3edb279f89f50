"""Games with no server behind them: an arena's report, and an export that is opened from a file."""

import json
import re

import pytest
from playwright.sync_api import expect

from gamehall.kit import DECK
from tests.authors.support import gamehall, write
from tests.browser.tab import PHONE

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("arena")
    write(folder, {f"{MARKUP}.py": "def robot(turn): 1 / 0"})
    words = "--option=deals=1", "--rounds=1", "--jobs=1", "--report=pages", "--save=games"
    gamehall("arena", "hearts", "steady", "easy", "random", f"{MARKUP}.py", *words, cwd=folder)
    return folder


def test_a_report_opens_from_its_folder_and_replays_a_forfeit(new_tab, folder, axe):
    tab = new_tab(PHONE).visit((folder / "pages/index.html").as_uri())
    for link in f"{MARKUP}.py", "See it in game 1":
        assert axe(tab) == []
        assert tab.page.evaluate("document.documentElement.scrollWidth") == 360
        tab.link(link).click()
    expect(tab(".felt .piece")).to_have_count(52)
    expect(tab(".near .name")).to_have_text(MARKUP)
    expect(tab(".question")).to_have_text(f"A stand-in plays for {MARKUP} (crash)")
    tab.button("Last step").click()
    expect(tab.page).to_have_url(re.compile(r"step=\d\d"))
    tab.page.reload()
    expect(tab.page.get_by_label("Position").locator(":checked")).to_have_text("Deal 1, trick 13")
    tab.link("Back to the entrant").click()
    expect(tab("pre")).to_contain_text("ZeroDivisionError")


def test_the_page_opens_an_export_and_says_what_is_wrong_with_other_files(tab, folder):
    def choose(text, encoding="utf-8"):
        file = {"name": "g.json", "mimeType": "application/json", "buffer": text.encode(encoding)}
        tab("#file").set_input_files(file)

    text = (folder / "games/game-1.json").read_text()
    game = json.loads(text)
    tab.link("Open a game from a file").click()
    for wrong, why in [
        ("", "is empty"),
        (text[:-9], "not whole JSON"),
        ("null", "is not an exported game."),
        (json.dumps(game | {"format_version": 2}), "newer gamehall"),
        (json.dumps(game | {"steps": game["steps"][1:]}), "is damaged"),
    ]:
        choose(wrong)
        expect(tab("main [role=alert]")).to_contain_text(why)

    choose(text, "utf-16")
    expect(tab(".felt .piece")).to_have_count(52)
    tab.page.reload()
    expect(tab(".felt .piece")).to_have_count(52)
    assert sorted(tab.pieces(".felt")) == sorted(DECK)
    expect(tab(".sheet tfoot td")).to_have_text(list(map(str, game["result"]["totals"])))

    tab.link("Open another file").click()
    choose(json.dumps(game | {"result": {"winners": None}}))
    expect(tab("main [role=alert]")).to_contain_text("is damaged")
    choose(text, "utf-8-sig")
    expect(tab(".felt .piece")).to_have_count(52)
