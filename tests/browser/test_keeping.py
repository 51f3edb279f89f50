"""Nothing is lost: not a game, a link, a draft or a piece of news."""

from datetime import datetime, timedelta

import pytest
from playwright.sync_api import expect

from tests.browser.tab import ON_ITS_SIDE, PHONE
from tests.support import Server


def test_a_finished_private_game_is_found_again_by_the_lobby_and_its_link(tab, axe):
    link = tab.start("Jumble")
    tab.button("Stop").click()
    replay = tab.link("Replay").get_attribute("href")
    tab.link("Lobby").click()
    expect(tab(".ours li")).to_contain_text(["Jumble: Everyone loses"])
    expect(tab.link("Replay")).to_have_attribute("href", replay)
    assert axe(tab, ".ours") == []
    tab.visit(link)
    expect(tab(f"a[href='{replay}']")).to_be_visible()


def test_going_back_keeps_a_waiting_room_and_the_lobby_lists_all_our_tables(tab, new_tab):
    links = []
    for title in "Jumble", "Checkers", "Euchre", "Spades":
        links.append(tab.open_table(title))
        tab.page.go_back()
        expect(tab(".ours li").first).to_contain_text("Waiting for players")
    tab.button("Show all 4").click()
    expect(tab.link("Resume")).to_have_count(4)

    friend = new_tab().join(links[0], "Bob")
    expect(friend("main h2")).to_have_text("Waiting for Ann")
    tab.link("Resume").last.click()
    expect(friend(".waiting-for")).to_have_text("Waiting for Ann")
    # The stand-in and the friend finish without us.
    tab.link("Leave for the lobby").click()
    expect(friend(".result")).to_be_visible()
    tab.page.reload()
    tab.button("Show all 4").click()
    expect(tab.link("Resume")).to_have_count(3)
    expect(tab(".ours").get_by_role("link", name="Replay")).to_have_count(1)

    tab.link("Resume").first.click()
    tab.button("Give up my seat").click()
    tab.button("Show all 3").click()
    expect(tab.link("Resume")).to_have_count(2)


def test_an_invitation_names_the_options_the_clock_and_a_partner(tab, new_tab):
    fields = {"Points that end": 250, "Time for a move": "60 seconds", "List it": True}
    tab.open_table("Spades", fields, name="Hostess")
    friend = new_tab(PHONE).visit()
    friend("li").filter(has_text="Hostess").get_by_role("button", name="Join").tap()
    expect(friend(".terms > .facts dd")).to_have_text(["60 seconds", "250"])
    friend.page.get_by_label("Your name").fill("Bob")
    friend("li").filter(has_text="with Hostess").get_by_role("button").tap()
    expect(tab(".list li").nth(2)).to_contain_text("with you")
    expect(tab(".terms > .facts dd")).to_have_text(["60 seconds", "250"])
    tab.button("Start with robots").click()
    expect(tab(".far").filter(has_text="Bob")).to_contain_text("Partner")

    friend.button("Rules").tap()
    expect(friend(".prose")).to_contain_text("250")


def test_a_spectator_takes_the_seat_of_a_robot(tab, new_tab):
    friend = new_tab().visit(tab.start("Jumble").replace("#table", "#watch"))
    friend.link("Take a seat").click()
    friend.button("Take over").click()
    expect(tab(".far .name")).to_contain_text("Guest")


def test_a_draft_outlasts_the_panel_and_a_refusal_and_is_never_cut(new_tab):
    tab = new_tab(PHONE).visit()
    tab.start("Jumble")
    field = tab.page.get_by_label("Message", exact=True)
    tab.button("Chat").tap()
    field.fill("x" * 510)
    field.press("Enter")
    expect(tab(".excess")).to_contain_text("Too long by 10")
    tab.button("Close").tap()
    tab.button("Chat").tap()
    expect(field).to_have_value("x" * 510)

    field.fill("too soon")
    tab.button("Send").evaluate("""(send) => {
        for (let each = 0; each < 40; each++) document.querySelector(".sounds .chip").click();
        send.click();
    }""")
    expect(tab("dialog .toast")).to_be_visible()
    expect(field).to_have_value("too soon")


def test_a_time_out_names_the_card_and_the_clock_shows_over_a_dialog(new_tab, tmp_path):
    flags = "--pace", 1, "--turn-clock", 600, "--robot", "hearts=easy"
    with Server(tmp_path, *flags, "--option", "hearts.passing=none", clocked=True) as server:
        tab = new_tab(PHONE, port=server.port).visit()
        tab.open_table("Hearts")
        tab.button("Rules").tap()
        tab(".gathering .primary").dispatch_event("click")
        server.advance_until(tab("dialog").get_by_role("timer").is_visible, "our turn")
        tab.page.clock.set_system_time(datetime.now() + timedelta(seconds=600))
        server.advance(600)
        toast = tab("dialog .toast")
        expect(toast).to_contain_text("Your time ran out, so a robot played")
        expect(toast.locator(".inline")).to_have_count(1)

        tab.button("Close").tap()
        server.advance_until(tab(".prompt").is_visible, "our turn")
        server.advance(600)
        expect(tab(".dock")).to_contain_text("A robot is playing for you")
        tab.button("I'm back").click()
        server.advance_until(tab(".prompt").is_visible, "our turn")


@pytest.mark.parametrize("size", ON_ITS_SIDE, ids=["360", "280"])
def test_on_its_side_a_phone_shows_every_bid_and_our_own(new_tab, seeded, size):
    tab = new_tab({**PHONE, "viewport": size}).visit()
    tab.play_now("Spades")
    for bid in "Nil", "13":
        expect(tab.button(bid)).to_be_in_viewport(ratio=1)
    assert tab.flaws() == []
    tab.button("4").tap()
    expect(tab(".near .note").get_by_text("Bid 4")).to_be_in_viewport(ratio=1)
    expect(tab(".near .legal").first).to_be_visible()
    assert tab.flaws() == []


def test_the_first_load_is_under_100_kb(tab):
    expect(tab(".game").first).to_be_visible()
    sizes = tab.page.evaluate("performance.getEntries().map(each => each.encodedBodySize ?? 0)")
    assert 50_000 < sum(sizes) < 100_000
