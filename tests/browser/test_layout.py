"""Any mix of places, for any number of seats, on any screen."""

import pytest
from playwright.sync_api import expect

from tests.browser.tab import DESKTOP, ON_ITS_SIDE, PHONE

SCREENS = [*ON_ITS_SIDE, {"width": 768, "height": 1024}, DESKTOP["viewport"], PHONE["viewport"]]


@pytest.mark.parametrize(("seats", "boards"), [(1, 0), (12, 0), (3, 1)])
def test_a_jumble_of_places_fits_every_screen(new_tab, seats, boards):
    tab = new_tab(PHONE).visit()
    tab.start("Jumble", {"Players": str(seats), "Boards": boards})
    expect(tab(".prompt")).to_be_visible()
    for size in SCREENS:
        tab.resize(size)
        assert tab.flaws() == [], size


def test_the_search_for_flaws_finds_each_kind(new_tab):
    tab = new_tab(PHONE).visit()
    tab.start("Jumble")
    tab.button("Draw").evaluate("it => it.style.marginRight = '-30px'")
    tab.button("Stop").evaluate("it => it.style.cssText = 'min-height: 0; height: 30px'")
    tab(".far .plate").evaluate("it => it.style.translate = '0 -200px'")
    found = " | ".join(tab.flaws())
    assert '"Draw" overlaps choice  "Stop"' in found
    assert "by 30" in found
    assert "off the screen" in found


def test_boards_that_do_not_fit_together_become_tabs_and_can_be_enlarged(new_tab):
    def side(place):
        return tab(f"[data-place='{place}'] .piece").first.bounding_box()["width"]

    tab = new_tab(PHONE).visit()
    tab.start("Sea Battle", {"Cells along a side": 10})
    expect(tab(".prompt")).to_be_visible()
    assert side("sea.0") > 24 > side("chart.0")
    tab.button("Show Your Shots").tap()
    assert side("chart.0") > 24 > side("sea.0")
    tab.button("Enlarge the board").tap()
    expect(tab.button("Enlarge the board")).to_have_attribute("aria-pressed", "true")
    assert side("chart.0") >= 44
    assert tab.flaws() == []


def test_a_rule_book_has_headings_lists_and_tables_and_follows_the_options(tab):
    tab.start("Jumble", {"Boards": 1})
    tab.button("Rules").click()
    expect(tab(".prose h3")).to_have_text("Pieces")
    expect(tab(".prose strong")).to_have_text("everything")
    expect(tab(".prose li")).to_contain_text(["a board each", "<b>Markup</b>"])
    expect(tab(".prose td").get_by_role("img", name="queen of spades")).to_be_visible()
