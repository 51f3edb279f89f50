"""`gamehall check`, tried on games that are broken on purpose."""

import random
import re
import shlex
import sys
import time

import pytest

from gamehall.cli import main
from gamehall.kit import DECK, Option, Place, Refusal, Rules, events, instant, tile, way
from gamehall.testing import Position, check
from gamehall.testing.checker import examine
from gamehall.testing.problems import Kind
from gamehall.testing.trial import Trial
from tests.authors.support import GAME, gamehall, write


class Sound(Rules):
    name = "sound"
    seat_counts = (2, 3)
    options = (Option("size", 3, "", range(1, 18)), Option("wild", False, ""))

    def play(self):
        self.hand, self.pile = self.places("hand", "hand", "owner"), self.place("pile")
        deck = self.chance.shuffled(DECK)
        for hand in self.hand:
            self.move([deck.pop() for _ in range(self.settings["size"])], None, hand)
        while self.hand[-1]:
            for seat, hand in enumerate(self.hand):
                self.last = yield self.ask(seat, hand)
                self.say(f"plays {self.last}", seat)
                self.move(self.last, hand, self.pile)
                yield from self.twist() or ()
        return self.winner()

    def ask(self, seat, hand):
        return self.pick(seat, hand, hand[:2], f"Play {hand[0]}, perhaps")

    def twist(self):
        pass

    def winner(self):
        return 0


def broken(**changes):
    return type("Broken", (Sound,), {"name": "broken", **changes})


def raise_(error):
    raise error


def pauses_for_ever(self):
    while True:
        yield self.pause()


def spins(self):
    while True:
        pass


def refuses_spades(self, seat, answer):
    if "".join(answer).endswith("S"):
        raise Refusal("no spades")
    return Sound.answer(self, seat, answer)


def on_refusal(then):
    def answer(self, seat, answer):
        try:
            return Sound.answer(self, seat, answer)
        except Refusal:
            if (instead := then(self)) is None:
                raise
            return instead

    return answer


def draw_secretly(self):
    self.chance.below(2)


def unseeded(self):
    self.say(str(random.random()))


def peeks(text):
    return lambda self: self.note(text.format(*self.hand[1])) if self.hand[1] else None


def reshuffles_and_tells(self):
    self.lay(self.pile, [])
    self.lay(self.place(f"stock{self.last}", seen="none"), [self.last])
    yield self.pause()
    self.say(f"The top card is {self.last}")


class ForgetsAPause(Sound):
    name = "forgets"

    def twist(self):
        self.pause()


class ForgetsAScript(Sound):
    name = "forgets"

    def twist(self):
        self.extra_turn()

    def extra_turn(self):
        yield self.choose(0, ["again"])


@instant
def ponders(turn):
    until = time.thread_time() + 1.1 * Trial.INSTANT_SECONDS
    while time.thread_time() < until:
        pass
    return turn.prompt.pieces[0]


BROKEN = {
    Kind.DROPPED: [ForgetsAPause, ForgetsAScript],
    Kind.SLOW: [broken(robots={"a": ponders})],
    Kind.EXCEPTION: [
        broken(twist=lambda self: self.last == "QS" and 1 / 0),
        broken(twist=lambda self: len(self.seats) == 3 and 1 / 0),
        broken(twist=lambda self: self.settings["wild"] and 1 / 0),
        broken(twist=lambda self: self.settings["size"] == 17 and 1 / 0),
        broken(twist=lambda self: raise_(SystemExit())),
        broken(answer=on_refusal(lambda self: 1 / 0)),
    ],
    Kind.ENDLESS: [broken(twist=pauses_for_ever), broken(twist=spins)],
    Kind.NO_ANSWER: [
        broken(ask=lambda self, seat, hand: self.pick(seat, hand, [])),
        broken(ask=lambda self, seat, hand: self.pick(seat, hand, hand, count=18)),
        broken(ask=lambda self, seat, hand: self.choose(seat, [])),
        broken(ask=lambda self, seat, hand: self.choose(9, ["a"])),
    ],
    Kind.REFUSED: [broken(answer=refuses_spades), broken(twist=lambda self: raise_(Refusal("no")))],
    Kind.ACCEPTED: [broken(answer=on_refusal(lambda self: []))],
    Kind.CHANGED: [
        broken(answer=on_refusal(lambda self: self.note("Oops"))),
        broken(
            answer=on_refusal(draw_secretly),
            twist=lambda self: self.say(str(self.chance.below(1000))),
        ),
    ],
    Kind.DIVERGED: [broken(twist=unseeded)],
    Kind.LEAK: [
        broken(twist=peeks("Next comes {}.")),
        broken(twist=peeks("Next comes {{{}}}")),
        broken(
            ask=lambda self, seat, hand: self.pick(seat, hand, hand, f"Beat {self.hand[-1][0]}")
        ),
        broken(ask=lambda self, seat, hand: self.pick(seat, hand, hand, why=self.hand[-1][0])),
        broken(twist=reshuffles_and_tells),
    ],
    Kind.MALFORMED: [
        broken(twist=lambda self: self.move([7], None, self.pile)),
        broken(twist=lambda self: self.pile.pieces.clear()),
        broken(twist=lambda self: self.emit(events.Teams([[0], [1]]))),
        broken(ask=lambda self, seat, hand: self.pick(seat, hand, ["joker"])),
        broken(winner=lambda self: 5),
        broken(twist=lambda self: self.say("waves", 7)),
        broken(winner=lambda self: self.place("board", "grid")),
        broken(winner=lambda self: self.place("cup", "row", "owner")),
        broken(winner=lambda self: self.emit(events.Open(Place("cup", "heap")))),
    ],
    Kind.ROBOT: [
        broken(robots={"a": lambda turn: "joker"}),
        broken(robots={"a": lambda turn: 1 / 0}),
        broken(robots={"a": lambda turn: None}),
    ],
}


def test_a_sound_game_passes_at_each_seat_count_and_option():
    seen = set()
    report = examine(broken(twist=lambda self: seen.add(tuple(self.settings.values()))), games=1)
    assert (report.problems, report.games) == ({}, 10)
    for seats in 2, 3:
        assert {(seats, 1, False), (seats, 17, False), (seats, 3, True)} <= seen


@pytest.mark.parametrize(
    ("kind", "game"), [(kind, game) for kind, games in BROKEN.items() for game in games]
)
def test_a_fault_is_reported_as_its_kind_with_a_seed_that_reproduces_it(kind, game, monkeypatch):
    monkeypatch.setattr(Trial, "STEP_SECONDS", 0.5)
    monkeypatch.setattr(Trial, "MOST_STEPS", 500)
    [problem] = examine(game).problems.values()
    assert problem.kind == kind
    [again] = examine(game, fixed=problem.settings, seed=problem.seed).problems.values()
    assert (again.kind, again.moves) == (kind, problem.moves)


def test_a_line_that_lacks_its_yield_is_shown_as_it_should_be():
    with pytest.raises(AssertionError, match=r"line \d+: write `yield from self.extra_turn\(\)`"):
        check(ForgetsAScript)


def test_fixed_words_and_a_players_own_call_give_nothing_away():
    def twist(self):
        self.note(f"Seat {len(self.pile)}: whoever holds 2C, 3C or {{4C}} is lucky")
        call = yield self.choose(0, [f"Ask for {card}" for card in DECK])
        self.say(f"wants {call[-2:]}", 0)

    check(broken(twist=twist, waivers={"layout": "It is only a test"}), games=20)


def test_an_instant_robot_is_tried_in_many_games_though_there_are_no_options():
    def play(self):
        yield self.choose(0, [str(self.chance.below(8))])

    robots = {"a": instant(lambda turn: turn.prompt.choices[0].replace("7", "8"))}
    report = examine(broken(play=play, robots=robots, options=(), seat_counts=(2,)), games=30)
    assert report.problems[Kind.ROBOT].seed > 0


def test_the_reported_moves_reproduce_a_fault_in_a_test():
    game = BROKEN[Kind.EXCEPTION][0]
    problem = examine(game).problems[Kind.EXCEPTION]
    table = Position(game, problem.settings, seed=problem.seed).replay(problem.moves[:-1])
    with pytest.raises(ZeroDivisionError):
        table.replay(problem.moves[-1:])


def test_the_one_line_check_fails_a_test_with_the_authors_own_line():
    with pytest.raises(AssertionError, match=r"(?s)test_check\.py.*1 / 0.*seed: \d+.*'QS'\)\]"):
        check(BROKEN[Kind.EXCEPTION][0])


def test_a_sets_order_is_caught_in_another_process_and_the_command_given_shows_it_again(tmp_path):
    says_a_set = 'self.say("".join(set("abcdefghijklmnop")))\n        return 0'
    write(tmp_path, {"my game.py": GAME.format(name="sets").replace("return 0", says_a_set)})
    first = gamehall("check", "my game.py", "--games", 2, cwd=tmp_path)
    assert (first.returncode, first.stderr) == (1, "")
    assert "A replay differs.\n  In a new process" in first.stdout
    again = gamehall(*shlex.split(first.stdout.split("again: gamehall")[1]), cwd=tmp_path)
    assert (again.returncode, "In a new process" in again.stdout) == (1, True)


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        ("Spades --seed 3 --option spades.blind-nil=yes", 0, "spades: all is well (1 game,"),
        ("chess", 2, "there are: hearts, spades, bazaar"),
        ("spades --option moon=add", 2, "there are: seats, target, deals, bags"),
        ("spades --option bags", 2, "NAME=VALUE"),
        ("spades --games 0", 2, "at least 1"),
        ("missing.py", 2, "there is no file missing.py"),
        ("unfinished.py", 1, "unfinished.py did not load: SyntaxError"),
    ],
)
def test_the_command_exits_with_zero_only_if_all_is_well(
    words, status, said, capsys, tmp_path, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("sys.path", list(sys.path))
    write(tmp_path, {"unfinished.py": "class Game("})
    assert main(["check", *words.split()]) == status
    assert said in "".join(capsys.readouterr())


def warned(game, kind):
    report = examine(game, games=20)
    assert not report.problems
    return report.warnings[kind].detail if kind in report.warnings else None


def knocking(self):
    while (yield self.ask_number(0, range(10**6))) != 777:
        pass


def test_a_game_that_only_good_play_ends_is_finished_by_its_robot_or_waived(monkeypatch):
    monkeypatch.setattr(Trial, "RANDOM_STEPS", 50)
    monkeypatch.setattr(Trial, "MOST_STEPS", 100)
    simple = {"play": knocking, "options": (), "seat_counts": (2,)}
    with pytest.raises(AssertionError, match="give it a robot"):
        check(broken(**simple), games=2)
    check(broken(**simple, robots={"a": lambda turn: "777"}), games=2)
    assert examine(broken(**simple, waivers={"endless": "why"}), 2).waived == {"endless": "why"}


def test_a_waiver_excuses_only_the_finding_that_it_names():
    def twist(self):
        for hand in self.hand[1][:1]:
            self.note(f"Traded {hand}")
            self.note(f"Peeked at {hand}" * self.settings["wild"])

    waivers = {"leak: Traded": "an open trade", "secrecy": "so it differs"}
    [problem] = examine(broken(twist=twist, waivers=waivers)).problems.values()
    assert "Peeked" in problem.detail
    with pytest.raises(Refusal, match="cannot waive 'leaks'; there are: exception"):
        check(broken(waivers={"leaks": ""}))


def test_what_a_seat_has_seen_or_is_told_alone_or_is_scored_is_no_leak():
    def play(self):
        hand = self.places("hand", "hand", "owner")
        one, two = self.chance.shuffled(DECK)[:2]
        self.move([one, two], None, hand[0])
        self.move(one, hand[0], hand[1])
        self.say(f"Beware of {two}", to=1)
        yield self.choose(0, ["Yes"], f"Do you miss {one}?")
        self.say(f"held {one}", 1)
        self.score([0] * len(self.seats))

    check(broken(play=play), games=20, strict=True)


def scoring(tell, then=lambda self, hand: None):
    """A game that tells of a hidden card as it scores, and later asks a seat to play on."""

    def play(self):
        hand = self.place("hand", "stack", "owner", owner=0)
        self.move(self.chance.shuffled(DECK)[:2], None, hand)
        yield self.choose(0, ["Start"])
        tell(self, hand[0])
        self.score({0: 1})
        yield self.pause()
        yield self.confirm(1, "Seen")
        then(self, hand)
        yield self.choose(1, ["Play on"])

    return broken(play=play)


@pytest.mark.parametrize(
    "tell",
    [
        lambda self, card: self.say(f"has {card}", 0),
        lambda self, card: self.score({0: 2}, reasons={0: ["A pair", f"{{{card}}}"]}),
        lambda self, card: self.score({0: 2}, card),
        lambda self, card: self.chapter(card),
    ],
)
def test_a_step_that_scores_leaks_if_the_deal_goes_on(tell):
    assert list(examine(scoring(tell), games=3).problems) == [Kind.LEAK]


@pytest.mark.parametrize(
    "then",
    [
        lambda self, hand: self.show(hand, hand),
        lambda self, hand: self.lay(hand, self.chance.shuffled(DECK)),
        lambda self, hand: [self.new_deal(), self.move(DECK, None, hand)],
    ],
)
def test_a_step_that_scores_may_tell_what_is_then_shown_or_dealt_again(then):
    check(scoring(lambda self, card: self.say(f"held {card}", 0), then), games=5, strict=True)


def test_words_that_depend_on_a_secret_are_noticed_in_a_step_that_scores():
    def play(self):
        self.lay(pile := self.place("pile", "stack", "none"), self.chance.choice(["a", "b"]))
        self.say("High" if pile.top == "a" else "Low")
        self.score({0: 1})
        yield self.choose(1, ["Play on"])

    assert list(examine(broken(play=play), games=20).warnings) == [Kind.SECRECY]


class OwnMove(Sound):
    def move(self, seat):
        yield self.pause()

    def twist(self):
        self.move(self.last, self.pile, None)


class OwnScore(Sound):
    def twist(self):
        self.score = [0, 0]
        self.score({0: 1})


class OwnAnswer(Sound):
    def answer(self):
        pass


class OwnSeats(Sound):
    def twist(self):
        self.seats = [0, 1]


@pytest.mark.parametrize(
    ("game", "kind", "advice"),
    [
        (OwnMove, Kind.DROPPED, "own `move` hides the kit's"),
        (OwnMove, Kind.EXCEPTION, "own `move` hides the kit's"),
        (OwnScore, Kind.EXCEPTION, "own `score` hides the kit's"),
        (OwnAnswer, Kind.EXCEPTION, "own `answer` hides the kit's"),
        (OwnSeats, Kind.DOUBTFUL, "the kit needs `self.seats` as it is"),
    ],
)
def test_a_name_that_hides_the_kits_is_pointed_out(game, kind, advice):
    report = examine(game, seed=1)
    assert advice in (report.problems | report.warnings)[kind].detail


def test_a_way_that_presses_a_hidden_piece_by_name_is_a_leak():
    def twist(self):
        yield self.choose(0, [way("Steal", self.hand[1].piece(c)) for c in self.hand[1]] or "a")

    assert "is to press" in examine(broken(twist=twist)).problems[Kind.LEAK].detail


def test_words_that_depend_on_a_hidden_piece_are_noticed_without_its_name():
    def twist(self):
        self.note(f"{sum(card[1] == 'H' for card in self.hand[1])} hearts")

    assert "hearts" in warned(broken(twist=twist), Kind.SECRECY)
    assert warned(Sound, Kind.SECRECY) is None


@pytest.mark.parametrize("secret", [False, True])
def test_waiting_that_gives_a_role_away_is_noticed(secret):
    def play(self):
        roles = self.chance.shuffled(["wolf", *["sheep"] * (len(self.seats) - 1)])
        for place, role in zip(self.places("role", seen="owner"), roles, strict=True):
            self.lay(place, role)
        question = self.choose(roles.index("wolf"), ["Bite"])
        yield self.secretly(question) if secret else question
        yield self.pause()

    detail = warned(broken(play=play), Kind.SECRECY)
    assert detail is None if secret else "waits for seats" in detail


def equal_pieces(self):
    self.lay(board := self.place("board", "grid", columns=2), ["red", "red"])
    yield self.pick(0, board, board)


def moves_off(self):
    self.lay(board := self.place("board", "grid", columns=2), ["red", "blue"])
    self.move((yield self.pick(0, board, board)), board, None)


def no_image(self):
    self.lay(self.place("row"), tile(image="wolf.svg"))
    yield self.choose(0, "a")


def large(self):
    yield self.pick_cell(0, self.grid("board", 19, 19), ["a1"])


class Varying(Sound):
    name = "varying"

    def ask(self, seat, hand):
        return self.pick(seat, hand, hand, count=min(1, len(hand)))


@pytest.mark.parametrize(
    ("game", "kind", "words"),
    [
        (broken(play=equal_pieces), Kind.DOUBTFUL, "picks among equal pieces"),
        (broken(play=moves_off), Kind.DOUBTFUL, "shifts all the cells"),
        (broken(play=no_image), Kind.DOUBTFUL, "wolf.svg"),
        (broken(rule_book="Play to [[sise]]."), Kind.DOUBTFUL, "[[sise]]"),
        (Varying, Kind.DOUBTFUL, "always gives a tuple"),
        (broken(play=large), Kind.LAYOUT, "each is 17 px"),
    ],
)
def test_a_doubt_is_a_warning_that_fails_only_a_strict_check(game, kind, words):
    with pytest.warns(UserWarning, match=f"(?s){kind.value}.*{re.escape(words)}"):
        check(game, games=1)
    assert examine(game, seed=0).fails(strict=True)
