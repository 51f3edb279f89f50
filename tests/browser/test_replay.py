import json

from playwright.sync_api import expect

from gamehall.kit import DECK


def test_a_finished_game_is_stepped_through_by_link_with_all_hands_shown(tab, new_tab):
    tab.start("Hearts", {"List it in the lobby": True})
    expect(tab(".prompt")).to_be_visible()
    dealt = tab.hand()
    tab.play_until()
    totals = tab(".sheet tfoot td").all_inner_texts()
    link = tab.link("Replay").get_attribute("href")

    reader = new_tab().visit()
    reader(f"a[href='{link}']").click()
    expect(reader(".felt .piece")).to_have_count(52)
    assert sorted(reader.pieces(".felt")) == sorted(DECK)
    assert reader.hand() == dealt
    reader.button("Next step").click()
    reader.page.keyboard.press("ArrowRight")
    expect(reader(".trick .piece")).to_have_attribute("data-piece", "2C")
    reader.button("Last step").click()
    expect(reader(".sheet tfoot td")).to_have_text(totals)
    reader.button("First step").click()
    assert reader.hand() == dealt

    with reader.page.expect_download() as download:
        reader.link("Download as JSON").click()
    export = json.loads(download.value.path().read_text())
    assert export["result"]["totals"] == list(map(int, totals))


def test_a_dead_replay_link_says_so(new_tab):
    tab = new_tab()
    tab.expected.append("404")
    tab.visit(f"{tab.url}#replay=nothing")
    expect(tab("main")).to_contain_text("There is no finished game with that id")
