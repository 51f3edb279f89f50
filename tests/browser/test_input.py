"""Presses, drags and keys make the move that was meant, and no other."""

from playwright.sync_api import expect

from tests.browser.tab import ON_ITS_SIDE, PHONE


def jumble(tab):
    tab.start("Jumble", {"Players": "3"})
    expect(tab(".prompt")).to_be_visible()
    return tab(".near .note")


def test_groups_piles_seats_and_pieces_of_two_places_are_pressed(tab):
    note = jumble(tab)
    for card in "4C", "3C", "4C", "2C":
        tab.press(card)
    expect(tab.button("Meld")).to_be_disabled()
    tab.press("4C")
    tab.button("Meld").click()
    expect(note).to_have_text("Did: Meld")
    tab.drag(tab.button("5 of clubs"), tab.button("red die 6"))
    expect(note).to_have_text("Did: Swap")
    tab.button("Stock").click()
    expect(note).to_have_text("Did: Draw")
    tab(".edge.right .cover").click()
    expect(note).to_have_text("Did: Rob 2")
    tab.button("Stop").click()
    expect(tab(".result h2")).to_have_text("Everyone loses")


def test_a_hand_is_arranged_by_drag_or_keys_without_a_move_and_stays_so(tab):
    jumble(tab)
    dealt, prompt = tab.hand(), tab(".prompt").get_attribute("data-prompt")
    tab.drag(tab.button("2 of clubs"), tab.button("5 of clubs"))
    tab.button("queen of clubs").focus()
    for _ in range(2):
        tab.page.keyboard.press("Shift+ArrowLeft")
        expect(tab.button("queen of clubs")).to_be_focused()
    arranged = ["3C", "4C", "5C", "2C", "6C", "7C", "8C", "9C", "QC", "TC", "JC"]
    assert tab.hand() == arranged
    expect(tab(".picked")).to_have_count(0)
    tab.page.reload()
    expect(tab(".prompt")).to_have_attribute("data-prompt", prompt)
    assert tab.hand() == arranged
    tab.button("Sort your hand").click()
    assert tab.hand() == dealt


def test_a_press_that_began_before_a_prompt_does_not_answer_it(tab):
    note = jumble(tab)
    sent = []
    tab.page.expose_function("sending", sent.append)
    tab.page.evaluate("""() => {
        const { send } = WebSocket.prototype;
        WebSocket.prototype.send = function (text) {
            if (text.includes("answer")) sending(text);
            send.call(this, text);
        };
    }""")
    prompt = tab(".prompt")

    def another_prompt(act):
        before = prompt.get_attribute("data-prompt")
        act()
        expect(prompt).not_to_have_attribute("data-prompt", before)

    # The browser is told the time of each press, so a slow machine cannot part a double click.
    screen = tab.page.context.new_cdp_session(tab.page)
    x, y = tab.point(tab.button("Stock"))
    start = tab.page.evaluate("Date.now() / 1000")

    def click(after):
        for kind in "mousePressed", "mouseReleased":
            event = {"type": kind, "x": x, "y": y, "button": "left", "clickCount": 1}
            screen.send("Input.dispatchMouseEvent", {**event, "timestamp": start + after})

    another_prompt(lambda: click(0))
    click(0.2)
    another_prompt(lambda: click(1))

    tab.button("Stock").focus()
    another_prompt(lambda: tab.page.keyboard.down("Enter"))
    tab.button("Stock").focus()
    tab.page.keyboard.down("Enter")
    tab.page.keyboard.up("Enter")
    tab(".edge.left .cover").click()
    expect(note).to_have_text("Did: Rob 1")
    assert len(sent) == 4


def test_a_finger_raises_a_narrow_card_before_it_plays_it(new_tab):
    tab = new_tab({**PHONE, "viewport": ON_ITS_SIDE[1]}).visit()
    tab.start("Hearts", {"Passing": "Never"})
    card = tab(".legal").first.get_attribute("data-piece")
    tab.press(card)
    expect(tab.button("Confirm")).to_be_enabled()
    assert tab.pieces(".near", ".picked") == [card]
    assert tab.flaws() == []
    tab.press(card)
    expect(tab(".near .fan .piece")).to_have_count(12)
    assert card not in tab.hand()


def test_a_route_is_played_by_keyboard_alone_and_is_narrated(tab):
    keys = tab.page.keyboard
    tab.offer("Checkers")
    keys.press("Enter")
    expect(tab.button("black disc on 12")).to_be_focused()
    for key in "ArrowRight", "Enter":
        keys.press(key)
    expect(tab.button("empty 16")).to_be_focused()
    for key in "Tab", "Enter":
        keys.press(key)
    expect(tab.page.get_by_role("log")).to_contain_text("black disc from 11 to 15")
