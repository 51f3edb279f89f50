"""Yacht, from the first roll to the last box."""

from collections.abc import Sequence

from gamehall.games.yacht import rules
from gamehall.games.yacht.robot import easy, planner
from gamehall.games.yacht.rules import BONUS, BONUS_AT, BOXES, DICE, FACES, NUMBERS
from gamehall.kit import Option, Piece, Prompt, Result, Rules, Script, die, name_of, pips, way

STRAIGHTS = {"exact": "1 to 5, and 2 to 6", "any": "Any four in a row, and any five"}


class Yacht(Rules):
    """Roll five dice, keep the ones you like, and fill the twelve boxes of your score card.

    You have up to [[rolls]] rolls in a turn. After each, press the dice that you want to keep and
    roll the rest, or press an empty box to score. A die that you kept may be rolled next time.

    Every turn fills one box, with 0 if the dice do not fit it. When the cards are full, the
    highest total wins, and a tie is shared.

    | box | needs | scores |
    | Ones to Sixes | anything | the sum of the dice that show that number |
    | Full house | three of one number, and two of another | the sum of all five |
    | Four of a kind | four dice alike, or five | the sum of those four |
    | Little straight | [[straights=exact: 1 to 5 | 30]] [[straights=any: four in a row | 15]] |
    | Big straight | [[straights=exact: 2 to 6]] [[straights=any: five in a row]] | 30 |
    | Choice | anything | the sum of all five |
    | Yacht | five dice alike | 50 |

    [[bonus: Scoring 63 or more in Ones to Sixes earns a bonus of 35.]]
    """

    name = "yacht"
    seat_counts = (2, 1, 3, 4, 5, 6)
    emblem = (die(6), die(6), die(6))
    robots = {"planner": planner, "easy": easy}
    levels = {"Easy": "easy", "Hard": "planner"}
    options = (
        Option("rolls", 3, "Rolls in a turn", range(2, 6)),
        Option("straights", "exact", "Straights", STRAIGHTS),
        Option("bonus", False, "63 in Ones to Sixes earns 35 more"),
    )

    def play(self) -> Script[Result]:
        self.lay_out()
        for number in range(1, len(BOXES) + 1):
            self.chapter(f"Round {number}")
            self.note(f"Round {number} of {len(BOXES)}")
            for seat in self.clockwise_from(self.first):
                yield from self.turn(seat)
                if self.settings["bonus"]:
                    self.count_bonus(seat)
                yield self.pause()
        self.note("The score cards are full")
        return self.ranked(self.totals)

    def lay_out(self) -> None:
        self.dice = self.place("dice", slots=DICE)
        self.rolls_left = self.counter("rolls", 0, label="Rolls left")
        bonus = ["Bonus"] if self.settings["bonus"] else []
        self.rows = ["", *NUMBERS, *bonus, *BOXES[len(NUMBERS) :], "Total"]
        self.sheet = self.grid("card", 1 + len(self.seats), len(self.rows), look="sheet")
        self.cards: list[dict[str, int]] = [{} for _ in self.seats]
        for y, row in enumerate(self.rows[1:], 1):
            self.put(self.sheet, (0, y), row)
        for seat in self.seats:
            self.put(self.sheet, self.cell(seat, ""), name_of(seat))

    def cell(self, seat: int, row: str) -> tuple[int, int]:
        return seat + 1, self.rows.index(row)

    def turn(self, seat: int) -> Script[None]:
        self.roll(kept=())
        for left in reversed(range(self.settings["rolls"])):
            self.set_count(self.rolls_left, left)
            scores = rules.scores([*map(pips, self.dice)], self.settings)
            answer = yield self.ask(seat, scores)
            if answer in scores:
                self.fill(seat, answer, scores[answer], "".join(f"{{{d}}}" for d in self.dice))
                return
            self.roll(kept=answer)

    def roll(self, kept: Sequence[Piece]) -> None:
        self.lay(self.dice, kept)
        self.mark(self.dice, at=range(len(kept)))
        thrown = [die(self.chance.choice(FACES)) for _ in range(DICE - len(kept))]
        self.move(thrown, None, self.dice)

    def ask(self, seat: int, scores: dict[str, int]) -> Prompt:
        boxes = [
            way(box, self.sheet.at(self.cell(seat, box)), preview=str(points))
            for box, points in scores.items()
            if box not in self.cards[seat]
        ]
        if not self.rolls_left.value:
            return self.choose(seat, boxes, "Press a box to score")
        text = "Keep any dice and roll, or score"
        return self.pick_some(
            seat, self.dice, self.dice, text, least=0, most=DICE - 1, button="Roll", instead=boxes
        )

    def fill(self, seat: int, box: str, points: int, reason: str) -> None:
        self.cards[seat][box] = points
        self.say(f"scores {points} for {box}: {reason}", seat)
        reasons = [reason if each == seat else "" for each in self.seats]
        self.score([points * (each == seat) for each in self.seats], box, reasons=reasons)
        self.put(self.sheet, self.cell(seat, box), str(points))
        self.put(self.sheet, self.cell(seat, "Total"), str(self.totals[seat]))
        self.mark(self.sheet, at=[self.cell(seat, box)])

    def count_bonus(self, seat: int) -> None:
        so_far = sum(self.cards[seat].get(box, 0) for box in NUMBERS)
        if so_far < BONUS_AT:
            self.put(self.sheet, self.cell(seat, "Bonus"), f"{so_far}/{BONUS_AT}")
        elif "Bonus" not in self.cards[seat]:
            self.fill(seat, "Bonus", BONUS, f"{so_far} in Ones to Sixes")
