import pytest

from gamehall.games.bazaar import Bazaar, rules
from gamehall.games.bazaar.plan import Plan
from gamehall.games.bazaar.rules import COLORS, DONE, STAR
from gamehall.kit import Chance, Refusal
from gamehall.testing import Position
from tests.games.duels import wins


def pebbles(letters):
    return tuple(next(color for color in COLORS if color[0] == letter) for letter in letters)


EQUATIONS = "r=gb r=wwww g=yy b=yyyy y=gggg w=bbb gg=yb ww=rrr yy=bb gb=rrrr"


def position(market="rrrrr ggwyb wwwyb bbbby", rolls="", **settings):
    """Two players with a red pebble each, and the faces that the die will show."""
    stacked = []
    for equation in EQUATIONS.split():
        left, right = map(pebbles, equation.split("="))
        stacked += [len(left) - 1, len(right) - 1, *left, *right]
    stacked += pebbles(market.replace(" ", "") + "rr")
    stacked += [STAR if face == STAR else pebbles(face)[0] for face in rolls]
    return Position(Bazaar, {"seats": 2, **settings}, stacked=stacked)


def roll(table, turns):
    """Take whole turns without buying."""
    return table.play(*["Roll {red}", DONE] * turns)


def test_a_game_opens_with_ten_equations_four_cards_and_a_pebble_each():
    table = Position(Bazaar)
    assert (len(table["equations"]), len(table["market"])) == (10, 4)
    assert [len(table[f"pebbles.{seat}"]) for seat in range(3)] == [1, 1, 1]


def test_equations_differ_and_use_every_colour_twice_but_never_on_both_sides():
    for seed in range(300):
        equations = rules.draw_equations(Chance(b"%d" % seed))
        assert len({frozenset(equation) for equation in equations}) == 10
        assert all(1 <= len(side) <= 4 for equation in equations for side in equation)
        assert not any(set(left) & set(right) for left, right in equations)
        assert all(sum(color in a + b for a, b in equations) >= 2 for color in COLORS)


@pytest.mark.parametrize(
    ("card", "stars", "points"),
    [
        ("rrggb", 0, [80, 60, 50, 40, 40]),
        ("rrrgg", 1, [110, 80, 60, 50, 50]),
        ("rrrrg", 2, [150, 110, 80, 60, 60]),
        ("rrrrr", 2, [150, 110, 80, 60, 60]),
    ],
)
def test_a_card_scores_by_its_stars_and_the_pebbles_left(card, stars, points):
    assert rules.card_tile(pebbles(card)).count(STAR) == stars
    assert [rules.points(pebbles(card), left) for left in range(5)] == points


@pytest.mark.parametrize(("face", "held"), [("g", ["red", "green"]), (STAR, ["red", "blue"])])
def test_the_die_pays_its_colour_and_the_star_pays_the_one_named(face, held):
    assert position(rolls=face).play("Roll {blue}")["pebbles.0"] == held


def test_a_trade_goes_either_way_and_only_with_the_pebbles_for_it():
    table = position()
    with pytest.raises(Refusal):
        table.play("Trade {green}{blue} → {red}")
    assert table.play("Trade {red} → {green}{blue}")["pebbles.0"] == ["green", "blue"]
    roll(table.play(DONE), 1)
    assert table.play("Trade {green}{blue} → {red}")["pebbles.0"] == ["red"]


def test_a_turn_has_one_roll_or_trade_and_ends_when_its_player_says():
    table = position().play("Roll {red}")
    assert (table.prompt.seat, table.prompt.choices, table.prompt.automatic) == (0, (DONE,), True)
    assert table.play(DONE).prompt.seat == 1


def test_a_purchase_pays_scores_and_is_replaced_and_there_is_one_a_turn():
    table = roll(position("rrrrr rrrrr wwwyb bbbby", rolls="r" * 17), 16).play("Roll {red}")
    card, *others = table["market"]
    with pytest.raises(Refusal, match="you do not hold that card's pebbles"):
        table.play(others[1])
    table.play(card)
    assert (table["pebbles.0"], table.view.totals) == (["red"] * 5, (60, 0))
    assert table["market"][1:] == others
    assert table["market"][0] != card
    assert table.prompt.automatic


def test_chance_takes_the_pebbles_over_ten_when_the_turn_ends():
    table = roll(position(rolls="r" * 18), 18).play("Trade {red} → {white}{white}{white}{white}")
    assert len(table["pebbles.0"]) == 13
    assert len(table.play(DONE)["pebbles.0"]) == len(table["pebbles.1"]) == 10


def test_the_highest_total_wins_after_the_last_round_and_a_tie_is_shared():
    assert roll(position(rounds=2), 3).result is None
    assert roll(position(rounds=2), 4).result.winners == (0, 1)
    table = roll(position(rolls="r" * 8, rounds=4), 7).play("Roll {red}")
    assert table.play(table["market"][0], DONE).result.winners == (1,)


def test_the_planner_finds_a_card_three_trades_away():
    chain = [tuple(map(pebbles, pair)) for pair in [("r", "g"), ("g", "ww"), ("w", "bbbb")]]
    decoy = pebbles("r"), pebbles("yyy")
    plan = Plan(rules.trades([decoy, *chain]), [pebbles("wbbbb")], turns=2)
    assert plan.roll_or_trade(["red"]) == chain[0]


def test_the_planner_buys_the_best_card_on_its_last_turn():
    plan = Plan([], [pebbles("rrggb"), pebbles("rrrgg")], turns=0)
    assert plan.purchase(pebbles("rrrggb")) == pebbles("rrrgg")


def test_the_planner_wins_nine_in_ten_against_random_play():
    assert wins(Bazaar, ["planner", "random"], 10) >= 9
