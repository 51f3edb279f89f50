"""Games that the page has never heard of."""

import re

import pytest
from playwright.sync_api import expect

from gamehall.web.assets import CLIENT
from tests.browser.tab import DESKTOP, ON_ITS_SIDE, PHONE

NAMES = (
    r"hearts|spades|bazaar|tic.?tac|crazy|euchre|\bgin\b|hold.?em|checkers|four.in|yacht"
    r"|battle|wolf|fireworks|threads|reversi"
)


def test_the_client_names_no_game():
    for path in set(CLIENT.rglob("*.*")) - set(CLIENT.rglob("*.png")):
        code = re.sub(r"SUITS = \{.*?\}", "", path.read_text())
        assert not re.search(NAMES, code, re.IGNORECASE), path


def test_spades_is_bid_and_scored_by_partnership(tab):
    tab.start("Spades", {"Points that end the game": 1})
    expect(tab(".choice")).to_have_count(14)
    tab.button("3").click()
    expect(tab(".near .note")).to_contain_text("Bid 3")
    tab.play_until()
    partner = tab(".edge.top .name").inner_text()
    expect(tab(".sheet thead th")).to_have_count(3)
    expect(tab(".result")).to_contain_text(f"Ann & {partner}")


def test_bazaar_is_played_with_pebbles_equations_and_cards(new_tab):
    tab = new_tab(PHONE).visit()
    tab.start("Bazaar", {"Players": "6", "Rounds": 8})
    expect(tab(".rosette")).to_have_count(4)
    expect(tab(".middle .tile")).to_have_count(10)
    expect(tab(".near .piece .pebble")).to_have_count(1)
    tab.button("Roll blue").tap()
    expect(tab(".near .piece .pebble")).to_have_count(2)
    # With nothing to buy, the turn ends by itself.
    expect(tab(".caption")).to_have_text("Round 2 of 8")
    assert tab.flaws() == []
    tab.play_until()
    expect(tab(".result li")).to_have_count(6)


def test_tic_tac_toe_is_played_on_a_grid(tab):
    tab.play_now("Tic-tac-toe")
    tab.button("empty a1").click()
    expect(tab(".mark-O")).to_have_count(1)
    tab(".piece:has(.mark-O)").click(force=True)
    expect(tab(".toast")).to_contain_text("taken")
    tab.button("empty b1").click()
    expect(tab(".mark-O")).to_have_count(2)
    tab.button("empty c3").click()
    expect(tab(".result h2")).to_contain_text("wins")
    assert tab.pieces(".grid") == ["X", "X", "O", "@a2", "O", "@c2", "O", "@b3", "X"]


@pytest.mark.parametrize(("seats", "dealt"), [(2, 7), (5, 5)])
def test_crazy_eights_is_played_from_a_draw_pile(new_tab, seats, dealt):
    tab = new_tab(PHONE).visit()
    tab.start("Crazy Eights", {"Players": str(seats)})
    expect(tab(".near .fan .piece")).to_have_count(dealt)
    expect(tab("[data-place=stock] .count")).to_have_text(str(51 - seats * dealt))
    assert tab.flaws() == []
    tab.play_until()
    expect(tab(".result li")).to_have_count(seats)
    expect(tab(".result .winner")).to_have_count(1)


def test_with_ten_pebbles_every_trade_is_in_view(new_tab, seeded):
    tab = new_tab(PHONE).visit()
    tab.play_now("Bazaar")
    for number in range(2, 12):
        tab.button("Roll blue").dispatch_event("click")
        next_round = tab(f'.caption:text-is("Round {number} of 30")')
        expect(next_round.or_(tab.button("End turn"))).to_be_visible()
        if not next_round.is_visible():
            tab.button("End turn").dispatch_event("click")
        expect(next_round).to_be_visible()
    expect(tab(".near .piece .pebble")).to_have_count(10)
    for size in PHONE["viewport"], ON_ITS_SIDE[0], DESKTOP["viewport"]:
        tab.resize(size)
        assert tab.flaws() == []
        for equation in tab(".middle .tile").all():
            expect(equation).to_be_in_viewport(ratio=0.9)
