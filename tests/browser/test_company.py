"""Several people at one table."""

import re
import socket

from playwright.sync_api import expect

from tests.browser.tab import PHONE

MARKUP = '<img src=x onerror="document.title=1"> {QS}'


class Classic:
    """A client of the 1997 protocol."""

    def __init__(self, port, table, name):
        self.socket = socket.create_connection(("127.0.0.1", port), timeout=60)
        self.stream = self.socket.makefile("rb")
        self.send(f"1{name}", f"Game-Table: {table}\r\n")

    def send(self, body, headers=""):
        head = f"POST /gamehandler HTTP/1.0\r\n{headers}Content-Length: {len(body)}\r\n\r\n"
        self.socket.sendall((head + body).encode())

    def until(self, pattern):
        while True:
            head = b"".join(iter(lambda: self.stream.readline().strip(), b""))
            body = self.stream.read(int(re.search(rb"Content-Length: (\d+)", head)[1])).decode()
            if found := re.fullmatch(pattern, body):
                return found

    def close(self):
        self.stream.close()
        self.socket.close()


def test_a_friend_comes_by_invite_link_to_sit_beside_a_classic_client(tab, new_tab, server):
    link = tab.open_table("Hearts")
    friend = new_tab(PHONE).join(link, "Bob")
    classic = Classic(server.port, link.partition("#table=")[2], "Cy")
    expect(tab(".list bdi")).to_have_text(["Ann", "Bob", "Cy"])
    tab.button("Add a robot").click()

    passed = re.findall("..", classic.until("B3HU13(.*)")[1])[:3]
    classic.until("C3L")
    classic.send("2" + "".join(passed))
    expect(tab(".prompt")).to_be_visible()
    expect(tab.button("Hint")).to_have_count(0)
    dealt = tab.hand()
    tab.play_until(".waiting-for")
    expect(tab(".waiting-for")).to_have_text("Waiting for Bob")
    friend.play_until(".near .marked")
    assert set(dealt[:3]) <= set(friend.hand())
    assert not set(passed) & set(re.findall("..", classic.until("B3HU13(.*)")[1]))

    classic.send("5Hello from 1997")
    expect(tab(".talk")).to_contain_text("Cy Hello from 1997")
    classic.close()
    expect(tab(".edge.top .absent")).to_have_text("away")


def test_a_spectator_from_the_lobby_sees_only_what_is_public(tab, new_tab):
    tab.start("Hearts", {"List it in the lobby": True, "Passing": "Never"}, name="Watched")
    expect(tab(".prompt")).to_be_visible()
    spectator = new_tab().visit()
    spectator("li").filter(has_text="Watched").get_by_role("link", name="Watch").click()
    expect(spectator(".waiting-for")).to_have_text("Waiting for Watched")
    assert spectator.hand() == ["?"] * 13
    expect(spectator(".felt button, .chat input")).to_have_count(0)
    expect(tab(".bar .detail")).to_contain_text("1 watching")

    card = tab(".legal").first.get_attribute("data-piece")
    tab.press(card)
    expect(spectator(f".last-trick use[href='#card-{card}']")).to_have_count(1)
    assert spectator.hand() == ["?"] * 12


def test_a_spectator_can_join_a_table_that_is_waiting(tab, new_tab):
    friend = new_tab().visit(tab.open_table("Tic-tac-toe"))
    friend.link("Watch").click()
    friend.link("Join").click()
    friend.button("Sit here").click()
    expect(tab(".far .name")).to_contain_text("Guest")


def test_a_newcomer_takes_over_a_robot_and_a_name_in_use_is_refused(tab, new_tab):
    link = tab.start("Hearts")
    friend = new_tab().visit(link)
    friend.page.get_by_label("Your name").fill("Ann")
    friend.button("Take over").nth(1).click()
    expect(friend(".toast")).to_contain_text("Ann")
    friend.page.get_by_label("Your name").fill("Bob")
    friend.button("Take over").nth(1).click()
    expect(tab(".edge.top .name")).to_have_text("Bob")
    expect(friend(".near .fan .piece")).to_have_count(13)
    assert not set(friend.hand()) & {"?", *tab.hand()}


def play_out(tab, friend):
    """A game of tic-tac-toe that the friend wins."""
    for player, cell in zip([tab, friend] * 3, ["a1", "a2", "b1", "b2", "a3", "c2"], strict=True):
        player(f".legal[data-piece='@{cell}']").click()
    expect(tab(".result h2")).to_have_text("Bob wins")


def test_a_friend_who_leaves_stays_in_the_result_and_a_robot_can_take_the_seat(tab, new_tab):
    friend = new_tab().join(tab.open_table("Tic-tac-toe"), "Bob")
    play_out(tab, friend)
    friend.link("Lobby").click()
    expect(tab(".far .avatar.empty")).to_be_visible()
    expect(tab(".result h2")).to_have_text("Bob wins")
    tab.button("Play again").click()
    expect(tab("main h2")).to_have_text("Waiting for 1 more")
    tab.button("Start with robots").click()
    expect(tab(".far .avatar.robot")).to_be_visible()
    expect(tab(".prompt")).to_be_visible()


def test_a_wish_to_play_again_is_shown_and_need_not_wait_for_a_closed_tab(tab, new_tab):
    friend = new_tab().join(tab.open_table("Tic-tac-toe"), "Bob")
    play_out(tab, friend)
    tab.button("Play again").click()
    expect(tab(".result")).to_contain_text("Waiting for Bob")
    expect(friend(".result")).to_contain_text("Ann would like to play again")
    friend.page.close()
    tab.button("Start with robots").click()
    expect(tab(".prompt")).to_be_visible()


def test_a_result_keeps_its_names_for_one_who_sits_down_after_it(tab, new_tab):
    link = tab.open_table("Tic-tac-toe")
    friend = new_tab().join(link, "Bob")
    play_out(tab, friend)
    friend.link("Lobby").click()
    expect(tab(".far .avatar.empty")).to_be_visible()
    friend.join(link, "Cy")
    tab.page.reload()
    expect(tab(".result h2")).to_have_text("Bob wins")


def test_a_friend_who_dawdles_can_be_hurried_in_a_game_and_after_it(tab, new_tab):
    friend = new_tab().join(tab.open_table("Jumble"), "Bob")
    friend.page.clock.install()
    tab.button("Draw").click()
    expect(friend(".far .note")).to_have_text("Did: Draw")
    expect(friend.button("Hurry up")).to_have_count(0)
    friend.page.clock.fast_forward(31_000)
    friend.button("Hurry up").click()
    expect(tab(".near").get_by_role("timer")).to_be_visible()
    expect(friend(".far").get_by_role("timer")).to_be_visible()

    tab.button("Stop").click()
    tab.button("Play again").click()
    tab.button("Start without them").click()
    expect(friend(".result")).to_contain_text(re.compile(r"starts in\s*(1:00|0:\d\d)"))
    friend.button("Play again").click()
    expect(tab.button("Stop")).to_be_visible()


def test_a_team_chat_reaches_the_team_alone(tab, new_tab):
    link = tab.open_table("Jumble", {"Players": "3"})
    rival, ally = new_tab().join(link, "Bob"), new_tab().join(link, "Cy")
    for audience, text in ("Evens", "psst"), ("Everyone", "hello"):
        tab.button(audience).click()
        tab.page.get_by_label("Message", exact=True).fill(text)
        tab.page.keyboard.press("Enter")
    expect(ally(".talk li")).to_have_text(["Evens Ann psst", "Ann hello"])
    expect(rival(".talk li")).to_have_text(["Ann hello"])
    expect(rival.button("Evens")).to_have_count(0)


def test_a_link_that_friends_cannot_open_says_so(tab):
    link = tab.open_table("Hearts")
    expect(tab.page.get_by_label("Invite link")).to_have_value(link)
    expect(tab(".panel")).to_contain_text("works only on this computer")


def test_markup_in_names_and_chat_stays_text(tab, new_tab):
    friend = new_tab().join(tab.open_table("Tic-tac-toe"), "<b>{red}</b>")
    friend.page.get_by_label("Message", exact=True).fill(MARKUP)
    friend.page.keyboard.press("Enter")
    expect(tab(".talk li")).to_have_text(f"<b>{{red}}</b> {MARKUP}")
    expect(tab(".far .name")).to_have_text("<b>{red}</b>")
    expect(tab("img, b, .pebble, .inline")).to_have_count(0)


def test_a_sound_is_played_unless_muted(tab):
    tab.play_now("Tic-tac-toe")
    fetched = []
    tab.page.on("request", lambda request: fetched.append(request.url.rpartition("/")[2]))
    tab.button("Mute").click()
    tab.button("Chime").click()
    expect(tab(".talk")).to_contain_text("Chime")
    tab.button("Mute").click()
    with tab.page.expect_response("**/sounds/*"):
        tab.button("Knock").click()
    assert set(fetched) == {"sound2.wav"}


def test_a_dead_invite_link_says_so_and_offers_the_lobby(new_tab):
    tab = new_tab()
    tab.visit(f"{tab.url}#table=nosuchtable")
    expect(tab("h1")).to_have_text("This table is gone")
    tab.link("Go to the lobby").click()
    expect(tab.button("Play now").first).to_be_visible()


def test_on_a_phone_new_chat_is_flagged_and_opens_at_its_latest_line(tab, new_tab):
    friend = new_tab(PHONE).join(tab.open_table("Hearts"), "Bob")
    for text in "many words " * 45, "more words " * 45, "the last":
        tab.page.get_by_label("Message", exact=True).fill(text)
        tab.page.keyboard.press("Enter")
        expect(tab(".talk")).to_contain_text(text.strip())
    expect(friend.button("Chat")).to_have_attribute("data-unread", "true")
    friend.button("Chat").tap()
    expect(friend(".talk li").filter(has_text="the last")).to_be_in_viewport()
