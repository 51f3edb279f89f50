"""Each game opens with what is particular to it, by real presses, and is then played to its end."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.tab import DESKTOP, ON_ITS_SIDE, PHONE

ONE_DEAL = {"Fixed number of deals": 1}


def cell(tab, place, at):
    return tab(f"[data-place='{place}'] [data-at='{at}']")


def euchre(tab):
    expect(tab("[data-place=upcard] .card")).to_have_count(1)
    tab.button("Pass").click()


def gin(tab):
    tab.play_until(".near .legal")
    card = tab(".near .legal").last
    piece = card.get_attribute("data-piece")
    may_knock = "knock" in tab(".question").inner_text()
    tab.drag(card, tab("[data-place=discards]"))
    if may_knock and tab(".near .picked").count() and tab(".prompt").count():
        tab.button("Discard").click()
    expect(tab(f".near .fan [data-piece='{piece}']")).to_have_count(0)


def holdem(tab):
    expect(tab(".slot")).to_have_count(5)
    field = tab(".stake input")
    tab.button("All in").click()
    expect(field).to_have_value("100000")
    field.fill("77777")
    field.press("Enter")
    expect(tab(".near .counter.chips .value")).not_to_have_text(re.compile(r"^(100000|99\d\d\d)$"))


def checkers(tab):
    tab.touch(tab.button("black disc on 11"))
    assert tab.pieces(".grid", ".legal") == ["@16", "@15"]
    tab.drag(tab.button("black disc on 10"), tab.button("empty 14"))
    expect(tab(".near .note")).to_contain_text("10-14")


def four(tab):
    tab.touch(cell(tab, "board", 1))
    expect(cell(tab, "board", 16)).to_have_attribute("data-piece", "disc:red")


def yacht(tab):
    dice = tab.pieces("[data-place=dice]")
    for at in 3, 4:
        tab.touch(cell(tab, "dice", at))
    tab.button("Roll").click()
    expect(tab(".counter .value")).to_have_text("1")
    assert sorted(tab.pieces("[data-place=dice]", ".picked")) == sorted(dice[3:])
    total = sum(int(die[-1]) for die in tab.pieces("[data-place=dice]"))
    aim_and_press(tab, tab.button(f"Choice, {total}"))
    expect(tab(".near .total")).to_have_text(f"Score {total}")


def sea_battle(tab):
    for at in 3, 0:
        tab.touch(cell(tab, "sea.0", at))
    expect(tab("[data-place='sea.0'] .own")).to_have_count(4)
    tab.button("Place the rest for me").click()
    expect(tab(".prompt")).to_contain_text("Fire")
    aim_and_press(tab, cell(tab, "chart.0", 7))
    expect(cell(tab, "chart.0", 7)).to_have_attribute("data-piece", re.compile("disc"))


def werewolf(tab):
    image = tab(".near img")
    expect(image).not_to_have_js_property("naturalWidth", 0)
    expect(tab(".felt:not(:has(.result)) .far:not(.out) .own")).to_have_count(0)


def fireworks(tab):
    assert set(tab.pieces(".near")) == {"?"}
    tab.touch(tab(".far .legal").first)
    tab(".prompt .primary").first.click()
    expect(tab(".talk, [role=log]").first).to_contain_text("Ann tells")


def threads(tab):
    word = tab(".near .own").first.inner_text()
    field = tab(".prompt input")
    field.fill(f"{word}s")
    field.press("Enter")
    expect(tab(".toast")).to_contain_text("which is on the table")
    expect(field).to_have_value(f"{word}s")
    field.fill("<i>zebra</i>")
    field.press("Enter")
    words = tab("[data-place=words] .legal")
    expect(words).to_have_count(6)
    for at in 4, 0, 2:
        tab.touch(words.nth(at))
    expect(tab("[data-place=words] .count")).to_have_text(["2", "3", "1"])
    order = [words.nth(at).locator(".big").inner_text() for at in (4, 0, 2)]
    tab.button("Guess").click()
    if tab("aside").count():
        expect(tab(".reasons").nth(1)).to_contain_text(f"Ann: {', '.join(order)}")


def reversi(tab):
    expect(tab(".grid .legal")).to_have_count(4)
    aim_and_press(tab, tab(".grid .legal").first)
    expect(tab(".grid .disc")).to_have_count(6)


def aim_and_press(tab, target):
    """A finger needs a second tap on what is narrower than itself."""
    tab.touch(target)
    if tab(".grid .picked, .ledger .picked").count() and tab(".prompt").count():
        tab.touch(target)


GAMES = [
    ("Euchre", ONE_DEAL, euchre),
    ("Gin Rummy", ONE_DEAL, gin),
    ("Hold'em", {**ONE_DEAL, "Players": "9", "Chips to start": 100_000}, holdem),
    ("Checkers", {"make a draw": 5}, checkers),
    ("Four in a row", {"Columns": 5, "Rows": 4}, four),
    ("Yacht", {"Players": "1"}, yacht),
    ("Sea Battle", {"Cells along a side": 6}, sea_battle),
    ("Werewolf", {"Players": "12"}, werewolf),
    ("Fireworks", {"Players": "4", "Cards in the sky": 5}, fireworks),
    ("Threads", {"Players": "3", "Turns each": 1}, threads),
    ("Reversi", {}, reversi),
]


@pytest.mark.parametrize("device", [PHONE, DESKTOP], ids=["phone", "desktop"])
@pytest.mark.parametrize(("title", "fields", "opening"), GAMES, ids=[game[0] for game in GAMES])
def test_a_game_is_played_to_its_end_with_nothing_overlapping(
    new_tab, seeded, axe, device, title, fields, opening
):
    tab = new_tab(device).visit()
    tab.start(title, fields)
    # A player who is eaten on the first night is never asked.
    expect(tab(".prompt, .result")).to_be_visible()
    assert tab.flaws() == []
    if device is PHONE:
        assert axe(tab, ".felt") == []
        for size in [*ON_ITS_SIDE, PHONE["viewport"]]:
            tab.resize(size)
            assert tab.flaws() == [], size
    opening(tab)
    assert tab.play_out() == []
    expect(tab.button("Play again")).to_be_in_viewport(ratio=1)


def test_discs_slide_and_fall_dice_tumble_and_chips_travel(new_tab, seeded):
    tab = new_tab(moving=True)
    tab.page.add_init_script("""
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) {
            const flight = animate.apply(this, how);
            const moved = this.matches(".disc") ? this : this.querySelector(".die, .coin");
            if (moved) document.body.dataset.moved = moved.classList[0];
            return flight;
        }
    """)
    games = {"Checkers": "disc", "Yacht": "die", "Four in a row": "disc", "Hold'em": "coin"}
    for title, piece in games.items():
        tab.visit().play_now(title)
        tab.play_until(f"[data-moved={piece}]")
        assert tab.errors == []
