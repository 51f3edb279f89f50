import csv
import io
import json
import os
import re
import subprocess
import sys
from collections import Counter
from itertools import combinations

import pytest

from gamehall.arena.entrants import Entrant, enter
from gamehall.arena.fixtures import draw_up, games_a_round
from gamehall.cli import main
from gamehall.games.hearts import Hearts
from gamehall.kit import DECK
from tests.authors.support import GAME, gamehall, write

ONE_DEAL = "--option", "deals=1"
FORGER = """import gc, signal, socket
def robot(turn):
    gc.unfreeze()
    [line] = [s for s in gc.get_objects() if type(s) is socket.socket and s.fileno() > 0]
    line.sendall(%s)
    signal.pause()"""


@pytest.mark.parametrize(("entrants", "seats"), [(2, 4), (4, 4), (3, 4), (2, 3), (7, 4), (5, 2)])
def test_in_each_round_everyone_plays_the_same_deals_from_every_seat(entrants, seats):
    fixtures = list(draw_up([Entrant(str(n)) for n in range(entrants)], seats, 3, seed=1))
    assert len({fixture.seed for fixture in fixtures}) == 3
    assert len(fixtures) == 3 * games_a_round(entrants, seats)
    for seed in {fixture.seed for fixture in fixtures}:
        tables = [fixture.seats for fixture in fixtures if fixture.seed == seed]
        by_seat = [Counter(column) for column in zip(*tables, strict=True)]
        assert len(by_seat[0]) == entrants
        assert all(counts == by_seat[0] for counts in by_seat)


def test_a_class_meets_everyone_before_anyone_much_more_often():
    fixtures = draw_up([Entrant(str(n)) for n in range(16)], 4, 4, seed=1)
    tables = {(fixture.round, frozenset(fixture.seats)) for fixture in fixtures}
    met = Counter(frozenset(pair) for _, table in tables for pair in combinations(table, 2))
    assert max(met.values()) <= 2
    assert len(met) > 85  # Of 96 meetings.


@pytest.mark.parametrize(
    "words", [("hearts", "steady", *ONE_DEAL), ("spades", "steady", "--option=target=100")]
)
def test_the_better_robot_leads_whichever_way_points_count(arena, words):
    best, worst = arena(*words[:2], "random", *words[2:])["standings"]
    assert (best["entrant"], worst["entrant"]) == ("steady", "random")
    assert 0 < best["margin_low"] < best["margin"] == -worst["margin"]
    assert best["rating"] > worst["rating"]
    assert best["win_rate"] + worst["win_rate"] == pytest.approx(1)


def test_a_margin_is_points_a_deal(arena):
    played = arena("hearts", "steady", "random", "--option=hearts.deals=2", "--rounds=1")
    first, second = (game["totals"] for game in played["games"])
    theirs, ours = first[1::2] + second[::2], first[::2] + second[1::2]
    assert played["standings"][0]["margin"] == (sum(theirs) - sum(ours)) / 8


def test_a_seed_gives_the_same_games_on_any_number_of_cores(arena, tmp_path):
    (tmp_path / "dice.py").write_text(
        "from random import sample\ndef robot(t): return sample(t.prompt.pieces, t.prompt.count)"
    )
    words = "hearts", "dice.py", "random", *ONE_DEAL, "--rounds=4"
    alone, together = arena(*words), arena(*words, "--jobs=2")
    assert alone["games"] == together["games"]
    assert not alone["forfeits"]


def test_other_robots_get_the_same_deals_and_saved_games_verify(arena, tmp_path, capsys):
    deals = []
    for robot in "easy", "random":
        arena("hearts", robot, "steady", "--option=deals=3", "--rounds=1", f"--save={robot}")
        steps = json.loads((tmp_path / robot / "game-2.json").read_text())["steps"]
        events = [event for step in steps for event in step["events"]]
        deals.append([e for e in events if e["is"] == "move" and e["source"] is None])
    assert deals[0] == deals[1]
    assert len(deals[0]) == 12
    assert main(["verify", "random/game-2.json"]) == 0


def test_any_game_can_be_replayed(arena):
    words = "hearts", "random", "easy", *ONE_DEAL
    totals = arena(*words)["games"][6]["totals"]
    moves = arena(*words, "--replay=7", form="table").splitlines()
    hands = [line.partition(": ")[2].split() for line in moves if "'s hand" in line]
    assert sorted(card for hand in hands[:4] for card in hand) == sorted(DECK)
    assert len(moves) - len(hands) == 4 + 52 + 2
    assert moves[-2] == "totals: " + " ".join(map(str, totals))


@pytest.mark.parametrize(
    ("source", "fault", "detail"),
    [
        ("def robot(turn): return 'QS'", "illegal move", "pick 3, not 1"),
        ("def robot(turn): pass", "crash", "it answered None: an answer is a string"),
        ("def robot(turn): return [0, 1, 2]", "crash", "an answer is a string"),
        ("def robot(turn): return 1 / 0", "crash", "ZeroDivisionError"),
        ("import random\ndef robot(turn): random.choice([])", "crash", "(bad.py, line 2)"),
        ("def robot(turn): raise SystemExit", "crash", "SystemExit"),
        ("def robot(turn): raise KeyboardInterrupt", "crash", "KeyboardInterrupt"),
        ("def robot(turn): input()", "crash", "EOFError"),
        ("def robot(turn): bytearray(5 << 30)", "crash", "MemoryError"),
        ("def robot(turn): raise OSError('\\x1b[2J\\n\\udc80é')", "crash", r"\x1b[2J\n\udc80é"),
        ("import os\ndef robot(turn): os._exit(1)", "crash", "its process ended"),
        ("def robot(turn):\n while True: pass", "time-out", "within 0.2 s"),
        (FORGER % """b'{"answer": ["QS"]}\\n'""", "illegal move", "pick 3"),
        (FORGER % "b'nonsense\\n'", "crash", "it wrote to the arena's own line"),
        (FORGER % "b'{'", "time-out", "within 0.2 s"),
    ],
)
def test_a_fault_is_a_recorded_forfeit(arena, tmp_path, source, fault, detail):
    (tmp_path / "bad.py").write_text(source)
    clock = "--clock=0.2" if fault == "time-out" else "--clock=60"
    played = arena("hearts", "bad.py", "steady", *ONE_DEAL, "--rounds=1", clock)
    assert [(f["entrant"], f["fault"]) for f in played["forfeits"]] == [("bad.py", fault)] * 2
    assert detail in played["forfeits"][0]["detail"]
    assert [(row["win_rate"], row["forfeits"]) for row in played["standings"]] == [(1, 0), (0, 2)]


def test_the_table_gives_each_entrants_first_forfeit_with_the_rule_that_it_broke(arena, tmp_path):
    last = "turn.view.places[turn.prompt.place][-turn.prompt.count :]"
    write(tmp_path, {"last.py": f"def robot(turn): return {last}"})
    lines = arena("hearts", "last.py", "steady", *ONE_DEAL, form="table").splitlines()
    assert lines[-2] == ""
    assert re.match(
        r"last.py forfeits game 1 and \d+ more, illegal move: .*(follow|2C|club)", lines[-1]
    )


def test_a_game_that_keeps_no_score_and_prints_still_gets_a_clean_report(tmp_path):
    game = GAME.format(name="chatty").replace(
        'yield self.choose(0, ["win"])\n        return 0',
        'print("playing")\n        return (yield self.choose(0, ["a", "b"])) != "a" and 1 or 0',
    )
    write(tmp_path, {"games/chatty.py": f"print('loading')\n{game}"})
    write(tmp_path, {f"{name}.py": f"def robot(turn): return {name!r}" for name in "ab"})
    for jobs in 1, 2:
        words = "chatty", "a.py", "b.py", "--plugins=games", "--format=json", f"--jobs={jobs}"
        best, worst = json.loads(gamehall("arena", *words, cwd=tmp_path).stdout)["standings"]
        assert (best["entrant"], best["margin"], worst["margin"]) == ("a.py", 1, -1)


def test_a_game_that_failed_to_load_is_named_with_the_reason(tmp_path):
    write(tmp_path, {"mine.py": "class Game("})
    done = gamehall("arena", "mine", "random", "random", "--plugins=.", cwd=tmp_path)
    assert "mine.py did not load: SyntaxError" in done.stderr


def test_a_reader_that_stops_early_gets_no_traceback():
    reading, writing = os.pipe()
    os.close(reading)
    words = "arena", "hearts", "easy", "random", "--seed=1", "--replay=1"
    with open(writing, "wb") as pipe:
        command = [sys.executable, "-m", "gamehall", *words]
        done = subprocess.run(command, stdout=pipe, stderr=subprocess.PIPE, timeout=60)
    assert (done.returncode, done.stderr) == (141, b"")


def test_a_login_typed_twice_in_any_case_is_numbered():
    entrants = enter(Hearts, ["remote:Ann", "remote:ann"])
    assert [entrant.name for entrant in entrants] == ["Ann", "ann (2)"]


def test_names_stay_text_in_tables_and_csv(arena, tmp_path):
    name = "=[red]a,b.py:first"
    source = "\ufeffdef first(turn):\r\n    return turn.prompt.pieces[: turn.prompt.count]\r\n"
    (tmp_path / "=[red]a,b.py").write_text(source)
    words = "HEARTS", name, " Steady ", *ONE_DEAL, "--rounds=1"
    assert name in arena(*words, form="table")
    rows = csv.DictReader(io.StringIO(arena(*words, form="csv")))
    assert {row["entrant"]: row["forfeits"] for row in rows} == {f"'{name}": "0", "steady": "0"}


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        ("chess a b", "no game 'chess'"),
        ("hearts steady", "at least two entrants"),
        ("hearts steady clever", "has no robot 'clever'"),
        ("hearts steady gone.py", "there is no file gone.py"),
        ("hearts steady easy --rounds 0", "--rounds must be from 1"),
        ("hearts steady easy --clock nan", "--clock must be from"),
        ("hearts steady easy --option target", "NAME=VALUE"),
        ("hearts steady easy --option seats=9", "seats must be one of"),
        ("hearts steady easy --replay 41", "from 1 to 40"),
        ("hearts steady easy --rounds 600000", "more than 1,000,000 games"),
        ("hearts steady easy --replay 1 --report out", "no --report"),
        ("hearts steady easy --save /dev/null/games", "cannot save games in"),
        ("hearts steady easy --report /dev/null/pages", "cannot write a report in"),
    ],
)
def test_bad_input_gets_one_line(arena, words, reason):
    [line] = arena(*words.split(), status=2).splitlines()
    assert reason in line
