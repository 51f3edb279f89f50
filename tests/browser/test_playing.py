"""A game of Hearts, by pointer, touch and keyboard."""

import re
from datetime import datetime, timedelta
from hashlib import sha256

from playwright.sync_api import expect

from tests.browser.tab import PHONE

REFUSABLE = ".felt:has(.prompt):has(.illegal)"


def test_a_whole_game_against_robots_ends_in_a_result_and_can_be_played_again(tab):
    tab.play_now("Hearts")
    pinned = tab("aside .seed code").inner_text()
    tab.play_until()
    totals = [int(text) for text in tab(".result li b").all_inner_texts()]
    assert sum(totals) in (26, 78)
    assert totals == sorted(totals)
    assert sorted(map(int, tab(".sheet tfoot td").all_inner_texts())) == totals
    assert sha256(bytes.fromhex(tab(".result code").inner_text())).hexdigest() == pinned

    tab.button("Play again").click()
    expect(tab(".near .fan .piece")).to_have_count(13)
    expect(tab(".result")).to_have_count(0)
    expect(tab("aside .seed code")).not_to_have_text(pinned)


def test_on_a_phone_three_cards_are_tapped_and_passed_and_those_received_stand_out(new_tab):
    tab = new_tab(PHONE).visit()
    tab.play_now("Hearts")
    expect(tab(".prompt")).to_contain_text("Pass three cards left")
    expect(tab.page).to_have_title("● Your turn · Hearts · gamehall")
    dealt = tab.hand()
    for card in dealt[0], dealt[5], dealt[12], dealt[6]:
        tab.press(card)
    expect(tab(".toast")).to_contain_text("Pick only 3")
    tab.press(dealt[5])
    tab.press(dealt[6])
    assert tab.flaws() == []
    left = tab(".edge.left .name").inner_text()
    tab.button(f"Pass to {left}").tap()

    expect(tab(".prompt")).to_contain_text(re.compile("Lead|Play"))
    hand = tab.hand()
    assert set(dealt) - set(hand) == {dealt[0], dealt[6], dealt[12]}
    marked = tab(".near .marked").evaluate_all("all => all.map(p => p.dataset.piece)")
    assert set(marked) == set(hand) - set(dealt)
    tab.page.reload()
    expect(tab(".near .marked")).to_have_count(3)
    tab.press(tab(".legal").first.get_attribute("data-piece"))
    expect(tab(".near .marked")).to_have_count(0)


def test_on_a_phone_a_long_form_keeps_its_button_in_sight(new_tab):
    tab = new_tab(PHONE).visit()
    tab.offer("Hearts").get_by_role("button", name="New table").tap()
    expect(tab.button("Open the table")).to_be_in_viewport(ratio=1)


def test_a_refused_card_says_why_and_stays_in_the_hand(tab):
    tab.start("Hearts", {"Fixed number of deals": 5})
    tab.play_until(REFUSABLE)
    hand = tab.hand()
    tab.press(tab(".illegal").first.get_attribute("data-piece"))
    expect(tab(".toast")).to_contain_text(re.compile("must|may not|lead|first trick"))
    assert tab.hand() == hand


def test_a_double_click_plays_one_card(tab):
    tab.start("Hearts", {"Passing": "Never"})
    expect(tab(".prompt")).to_be_visible()
    tab(".legal").first.evaluate("card => { card.click(); card.click(); }")
    expect(tab(".last-trick li")).to_have_count(4)
    expect(tab(".prompt")).to_be_visible()
    assert len(tab.hand()) == 12
    expect(tab(".toast")).to_have_count(0)


def test_a_game_can_be_played_by_keyboard_alone_and_is_narrated(tab):
    keys = tab.page.keyboard
    tab.page.get_by_label("Your name").focus()
    keys.type("Ann")
    for key in "Tab", "Tab", "Enter":
        keys.press(key)
    expect(tab(".legal").first).to_be_focused()
    for key in "Space", "ArrowRight", "Space", "End", "Space":
        keys.press(key)
    expect(tab(".prompt .primary")).to_be_focused()
    keys.press("Enter")
    for held in range(13, 0, -1):
        expect(tab(".near .fan .piece")).to_have_count(held)
        expect(tab(".legal:not([aria-pressed])").first).to_be_focused()
        keys.press("Enter")
    expect(tab.button("Play again")).to_be_focused()
    told = tab.page.get_by_role("log").text_content()
    assert re.search(r"Ann plays \w+ of (clubs|diamonds|hearts|spades)", told)
    assert "takes the trick" in told


def test_a_hint_picks_the_cards_that_a_robot_would_pass(tab):
    tab.play_now("Hearts")
    tab.button("Hint").click()
    expect(tab(".hinted.picked")).to_have_count(3)
    expect(tab(".prompt .primary")).to_be_enabled()


def test_the_robots_are_of_the_level_chosen(tab):
    tab.offer("Hearts").get_by_label("Robots").select_option("easy")
    tab.play_now("Hearts")
    expect(tab(".plate[title='easy robot']")).to_have_count(3)


def test_the_turn_clock_counts_down(tab):
    tab.start("Hearts", {"Time for a move": "120 seconds"})
    clock = tab(".near").get_by_role("timer")
    expect(clock).to_have_text(re.compile(r"2:00|1:\d\d"))
    tab.page.clock.set_system_time(datetime.now() + timedelta(seconds=75))
    expect(clock).to_have_text(re.compile(r"0:\d\d"))


def test_cards_move_unless_the_player_asks_for_less_motion(new_tab):
    count = """window.flights = 0;
        const animate = Element.prototype.animate;
        Element.prototype.animate = function (...how) {
            flights++;
            return animate.apply(this, how);
        }
    """
    flights = {}
    for moving in True, False:
        tab = new_tab(moving=moving)
        tab.page.add_init_script(count)
        tab.visit().play_now("Hearts")
        tab.play_until(".last-trick")
        flights[moving] = tab.page.evaluate("flights")
        expect(tab(".ghost")).to_have_count(0)
    assert flights[True] > 52
    assert flights[False] == 0


def test_the_four_colour_deck_gives_each_suit_a_colour_and_is_remembered(tab):
    colours = """() => new Set([..."CDHS"].map((suit) =>
        getComputedStyle(document.querySelector(`.card.suit-${suit}`)).color)).size"""
    assert tab.page.evaluate(colours) == 2
    tab.button("Settings").click()
    tab.page.get_by_label("Four-colour deck").check()
    tab.page.reload()
    assert tab.page.evaluate(colours) == 4
