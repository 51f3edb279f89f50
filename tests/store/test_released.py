"""What a server of version 1 stored still opens, and its games go on."""

import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from gamehall.cli import main
from tests.postgres import sql
from tests.service.support import AdminServer, Classic, play_out
from tests.store.support import Game, line, together

A, B = Game("A"), Game("B")
TOKENS = {
    "sqlite": "DEN-66884737c5202d17eedd02f467788625",
    "postgres": "DEN-0795fd30e74c9171223b9a9633f15163",
}
HANDS = {"sqlite": "JD QD AD 3H 5H QH 2S 3S TS KS", "postgres": "6D QD 4H 5H 8H TH 6S 7S TS QS"}
RELEASED = Path(__file__).with_name("version-1")


def load(name, where):
    script = (RELEASED / name).read_text(encoding="utf-8")
    if isinstance(where, Path):
        with closing(sqlite3.connect(where)) as db:
            db.executescript(script)
    else:
        sql(where, script)
        sql(where, "DELETE FROM gamehall_nodes")  # As when the dead node's lease has run out.


@pytest.mark.parametrize(("kind", "place"), [("sqlite", "path"), ("postgres", "url")])
def test_a_player_comes_back_to_a_live_game_and_finishes_it(request, tmp_path, kind, place):
    where = request.getfixturevalue(place)
    load(f"killed.{kind}.sql", where)
    with AdminServer(tmp_path, f"--store={where}") as server:
        player = Classic(server.port, headers={"Game-Token": TOKENS[kind]})
        player.expect("D")
        assert sorted(player.hand) == sorted(HANDS[kind].split())
        play_out(player)


def test_folded_and_packed_games_open(opened, path, wait):
    load("folded.sqlite.sql", path)
    store = opened(path)
    live, finished = wait(store.table("A")), wait(store.finished(B.id))
    assert [seat.name for seat in live.record.seats] == finished.record.names == A.record.names
    assert live.match.record.seed == A.record.seed
    assert live.match.steps == finished.steps[:9]
    assert finished.steps[-1].events[-1].result == finished.record.ending.result
    assert (live.chat, live.record.tenures, live.match.steps[-1].by) == ([], [], None)


def test_an_export_verifies():
    assert main(["verify", str(RELEASED / "export.json")]) == 0


def test_a_database_that_publishes_every_table_is_migrated(opened, url, wait):
    load("killed.postgres.sql", url)
    [[secret]] = sql(url, "SELECT secret FROM gamehall_hall")
    sql(url, "CREATE PUBLICATION everything FOR ALL TABLES")
    store = opened(url)
    wait(store.commit(together(A.begin(), A.say(*range(1, 102)))))
    wait(store.prune(4e9, 4e9, frozenset()))
    assert store.leases.secret == secret


def test_a_node_of_version_1_still_commits_and_forgets_after_the_migration(opened, url, wait):
    load("killed.postgres.sql", url)
    store, old = opened(url), opened(url).leases.node
    wait(store.commit(together(A.begin(), B.begin(), A.say(1), B.say(1))))
    assert wait(store.table("A")).chat == [line(1)]
    rest = {"tables": [], "forgotten": ["A"], "begun": [], "ended": [], "standings": []}
    commit = "SELECT gamehall_commit(%s, 0, 1, 0, '[]', %s)"
    assert sql(url, commit, old, json.dumps(rest)) == [(True,)]
    sql(url, "SELECT gamehall_forget(%s, 'B', 4e9, NULL, 0)", old)
    assert sql(url, "SELECT * FROM gamehall_chat") == []
