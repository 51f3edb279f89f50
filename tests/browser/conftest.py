import os
from functools import cache, partial

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.tab import DESKTOP, Tab, launch
from tests.support import EXAMPLES, ROOT, Server

PATIENCE = 60_000
PLUGINS = [f"--plugins={folder}" for folder in (*EXAMPLES, ROOT / "tests/browser/plugins")]
STEADY = [
    f"--robot={game}=steady" for game in ("hearts", "spades", "euchre", "gin", "checkers", "four")
]
QUICK = ("--pace", 0, "--option", "hearts.deals=1", *STEADY)
# Painting without a graphics card is half of a test's time. A transparent page is laid out, styled
# and pressed as any other, and only axe needs its colours.
UNPAINTED = """
    document.adoptedStyleSheets = [new CSSStyleSheet()];
    document.adoptedStyleSheets[0].replaceSync("html { opacity: 0 }");
"""
AXE = """async (within) => {
    const [unpainted] = document.adoptedStyleSheets;
    unpainted.disabled = true;
    const { violations } = await axe.run(within, { resultTypes: ["violations"], preload: false });
    unpainted.disabled = false;
    return violations;
}"""


@pytest.fixture(scope="package")
def chromium():
    expect.set_options(timeout=PATIENCE)
    with sync_playwright() as playwright:
        yield cache(partial(launch, playwright))


@pytest.fixture(scope="package")
def server(tmp_path_factory):
    with Server(tmp_path_factory.mktemp("hall"), *QUICK, *PLUGINS) as server:
        yield server
    assert "Traceback" not in server.log


@pytest.fixture
def new_tab(chromium, server):
    """Opens tabs, each in a browser of its own, and fails the test if one logs an error."""
    tabs = []

    def new_tab(device=DESKTOP, *, port=server.port, beside=None, moving=False, whole=False):
        browser, motion = chromium(whole), "no-preference" if moving else "reduce"
        context = (
            beside.page.context if beside else browser.new_context(**device, reduced_motion=motion)
        )
        context.set_default_timeout(PATIENCE)
        context.add_init_script(UNPAINTED)
        tabs.append(Tab(context.new_page(), f"http://127.0.0.1:{port}/"))
        if port != server.port:  # A test's own server stops before its tabs close.
            tabs[-1].expected.append("ERR_CONNECTION_REFUSED")
        return tabs[-1]

    yield new_tab
    for tab in tabs:
        tab.page.context.close()
    assert [error for tab in tabs for error in tab.unexpected_errors()] == []


@pytest.fixture
def seeded(server):
    """While this lasts, every game is dealt alike: see plugins/seeding.py."""
    file = server.folder / "seed"
    file.write_text("gamehall")
    yield
    file.unlink()


@pytest.fixture
def tab(new_tab):
    return new_tab().visit()


@pytest.fixture(scope="package")
def axe():
    """A function that gives axe-core's findings on a tab."""
    source = ROOT / "browser/node_modules/axe-core/axe.min.js"
    if not source.exists():
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("axe-core is not installed: npm ci --prefix browser")

    def findings(tab, within="html"):
        if not tab.page.evaluate("'axe' in window"):
            tab.page.evaluate(source.read_text())
        tab.settle()
        return [
            (violation["id"], node["html"][:120], node["failureSummary"])
            for violation in tab.page.evaluate(AXE, within)
            for node in violation["nodes"]
        ]

    return findings
