"""The page applies events as the kit and the terminal do."""

import json

from tests.support import ROOT

FOLD = """async (vectors) => {
    const main = document.querySelector("script[type=module]").src;
    const { emptyView, fold, whole } = await import(new URL("session/fold.js", main));
    return vectors.map(({ seats, events, seat, view }) =>
        [fold(emptyView(seats), events, seat), whole(view)]);
}"""


def test_the_fold_gives_the_view_of_every_test_vector(tab):
    vectors = json.loads((ROOT / "tests/kit/vectors.json").read_text())
    views = tab.page.evaluate(FOLD, vectors)
    assert vectors
    for vector, (folded, expected) in zip(vectors, views, strict=True):
        assert folded == expected, vector["name"]
