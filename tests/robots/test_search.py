from itertools import count, cycle
from random import Random

import pytest
from msgspec import structs

from gamehall.games.gin.rules import points_without
from gamehall.hall.context import robot_named
from gamehall.kit import DECK, Option, Rules, cards, die, rank, search
from gamehall.kit.general import robot_of, robots_of
from gamehall.kit.interfaces import levels_of, validate
from gamehall.kit.refusal import Refusal
from gamehall.kit.robots import consult
from gamehall.kit.searching.playing import Budget
from gamehall.kit.searching.record import Record
from gamehall.kit.searching.study import study
from gamehall.kit.searching.thinking import shortcomings
from gamehall.kit.searching.worlds import Worlds
from gamehall.plugins import find_games
from gamehall.testing import Position, hands
from tests.support import EXAMPLES

GAMES = find_games(EXAMPLES).named


def searched(table, game, effort=0.2):
    [answer] = consult(robot_of(game, "search"), structs.replace(table.turn(), effort=effort))
    return answer


def after(game, answers, seed=0, **settings):
    """A game at random, at the first real choice after so many answers."""
    left = count(answers, -1)
    table = Position(game, settings, seed=seed, first=seed % 2)
    return table.play_on(until=lambda table: next(left) <= 0 and table.prompt.is_a_choice)


def imagined(game, turn, worlds=1):
    found = Worlds(game, Record(turn), Random(0), Budget(5000))
    assert found.find()
    return [found.enter(found.another()).table for _ in range(worlds)]


class Pig(Rules):
    """Its dice and its running total are kept by the script, not on the table."""

    name = "pig"

    def play(self):
        shown = self.place("die")
        for seat in cycle(self.seats):
            held = 0
            while (yield self.choose(seat, ["Roll", "Bank"] if held else ["Roll"])) == "Roll":
                self.lay(shown, die(roll := 1 + self.chance.below(6)))
                if not (held := 0 if roll == 1 else held + roll):
                    break
            self.score(held * (each == seat) for each in self.seats)
            if self.totals[seat] >= 20:
                return seat


class Rotating(Rules):
    """It counts its own deals, and the one who may take the higher card changes with each."""

    name = "rotating"
    seat_counts = (3,)
    options = (Option("deals", 6, "Deals", range(1, 1001)),)
    steps = 0

    def play(self):
        row = self.place("row")
        for number in range(self.settings["deals"]):
            self.new_deal()
            self.lay(row, self.chance.shuffled(DECK)[:2])
            card = yield self.pick(seat := number % 3, row, row)
            self.move(card, row, None)
            self.score(rank(card) * (each == seat) for each in self.seats)
        return [seat for seat in self.seats if self.totals[seat] == min(self.totals)]

    def answer(self, seat, answer):
        Rotating.steps += 1
        return super().answer(seat, answer)


class Rowing(Rules):
    """Both must pull at once, and both then win."""

    name = "rowing"

    def play(self):
        strokes = yield [self.choose(seat, ["Rest", "Pull", "Sing"]) for seat in self.seats]
        return self.shared(won=strokes == ["Pull", "Pull"])


class Cipher(Rules):
    """What it shows cannot be traced to what it drew."""

    name = "cipher"

    def play(self):
        self.score([self.chance.below(10**9) * 7 % 10**9, 0])
        for seat in [0, 1] * 5:
            self.say((yield self.choose(seat, ["This", "That"])), seat)


class Diary(Rules):
    name = "diary"

    def play(self):
        self.say((yield self.ask_text(0, "Write", "Nothing")))


@pytest.mark.parametrize(
    ("name", "answers"),
    [
        *[(name, 200) for name in ("hearts", "spades", "euchre")],
        *[(name, 30) for name in ("bazaar", "gin", "yacht", "checkers", "reversi", "threads")],
        *[(name, 9) for name in ("holdem", "four", "crazy_eights", "werewolf")],
    ],
)
def test_an_imagined_game_looks_the_same_from_the_seat(name, answers):
    settings = {"target": 100} if name == "euchre" else {}
    turn = after(GAMES[name], answers // (4 if name == "spades" else 1), 1, **settings).turn()
    for table in imagined(GAMES[name], turn, 3):
        view = table.view.seen_by(turn.seat)
        assert {n: p.pieces for n, p in view.places.items()} == {
            n: p.pieces for n, p in turn.view.places.items()
        }
        assert (view.totals, view.counters) == (turn.view.totals, turn.view.counters)


@pytest.mark.parametrize("seed", [0, 1, 3, 4, 5])
def test_a_game_is_imagined_from_a_pack_with_equal_cards_that_are_played_unseen(seed):
    turn = after(GAMES["fireworks"], 4, seed, seats=2).turn()
    [table] = imagined(GAMES["fireworks"], turn, 1)
    seen = table.view.seen_by(turn.seat).places
    assert all(seen[name].pieces == place.pieces for name, place in turn.view.places.items())


def test_a_piece_of_an_imagined_game_never_turns_up_in_a_real_one():
    class Twins(Rules):
        name = "twins"

        def play(self):
            hands = self.places("twin", "hand", "owner")
            self.move(self.chance.shuffled(["1", "1", "2", "2"])[0], None, hands[1])
            yield self.choose(0, ["This", "That"])

    imagined(Twins, Position(Twins, stacked=[["1"]]).turn(), 10)
    assert type(Position(Twins, stacked=[["2"]])["twin.1"][0]) is str


def test_imagined_hands_vary_and_never_hold_a_suit_that_was_not_followed():
    stacked = [hands("2C 3C", "2D 3D 4D 5D 6D 7D 8D 9D TD JD QD KD AD", "AC KC", "4C 5C")]
    table = Position(GAMES["hearts"], {"passing": "none"}, stacked=stacked)
    turn = table.play("2C", "2D", "AC", "4C").turn()
    held = [table.view.places["hand.1"].pieces for table in imagined(GAMES["hearts"], turn, 30)]
    assert not any(card.endswith("C") for hand in held for card in hand)
    assert len(set(map(tuple, held))) > 10


def test_games_that_differ_only_in_hidden_things_get_the_same_answer():
    hearts, own = GAMES["hearts"], hands("", "", "", "")[:13]
    rest, found = [card for card in DECK if card not in own], []
    for others in rest, rest[::-1]:
        turn = structs.replace(Position(hearts, stacked=[own + others]).turn(), effort=0.3)
        found.append(list(search.playing(hearts).valuation(turn).worths.items()))
    assert found[0] == found[1] != []


@pytest.mark.parametrize(
    ("cells", "safe"),
    [("a1", "b2"), ("b2", "a1 a3 c1 c3"), ("c2", "a2 b2 c1 c3"), ("a1 b2 c3", "a2 b1 b3 c2")],
)
def test_it_avoids_the_traps_of_tic_tac_toe(cells, safe):
    table = Position(GAMES["tictactoe"]).play(*(f"@{cell}" for cell in cells.split()))
    assert searched(table, GAMES["tictactoe"], 1)[1:] in safe.split()


@pytest.mark.parametrize(("columns", "answer"), [("121212", "1"), ("17171", "1")])
def test_it_makes_four_in_a_row_and_stops_one(columns, answer):
    assert searched(Position(GAMES["four"]).play(*columns), GAMES["four"], 0.5) == answer


@pytest.mark.parametrize(("rolls", "answer"), [([5, 5, 5, 3], "Bank"), ([1], "Roll")])
def test_it_follows_dice_into_what_only_the_script_keeps(rolls, answer):
    table = Position(Pig, stacked=rolls).play(*["Roll"] * len(rolls))
    assert searched(table, Pig, 1) == answer


@pytest.mark.parametrize("seed", range(3))
def test_where_random_play_seldom_scores_it_goes_by_a_counter_that_foretells_the_score(seed):
    table = Position(GAMES["gin"], seed=seed).play("Take")
    left = points_without(table[f"hand.{table.prompt.seat}"])
    discards = [left[choice[-2:]] for choice in table.prompt.choices]
    assert left[searched(table, GAMES["gin"])[-2:]] == min(discards) < max(discards)


@pytest.mark.parametrize("deal", [1, 2, 3, 300])
def test_it_learns_that_points_are_bad_and_finds_whose_deal_it_is(deal):
    table = Position(Rotating, {"deals": 999}, stacked=[cards("KC 3D")] * deal)
    assert searched(table.play(*["KC"] * (deal - 1)), Rotating) == "3D"


def test_its_work_falls_with_its_effort_and_does_not_grow_with_the_game():
    def steps(answers, effort):
        table = after(Rotating, answers, deals=999)
        searched(table, Rotating, 0)  # The game is studied once.
        Rotating.steps = 0
        searched(table, Rotating, effort)
        return Rotating.steps

    assert 3 * steps(500, 0.05) < steps(500, 0.2) < 3 * steps(5, 0.2)


def test_it_plays_for_a_shared_result_at_a_simultaneous_prompt():
    assert searched(Position(Rowing).answer(0, "Rest"), Rowing) == "Pull"


def test_where_it_can_imagine_nothing_it_still_answers_and_check_says_so(monkeypatch):
    monkeypatch.setattr("gamehall.kit.searching.thinking.SECONDS", 0.02)
    assert searched(Position(Cipher), Cipher) in ("This", "That")
    assert searched(Position(Diary), Diary) == "Nothing"
    assert "cannot be searched: in 6 of 6 turns" in next(shortcomings(Cipher))
    assert "cannot be searched or trained" in next(shortcomings(Diary))
    assert list(shortcomings(Pig)) == []


def test_rules_that_fail_in_an_imagined_game_still_get_an_answer():
    class Brittle(Rules):
        name = "brittle"

        def play(self):
            self.score([1 // int((yield self.choose(0, ["0", "1"]))), 0])

    assert searched(Position(Brittle), Brittle) in ("0", "1")


def test_it_is_the_default_where_a_game_lists_no_robot():
    assert list(robots_of(Pig)) == ["search", "random"]
    assert levels_of(Pig, "search") == {"Easy": "random", "Normal": "search"}


def test_the_operators_default_is_always_among_the_levels():
    assert levels_of(GAMES["hearts"], "random") == {
        "Random": "random", "Easy": "easy", "Medium": "steady", "Hard": "expert",
    }  # fmt: skip


def test_a_robot_may_be_named_by_its_level():
    assert robot_named(GAMES["hearts"], " HARD ") == "expert"


def test_a_level_must_name_a_robot():
    class Wrong(Pig):
        name = "wrong"
        levels = {"Hard": "expert"}

    with pytest.raises(Refusal, match=r"levels must map words to .*: search, random"):
        validate(Wrong)


def test_the_study_of_rules_that_are_slower_than_they_look_stops_in_time(monkeypatch):
    class Slow(Rules):
        name = "slow"

        def play(self):
            for seat in cycle(self.seats):
                yield self.choose(seat, ["a", "b"])
                spent.append(0.01)

    spent = []
    monkeypatch.setattr("time.process_time", lambda: sum(spent))
    assert study(Slow, 2).has_choices
    assert 3 < sum(spent) < 5
