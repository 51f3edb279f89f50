"""The main flows in Firefox or WebKit, which Playwright cannot drive as Debian ships them.

python -m tests.browser.engines firefox [FOLDER]     needs selenium, firefox-esr and geckodriver
xvfb-run python -m tests.browser.engines webkit      needs selenium and webkit2gtk-driver

With a folder, it leaves a picture of each game there.
"""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory

from selenium import webdriver
from selenium.webdriver.common.by import By
from selenium.webdriver.common.keys import Keys
from selenium.webdriver.support.wait import WebDriverWait

from tests.browser.conftest import PLUGINS, STEADY
from tests.browser.tab import FLAWS, FRAMES, PLAY_ON
from tests.support import Server, need

GAMES = ["Hearts", "Gin Rummy", "Hold'em", "Checkers", "Four in a row", "Yacht", "Sea Battle"]
SHORT = [f"--option={game}.deals=1" for game in ("hearts", "gin", "holdem")]
SIZES = [(500, 760), (700, 420), (1280, 800)]


def firefox():
    options = webdriver.FirefoxOptions()
    options.binary_location = need("firefox-esr", install="apt install firefox-esr")
    options.add_argument("-headless")
    program = need("geckodriver", install="micromamba install geckodriver")
    return webdriver.Firefox(options, webdriver.FirefoxService(program))


def webkit():
    program = need("WebKitWebDriver", install="apt install webkit2gtk-driver")
    return webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), webdriver.WebKitGTKService(program))


def play(driver, url, title, pictures):
    def until(script):
        return WebDriverWait(driver, 60, 0.05).until(lambda _: driver.execute_script(script))

    def find(selector):
        return until(f"return document.querySelector(`{selector}`)")

    def flaws():
        until("return !document.getAnimations().some(a => a.animationName !== 'linger')")
        return driver.execute_script(f"return (\n{FLAWS})()")

    driver.get(url)
    find(".game")
    driver.find_element(By.XPATH, f'//button[strong="{title}"]').click()
    find(".ways .primary").click()
    prompt = find(".prompt").get_attribute("data-prompt")
    driver.refresh()
    assert find(".prompt").get_attribute("data-prompt") == prompt
    for size in SIZES:
        driver.set_window_size(*size)
        driver.execute_async_script(f"setTimeout(() => ({FRAMES})().then(arguments[0]), 700)")
        found = flaws()
        if pictures:
            driver.save_screenshot(Path(pictures) / f"{title}-{size[0]}.png")
        assert found == [], (title, size, found)
    find("[aria-label=Message]").send_keys("Hello", Keys.ENTER)
    find(".said-chat")
    until(f"const play = {PLAY_ON}; for (const _ of Array(4)) if (play('.result')) return true")
    driver.get(find(".result a[href*=replay]").get_attribute("href"))
    find("[aria-label='Last step']").click()
    find(".replay [role=status]")


if __name__ == "__main__":
    engine, *folder = sys.argv[1:]
    flags = "--pace=0", *STEADY, *PLUGINS, *SHORT
    with (
        TemporaryDirectory() as home,
        Server(home, *flags) as server,
        {"firefox": firefox, "webkit": webkit}[engine]() as driver,
    ):
        for title in GAMES:
            play(driver, f"http://127.0.0.1:{server.port}/", title, folder and folder[0])
            print(f"{title}: played, with nothing overlapping", flush=True)
