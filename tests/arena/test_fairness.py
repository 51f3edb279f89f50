"""What a student might try, and what a teacher needs when a robot is broken."""

import csv
import io
import json
import socket
from pathlib import Path

from gamehall.arena import fence
from gamehall.arena.entrants import Entrant
from gamehall.arena.fixtures import Outcome, Terms, draw_up
from gamehall.arena.local import play_all
from gamehall.arena.saving import Saver
from gamehall.arena.standings import Results
from gamehall.cli import main
from gamehall.games.hearts import Hearts
from gamehall.kit import Result
from tests.authors.support import gamehall, write

ONE_DEAL = "--option=deals=1"
LOWEST = "def robot(turn): return turn.prompt.pieces[: turn.prompt.count]\n"
QUITTER = """
def robot(turn):
    trick = turn.view.last_trick
    if trick and trick.taker == turn.seat and "QS" in trick.cards:
        raise RuntimeError("I resign")
    return turn.prompt.pieces[: turn.prompt.count]
"""


def figures(played, name):
    [row] = [row for row in played["standings"] if row["entrant"] == name]
    return row["margin"], row["margin_low"], row["win_rate"]


def test_resigning_a_lost_game_does_not_pay(arena, tmp_path):
    write(tmp_path, {"honest.py": LOWEST, "quitter.py": QUITTER})
    others = "easy", "random", "steady", ONE_DEAL, "--rounds=5"
    honest, quitter = (arena("hearts", name, *others) for name in ("honest.py", "quitter.py"))
    assert quitter["forfeits"]
    assert figures(quitter, "quitter.py") < figures(honest, "honest.py")


def test_a_broken_entrant_leaves_the_others_the_figures_that_its_stand_in_would(arena, tmp_path):
    write(tmp_path, {"broken.py": "def robot(turn): 1 / 0"})
    others = "easy", "random", "easy", ONE_DEAL, "--rounds=5"
    broken, whole = (arena("hearts", name, *others) for name in ("broken.py", "steady"))
    for name in "easy", "random", "easy (2)":
        assert figures(broken, name) == figures(whole, name)
    last = broken["standings"][-1]
    assert (last["entrant"], last["win_rate"], last["forfeits"]) == ("broken.py", 0, 20)
    assert last["cause"].startswith("crash: ZeroDivisionError")


def test_a_forfeit_is_a_loss_even_where_every_game_is_drawn():
    fixtures = draw_up([Entrant("a"), Entrant("b")], 2, 1, seed=1)
    outcomes = [Outcome(fixture, Result((), (0, 0))) for fixture in fixtures]
    outcomes[0].forfeit(0, "crash", "")
    rows = Results(outcomes).rows
    assert [(row.entrant, row.margin, row.win_rate) for row in rows] == [
        ("b", 0, 0.5),
        ("a", -0.5, 0),
    ]


def test_in_a_game_for_one_entrants_are_compared_on_the_same_seed(arena):
    played = arena("yacht", "random", "easy", "--option=seats=1", "--rounds=1")
    totals = {game["seats"][0]: game["totals"][0] for game in played["games"]}
    assert figures(played, "random")[0] == totals["random"] - totals["easy"] < 0


def test_a_robot_remembers_no_other_game_and_no_other_seat(arena, tmp_path):
    source = """
import mmap, random
seats, shared = set(), mmap.mmap(-1, 1)
def robot(turn):
    seats.add(turn.seat)
    shared[0] += 1
    random.moves = getattr(random, "moves", 0) + 1
    assert len(seats) == 1 and shared[0] == random.moves <= 14
    return turn.prompt.pieces[: turn.prompt.count]
"""
    write(tmp_path, {"elephant.py": source})
    assert not arena("hearts", "elephant.py", "easy", ONE_DEAL, "--rounds=2")["forfeits"]


def test_every_kind_of_generator_repeats_under_a_seed_and_differs_by_game(tmp_path):
    source = """
import random, numpy as np
early = np.random.default_rng(), random.Random(), np.random.RandomState()
def robot(turn):
    seeded = np.random.random(), random.random()
    random.seed()
    drawn = [each.random() for each in (*early, np.random.default_rng(), random.Random(), random)]
    raise ValueError([*seeded, *drawn])
"""
    write(tmp_path, {"dice.py": source})
    words = (
        "arena",
        "hearts",
        "dice.py",
        "easy",
        ONE_DEAL,
        "--rounds=1",
        "--seed=1",
        "--format=json",
    )
    runs = [json.loads(gamehall(*words, f"--jobs={n}", cwd=tmp_path).stdout) for n in (1, 2)]
    assert runs[0]["forfeits"] == runs[1]["forfeits"]
    first, second = (each["detail"].split(",")[:8] for each in runs[0]["forfeits"])
    assert len({*first, *second}) == 16


def test_the_seed_is_on_no_command_line_that_a_robot_can_read(tmp_path):
    source = """
import os
def robot(turn):
    arena = open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1]
    raise ValueError(open(f"/proc/{arena}/cmdline").read().split("\\0")[-3:-1])
"""
    write(tmp_path, {"spy.py": source})
    words = "arena", "hearts", "spy.py", "easy", ONE_DEAL, "--rounds=1", "--jobs=1", "--seed", 4711
    out = gamehall(*words, cwd=tmp_path).stdout
    assert "from seed 4711" in out
    assert "['--seed', 'xxxx']" in out


def test_a_robot_that_kills_what_started_it_costs_the_others_nothing(arena, tmp_path):
    killer = "import os\ndef robot(turn): os.kill(os.getppid(), 9)"
    write(tmp_path, {"killer.py": killer, "honest.py": LOWEST})
    played = arena("hearts", "honest.py", "killer.py", ONE_DEAL, "--rounds=1")
    assert [each["entrant"] for each in played["forfeits"]] == ["killer.py"] * 2


def test_what_a_robot_starts_ends_with_its_game(arena, tmp_path):
    source = (
        "import subprocess\ndef robot(t): raise ValueError(subprocess.Popen(['sleep', '99']).pid)"
    )
    write(tmp_path, {"parent.py": source})
    child = arena("hearts", "parent.py", "easy", ONE_DEAL, "--rounds=2")["forfeits"][0]["detail"]
    status = Path(f"/proc/{child.split()[1]}/status")
    assert not status.exists() or "zombie" in status.read_text()


def test_a_confined_robot_reads_its_own_folder_and_keeps_no_notes(arena, tmp_path):
    if not fence.landlock():
        assert "needs Linux" in arena("hearts", "easy", "easy", "--confine", status=2)
        return
    with socket.create_server(("127.0.0.1", 0)) as server:
        tries = {
            "writer": "open('class/notes', 'w')",
            "reader": "open('answers.txt')",
            "spy": "import os; open(f'/proc/{os.getppid()}/cmdline')",
            "caller": f"import socket; socket.create_connection({server.getsockname()}).close()",
            "honest": "import decimal, helper; open('class/weights.txt'); print(turn.seat)",
        }
        answer = LOWEST.partition(": ")[2]
        files = {f"class/{n}.py": f"def robot(turn):\n {t}\n {answer}" for n, t in tries.items()}
        others = {"answers.txt": "", "class/weights.txt": "", "class/helper.py": ""}
        write(tmp_path, files | others)
        words = "hearts", *files, ONE_DEAL, "--rounds=1"
        assert not arena(*words)["forfeits"]
        causes = {row["entrant"]: row["cause"] for row in arena(*words, "--confine")["standings"]}
    assert causes.pop("class/honest.py") == ""
    stopped = [name for name, cause in causes.items() if "PermissionError" in cause]
    assert len(stopped) == (4 if fence.landlock() >= 4 else 3)


def test_with_fresh_deals_no_deal_comes_twice():
    fixtures = list(draw_up([Entrant(str(n)) for n in range(7)], 4, 3, seed=1, duplicate=False))
    assert len({fixture.seed for fixture in fixtures}) == len(fixtures) == 24


def test_no_game_is_saved_while_its_deals_are_still_to_be_played(tmp_path):
    terms = Terms("hearts", {"deals": 1})
    fixtures = list(draw_up([Entrant("easy", "easy"), Entrant("random", "random")], 4, 2, seed=1))
    saver, saved = Saver(tmp_path, Hearts, terms, fixtures), []
    for outcome in play_all(Hearts, terms, fixtures, jobs=1):
        saver.add(outcome)
        saved.append(len(list(tmp_path.iterdir())))
    assert saved == [0, 2, 2, 4]


def test_a_forfeited_game_is_saved_whole_and_says_who_moved(arena, tmp_path):
    write(tmp_path, {"broken.py": "def robot(turn): 1 / 0"})
    arena("hearts", "broken.py", "easy", ONE_DEAL, "--rounds=1", "--save=games")
    steps = json.loads((tmp_path / "games/game-1.json").read_text())["steps"]
    assert {step["seat"] for step in steps if step["by"] == "standin"} == {0, 2}
    assert main(["verify", "games/game-1.json"]) == 0


def test_files_that_do_not_load_are_left_out_with_their_causes(arena, tmp_path):
    files = {
        "syntax.py": ("def robot(turn:", "SyntaxError"),
        "library.py": ("import no_such_library", "(library.py, line 1)"),
        "nameless.py": ("import pickle\nclass A: pass\npickle.dumps(A())", "no function called"),
        "leaver.py": ("import os; os._exit(3)", "its process ended with status 3"),
        "weights.npz": ("not weights", "weights.npz"),
    }
    write(tmp_path, {name: source for name, (source, _) in files.items()})
    words = "easy", "random", ONE_DEAL, "--rounds=2"
    rows = list(csv.DictReader(io.StringIO(arena("hearts", *files, *words, form="csv", status=1))))
    for row, (name, (_, cause)) in zip(rows[2:], files.items(), strict=True):
        assert (row["entrant"], row["games"], row["margin"]) == (name, "0", "")
        assert row["cause"].startswith("did not load: ")
        assert cause in row["cause"]
    without = arena("hearts", *words)["standings"]
    assert [float(row["margin"]) for row in rows[:2]] == [row["margin"] for row in without]

    refused = arena("hearts", "syntax.py", "easy", status=2)
    assert "SyntaxError" in refused
    assert "fewer than two entrants" in refused


def test_a_robot_that_always_hangs_is_not_waited_for_in_every_game(arena, tmp_path):
    write(tmp_path, {"hang.py": "import signal\ndef robot(turn): signal.pause()"})
    played = arena("hearts", "hang.py", "easy", ONE_DEAL, "--rounds=4", "--clock=0.01")
    asked = [each["detail"].startswith("no answer") for each in played["forfeits"]]
    assert asked == [True] * 5 + [False] * 3


def test_a_replay_shows_the_table_and_the_traceback_at_a_forfeit(arena, tmp_path):
    write(tmp_path, {"bug.py": "def robot(turn):\n    return pick()\ndef pick():\n    {}['QS']"})
    told = arena("hearts", "bug.py", "easy", ONE_DEAL, "--replay=1", form="table")
    after = told.partition("bug.py forfeits, crash: KeyError: 'QS' (bug.py, line 4)\n")[2]
    table, _, rest = after.partition("Traceback")
    assert table.count("'s hand: ") == 4
    assert "line 2, in robot\n        return pick()" in rest
    assert "booth.py" not in rest
    assert "seat 1, bug.py's stand-in: " in rest
