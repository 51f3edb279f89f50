import pytest

from gamehall.games.gin import Gin, rules
from gamehall.games.gin.robot import expert, steady
from gamehall.kit import DECK, Refusal, cards
from gamehall.testing import Position, hands
from tests.games.duels import wins

NINE_MELDED = "2C 3C 4C 7D 7H 7S 9S TS JS"


def dealt(first, second="", up="KH", stock="KD", **settings):
    """Seat 0 is to take the upcard or pass."""
    deck = [card for card in DECK if card not in cards(up + stock)]
    stacked = [*hands(first, second, deck=deck, size=10), *cards(up + stock)]
    return Position(Gin, {"deals": 1} | settings, stacked=[stacked])


def drawn(*hands, **more):
    return dealt(*hands, **more).play("Pass", "Pass", "Draw")


@pytest.mark.parametrize(
    ("hand", "points"),
    [
        pytest.param("AC 5D TH JS KC", 36, id="aces count 1 and pictures 10"),
        pytest.param("AC 2C 3C", 0, id="an ace is low"),
        pytest.param("QC KC AC", 21, id="an ace is not high"),
        pytest.param("5C 6D 7C", 18, id="a run is of one suit"),
        pytest.param("7C 7D 7H 8H 9H", 14, id="a card is in one meld, the better"),
        pytest.param("7C 7D 7S 7H 8H 9H", 0, id="a set of four spares a card for a run"),
    ],
)
def test_deadwood(hand, points):
    assert rules.best(cards(hand)).points == points


def test_a_hand_is_arranged_and_counted_for_its_owner_alone():
    table = dealt(f"{NINE_MELDED} 5H")
    mine, theirs = table.view.seen_by(0), table.view.seen_by(1)
    groups = [" ".join(group) for group in mine.places["hand.0"].groups]
    assert groups == ["2C 3C 4C", "7D 7H 7S", "9S TS JS", "5H"]
    assert mine.counters["deadwood.0"].value == 5
    assert not theirs.places["hand.0"].groups
    assert "deadwood.0" not in theirs.counters


def test_the_first_upcard_is_offered_to_each_and_then_the_stock_must_be_drawn():
    table, asked = dealt(""), []
    for _ in range(3):
        asked.append((table.prompt.seat, table.prompt.choices))
        table.play(table.prompt.choices[-1])
    assert asked == [(0, ("Take", "Pass")), (1, ("Take", "Pass")), (0, ("Draw",))]


def test_once_the_upcard_is_taken_play_is_as_usual():
    assert dealt("2C").play("Take", "Discard 2C").prompt.choices == ("Draw", "Take")


def test_a_card_that_was_just_taken_may_not_be_discarded_but_one_drawn_may():
    with pytest.raises(Refusal):
        dealt("").play("Take", "Discard KH")
    assert drawn("").play("Discard KD")["discards"] == ["KH", "KD"]


@pytest.mark.parametrize(
    ("loose", "settings", "may"),
    [
        ("8H 2D", {}, True),
        ("8H 3D", {}, False),
        ("4H AD", {"knock": "oklahoma", "up": "5S"}, True),
        ("4H 2D", {"knock": "oklahoma", "up": "5S"}, False),
        ("6C AD", {"knock": "oklahoma", "up": "AS"}, False),
        ("6C AD", {"knock": "gin"}, False),
        ("6C 7C", {"knock": "gin"}, True),
    ],
)
def test_a_knock_needs_little_enough_deadwood(loose, settings, may):
    table = drawn(f"2C 3C 4C 5C 9S TS JS QS {loose}", **settings)
    assert ("Knock KD" in table.prompt.choices) == may


@pytest.mark.parametrize(
    ("last", "rival", "score"),
    [
        pytest.param("5H", "2D 3D 4D QC QD QH 9H 8C AH AS", (14, 0), id="the difference"),
        pytest.param("5H", "2D 3D 4D QC QD QH 7C 9H AH AS", (6, 0), id="a lay-off on a set"),
        pytest.param("5H", "2D 3D 4D QC QD QH 5C 6C 9H AH", (5, 0), id="two lay-offs on a run"),
        pytest.param("5H", "2D 3D 4D 5D 6D QC QD QH AH AS", (0, 28), id="an undercut"),
        pytest.param("5H", "2D 3D 4D 5D 6D QC QD QH 4H AS", (0, 25), id="equal is an undercut"),
        pytest.param(
            "5H", "2D 3D 4D 5D 6D QC QD QH QS KS", (0, 30), id="a set is split to lay off"
        ),
        pytest.param("5C", "2D 3D 4D QC QD QH 7C 9H AH AS", (43, 0), id="no lay-off on gin"),
        pytest.param("5C", "2D 3D 4D 5D 6D QC QD QH QS 8D", (33, 0), id="gin"),
    ],
)
def test_a_knock_scores(last, rival, score):
    assert drawn(f"{NINE_MELDED} {last}", rival).play("Knock KD").view.totals == score


def test_gin_is_not_undercut_and_the_bonuses_can_be_set():
    assert rules.deal_score(0, 0, {"gin_bonus": 20})[:2] == (False, 20)
    assert rules.deal_score(5, 3, {"undercut_bonus": 10})[:2] == (True, 12)


def test_a_knock_shows_both_hands_and_says_why_it_scored():
    table = drawn(f"{NINE_MELDED} 5H", "2D 3D 4D QC QD QH 7C 9H AH AS").play("Knock KD")
    places = table.view.seen_by(None).places
    assert [places[f"shown{seat}"].groups[-1] for seat in (0, 1)] == [("5H",), ("AH", "AS", "9H")]
    assert "{7C}" in table.view.notes[1]
    assert table.view.score_notes[0].reasons == ("Knocked with 5 against 11", "")


def test_nobody_scores_when_two_cards_are_left_and_the_deal_alternates():
    def never_knock(turn):
        return turn.prompt.choices[-1 if len(turn.prompt.choices) > 2 else 0]

    table = drawn("", deals=2).play_on(never_knock, until=lambda table: len(table["stock"]) == 2)
    assert not table.view.scores
    table.play(table.prompt.choices[-1])
    assert (table.view.scores, table.prompt.seat) == ([(0, 0)], 1)


@pytest.mark.parametrize(("target", "over"), [(14, True), (15, False)])
def test_the_game_ends_at_the_target(target, over):
    table = drawn(f"{NINE_MELDED} 5H", "2D 3D 4D QC QD QH 9H 8C AH AS", deals=0, target=target)
    assert bool(table.play("Knock KD").result) == over


def test_players_who_always_give_the_first_answer_finish_a_game():
    assert max(Position(Gin).play_on(lambda turn: turn.prompt.default).result.totals) >= 100


@pytest.mark.parametrize(("up", "answer"), [("9H", "Take"), ("QS", "Pass")])
def test_the_robot_takes_a_card_that_melds(up, answer):
    assert steady(dealt("9C 9D 2C 4D 6H 8S JC KS AH 3S", up=up).turn()) == answer


def test_the_robot_keeps_a_pair_and_throws_a_lone_picture():
    assert steady(drawn("TC TH 2C 3C 4C 5D 6D 8S 8H AH").turn()) == "Discard KD"


@pytest.mark.parametrize(
    ("last", "stock", "answer"), [("5H", 30, "Knock"), ("5H", 20, "Discard"), ("5C", 20, "Knock")]
)
def test_the_expert_knocks_early_and_then_waits_for_gin(last, stock, answer):
    turn = drawn(f"{NINE_MELDED} {last}").turn()
    del turn.view.places["stock"].pieces[stock:]
    assert expert(turn) == f"{answer} KD"


@pytest.mark.parametrize("pair", ["expert easy", "easy random"])
def test_each_level_beats_the_one_below(pair):
    assert wins(Gin, pair.split(), 4) == 4
