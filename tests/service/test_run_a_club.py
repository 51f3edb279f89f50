"""The guide to running a club, followed behind nginx, with the hall under a sub-path."""

import re

from playwright.sync_api import expect, sync_playwright

from tests.browser.conftest import UNPAINTED
from tests.browser.tab import PHONE, Tab, launch
from tests.service.support import admin
from tests.service.test_fronts import behind_nginx
from tests.support import ROOT

PAGE = "https://games.example.org/club/"
QUICK = '"--pace=0", "--robot=hearts=random", "--option=hearts.deals=1",'


def example(page, language):
    return re.search(rf"(?s)```{language}\n(.*?)```", (ROOT / "docs" / page).read_text())[1]


def test_a_guest_is_invited_plays_and_is_banned(tmp_path, certificate):
    in_tac = {
        '"--origin=.*': f'"--origin={PAGE.rstrip("/")}", {QUICK}',
        "(?=application =)": example("club.md", "python"),
    }
    in_conf = {r"location / \{[^}]*\}": example("operations.md", "nginx")}
    expect.set_options(timeout=60_000)
    with (
        behind_nginx(tmp_path, certificate, in_tac, in_conf) as (https, _, admin_port),
        sync_playwright() as playwright,
    ):

        def run(*words):
            status, printed = admin(admin_port, tmp_path / "gamehall-admin.key", *words)
            assert status == 0, printed
            return printed.splitlines()[-1]

        browser = launch(playwright)
        context = browser.new_context(**PHONE, ignore_https_errors=True, reduced_motion="reduce")
        context.set_default_timeout(60_000)
        context.add_init_script(UNPAINTED)
        site, fetched = f"https://localhost:{https}/club", []
        context.on("response", lambda reply: fetched.append((reply.url, reply.status)))
        tab = Tab(context.new_page(), site).visit()
        expect(tab("main")).to_contain_text("Members only")
        expect(tab("h1")).to_have_text("The Tuesday Club")
        expect(tab(".prose p")).to_have_count(2)

        link = run("invite")
        assert link.startswith(f"{PAGE}#invite=")
        tab.visit(link.replace(PAGE, f"{site}/")).page.get_by_label("Your name").fill("Ann")
        tab.button("Join").click()
        tab.offer("Hearts").get_by_role("button", name="Play now").click()
        tab.play_until()
        tab.visit(tab.link("Replay").get_attribute("href"))
        expect(tab(".replay .felt")).to_be_visible()
        assert [each for each in fetched if not each[0].startswith(site) or each[1] >= 400] == []

        run("ban", "Ann", "--reason=counting cards")
        expect(tab("main")).to_contain_text("counting cards")
