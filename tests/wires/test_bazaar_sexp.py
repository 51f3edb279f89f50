import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall.kit import Refusal
from gamehall.wires.bazaar.sexp import Reader, show


def read(*chunks):
    """The messages, and then the reason if the reader refused."""
    reader, found = Reader(), []
    try:
        for chunk in chunks:
            for message in reader.feed(chunk):
                found.append(message)
    except Refusal as refusal:
        found.append(refusal.reason)
    return found


def test_messages_may_share_a_line_or_span_several_and_need_no_line_end():
    found = read(b' "a (b"(DONE)\r\n[Trade\n (red)[Blue\tgreen]]')
    assert found == [b"a (b", ["done"], ["trade", ["red"], ["blue", "green"]]]


@pytest.mark.parametrize(
    ("data", "reason"),
    [
        (b"done", "begins with a quote or a parenthesis, not 'd'"),
        (b")", "begins with a quote or a parenthesis, not ')'"),
        (b"(done]", "] came where ) was due"),
        (b"(" * 9, "nested at most 8 deep"),
        (b'"' + b"a" * 4096, "at most 4096 bytes"),
        (b"(" + b" " * 4096, "at most 4096 bytes"),
    ],
)
def test_what_is_no_message_is_refused_without_waiting_for_its_end(data, reason):
    assert reason in read(data)[0]


def test_a_message_may_reach_the_limits_and_the_space_before_it_does_not_count():
    assert read(b" " * 9000 + b'"' + b"a" * 4094 + b'"') == [b"a" * 4094]
    assert read(b"(" * 8 + b")" * 8) == [[[[[[[[[]]]]]]]]]


TOKENS = [
    b"(",
    b"(",
    b"(",
    b")",
    b")",
    b"[",
    b"]",
    b'"',
    b" ",
    b"\n",
    b"Red",
    b"\xc3\xa9",
    b"x" * 2100,
]


@given(st.lists(st.sampled_from(TOKENS), max_size=30), st.lists(st.integers(0, 60)))
def test_any_split_of_a_stream_reads_the_same(tokens, cuts):
    data = b"(" + b"".join(tokens)
    cuts = [0, *sorted(cuts), len(data) + 60]
    assert read(*(data[a:b] for a, b in itertools.pairwise(cuts))) == read(data)
    assert read(*(data[at : at + 1] for at in range(len(data)))) == read(data)


def test_a_quote_in_a_string_cannot_end_it():
    assert read(show(["inform", b'a") (turn'])) == [["inform", b"a') (turn"]]
