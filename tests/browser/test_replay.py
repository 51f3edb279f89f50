import json
import re

from playwright.sync_api import expect

from gamehall.kit import DECK


def test_a_finished_game_is_stepped_through_by_link_with_all_hands_shown(tab, new_tab):
    tab.start("Hearts", {"List it in the lobby": True})
    expect(tab(".prompt")).to_be_visible()
    dealt, pinned = tab.hand(), tab("aside .seed code").inner_text()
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
    position = reader.page.get_by_label("Position")
    expect(position.locator(":checked")).to_have_text("Deal 1, trick 1")
    expect(reader(".sheet tfoot td")).to_have_text(totals)

    position.select_option(label="Deal 1, trick 13")
    reader.page.get_by_label("Seen by").select_option(index=2)
    expect(reader.page).to_have_url(re.compile(r"&step=\d\d+&seat=1$"))
    reader.page.reload()
    expect(position.locator(":checked")).to_have_text("Deal 1, trick 13")
    assert set(reader.pieces(".far")) == {"?"}
    assert len(reader.hand() + reader.pieces(".trick")) in (1, 2)
    expect(reader(".near .name")).not_to_have_text("Ann")
    reader.page.get_by_label("Seen by").select_option(label="All hands")
    reader(".sheet").get_by_role("button", name="Deal 1").click()
    assert reader.hand() == dealt

    reader.button("Share").click()
    expect(reader("dialog")).to_contain_text("gamehall verify")
    expect(reader.page.get_by_label("Seed hash")).to_have_value(pinned)
    reader.button("Close").click()

    with reader.page.expect_download() as download:
        reader.link("Download as JSON").click()
    export = json.loads(download.value.path().read_text())
    assert export["result"]["totals"] == list(map(int, totals))


def test_a_dead_replay_link_says_so(new_tab):
    tab = new_tab()
    tab.expected.append("404")
    tab.visit(f"{tab.url}#replay=nothing")
    expect(tab("main")).to_contain_text("There is no finished game with that id")


def test_a_review_names_a_bad_move_and_shows_the_table_before_it(tab, axe):
    tab.play_now("Tic-tac-toe")
    for marks, cell in enumerate(["a1", "b1", "c3"]):
        expect(tab(".prompt")).to_be_visible()
        expect(tab(".grid .mark-O")).to_have_count(marks)
        tab.button(f"empty {cell}").click()
    tab.visit(tab.link("Review").get_attribute("href"))
    expect(tab(".review li").first).to_contain_text("was better than")
    assert axe(tab) == []
    tab.button("Show").first.click()
    expect(tab("dialog")).to_have_count(0)
    expect(tab(".grid .mark")).to_have_count(4)
    expect(tab.page.get_by_label("Seen by")).to_have_value("0")


def test_a_chapter_that_is_a_move_is_not_counted_again(tab):
    titles = """async (title) => {
        const main = document.querySelector("script[type=module]").src;
        const { framesOf } = await import(new URL("replay/frames.js", main));
        const steps = [[null, { is: "chapter", title }], [0, { is: "pause", beats: 1 }]];
        const record = { names: ["Ann"], steps: steps.map(([seat, e]) => ({ seat, events: [e] })) };
        return framesOf(record).map((frame) => frame.title);
    }"""
    assert tab.page.evaluate(titles, "Move 9") == ["Move 9", "Move 9"]
    assert tab.page.evaluate(titles, "Round 2") == ["Round 2", "Round 2, move 1"]
