"""The -moves file: what is appended to it, and what is made of it after a kill."""

import os
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager
from itertools import count
from threading import Event

import pytest
from msgspec import structs
from twisted.logger import capturedLogs, formatEvent

from gamehall.store.copy import copy
from gamehall.store.interfaces import StoreError
from gamehall.store.records import Batch
from gamehall.store.sqlite import file
from gamehall.store.sqlite.guard import Guard
from gamehall.store.sqlite.moves import Moves, moves_of
from tests.store.support import STEPS, Game, line, together

A, B = Game("A"), Game("B")


@pytest.fixture
def store(opened, path, wait):
    """SQLite has nothing of game A, and the file has its beginning and then nine steps."""
    store = opened(path)
    wait(store.table("A"))
    for batch in A.begin(), *(A.steps(n, n + 1) for n in range(9)):
        assert store.commit(batch).called
    return store


@pytest.fixture
def killed(path, tmp_path):
    """Gives a copy of the store's files, as a kill would leave them."""

    def copy_files():
        (folder := tmp_path / str(next(numbers))).mkdir()
        for each in tmp_path.glob(f"{path.name}*"):
            shutil.copy(each, folder)
        return folder / path.name

    numbers = count()
    return copy_files


@pytest.fixture
def steps_in(opened, wait):
    def steps(where):
        table = wait(opened(where).table("A"))
        return table and table.match.steps

    return steps


@contextmanager
def room_for(size):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)


def test_every_kind_of_record_outlives_a_kill(store, killed, opened, wait):
    forget = Batch()
    forget.forget("C")
    for batch in B.begin(), Game("C").begin(), together(A.say(1), B.end(0)), forget:
        assert store.commit(batch).called
    after = opened(killed())
    table = wait(after.table("A"))
    assert (table.record, table.match.steps, table.chat) == (A.table, STEPS[:9], [line(1)])
    assert wait(after.finished(B.id)) == B.whole()
    assert wait(after.table("C")) is None


def test_a_commit_that_sqlite_has_is_not_made_again(store, killed, opened, wait):
    wait(store.prune(9999, None, frozenset()))
    assert wait(opened(killed()).table("A")) is None


@pytest.mark.parametrize(
    ("harm", "kept"),
    [
        (lambda data: data[:-1], 8),
        (lambda data: data[:-20], 8),
        (lambda data: data[:-20] + bytes(4096), 8),
        (lambda data: data[:-20] + b"?" + data[-19:], 8),
        (lambda data: data + b"\xff\n\n0000", 9),
        (lambda data: data + data, 9),
    ],
    ids=["no line end", "torn", "zeros", "garbled", "rubbish", "repeated"],
)
def test_a_bad_tail_is_dropped_and_the_game_goes_on(
    store, killed, opened, wait, steps_in, harm, kept
):
    moves = moves_of(left := killed())
    moves.write_bytes(harm(moves.read_bytes()))
    after = opened(left)
    assert wait(after.table("A")).match.steps == STEPS[:kept]
    wait(after.commit(A.steps(kept, 12)))
    assert steps_in(shutil.copytree(left.parent, left.parent / "again") / left.name) == STEPS[:12]


@pytest.mark.parametrize(("fed", "kept"), [(False, 4), (True, 12)])
def test_a_garbled_line_leaves_no_hole_in_a_game(store, killed, wait, steps_in, fed, kept):
    if fed:
        wait(store.table("A"))
    wait(store.commit(A.steps(9, 12)))
    moves = moves_of(left := killed())
    lines = moves.read_bytes().splitlines(keepends=True)
    lines[5] = lines[5].replace(b"seat", b"meat")
    moves.write_bytes(b"".join(lines))
    with capturedLogs() as events:
        assert steps_in(left) == STEPS[:kept]
    assert ["last 6 commits are lost" in formatEvent(each) for each in events] == [True] * (not fed)


def test_a_backup_has_the_latest_moves_and_ignores_a_file_left_beside_it(
    store, killed, wait, tmp_path, steps_in
):
    wait(store.backup(str(backup := tmp_path / "backup")))
    assert list(tmp_path.glob(".*")) == []
    wait(store.commit(A.steps(9, 12)))
    file.wal_of(left := killed()).unlink()
    shutil.copy(backup, left)
    assert steps_in(left) == STEPS[:9]


def test_another_stores_file_is_ignored(store, opened, killed, wait, tmp_path, steps_in):
    wait(opened(tmp_path / "other").table("A"))
    shutil.copy(moves_of(tmp_path / "other"), moves_of(left := killed()))
    assert steps_in(left) is None


def test_a_killed_store_is_copied_whole(store, killed, tmp_path, steps_in):
    copy(str(killed()), str(tmp_path / "copy"))
    assert steps_in(tmp_path / "copy") == STEPS[:9]


def test_a_store_that_is_closed_is_one_file(store, path, wait, steps_in):
    wait(store.close())
    assert list(path.parent.iterdir()) == [path]
    assert steps_in(path) == STEPS[:9]


@pytest.mark.parametrize("noticed_by", ["commit", "probe"])
@pytest.mark.parametrize(
    "harm", [os.unlink, lambda path: path.write_text("x")], ids=["deleted", "overwritten"]
)
def test_a_file_that_is_touched_is_made_again(
    store, path, killed, wait, steps_in, harm, noticed_by
):
    harm(moves_of(path))
    wait(store.probe() if noticed_by == "probe" else store.commit(A.steps(8, 9)))
    assert store.commit(A.steps(9, 12)).called
    assert steps_in(killed()) == STEPS[:12]


def test_a_full_file_is_begun_again_and_no_commit_overtakes(
    store, path, killed, wait, steps_in, monkeypatch
):
    monkeypatch.setattr(Moves, "MOST", moves_of(path).stat().st_size)
    for done in store.commit(A.steps(9, 10)), store.commit(A.steps(10, 11)):
        wait(done)
    assert moves_of(path).stat().st_size == 0
    assert store.commit(A.steps(11, 12)).called
    assert steps_in(killed()) == STEPS[:12]


def test_a_disk_that_fills_in_mid_line_keeps_none_of_it_and_can_still_be_read(
    store, path, killed, wait, steps_in
):
    with room_for(moves_of(path).stat().st_size + 20):
        with pytest.raises(StoreError):
            wait(store.commit(A.end(9)))
        assert wait(store.table("A")).match.steps == STEPS[:9]
    assert steps_in(killed()) == STEPS[:9]
    wait(store.commit(A.end(9)))
    assert store.check().called
    assert steps_in(killed()) == STEPS


def test_a_killed_store_opens_on_a_full_disk(store, killed, opened, wait):
    left = killed()
    with room_for(0):
        after = opened(left)
        assert wait(after.table("A")).match.steps == STEPS[:9]
    wait(after.commit(A.end(9)))
    assert wait(after.finished(A.id)) == A.whole()


def test_commits_wait_only_for_a_write_that_has_stalled(store, wait, monkeypatch):
    begun, over = Event(), Event()
    store.write(lambda _: begun.set() or over.wait(60))
    begun.wait(60)
    monkeypatch.setattr(Guard, "PATIENCE", 60)
    assert store.commit(A.steps(9, 10)).called
    monkeypatch.setattr(Guard, "PATIENCE", 0)
    done = store.commit(A.steps(10, 11))
    assert not done.called
    over.set()
    wait(done)
    assert wait(store.table("A")).match.steps == STEPS[:11]


def test_a_quiet_store_is_fed_when_it_is_probed(store, killed, wait, steps_in):
    wait(store.probe())
    moves_of(left := killed()).unlink()
    assert steps_in(left) == STEPS[:9]


def test_a_record_that_cannot_be_read_back_spoils_no_other(store, killed, wait, steps_in):
    wait(store.commit(Batch({"B": structs.replace(B.table, offset="odd")})))
    wait(store.commit(A.steps(9, 12)))
    assert steps_in(killed()) == STEPS[:12]


@pytest.mark.parametrize("strict", [False, True])
def test_what_does_not_go_through_the_file_is_synced(opened, path, wait, monkeypatch, strict):
    def tracing(*args, **kwargs):
        db = connect(*args, **kwargs)
        db.set_trace_callback(statements.append)
        return db

    def synced(done):
        wait(done)
        return [each for each in statements if "synchronous" in each][-1].endswith("FULL")

    connect, statements = file.connect, []
    monkeypatch.setattr(file, "connect", tracing)
    store = opened(path, strict)
    wait(store.table("A"))
    assert synced(store.commit(A.begin(3))) == strict
    assert synced(store.write(lambda db: db.execute("DELETE FROM chat")))
    assert wait(store.write(lambda db: db.execute("PRAGMA fullfsync").fetchone())) == (1,)


def test_the_log_of_an_earlier_version_is_kept(store, path, wait, opened, tmp_path):
    first = file.migrations(file.__package__)[0]
    wait(store.close())
    steps = b",".join(b'["%b",%d,%b]' % (m.encode(), n, s) for m, n, s in A.steps(4, 30).steps)
    odd = b'["game-a",31,[0,["\\u0000\\n\\"\xf0\x9f\x82\xa1"],[]]]'
    with closing(sqlite3.connect(old := tmp_path / "old")) as db, db:
        db.executescript(f"{first} PRAGMA application_id = {file.APPLICATION_ID};")
        db.executescript(f"PRAGMA user_version = 1; ATTACH '{path}' AS new")
        for part in "tables", "matches", "runs":
            db.execute(f"INSERT INTO {part} SELECT * FROM new.{part}")
        for entry in steps, steps, odd:
            db.execute("INSERT INTO log (entry) VALUES (?)", [b"[1000.5,[%b]]" % entry])
    *usual, last = wait(opened(old).table("A")).match.steps
    assert (usual, list(last.answer)) == (STEPS[:30], ['\0\n"🂡'])
