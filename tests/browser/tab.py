"""A browser tab, and what a player does in it."""

from pathlib import Path

from playwright.sync_api import expect

from tests.support import need

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
ON_ITS_SIDE = [{"width": 640, "height": 360}, {"width": 640, "height": 280}]
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    # Each new window would otherwise start a process to draw its address bar.
    "--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,InitialWebUI,PaintHolding",
]

# Clicks through the page's own buttons, without a round trip to Python for every card.
PLAY_ON = """(until) => {
    if (document.querySelector(until)) return true;
    const prompt = document.querySelector(".prompt");
    if (!prompt) return false;
    const any = (selector) => {
        const all = document.querySelectorAll(selector);
        return all[prompt.dataset.prompt % all.length];
    };
    const line = prompt.querySelector(".line input");
    if (line && !line.value) {
        line.value = "zebra";
        return !line.dispatchEvent(new Event("input"));
    }
    const button =
        any(".prompt .primary:enabled")
        ?? document.querySelector(".felt .legal:not(.picked)")
        ?? any(".prompt .choice");
    button?.click();
}"""

SHOWING = """(piece) => {
    const { left, right, top, height } = piece.getBoundingClientRect();
    const y = top + Math.min(30, height / 2);
    for (let x = left; x < right; x++) {
        if (piece.contains(document.elementFromPoint(x, y))) return [x + 8, y];
    }
}"""
SETTLE = """() => Promise.allSettled(
    document.getAnimations().filter((a) => a.animationName !== "linger").map((a) => a.finished)
)"""
FRAMES = "async () => { for (const _ of Array(3)) await new Promise(requestAnimationFrame) }"
FLAWS = (Path(__file__).parent / "flaws.js").read_text().rstrip().removesuffix(";")
# Plays to the end, and stops early with the flaws of a prompt that has any.
PLAY_OUT = f"""() => {{
    const id = document.querySelector(".prompt")?.dataset.prompt;
    if (id && id !== window.lastChecked) {{
        window.lastChecked = id;
        const flaws = ({FLAWS})();
        if (flaws.length) return flaws;
    }}
    return ({PLAY_ON})(".result") && [];
}}"""


def launch(playwright, whole=False):
    """The headless shell costs a quarter less than the whole browser, but has no notifications."""
    names = "chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"
    chromium = need(*names[whole:], install="apt install chromium")
    return playwright.chromium.launch(executable_path=chromium, args=FLAGS)


class Tab:
    def __init__(self, page, url):
        self.page, self.url = page, url
        self.errors = []
        #: Words of the console errors that a test brings about on purpose.
        self.expected = []
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", lambda line: line.type == "error" and self.errors.append(line.text))

    def __call__(self, selector):
        return self.page.locator(selector)

    def unexpected_errors(self):
        return [line for line in self.errors if not any(words in line for words in self.expected)]

    def visit(self, link=None):
        self.page.goto(link or self.url)
        return self

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    def link(self, name):
        return self.page.get_by_role("link", name=name, exact=True)

    def offer(self, title):
        """Choose a game, and return the part of the lobby that offers it."""
        self(f'.game:has(strong:text-is("{title}"))').click()
        return self(".hero")

    def play_now(self, title, name="Ann"):
        self.page.get_by_label("Your name").fill(name)
        self.offer(title).get_by_role("button", name="Play now").click()
        expect(self(".seat.near")).to_be_visible()

    def open_table(self, title, fields=None, name="Ann"):
        """Fill in the form, by its labels, and return the invite link."""
        self.page.get_by_label("Your name").fill(name)
        self.offer(title).get_by_role("button", name="New table").click()
        for label, value in (fields or {}).items():
            field = self("dialog label").filter(has_text=label).locator("input, select")
            if isinstance(value, bool):
                field.set_checked(value)
            elif isinstance(value, int):
                field.fill(str(value))
            else:
                field.select_option(label=value)
        self.button("Open the table").click()
        expect(self(".room")).to_be_visible()
        return self.page.url

    def start(self, title, fields=None, name="Ann"):
        """Open a table and fill it with robots."""
        link = self.open_table(title, fields, name)
        if (fields or {}).get("Players") != "1":
            self.button("Start with robots").click()
        expect(self(".seat.near")).to_be_visible()
        return link

    def join(self, link, name):
        self.visit(link).page.get_by_label("Your name").fill(name)
        self.button("Join").click()
        expect(self(".room")).to_be_visible()
        return self

    def play_until(self, selector=".result"):
        self.page.wait_for_function(PLAY_ON, arg=selector, polling=10, timeout=120_000)

    def play_out(self):
        """Play to the end, and give the flaws of the first screen that has any."""
        found = self.page.wait_for_function(PLAY_OUT, polling=10, timeout=120_000)
        return found.json_value() or self.flaws()

    def pieces(self, where, which=""):
        found = self(f"{where} .piece{which}")
        return found.evaluate_all("all => all.map(p => p.dataset.piece)")

    def hand(self):
        return self.pieces(".near .fan")

    def press(self, piece):
        """Tap or click the corner of a card that shows in a fanned hand."""
        self.touch(self(f".near [data-piece='{piece}']"))

    def point(self, target):
        self.settle()
        return target.evaluate(SHOWING)

    def touch(self, target):
        """Tap or click something where it shows, as a finger or a mouse would."""
        x, y = self.point(target)
        touch = self.page.evaluate("navigator.maxTouchPoints > 0")
        (self.page.touchscreen.tap if touch else self.page.mouse.click)(x, y)

    def drag(self, piece, onto):
        """With a finger if there is one, since a browser may take a finger's drag for scrolling."""
        start, end = self.point(piece), self.point(onto)
        if not self.page.evaluate("navigator.maxTouchPoints > 0"):
            self.page.mouse.move(*start)
            self.page.mouse.down()
            self.page.mouse.move(*end, steps=2)
            self.page.mouse.up()
            return
        screen = self.page.context.new_cdp_session(self.page)
        middle = [(a + b) / 2 for a, b in zip(start, end, strict=True)]
        for kind, points in ("Start", [start]), ("Move", [middle]), ("Move", [end]), ("End", []):
            touches = [{"x": x, "y": y} for x, y in points]
            screen.send(
                "Input.dispatchTouchEvent", {"type": f"touch{kind}", "touchPoints": touches}
            )

    def resize(self, size):
        self.page.set_viewport_size(size)
        self.page.evaluate(FRAMES)

    def settle(self):
        self.page.evaluate(SETTLE)

    def flaws(self):
        """What overlaps, lies off the screen, or is too small to press."""
        return self.page.evaluate(FLAWS)
