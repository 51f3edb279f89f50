"""Events in the page, from making one to comparing its deals."""

import csv
import re
import signal
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, suppress

import pytest
from playwright.sync_api import expect

from gamehall.client import Client
from gamehall.hall.policy import Policy
from gamehall.kit import Refusal
from gamehall.kit.robots import at_random
from tests.browser.tab import PHONE
from tests.events.support import from_exports
from tests.service.support import AdminServer

TITLE = "<b>Friday</b> {QS} & co"
BOTS = ["Bea", "Cy", "Dev", "Eli", "Fay", "Gus", "<i>Hal</i>"]
CELLS = "rows => rows.map(row => [...row.cells].map(cell => cell.textContent))"


def organiser(new_tab, server):
    tab = new_tab(port=server.port)
    tab.visit(f"{tab.url}#account").page.get_by_label("Your name").fill("Olive")
    tab.button("Become a member").click()
    expect(tab.link("My games")).to_be_visible()
    assert server.admin("organiser", "Olive")[0] == 0
    tab.link("Events").click()
    tab.link("New event").click()
    return tab


def bot(stack, server, name, event):
    client = stack.enter_context(Client(f"127.0.0.1:{server.port}"))
    client.key = client.sign_up(name)
    client.enter(event)
    return client


def play(client):
    with suppress(ConnectionError):
        client.play(at_random, patience=0)


def standings(tab):
    """By name: the place, each round's points, and the total."""
    rows = tab(".placings tbody tr").evaluate_all(CELLS)
    return {name: (int(place), rounds, float(total)) for place, name, *rounds, _, total in rows}


def test_a_duplicate_evening_outlasts_a_no_show_and_a_kill(new_tab, tmp_path):
    with ExitStack() as stack:
        pool = stack.enter_context(ThreadPoolExecutor(len(BOTS)))
        server = stack.enter_context(AdminServer(tmp_path, clocked=True))
        olive = organiser(new_tab, server)
        field = olive.page.get_by_label
        field("Title").fill(TITLE)
        olive("label:has-text('Game') select").first.select_option(label="Hearts")
        field("Deals in a game").fill("1")
        field("Between rounds").select_option(label="Until I say")
        field("Time for a move").select_option(label="300 seconds")
        olive.button("Make the event").click()
        link = field("Link to this event").input_value()

        ann = new_tab(PHONE, port=server.port).visit(link)
        expect(ann("h1")).to_have_text(TITLE)
        ann.button("Enter").click()
        ann.page.get_by_label("Your name").fill("Ann")
        ann.button("Join and enter").click()
        bots = [bot(stack, server, name, link) for name in BOTS]
        bot(stack, server, "Nemo", link).close()
        expect(olive(".names li")).to_have_count(9)
        ann.expected = olive.expected = ["WebSocket"]

        # She is fetched from the lobby, from a game of her own, and from the standings.
        ann(".brand").click()
        for number in 1, 2, 3:
            olive.button(f"Start round {number}").click()
            expect(ann(".round-time .countdown")).to_have_text(re.compile(r"(30|2\d):\d\d"))
            # Everyone sits before anyone plays, or robots might finish a game without them.
            assert all(each.next_round(link) for each in bots)
            server.advance(Policy().grace)  # Nemo does not come.
            games = [pool.submit(play, each) for each in bots]
            if number == 2:
                ann.play_until(".around .piece")
                server.stop(signal.SIGKILL)
                expect(ann(".offline")).to_be_visible()
                assert [game.result() for game in games]
                server.start()
                expect(ann(".offline")).to_be_hidden()
                games, before, bots = [], bots, []
                for old in before:
                    bots.append(each := stack.enter_context(Client(f"127.0.0.1:{server.port}")))
                    each.sign_in(old.key)
                    with suppress(Refusal):  # Their table has closed.
                        each.resume(old.token)
                        games.append(pool.submit(play, each))
            ann.play_until()
            expect(ann(".result .actions > *")).to_have_text(["Standings"])
            ann.link("Standings").click()
            assert [game.result() for game in games]
            if number == 1:
                ann(".brand").click()
                ann.button("Play now").click()
                expect(ann(".seat.near")).to_be_visible()

        for tab in ann, olive:
            expect(tab(".progress")).to_have_text("Finished")
            expect(tab(".placings td:text-is('…')")).to_have_count(0)
        shown = standings(olive)
        assert shown == standings(ann) and ann.flaws() == []

        def fetch(path):
            return olive.page.request.get(f"{olive.url}api/{path}").json()

        rows = fetch(f"events/{link.partition('=')[2]}")["standings"]["rows"]
        matches = [{row["rounds"][at]["match"] for row in rows} - {None} for at in range(3)]
        exports = [[fetch(f"games/{match}") for match in each] for each in matches]
        assert [[len({game["seed"] for game in each}), len(each)] for each in exports] == [
            [1, 3]
        ] * 3
        totals = from_exports(exports, ["Ann", "Nemo", *BOTS])
        assert {name: total for name, (*_, total) in shown.items()} == pytest.approx(
            totals, abs=0.051
        )
        assert [totals[name] for name in shown] == sorted(totals.values(), reverse=True)
        assert shown["Nemo"][1] == ["abs"] * 3 and "abs" not in shown["Ann"][1]

        with olive.page.expect_download() as saved:
            olive.link("CSV").click()
        with saved.value.path().open(encoding="utf-8-sig", newline="") as file:
            sheet = {row["name"]: float(row["total"]) for row in csv.DictReader(file)}
        assert sheet == pytest.approx(totals, abs=0.0051)

        ann.link("Compare the deals").click()
        (hers,) = [game for game in exports[2] if "Ann" in game["names"]]
        seat = hers["names"].index("Ann")
        deal = ann("section[aria-label='Deal 1']")
        expect(deal.locator(".held .card")).to_have_count(13)
        scores = [
            [
                e["points"][seat]
                for step in game["steps"]
                for e in step["events"]
                if e["is"] == "score"
            ]
            for game in exports[2]
        ]
        listed = deal.locator("tbody tr").evaluate_all(CELLS)
        assert [int(score) for _, score, *_ in listed] == sorted(each[0] for each in scores)
        held = deal.locator(".held [role=img]").evaluate_all("all => all.map(p => p.ariaLabel)")
        ann.visit(deal.get_by_role("link").last.get_attribute("href"))
        expect(ann(".near .fan .piece")).to_have_count(13)
        assert ann(".near .fan .piece").evaluate_all("all => all.map(p => p.ariaLabel)") == held
    assert "Traceback" not in server.log


def test_an_organiser_runs_an_event_before_a_room(new_tab, tmp_path, axe):
    with ExitStack() as stack:
        server = stack.enter_context(AdminServer(tmp_path, "--deal-of-the-day=hearts"))
        olive = organiser(new_tab, server)
        field = olive.page.get_by_label
        field("Title").fill(TITLE)
        olive("label:has-text('Game') select").first.select_option(label="Four in a row")
        field("Time for a move").select_option(label="300 seconds")
        field("Starts").fill("2020-01-01T20:00")
        olive.button("Make the event").click()
        expect(olive(".fault")).to_have_text("The start is in the past")
        assert axe(olive) == []
        field("Starts").fill("")
        olive.button("Make the event").click()
        link = field("Link to this event").input_value()
        olive.button("Enter").click()
        bots = [bot(stack, server, name, link) for name in BOTS[:2]]

        # The projector is hers, and must not follow her to the table.
        wall = new_tab(beside=olive, port=server.port).visit(link.replace("#event", "#projector"))
        expect(wall(".qr")).to_be_visible()
        olive.button("Start round 1").click()
        expect(olive(".prompt, .awaiting")).to_be_visible()
        expect(olive.button("Invite").or_(olive.button("Hint"))).to_have_count(0)
        expect(wall(".placings tbody tr")).to_have_count(3)
        assert all(each.next_round(link) for each in bots)

        # She is called once a round, so she can leave to run it.
        olive.link("Leave for the standings").click()
        olive.page.reload()
        olive.button("Add 5 minutes").click()
        expect(wall(".countdown")).to_have_text(re.compile(r"3[1-4]:\d\d"))
        ann = new_tab(PHONE, port=server.port)
        ann.visit(f"{ann.url}#event=daily").button("Play").click()
        ann.page.get_by_label("Your name").fill("Ann")
        ann.button("Join").click()
        ann.link("Play").click()
        assert ann.play_out() == []
        ann.link("Standings").click()
        expect(ann(".pitch")).to_contain_text("You are 1st of 1, with 50.0 points")
        ann.visit(link).link("Watch table 1").click()
        expect(ann(".round-time .countdown")).to_be_visible()
        expect(ann.link("Take a seat")).to_have_count(0)

        olive.button("Add a player").click()
        field("Member's name").fill(" ann ")
        olive.button("Add").click()
        expect(ann.page).to_have_url(re.compile("#play="))
        ann.page.reload()
        expect(ann(".seat.near")).to_contain_text("Ann")
        olive.button("Ann").click()
        olive("dialog").get_by_role("button", name="Withdraw").click()
        olive.button("Yes, withdraw").click()
        expect(ann(".panel")).to_contain_text("You have been withdrawn from the event")
        expect(ann(".panel .button")).to_have_text(["See the event", "Go to the lobby"])

        olive.button("Correct round 1").click()
        field("Points").fill("62.5")
        field("Reason").fill(TITLE)
        field("Reason").press("Enter")
        expect(wall(".corrections")).to_have_text(f"Ann, round 1: set to 62.5 by Olive. {TITLE}")
        olive.button("Close").click()
        olive.button("End the event").click()
        olive.button("Yes, end it").click()
        ann.link("See the event").click()
        expect(ann(".progress")).to_have_text("Finished")
        expect(ann(".placings [aria-current=true]")).to_contain_text("62.5*")
        assert axe(ann) == axe(wall) == ann.flaws() == []
        ann.expected = olive.expected = wall.expected = ["WebSocket"]
    assert "Traceback" not in server.log
