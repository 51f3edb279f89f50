"""A word-clue game: a line of free text with the rules' own test of it, and putting in order."""

import re

from gamehall.kit import Option, Result, Rules, Script, face, name_of, tile

WORDS = """anchor apple attic balloon banjo beard bridge cactus candle castle circus cloud compass
desert dragon engine feather forest garden ghost glacier hammer harbour honey island jungle kettle
ladder lantern lemon magnet mirror monkey needle ocean orbit pepper piano pillow pirate prison
puzzle rabbit river robot rocket saddle shadow spider statue thunder ticket tiger tunnel violin
volcano wallet whale window winter wizard"""
LAID, STRUNG = 6, 3


class Threads(Rules):
    """Lead the others to three words, in the right order, with one line of clues.

    Six words lie on the table. The teller secretly gets three of them in a row, which are the
    thread, and writes a line that hints at each in turn. It may not hold a word from the table.

    Everyone else then picks three words in order. Each word in its right place scores 1 for the
    guesser. The teller scores as much as the best guesser does.

    After [[rounds]] turns each as the teller, the highest total wins. Robots only guess at random,
    so this is a game for people.
    """

    name = "threads"
    seat_counts = (4, 3, 5, 6, 7, 8)
    emblem = (tile("sun", color="yellow"), tile("sea", color="blue"))
    options = (Option("rounds", 2, "Turns each as the teller", range(1, 6)),)

    def play(self) -> Script[Result]:
        self.words = self.place("words", label="Words")
        self.threads = self.places("thread", "row", "owner")
        for number, teller in enumerate([*self.seats] * self.settings["rounds"], 1):
            self.new_deal()
            self.chapter(f"Thread {number}")
            yield from self.tell(teller)
            yield from self.guess(teller, f"Thread {number}")
            yield self.pause(4)
        return self.ranked(self.totals)

    def tell(self, teller: int) -> Script[None]:
        self.badge("Teller", teller)
        self.lay(self.words, map(tile, self.chance.shuffled(WORDS.split())[:LAID]))
        self.lay(self.threads[teller], self.chance.shuffled(self.words)[:STRUNG])
        self.note(f"{name_of(teller)} is thinking of a clue")
        text = "Hint at your three words, in order"
        clue = yield self.ask_text(teller, text, "No idea", most=60, test=self.objection)
        self.note(f"“{clue}”")

    def objection(self, clue: str) -> str:
        for word in (face(piece).big for piece in self.words):
            if re.search(rf"\b{word}", clue, re.IGNORECASE):
                return f"a clue may not hold “{word}”, which is on the table"
        return ""

    def guess(self, teller: int, title: str) -> Script[None]:
        thread, guessers = self.threads[teller], self.clockwise_from(teller)[1:]
        text = "Pick the three words, in order"
        guesses = yield [
            self.pick_order(seat, self.words, self.words, text, count=STRUNG, button="Guess")
            for seat in guessers
        ]
        points, reasons = [0] * len(self.seats), ["The teller"] * len(self.seats)
        for seat, guess in zip(guessers, guesses, strict=True):
            right = [at for at in range(STRUNG) if guess[at] == thread[at]]
            self.lay(self.threads[seat], guess)
            self.mark(self.threads[seat], at=right)
            points[seat], reasons[seat] = len(right), ", ".join(face(word).big for word in guess)
        for row in self.threads:
            self.show(row, row)
        points[teller] = max(points)
        self.score(points, title, reasons=reasons)
