"""From guest to member, to a second device, through a slow game and a restart, to the standings."""

import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.conftest import QUICK
from tests.browser.tab import PHONE
from tests.club.push_service import PushService
from tests.cluster.support import Cluster
from tests.support import EXAMPLES, Server, wait_for

GAMES = f"--plugins={EXAMPLES[0]}"
BOB = "<b>Bob</b>"
# A real subscription would call the browser's maker.
SUBSCRIBING = """(({ endpoint, ...keys }) => {
    const made = {
        endpoint, toJSON: () => ({ endpoint, keys }), unsubscribe: () => delete localStorage.on,
    };
    PushManager.prototype.getSubscription = async () => (localStorage.on ? made : null);
    PushManager.prototype.subscribe = async () => (localStorage.on = "yes") && made;
})(%s)"""
# Chromium may drop a notification that is asked after while it is being put up.
WATCHING = """() => {
    const show = registration.showNotification.bind(registration);
    registration.showNotification = (...what) => show(...what).then(() => (self.shown = true));
}"""
SHOWN = """async () => self.shown && (await registration.getNotifications())
    .map(({ title, body }) => [title, body])"""


@pytest.fixture
def service():
    with PushService() as service:
        yield service


def move(tab, cell):
    tab(f".legal[data-piece='@{cell}']").click()
    expect(tab(".prompt")).to_have_count(0)


def downloaded(tab, name):
    with tab.page.expect_download() as download:
        tab.link(name).click()
    return download.value.path().read_text("utf-8-sig")


def notified(tab, data):
    """Deliver a push to the tab's service worker, and give the notifications that it shows."""
    browser, updates = tab.page.context.new_cdp_session(tab.page), []
    browser.on("ServiceWorker.workerRegistrationUpdated", updates.append)
    browser.send("ServiceWorker.enable")
    [known] = wait_for(lambda: tab.settle() or updates, "the worker")[0]["registrations"]
    [worker] = tab.page.context.service_workers
    worker.evaluate(WATCHING)
    push = {"origin": tab.url, "data": json.dumps(data), "registrationId": known["registrationId"]}
    browser.send("ServiceWorker.deliverPushMessage", push)
    return wait_for(lambda: worker.evaluate(SHOWN), "the notification")


def journey(new_tab, here, there, service, look=lambda tab: None):
    """Ann's phone is at one node, and her laptop and Bob at the other. Gives those three."""
    phone = new_tab(PHONE, port=here.port, whole=True)
    laptop, bob = new_tab(port=there.port), new_tab(port=there.port)
    for tab in phone, laptop, bob:
        tab.expected += ["WebSocket connection", "net::ERR_"]  # At the restart.
    phone.page.context.grant_permissions(["notifications"])
    phone.page.add_init_script(SUBSCRIBING % json.dumps(service.subscription()))

    table = phone.visit().open_table("Tic-tac-toe", {"Time for a move": "3 days"}).partition("#")[2]
    phone.link("Leave for the lobby").tap()
    phone.button("Keep my games").tap()
    expect(phone(".ours li")).to_contain_text("3 days a move")
    phone.link("Account").tap()
    phone.page.get_by_label("when it is my turn").tap()
    expect(phone.page.get_by_label("when it is my turn")).to_be_checked()

    phone.button("Add a device").tap()
    link = phone.page.get_by_label("Link", exact=True).input_value().partition("#")[2]
    look(phone)
    laptop.visit(f"{laptop.url}#{link}").button("Add this device").click()
    expect(laptop(".page li")).to_contain_text("Waiting for 1 more player")
    expect(phone("dialog")).to_contain_text("is now signed in")
    phone.button("Close").tap()
    bob.visit(f"{bob.url}#{link}").button("Add this device").click()
    expect(bob(".fault")).to_contain_text("has been used already")
    assert link not in bob.page.url

    bob.link("Account").click()
    bob.page.get_by_label("Your name").fill("ANN")
    bob.button("Become a member").click()
    expect(bob(".fault")).to_contain_text("A member is already called")
    bob.page.get_by_label("Your name").fill(BOB)
    bob.button("Become a member").click()
    expect(bob.link("My games")).to_be_visible()
    bob.visit(f"{bob.url}#{table}").button("Join").click()
    expect(bob(".far .seal")).to_be_visible()

    [push] = wait_for(lambda: service.pushes, "a push")
    assert push["data"]["body"] == f"With {BOB}"
    phone.link("My games").tap()
    expect(phone(".yours")).to_contain_text(re.compile("with <b>Bob</b>.*2d 23h left"))
    look(phone)
    phone.link("Play").tap()
    move(phone, "a1")
    phone.link("Leave for the lobby").tap()

    for node in {here, there}:
        node.stop()
    for node in {here, there}:
        node.start()
    expect(bob(".offline")).to_have_count(0)
    move(bob, "a2")
    wait_for(lambda: len(service.pushes) == 2, "another push")
    laptop.visit(f"{laptop.url}#next")
    for tab, cell in (laptop, "b1"), (bob, "b2"), (laptop, "c1"):
        move(tab, cell)
    expect(laptop(".result h2")).to_have_text("You win!")
    assert len(service.pushes) == 2

    phone.link("My games").tap()
    expect(phone(".outcome")).to_have_text("Won")
    look(phone)
    phone.link("Standings").tap()
    expect(phone(".ranks tbody th")).to_have_text(["Ann", BOB])
    look(phone)
    return phone, laptop, bob


def test_in_one_server(new_tab, tmp_path, service, axe):
    def look(tab):
        assert tab.flaws() + axe(tab) == []

    with Server(tmp_path, *QUICK, GAMES, "--push-service", service.origin) as node:
        phone, laptop, bob = journey(new_tab, node, node, service, look)

        rows = [line.split(",") for line in downloaded(phone, "CSV").splitlines()]
        assert [row[2] for row in rows] == ["name", "Ann", BOB]
        phone.page.get_by_label("To", exact=True).fill("2001-01-01")
        expect(phone(".nothing")).to_contain_text("between these dates")
        phone.link("All time").tap()
        phone(".ranks a").first.tap()
        expect(phone(".figures dd")).to_have_text([re.compile(r"\d+"), "1", "1", "0", "0"])
        expect(phone(".chart circle")).to_have_count(1)
        look(phone)

        shown = notified(phone, service.pushes[0]["data"])
        assert shown == [["Your turn in Tic-tac-toe", f"With {BOB}"]]

        phone.link("Account").tap()
        phone.page.get_by_label("Your name").fill("Anna")
        phone.button("Rename").tap()
        expect(phone(".toast")).to_have_text("You are now Anna")
        assert json.loads(downloaded(phone, "Download"))["name"] == "Anna"
        phone.button("Revoke").tap()
        phone("dialog .danger").tap()
        expect(laptop("main")).to_contain_text("This device has been signed out")
        phone.button("Erase me").tap()
        phone("dialog input").fill("anna")
        phone.button("Erase me for good").tap()
        expect(phone.link("My games")).to_have_count(0)
        bob.visit(f"{bob.url}#standings=tictactoe")
        expect(bob(".ranks tbody th")).to_have_text([BOB])
    assert "Traceback" not in node.log


def test_across_two_nodes(new_tab, postgres, tmp_path, service, capsys):
    cluster = Cluster(tmp_path, postgres.new_database())
    try:
        nodes = cluster.start(2, GAMES, "--push-service", service.origin)
        phone, laptop, _ = journey(new_tab, *nodes, service)
        assert len({push["key"] for push in service.pushes}) == 1
        phone.link("Account").tap()
        phone.button("Revoke").tap()
        phone("dialog .danger").tap()
        expect(laptop("main")).to_contain_text("This device has been signed out")

        nodes[1].stop()
        nodes[1].flags += ["--members-only", "--title=The Den"]
        nodes[1].start()
        expect(laptop("main")).to_contain_text(re.compile("Members only.*The Den"))
        cluster.admin(nodes[1], "invite")
        laptop.visit(capsys.readouterr().out.split()[-1]).page.get_by_label("Your name").fill("Cy")
        laptop.button("Join").click()
        expect(laptop.link("My games")).to_be_visible()
        laptop.visit(f"{laptop.url}#standings=tictactoe")
        expect(laptop(".ranks tbody th")).to_have_text(["Ann", BOB])
    finally:
        cluster.close()
