import sqlite3
from contextlib import closing

import pytest

from gamehall.cli import main
from tests.store.support import STEPS, Game, line, together

A, B = Game("A"), Game("B")


@pytest.fixture
def used(opened, path, wait):
    store = opened(path)
    wait(store.commit(together(A.begin(5), B.begin(), B.end(0), A.say(1, 2))))
    wait(store.commit(A.steps(5, 9)))
    wait(store.close())
    return path


@pytest.fixture
def copy(capsys):
    def run(source, target):
        status = main(["store", "copy", str(source), str(target)])
        return status, "".join(capsys.readouterr())

    return run


def test_a_hall_moves_whole_to_postgres_and_back(copy, opened, used, url, tmp_path, wait):
    assert copy(used, url) == (0, "copied tables: 2; games: 2\n")
    store = opened(url)
    wait(store.commit(A.steps(9, 12)))
    assert wait(store.recent(5)) == [B.whole().record]
    wait(store.close())
    assert copy(url, tmp_path / "back")[0] == 0
    store = opened(tmp_path / "back")
    table = wait(store.table("A"))
    assert (table.record, table.match.record, table.match.steps) == (A.table, A.record, STEPS[:12])
    assert table.chat == [line(1), line(2)]
    assert wait(store.finished(B.id)) == B.whole()
    assert wait(store.recent(5)) == [B.whole().record]


def test_a_store_that_sqlite_has_compacted_is_copied(copy, used, tmp_path):
    with closing(sqlite3.connect(used)) as db:
        db.execute("VACUUM INTO ?", [str(tmp_path / "small")])
    assert copy(tmp_path / "small", tmp_path / "copy") == (0, "copied tables: 2; games: 2\n")


def test_a_store_with_games_in_it_is_not_overwritten(copy, used, url):
    copy(used, url)
    for source, target in (used, url), (url, used):
        assert copy(source, target) == (2, "gamehall: the store to copy to is not empty\n")


def test_a_hall_with_a_live_node_is_not_copied(copy, opened, path, url):
    opened(url)
    assert copy(url, path) == (2, "gamehall: the store is in use: stop every node first\n")


def test_a_mistaken_source_is_refused_and_nothing_is_made(copy, path, url):
    for source in path.with_name("missing"), url, "none", path:
        status, said = copy(source, path)
        assert (status, said.count("\n")) == (2, 1)
    assert list(path.parent.iterdir()) == []


def test_an_empty_file_is_not_copied_as_an_empty_hall(copy, path):
    path.touch()
    status, said = copy(path, path.with_name("new"))
    assert (status, "there is no store" in said, path.read_bytes()) == (2, True, b"")
