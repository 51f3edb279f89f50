"""A board of linked points, and a seat that scores alone."""

from playwright.sync_api import expect


def test_links_are_drawn_moves_are_told_and_scores_share_a_row(tab):
    tab.play_now("Points")
    expect(tab("[data-place=board] .links path").first).to_have_attribute(
        "d", "M2.5 1.5L0.5 1.5M0.5 1.5L1.5 0.5"
    )
    expect(tab("[data-place=goban] .links path")).to_have_attribute(
        "d", "M0.5 0.5L0.5 1.5M0.5 0.5L1.5 0.5"
    )
    tab.touch(tab("[data-place=board] [data-at='4']"))
    expect(tab.page.get_by_text("point is not joined")).to_be_visible()
    log = tab("[role=log][aria-label='What happens']")
    tab.touch(tab("[data-place=board] [data-at='2']"))
    expect(log).to_contain_text("white disc from a to b")
    expect(log).not_to_contain_text("taken")
    tab.page.mouse.click(1, 200)  # Or the next press could pass for half of a double one.
    tab.touch(tab("[data-place=board] [data-at='2']"))
    expect(log).to_contain_text("white disc taken from b")
    expect(tab(".sheet tbody tr:not(.reasons) > *")).to_have_text(["Play", "5"])
    expect(tab(".sheet .reasons li")).to_have_text(["A step", "A man", "The last"])
    tab.touch(tab("[data-place=goban] [data-at='0']"))
    expect(tab("[data-place=goban] .picked")).to_have_count(1)  # Not its whole column.
