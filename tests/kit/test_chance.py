"""The known answers were worked out from the specification, without the kit."""

from collections import Counter

import pytest

from gamehall.kit.chance import Chance, Stacked, new_seed, seed_hash

# printf 'gamehall\0\0\0\0\0\0\0\0' | sha256sum, and the same ending in \1
STREAM = bytes.fromhex(
    "81a3f3f862e77daa8da290cff1432c106a2a2a7e2fd34840c9fcce2977630602"
    "6503b8eacf392de0d904a371058cc53b0c71d409bd1a099ac3982851d9d71759"
)
WORDS = [int.from_bytes(STREAM[at : at + 4]) for at in range(0, len(STREAM), 4)]


def test_the_stream_is_the_hashes_of_the_seed_and_a_counter():
    chance = Chance(b"gamehall")
    assert [chance.below(2**32) for _ in WORDS] == WORDS


def test_known_rolls_of_a_die():
    chance = Chance(b"gamehall")
    assert [chance.below(6) for _ in range(10)] == [0, 0, 3, 2, 4, 4, 1, 4, 0, 2]


def test_a_choice_is_a_draw_below_the_number_of_items():
    chance = Chance(b"gamehall")
    assert "".join(chance.choice("abcdef") for _ in range(10)) == "aadceebeac"


def test_a_known_shuffle():
    assert Chance(b"gamehall").shuffled(range(10)) == [2, 6, 3, 1, 5, 4, 9, 7, 0, 8]


def test_words_that_would_bias_a_draw_are_passed_over():
    chance, limit = Chance(b"gamehall"), 3 << 30
    fair = [word for word in WORDS if word < limit]
    assert len(fair) < len(WORDS)
    assert [chance.below(limit) for _ in fair] == fair


def test_every_order_is_about_as_likely():
    chance = Chance(b"fair")
    orders = Counter(tuple(chance.shuffled("abcd")) for _ in range(12_000))
    chi_squared = sum((count - 500) ** 2 / 500 for count in orders.values())
    assert len(orders) == 24
    assert chi_squared < 49.7  # The 99.9th percentile, with 23 degrees of freedom.


@pytest.mark.parametrize("limit", [0, -1, 2**32 + 1])
def test_an_impossible_draw_is_an_error(limit):
    with pytest.raises(ValueError, match="cannot draw"):
        Chance(b"").below(limit)


def test_a_seed_is_256_fresh_bits_and_is_pinned_by_its_sha256():
    assert len(new_seed()) == 32
    assert new_seed() != new_seed()
    assert seed_hash(b"gamehall") == (
        "edb6857be0fdbc9229576016aaa0fdd87fb1472a9581b85c7d759adab7e9574a"
    )


def test_stacked_outcomes_come_first_and_then_chance_is_fair():
    chance = Stacked([5, "c", "dcba"], b"gamehall")
    assert (chance.below(6), chance.choice("abc")) == (5, "c")
    assert chance.shuffled("abcd") == list("dcba")
    assert [chance.below(6) for _ in range(4)] == [0, 0, 3, 2]


def test_an_outcome_that_cannot_happen_cannot_be_stacked():
    with pytest.raises(ValueError, match="cannot stack 6"):
        Stacked([6]).below(6)
    with pytest.raises(ValueError, match="cannot stack 'a'"):
        Stacked(["aa"]).shuffled("abc")
