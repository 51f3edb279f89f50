import os
import random
import resource
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from twisted.logger import capturedLogs, formatEvent

from gamehall.store.encoding import migrations
from gamehall.store.interfaces import StoreError
from gamehall.store.sqlite import file
from gamehall.store.sqlite.moves import Moves, moves_of
from gamehall.store.sqlite.store import SQLiteStore
from tests.store.support import STEPS, Game, together
from tests.support import ROOT

A, B = Game("A"), Game("B")

#: Holds a store, and commits a step at a time to many games, printing each as it is confirmed.
WRITER = """
import sys
from itertools import count
from pathlib import Path
from gamehall.store.sqlite import file
from gamehall.store.sqlite.moves import Moves
from gamehall.store.sqlite.store import SQLiteStore
from tests.store.support import STEPS, Game, Reactor
SQLiteStore.TIDY_BYTES, Moves.MOST, file.WAL_PAGES = 3000, 20000, 12
reactor = Reactor()
store = SQLiteStore(reactor, Path(sys.argv[1]), strict=False)
for number in count():
    game = Game(f"{sys.argv[2]}{number}")
    last = len(STEPS) - 1
    batches = [game.begin(), *(game.steps(n, n + 1) for n in range(last)), game.end(last)]
    for n, batch in enumerate(batches):
        reactor.wait(store.commit(batch))
        print(game.code, n, flush=True)
"""

KILLED_BACKUP = """
import os, sqlite3, sys
from pathlib import Path
from gamehall.store.sqlite.backup import back_up
class Doomed(sqlite3.Connection):
    def backup(self, copy):
        super().backup(copy, pages=1, progress=lambda *_: os._exit(9))
back_up(Doomed(sys.argv[1]), Path(sys.argv[1]), Path(sys.argv[2]), [])
"""


@contextmanager
def writer(path, prefix="W"):
    command = [sys.executable, "-c", WRITER, path, prefix]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield process
        finally:
            process.kill()


def sql(path, script):
    with closing(sqlite3.connect(path)) as db:
        db.executescript(script)


def files(path):
    return {each.name: (each.stat().st_mode, each.read_bytes()) for each in path.parent.iterdir()}


@pytest.fixture
def used(opened, path, wait):
    store = opened(path)
    wait(store.commit(together(A.begin(9), B.begin(), B.end(0))))
    wait(store.close())
    return path


@pytest.fixture
def refused(opened):
    def check(path, why):
        before = files(path)
        with pytest.raises(StoreError, match=why) as error:
            opened(path)
        assert "\n" not in str(error.value)
        assert files(path) == before

    return check


def test_the_files_are_their_owners_alone(opened, used, wait):
    used.chmod(0o644)
    wait(opened(used).commit(A.steps(9, 10)))
    assert [each.stat().st_mode & 0o777 for each in used.parent.iterdir()] == [0o600] * 3


def test_a_path_may_hold_what_a_uri_may_not(opened, tmp_path, wait):
    wait(opened(tmp_path / "a b?c#d%20é").check())
    assert (tmp_path / "a b?c#d%20é").stat().st_size


def test_a_newer_store_is_refused(used, refused):
    sql(used, "PRAGMA user_version = 999")
    refused(used, "newer")


def test_a_refused_store_keeps_even_the_wal_of_a_killed_server(used, refused):
    script = f"import os, sqlite3; db = sqlite3.connect({str(used)!r})"
    script += "; db.execute('PRAGMA user_version = 999'); os._exit(0)"
    subprocess.run([sys.executable, "-c", script], check=True)
    refused(used, "newer")


def test_another_programs_database_is_refused(path, refused):
    sql(path, "CREATE TABLE recipes (name)")
    refused(path, "not a gamehall store")


def test_a_file_that_is_no_database_is_refused(path, refused):
    path.write_text("Dear diary\n" * 100)
    refused(path, "not a gamehall store")


@pytest.mark.parametrize("in_full", [file.CHECKED_IN_FULL, 0], ids=["small", "large"])
@pytest.mark.parametrize("damage", ["cut short", "overwritten"])
def test_a_damaged_store_is_refused(used, refused, damage, in_full, monkeypatch):
    monkeypatch.setattr(file, "CHECKED_IN_FULL", in_full)
    data = used.read_bytes()
    used.write_bytes(data[:8192] if damage == "cut short" else data[:4096].ljust(len(data), b"x"))
    refused(used, "damaged")


def test_a_store_in_use_is_refused_and_its_server_plays_on(opened, path):
    with writer(path) as process:
        process.stdout.readline()
        with pytest.raises(StoreError, match="in use"):
            opened(path)
        assert all(process.stdout.readline() for _ in range(200))


def test_a_store_cannot_be_opened_twice_in_one_process(opened, path):
    opened(path)
    with pytest.raises(StoreError, match="in use"):
        opened(path)


def test_a_place_that_cannot_be_written_is_refused(opened, tmp_path):
    with pytest.raises(StoreError, match="no such folder"):
        opened(tmp_path / "missing" / "hall.sqlite")
    with pytest.raises(StoreError, match="not a file"):
        opened(tmp_path)


@pytest.mark.parametrize(
    "where",
    [
        "mysql://hall:sesame@localhost/hall",
        "postgresql:/hall:sesame@localhost/hall",
        "postgresql:hall",
        "hall:sesame@localhost/hall",
        "host=localhost password=sesame",
        "Server=localhost;Password=sesame",
    ],
)
def test_a_mistaken_url_is_not_taken_for_a_path(opened, tmp_path, monkeypatch, where):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(StoreError, match="postgresql://USER") as error:
        opened(where)
    assert "sesame" not in str(error.value) and not list(tmp_path.iterdir())


def test_migrations_run_in_order_and_all_or_none(opened, used, refused, wait, monkeypatch):
    scripts = [*migrations(file.__package__), "CREATE TABLE more (a);"]
    monkeypatch.setattr(file, "migrations", lambda _: [*scripts, "INSERT INTO none VALUES (1);"])
    refused(used, "no such table")
    monkeypatch.setattr(file, "migrations", lambda _: [*scripts, "INSERT INTO more VALUES (1);"])
    for _ in range(2):
        store = opened(used)
        assert wait(store.table("A")).match.steps == STEPS[:9]
        wait(store.close())
    with closing(sqlite3.connect(used)) as db:
        assert db.execute("SELECT * FROM more").fetchall() == [(1,)]


def test_no_confirmed_step_is_lost_to_a_kill_at_any_stage(opened, path, wait):
    chance, confirmed = random.Random(1), {}
    for prefix in "UVWX":
        with writer(path, prefix) as process:
            lines = [process.stdout.readline() for _ in range(chance.randrange(100, 600))]
            process.kill()
            lines += [line for line in process.stdout if line.endswith("\n")]
        confirmed |= dict(map(str.split, lines))
    store = opened(path)
    for code, count in confirmed.items():
        steps = wait(store.table(code)).match.steps
        assert len(steps) >= int(count)
        assert steps == STEPS[: len(steps)]


def test_the_moves_and_the_wal_stay_small(opened, path, wait, monkeypatch):
    monkeypatch.setattr(SQLiteStore, "TIDY_BYTES", 20_000)
    monkeypatch.setattr(Moves, "MOST", 100_000)
    monkeypatch.setattr(file, "WAL_PAGES", 50)
    store = opened(path)
    for game in [Game(f"T{n}") for n in range(60)]:
        for batch in game.begin(), game.steps(0, 20), game.steps(20, 40), game.end(40):
            wait(store.commit(batch))
        assert wait(store.finished(game.id)) == game.whole()
    assert os.path.getsize(f"{path}-wal") < 800_000
    assert moves_of(path).stat().st_size < 120_000
    wait(store.close())
    with closing(sqlite3.connect(path)) as db:
        assert db.execute("SELECT count(packed) FROM matches").fetchone()[0] > 55


@pytest.mark.parametrize("batch", [A.steps(9, None), A.end(9)], ids=["steps", "ending"])
def test_a_commit_fails_on_a_full_disk_and_succeeds_once_there_is_room(opened, used, wait, batch):
    store = opened(used)
    wait(store.table("A"))
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, limits[1]))
    try:
        for attempt in store.commit(batch), store.commit(batch), store.check():
            with pytest.raises(StoreError):
                wait(attempt)
        kept = wait(store.table("A")).match.steps
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    assert kept == STEPS[:9]
    wait(store.commit(batch))
    wait(store.check())
    assert wait(store.table("A")).match.steps == STEPS


def test_no_work_grows_with_history(opened, used, wait, monkeypatch):
    def counting(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_progress_handler(lambda: instructions.append(1), 1)
        return db

    def work():
        instructions.clear()
        store = opened(used)
        for done in store.table("A"), store.recent(1), store.commit(A.steps(8, 9)):
            wait(done)
        wait(store.prune(0, 0, frozenset()))
        wait(store.close())
        return len(instructions)

    connect, instructions = file.connect, []
    monkeypatch.setattr(file, "connect", counting)
    monkeypatch.setattr(file, "CHECKED_IN_FULL", 0)
    before = work()
    sql(
        used,
        """WITH many (n) AS (SELECT 1 UNION SELECT n + 1 FROM many WHERE n < 2000)
        INSERT INTO matches SELECT n, record, public, ending, ended, listed, packed
        FROM many, matches WHERE packed IS NOT NULL;
        INSERT INTO tables SELECT id, record, 'playing', id, 1 FROM matches""",
    )
    assert work() < before + 500


def replace(path):
    path.with_name("new").write_bytes(path.read_bytes())
    path.with_name("new").replace(path)


@pytest.mark.parametrize("suffix", ["", "-wal"])
@pytest.mark.parametrize("harm", [Path.unlink, replace])
def test_a_store_that_loses_a_file_takes_nothing_more_and_can_still_be_backed_up(
    opened, used, wait, suffix, harm
):
    store = opened(used)
    wait(store.commit(A.steps(9, 12)))
    wait(store.probe())
    harm(Path(f"{used}{suffix}"))
    for attempt in store.commit(A.steps(12, 13)), store.commit(A.end(12)), store.probe():
        with pytest.raises(StoreError, match=f"{suffix} file has been moved or deleted"):
            wait(attempt)
    wait(store.backup(str(rescued := used.with_name("rescued"))))
    assert wait(opened(rescued).table("A")).match.steps == STEPS[:12]


def test_a_kill_after_the_wal_was_deleted_loses_nothing(opened, used, wait):
    store = opened(used)
    wait(store.commit(A.steps(9, 12)))
    file.wal_of(used).unlink()
    with pytest.raises(StoreError):
        wait(store.probe())
    as_it_is = shutil.copy(used, used.with_name("killed"))
    assert wait(opened(as_it_is).table("A")).match.steps == STEPS[:12]


def test_a_store_that_is_moved_back_goes_on(opened, used, wait):
    store = opened(used)
    away = used.rename(used.with_name("away"))
    with pytest.raises(StoreError):
        wait(store.commit(A.steps(9, 12)))
    away.rename(used)
    wait(store.commit(A.steps(9, 12)))
    wait(store.close())
    assert wait(opened(used).table("A")).match.steps == STEPS[:12]


def test_a_store_that_is_swapped_for_another_leaves_both_whole(opened, used, wait):
    other = shutil.copy(used, used.with_name("other"))
    store = opened(used)
    wait(store.commit(A.steps(9, 12)))
    away = used.rename(used.with_name("away"))
    other.rename(used)
    wait(store.close())
    assert wait(opened(away).table("A")).match.steps == STEPS[:12]
    assert wait(opened(used).table("A")).match.steps == STEPS[:9]


@pytest.mark.parametrize("suffix", ["", "-wal"])
def test_a_store_that_is_overwritten_in_place_is_written_no_more(opened, used, wait, suffix):
    store = opened(used)
    wait(store.backup(str(earlier := used.with_name("earlier"))))
    wait(store.commit(A.steps(9, 12)))
    wait(store.table("A"))
    Path(f"{used}{suffix}").write_bytes(b"" if suffix else earlier.read_bytes())
    before = files(used)
    for attempt in store.commit(A.end(12)), store.probe(), store.backup(f"{earlier}2"):
        with pytest.raises(StoreError, match="overwritten"):
            wait(attempt)
    wait(store.close())
    assert files(used) == before


@pytest.mark.parametrize(("suffix", "steps"), [("", 13), ("-wal", 60)])
def test_an_earlier_plain_copy_of_a_file_is_noticed(opened, used, wait, monkeypatch, suffix, steps):
    monkeypatch.setattr(file, "WAL_PAGES", 4000 if suffix else 1)
    store, path = opened(used), Path(f"{used}{suffix}")
    wait(store.table("A"))
    wait(store.commit(A.steps(9, 10)))
    earlier = subprocess.check_output(["cat", path])
    for n in range(10, steps):
        wait(store.commit(A.steps(n, n + 1)))
        wait(store.table("A"))
    assert (path.stat().st_size > len(earlier)) == bool(suffix)
    path.write_bytes(earlier)
    with pytest.raises(StoreError, match="overwritten"):
        wait(store.commit(A.steps(steps, steps + 1)))


def test_a_store_whose_dates_or_modes_are_changed_goes_on(opened, used, wait):
    store = opened(used)
    for n, path in enumerate([used, file.wal_of(used)], 9):
        wait(store.commit(A.steps(n, n + 1)))
        path.touch()
        path.chmod(0o640)
    wait(store.commit(A.steps(11, 12)))
    assert wait(store.table("A")).match.steps == STEPS[:12]


def test_a_store_that_is_moved_twice_is_reported_twice(opened, used, wait):
    store = opened(used)
    wait(store.table("A"))
    with capturedLogs() as events:
        for _ in range(2):
            away = used.rename(used.with_name("away"))
            for attempt in store.probe(), store.check():
                with pytest.raises(StoreError):
                    wait(attempt)
            away.rename(used)
            wait(store.check())
    assert sum("Put it back" in formatEvent(event) for event in events) == 2


def test_what_a_killed_backup_left_is_removed_at_the_next_start(opened, used, tmp_path):
    (backups := tmp_path / "backups").mkdir()
    subprocess.run([sys.executable, "-c", KILLED_BACKUP, used, backups / "copy"])
    assert len(list(backups.iterdir())) == 2
    opened(used)
    assert list(backups.iterdir()) == []
    assert not any(path.is_symlink() for path in tmp_path.iterdir())


def test_a_table_asked_for_during_pruning_stays(opened, used, wait):
    store = opened(used)
    pruning = store.prune(9999, None, frozenset())
    assert wait(store.table("A"))
    wait(pruning)
    assert wait(store.table("A"))
    assert not wait(store.table("B"))


def test_a_backup_taken_during_play_is_a_store(opened, used, tmp_path, wait):
    store, copy = opened(used), tmp_path / "copy"
    backing_up = store.backup(str(copy))
    for n in range(9, 40):
        wait(store.commit(A.steps(n, n + 1)))
    wait(backing_up)
    assert copy.stat().st_mode & 0o777 == 0o600
    restored = opened(shutil.copy(copy, tmp_path / "restored"))
    steps = wait(restored.table("A")).match.steps
    assert steps == STEPS[: max(9, len(steps))]
    assert wait(restored.finished(B.id)) == B.whole()


def test_a_backup_overwrites_nothing(opened, used, wait):
    store = opened(used)
    with pytest.raises(StoreError, match="exists"):
        wait(store.backup(str(used)))
    with pytest.raises(StoreError, match="No such file"):
        wait(store.backup(str(used.parent / "missing" / "copy")))


def test_a_crowds_new_games_go_into_sqlite_without_waiting_for_a_probe(opened, path, wait):
    store = opened(path)
    wait(store.recent(1))
    for number in range(SQLiteStore.TIDY_GAMES):
        assert len(store._moves.pending) == number
        wait(store.commit(Game(f"T{number}").begin()))
    wait(store._writing.idle())
    assert not store._moves.pending
