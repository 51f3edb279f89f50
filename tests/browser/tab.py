"""A browser tab, and what a player does in it."""

from playwright.sync_api import expect

DESKTOP = {"viewport": {"width": 1280, "height": 800}}
PHONE = {"viewport": {"width": 360, "height": 640}, "has_touch": True, "is_mobile": True}
FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

# Clicks through the page's own buttons, without a round trip to Python for every card.
PLAY_ON = """(until) => {
    if (document.querySelector(until)) return true;
    const prompt = document.querySelector(".prompt");
    const choices = [...document.querySelectorAll(".prompt .choice")];
    const button = prompt && (
        prompt.querySelector(".primary:enabled")
        ?? document.querySelector(".felt .legal:not(.picked)")
        ?? choices[prompt.dataset.prompt % choices.length]
    );
    button?.click();
}"""

SHOWING = """(card) => {
    const { left, right, top } = card.getBoundingClientRect();
    const y = top + 30;
    for (let x = left; x < right; x++) {
        if (card.contains(document.elementFromPoint(x, y))) {
            return [x + 8, y, navigator.maxTouchPoints > 0];
        }
    }
}"""
SETTLE = """() => Promise.allSettled(
    document.getAnimations().filter((a) => a.animationName !== "linger").map((a) => a.finished)
)"""
OVERFLOWS = """() => [...document.querySelectorAll("button, a, input, .piece, .plate")]
    .filter((each) => {
        const { left, right } = each.getBoundingClientRect();
        return left < -1 || right > document.documentElement.clientWidth + 1;
    })
    .map((each) => each.outerHTML.slice(0, 100))"""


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
        """The part of the lobby that offers a game."""
        heading = self.page.get_by_role("heading", name=title, exact=True)
        return self(".hero, .game").filter(has=heading)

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
        return self.page.get_by_label("Invite link").input_value()

    def start(self, title, fields=None, name="Ann"):
        """Open a table and fill it with robots."""
        link = self.open_table(title, fields, name)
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

    def pieces(self, selector):
        return self(f"{selector} .piece").evaluate_all("all => all.map(p => p.dataset.piece)")

    def hand(self):
        return self.pieces(".near .fan")

    def press(self, piece):
        """Tap or click the corner of a card that shows in a fanned hand."""
        self.settle()
        x, y, touch = self(f".near [data-piece='{piece}']").evaluate(SHOWING)
        (self.page.touchscreen.tap if touch else self.page.mouse.click)(x, y)

    def settle(self):
        self.page.evaluate(SETTLE)

    def overflows(self):
        return self.page.evaluate(OVERFLOWS)
