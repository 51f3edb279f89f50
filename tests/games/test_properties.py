"""What holds in any game, however it is played. The settings and moves are seeded."""

from collections import Counter
from random import Random

import msgspec
import pytest

from gamehall.games.hearts import Hearts, rules
from gamehall.games.spades import Spades
from gamehall.kit import DECK, View, events
from gamehall.kit.general import robots_of
from gamehall.kit.match import Match
from gamehall.kit.pieces import is_card
from gamehall.plugins import find_games
from gamehall.testing import Position, check
from tests.support import EXAMPLES

GAMES = find_games(EXAMPLES).named


def any_hearts(seed):
    random = Random(seed)
    settings = {option.name: random.choice(list(option.values)) for option in Hearts.options}
    settings |= {"seats": 3 + seed % 3, "deals": 0, "target": 50}
    return Position(Hearts, settings, seed=seed).play_on(), settings


@pytest.mark.parametrize("name", ["hearts", "spades", "bazaar", "tictactoe", "crazy_eights"])
def test_random_games_have_a_legal_move_end_and_replay_to_the_same_events(name):
    check(GAMES[name], games=30)


@pytest.mark.parametrize("seed", range(12))
def test_hearts_conserves_cards_and_points(seed):
    table, settings = any_hearts(seed)
    view, seats = View(), settings["seats"]
    for event in table.events:
        event.apply(view)
        if isinstance(event, events.Take | events.Pass | events.Score):
            lying = Counter(card for place in view.places.values() for card in place)
            assert lying == Counter(rules.DECKS[seats])
    for row in view.scores:
        assert sum(row) + 10 * settings["jack"] in (26, -26, 26 * (seats - 1))
    assert table.result.totals == tuple(map(sum, zip(*view.scores, strict=True)))
    assert max(table.result.totals) >= 50


@pytest.mark.parametrize("seed", range(10))
def test_crazy_eights_conserves_cards_through_reshuffles(seed):
    table = Position(GAMES["crazy_eights"], {"seats": 5}, seed=seed).play_on()
    assert sorted(card for place in table.view.places.values() for card in place) == sorted(DECK)


def cards_in(value):
    if isinstance(value, dict | list | tuple):
        parts = value.values() if isinstance(value, dict) else value
        return set().union(*map(cards_in, parts))
    return {value} if is_card(value) else set()


@pytest.mark.parametrize("seed", range(6))
def test_no_seat_is_told_a_card_that_it_has_not_held_or_seen_played(seed):
    table, settings = any_hearts(seed)
    for seat in 0, settings["seats"] - 1, None:
        view, known = View(), set()
        for event in table.events:
            event.apply(view)
            if isinstance(event, events.Deal):
                known = set()
            for name, place in view.places.items():
                if name == f"hand.{seat}" or name.startswith("centre"):
                    known.update(place)
            assert cards_in(msgspec.to_builtins(event.seen_by(seat, view.places))) <= known
            if isinstance(event, events.Mark | events.Score):
                assert cards_in(msgspec.to_builtins(view.seen_by(seat))) <= known


@pytest.mark.parametrize("game", [Hearts, Spades])
def test_deals_that_differ_only_in_others_cards_look_the_same_to_a_seat(game):
    def shown(seed):
        others = Random(seed).sample(DECK[13:], 39)
        table = Position(game, stacked=[[*DECK[:13], *others]])
        while len(table.prompts) > 1:
            table.answer(max(table.prompts), table[f"hand.{max(table.prompts)}"][:3])
        return msgspec.json.encode([table.turn(), table.view.seen_by(None)])

    assert shown(1) == shown(2)


def test_the_same_seed_deals_the_same_cards_whichever_robots_play():
    def deals(robot):
        table = Position(Hearts, {"deals": 2}).play_on(robots_of(Hearts)[robot])
        return [each for each in table.events if isinstance(each, events.Move) and not each.source]

    assert deals("random") == deals("steady")


def test_a_robots_seed_differs_by_seat_and_by_game():
    def seeds(seed):
        match = Match(Hearts, {}, seed)
        match.resume()
        return {match.turn(seat).seed for seat in range(4)}

    assert len(seeds(b"one") | seeds(b"two")) == 8
