"""Coming back to a seat, whatever came between."""

import json
import signal

from playwright.sync_api import expect

from tests.browser.tab import PHONE
from tests.support import Server

MID_TRICK = ".felt:has(.prompt):has(.trick .piece)"


def position(tab):
    expect(tab(".prompt")).to_be_visible()
    return tab.hand(), tab.pieces(".middle"), tab(".far .count").all_inner_texts()


def test_a_reload_in_mid_trick_shows_the_same_position(tab):
    tab.start("Hearts", {"Fixed number of deals": 3})
    tab.play_until(f"{MID_TRICK}:has(.stack .piece)")
    before = position(tab)
    tab.page.reload()
    assert position(tab) == before


def test_a_second_tab_takes_the_seat_and_the_first_waits_to_be_asked(tab, new_tab):
    link = tab.start("Hearts")
    before = position(tab)
    second = new_tab(beside=tab).visit(link)
    assert position(second) == before
    tab.button("Go back to the table").click()
    assert position(tab) == before
    expect(second("h1")).to_have_text("You are not at the table")


def test_a_game_that_was_left_is_resumed_from_the_lobby(tab):
    tab.play_now("Hearts")
    before = position(tab)
    tab.link("Leave for the lobby").click()
    tab.link("Resume").click()
    assert position(tab) == before


def test_a_host_who_loses_the_network_comes_back_to_the_waiting_table(tab, new_tab):
    tab.expected.append("ERR_INTERNET_DISCONNECTED")
    link = tab.open_table("Hearts")
    tab.page.context.set_offline(True)
    expect(tab(".toast")).to_contain_text("You are offline")
    new_tab().join(link, "Bob")
    tab.page.context.set_offline(False)
    expect(tab(".list bdi")).to_have_text(["Ann", "Bob"])
    expect(tab(".toast")).to_have_count(0)


def test_play_goes_on_by_itself_after_the_server_is_killed_or_stopped(new_tab, tmp_path):
    with Server(tmp_path, "--pace", 0, "--robot", "hearts=steady") as server:
        tab = new_tab(port=server.port).visit()
        tab.expected.append("WebSocket connection")
        tab.play_now("Hearts")
        tab.play_until(MID_TRICK)
        before = position(tab)
        server.stop(signal.SIGKILL)
        expect(tab(".offline")).to_be_visible()
        server.start()
        expect(tab(".offline")).to_have_count(0)
        tab.play_until(f".near .fan .pieces:not(:has(> :nth-child({len(before[0])})))")
        assert set(tab.hand()) < set(before[0])
        server.stop()
        expect(tab(".toast.notice")).to_contain_text("restarting")
        server.start()
        expect(tab(".offline")).to_have_count(0)
        assert tab(".toast").count() == 0
        expect(tab(".talk .said-notice")).to_have_count(1)


def tamper(tab, upwards=None, downwards=None):
    """Stand between the page and the server. Either function returns true to swallow a message."""

    def relay(page):
        server = page.connect_to_server()
        if upwards:
            page.on_message(lambda text: upwards(json.loads(text), page) or server.send(text))
        if downwards:
            server.on_message(lambda text: downwards(json.loads(text)) or page.send(text))

    tab.page.route_web_socket("**/ws", relay)


def test_a_missed_step_makes_the_page_ask_for_the_view(new_tab):
    lost = []

    def lose_the_pass(message):
        if not lost and any(event["is"] == "mark" for event in message.get("events", ())):
            lost.append(message)
            return True
        return False

    tab = new_tab()
    tamper(tab, downwards=lose_the_pass)
    tab.visit().play_now("Hearts")
    tab.play_until(".felt:has(.prompt):has(.stack .piece)")
    before = position(tab)
    tab.page.reload()
    assert lost
    assert position(tab) == before


def test_a_seat_that_is_unavailable_for_now_is_asked_for_again(new_tab):
    errors = [{"type": "error", "cause": "unavailable", "reason": "not yet", "request": "resume"}]

    def refuse_once(request, page):
        if request["type"] == "resume" and errors:
            page.send(json.dumps(errors.pop()))
            return True
        return False

    tab = new_tab()
    tamper(tab, upwards=refuse_once)
    tab.visit().play_now("Hearts")
    before = position(tab)
    tab.page.reload()
    assert position(tab) == before
    assert not errors


def test_chat_outlasts_a_reload_and_what_was_missed_is_unread(tab, new_tab):
    def say(text):
        tab.page.get_by_label("Message", exact=True).fill(text)
        tab.page.keyboard.press("Enter")
        expect(tab(".talk")).to_contain_text(text)

    friend = new_tab(PHONE).join(tab.open_table("Hearts"), "Bob")
    friend.expected.append("ERR_INTERNET_DISCONNECTED")
    chat = friend.button("Chat")
    say("one")
    chat.tap()
    expect(friend(".talk .said-chat")).to_have_text(["Ann one"])
    expect(chat).to_have_attribute("data-unread", "false")
    friend.page.reload()
    expect(chat).to_have_attribute("data-unread", "false")

    friend.page.context.set_offline(True)
    expect(friend(".offline")).to_be_visible()
    say("two")
    friend.page.context.set_offline(False)
    expect(chat).to_have_attribute("data-unread", "true")
    chat.tap()
    expect(friend(".talk .said-chat")).to_have_text(["Ann one", "Ann two"])
