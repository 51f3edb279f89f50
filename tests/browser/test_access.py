"""Every screen passes axe-core, and fits a phone."""

import pytest
from playwright.sync_api import expect

from tests.browser.tab import DESKTOP, PHONE


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
def test_no_screen_of_a_game_has_a_finding(new_tab, axe, device):
    def check(tab):
        assert axe(tab) == []
        assert tab.flaws() == []

    def check_dialog(button):
        button.click()
        expect(tab("dialog")).to_be_visible()
        check(tab)
        tab.page.keyboard.press("Escape")
        expect(tab("dialog")).to_have_count(0)

    tab = new_tab(device).visit()
    expect(tab(".game").first).to_be_visible()
    check(tab)
    check_dialog(tab.button("New table").first)
    link = tab.open_table("Hearts", name="Wilhelmina Wolstenholme-Whitmore")
    check(tab)
    guest = new_tab(device).visit(link)
    expect(guest.button("Join")).to_be_visible()
    check(guest)
    tab.button("Start with robots").click()
    expect(tab(".prompt")).to_be_visible()
    check(tab)
    tab.play_until(".felt:has(.prompt):has(.stack .piece)")
    check(tab)
    for name in ["Rules", "Scores", "Chat"] if device is PHONE else []:
        check_dialog(tab.button(name))
    tab.play_until()
    check(tab)
    tab.visit(tab.link("Replay").get_attribute("href"))
    expect(tab(".controls")).to_be_visible()
    check(tab)


@pytest.mark.parametrize("title", ["Spades", "Bazaar", "Tic-tac-toe", "Crazy Eights"])
def test_no_other_game_has_a_finding(new_tab, axe, title):
    tab = new_tab(PHONE).visit()
    tab.play_now(title)
    expect(tab(".prompt")).to_be_visible()
    assert axe(tab) == []
    assert tab.flaws() == []
