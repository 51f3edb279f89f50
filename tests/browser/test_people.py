"""Muting, removing and locking, in the page."""

from playwright.sync_api import expect

from tests.browser.tab import PHONE


def say(tab, text):
    tab.page.get_by_label("Message", exact=True).fill(text)
    tab.button("Send").click()
    expect(tab(".talk")).to_contain_text(text)


def test_a_host_mutes_and_removes_someone_and_locks_them_out(new_tab, axe):
    ann = new_tab(PHONE).visit()
    link = ann.open_table("Hearts")
    bob = new_tab().join(link, "Bob")
    say(bob, "boo")
    ann.button("Chat").click()
    expect(ann(".talk")).to_contain_text("boo")
    ann.button("People").click()
    ann.button("Mute Bob").click()
    expect(ann.button("Unmute Bob")).to_be_visible()
    assert axe(ann, "dialog") == []
    say(bob, "hiss")
    bob.button("People").click()
    expect(bob("dialog")).to_contain_text("Ann is the host")
    expect(bob.button("Remove Ann")).to_have_count(0)

    ann.page.reload()
    ann.button("Chat").click()
    say(ann, "quiet at last")
    expect(ann(".said-chat")).to_have_count(1)
    ann.button("People").click()
    expect(ann.button("Unmute Bob")).to_be_visible()
    ann.page.get_by_label("Lock the table").click()
    expect(ann.page.get_by_label("Lock the table")).to_be_checked()
    ann.button("Remove Bob").click()
    ann.button("Yes, remove Bob").click()
    expect(bob("main")).to_contain_text("The host has removed you")
    bob.button("Go back to the table").click()
    expect(bob("h1")).to_have_text("This table is locked")

    ann.page.get_by_label("Lock the table").click()
    expect(bob.button("Join")).to_be_visible()
