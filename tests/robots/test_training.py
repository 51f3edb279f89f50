import json
import signal
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from msgspec import structs

from gamehall.cli import main
from gamehall.kit import Refusal, trained
from gamehall.kit.interfaces import options_of
from gamehall.kit.learned.features import Features, Vocabulary
from gamehall.kit.learned.mind import FORMAT, About, Mind, load
from gamehall.kit.learned.network import consider, gradients, untrained
from gamehall.kit.learned.sight import Eye
from gamehall.kit.options import settle
from gamehall.kit.robots import consult
from gamehall.plugins import find_games, games_in
from gamehall.robots.training.learning import Learner
from gamehall.robots.training.pupil import Course, Pupil, survey
from gamehall.testing import Position
from tests.support import EXAMPLES

GAMES = find_games(EXAMPLES).named
GREED = """
from gamehall.kit import DECK, Rules, rank, trained

class Greed(Rules):
    name = "greed"
    robots = {"trained": trained("greed.npz", beside=__file__)}

    def play(self):
        hands, deck = self.places("hand", "hand", "owner"), self.chance.shuffled(DECK)
        for seat, hand in enumerate(hands):
            self.move(deck[4 * seat : 4 * seat + 4], None, hand)
        kept = yield [self.pick(seat, hand, hand, count=2) for seat, hand in enumerate(hands)]
        self.score(sum(map(rank, cards)) for cards in kept)
        return self.ranked(self.totals)
"""


@pytest.fixture(scope="module")
def greed(tmp_path_factory):
    """A game's file, and beside it a network that has had a few lessons."""
    path = tmp_path_factory.mktemp("greed") / "greed.py"
    path.write_text(GREED)
    game = games_in(path).named["greed"]
    settings = settle(options_of(game), {})
    words, scale = survey(game, settings)
    pupil = Pupil(game, Course("greed", path, [], settings, "random"), words, scale)
    learner = Learner(untrained(Features(words).widths))
    for seed in range(6):
        pupil.practise(learner, dict(learner.weights), 0, 1, seed)
    Mind(About(FORMAT, "greed", 1, words), learner.weights).save(path.with_suffix(".npz"))
    return path


def sights(game, answers=40):
    """Pairs of what a seat makes of its own turn, and of the whole table."""
    table, random = Position(game), Random(0)
    for _ in range(answers):
        if table.result:
            return
        turn = table.turn()
        eye = Eye(turn.seat, len(turn.view.totals))
        eye.hear(turn.events, turn.view)
        yield [deepcopy(eye.look(view, turn.prompt, [])) for view in (turn.view, table.view)]
        table.play(turn.prompt.sample(random))


def test_what_is_learned_beats_random_in_the_arena(greed, capsys):
    file, folder = str(greed.with_suffix(".npz")), str(greed.parent)
    words = "--plugins", folder, "--rounds", "40", "--seed", "1", "--jobs", "1", "--format", "json"
    assert main(["arena", "greed", file, "random", *words]) == 0
    best = json.loads(capsys.readouterr().out)["standings"][0]
    assert best["entrant"] == file
    assert best["margin_low"] > 2  # The best that can be done is about 4.


@pytest.mark.parametrize("name", GAMES)
def test_a_network_heeds_only_what_its_seat_sees_and_answers_legally(name):
    own, whole = zip(*sights(GAMES[name], 12), strict=True)
    assert own == whole
    words = Vocabulary.of(own)
    mind = Mind(About(FORMAT, name, 1, words), untrained(Features(words).widths))
    table = Position(GAMES[name], seed=1)
    for _ in range(5):
        table.play(consult(mind.answer, table.turn()))


def test_the_gradients_are_those_of_the_network():
    seen = [own for own, _ in sights(GAMES["hearts"], 8)]
    features, rng = Features(Vocabulary.of(seen)), np.random.default_rng(0)
    rows = features.rows(seen)
    weights = {name: rng.normal(0, 0.1, w.shape) for name, w in untrained(features.widths).items()}
    out = rng.normal(size=(len(rows.options), 2))
    found = gradients(weights, rows, consider(weights, rows), out)

    def loss(weights):
        return (consider(weights, rows).second @ weights["out"] * out).sum()

    for name, each in weights.items():
        nudge = rng.normal(0, 1e-7, each.shape)
        change = loss({**weights, name: each + nudge}) - loss(weights)
        assert change == pytest.approx((found[name] * nudge).sum(), rel=1e-3)


def test_an_interrupted_run_keeps_its_best_network_and_can_go_on(greed, tmp_path, capsys):
    out = tmp_path / "new.npz"
    words = ["train", str(greed), "--out", str(out), "--jobs", "2"]
    command = [sys.executable, "-m", "gamehall", *words, "--minutes", "0.5"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as run:
        assert any("points a game" in line for line in run.stdout)
        run.send_signal(signal.SIGINT)
        assert "holds the best so far" in run.stdout.read()
    assert run.returncode == 130
    before = out.read_bytes()
    assert main(words) == 2
    assert f"go on with --from {out}" in capsys.readouterr().err
    assert main([*words[:-1], "1", "--from", str(out), "--minutes", "0.001"]) == 0
    assert "100%" in capsys.readouterr().out
    assert out.read_bytes() != before


def damaged(mind, path):
    mind.save(path)
    path.write_bytes(path.read_bytes()[:-200])


def pickled(mind, path):
    np.savez(path, about=np.array([print], object))


def not_numbers(mind, path):
    Mind(mind.about, {name: each * np.nan for name, each in mind.weights.items()}).save(path)


def about(**changes):
    return lambda mind, path: replace(mind, about=structs.replace(mind.about, **changes)).save(path)


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (lambda mind, path: None, "there is no file .*bad.npz"),
        (lambda mind, path: path.write_text("hello"), "bad.npz is damaged"),
        (damaged, "bad.npz is damaged"),
        (pickled, "bad.npz is damaged"),
        (not_numbers, "bad.npz is damaged"),
        (about(format=0), "not written by this release"),
        (about(game="hearts"), "bad.npz plays 'hearts', not greed"),
        (about(rules_version=2), "bad.npz plays version 2 of greed, which is now at 1"),
    ],
)
def test_a_wrong_file_is_refused_by_name(greed, tmp_path, write, reason):
    game = games_in(greed).named["greed"]
    write(load(greed.with_suffix(".npz"), "greed", 1), tmp_path / "bad.npz")
    with pytest.raises(Refusal, match=reason):
        trained(tmp_path / "bad.npz").playing(game)(Position(game).turn())


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("four --out a.txt", "must end in .npz"),
        ("four --out nowhere/a.npz", "there is no folder nowhere"),
        ("four --out a.npz --minutes nan", "--minutes must be above 0"),
        ("four --out a.npz --against nobody", "four has no robot 'nobody'"),
        ("four --out a.npz --from b.npz", "there is no file b.npz"),
        ("diary.py --out a.npz", "diary cannot be trained: no prompt lists answers"),
    ],
)
def test_a_run_that_cannot_work_is_refused(words, reason, tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "diary.py").write_text("from tests.robots.test_search import Diary")
    assert main(["train", *words.split()]) == 2
    assert reason in capsys.readouterr().err
