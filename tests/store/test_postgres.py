import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest
from zope.interface.verify import verifyObject

from gamehall.store.interfaces import StoreError
from gamehall.store.leases import Fenced, ILeases, Node, Standing
from gamehall.store.postgres import leases
from tests.postgres import PASSWORD, DatabaseClock, sql
from tests.store.support import STEPS, Game, together

A, B = Game("A"), Game("B")


@pytest.fixture
def pair(opened, url, wait):
    stores = opened(url), opened(url)
    for store, address in zip(stores, ["one:1", "two:2"], strict=True):
        wait(store.leases.renew(address, True, evict=False))
    return stores


def test_psycopg_is_imported_only_for_a_url():
    script = "import sys, gamehall.store.copy; sys.exit('psycopg' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_nodes_that_start_together_migrate_once(opened, url):
    with ThreadPoolExecutor(6) as pool:
        stores = list(pool.map(opened, [url] * 6))
    assert len({store.leases.secret for store in stores}) == 1
    assert len({store.leases.node for store in stores}) == 6
    verifyObject(ILeases, stores[0].leases)


def test_a_newer_store_is_refused(opened, url, wait):
    wait(opened(url).close())
    sql(url, "UPDATE gamehall_hall SET version = 999")
    with pytest.raises(StoreError, match="newer"):
        opened(url)
    assert sql(url, "SELECT * FROM gamehall_nodes") == []


def test_a_database_that_cannot_hold_every_name_is_refused(opened, postgres):
    with pytest.raises(StoreError, match="UTF8"):
        opened(postgres.new_database("ENCODING LATIN1 TEMPLATE template0"))


@pytest.mark.parametrize("password", ["sesame", "ses%zzame", "ses@ame", "ses/ame", "se?same=1"])
def test_no_error_shows_the_password(opened, url, password):
    with pytest.raises(StoreError) as error:
        opened(url.replace(PASSWORD, password))
    assert "\n" not in str(error.value)
    assert not any(part in str(error.value) for part in ["sesame", "zzame", "ame@", "same", '"ses'])


def test_a_backup_is_left_to_pg_dump(opened, url, wait):
    with pytest.raises(StoreError, match="pg_dump"):
        wait(opened(url).backup("copy"))


def test_the_store_comes_back_with_the_database(opened, postgres, url, wait):
    store = opened(url)
    wait(store.commit(A.begin(3)))
    postgres.stop("immediate")
    try:
        for attempt in store.commit(A.steps(3, 6)), store.check(), store.table("A"):
            with pytest.raises(StoreError, match="PostgreSQL"):
                wait(attempt)
    finally:
        postgres.start()
    wait(store.commit(A.steps(3, 6)))
    assert wait(store.table("A")).match.steps == STEPS[:6]


def test_a_code_has_one_owner_until_it_is_released(pair, wait):
    one, two = (store.leases for store in pair)
    codes = [f"T{n}" for n in range(50)]
    claims = [(one.claim(code), two.claim(code)) for code in codes]
    assert all(wait(first) == wait(second) for first, second in claims)
    wait(two.release(codes))
    owners = {wait(one.claim(code)) for code in codes}
    wait(two.release(codes))
    assert owners == {wait(two.claim(code)) for code in codes} == {Node(one.node, "one:1", True)}


def test_a_node_that_closes_frees_its_tables_at_once(pair, wait):
    wait(pair[0].leases.claim("A"))
    wait(pair[0].close())
    assert wait(pair[1].leases.claim("A")).address == "two:2"


def test_an_evicted_node_can_write_nothing(pair, url, wait, monkeypatch):
    old, new = pair
    wait(old.leases.claim("A"))
    wait(old.commit(A.begin(3)))
    assert len(wait(new.leases.renew("two:2", True, evict=True))) == 2
    sql(url, "UPDATE gamehall_nodes SET expires = now()")
    assert len(wait(new.leases.renew("two:2", True, evict=False))) == 2
    monkeypatch.setattr(leases, "_SETTLED", "true")
    assert wait(new.leases.renew("two:2", True, evict=True)) == [wait(new.leases.claim("A"))]
    for attempt in (
        old.commit(A.end(3)),
        old.leases.renew("one:1", True, evict=True),
        old.leases.claim("B"),
    ):
        with pytest.raises(Fenced):
            wait(attempt)
    assert wait(new.table("A")).match.steps == STEPS[:3]
    wait(old.leases.rejoin())
    assert wait(old.leases.claim("A")).address == "two:2"


def test_a_node_whose_own_lease_ran_out_evicts_nobody(pair, url, wait, monkeypatch):
    monkeypatch.setattr(leases, "_SETTLED", "true")
    sql(url, "UPDATE gamehall_nodes SET expires = now()")  # As if the database had been frozen.
    assert len(wait(pair[0].leases.renew("one:1", True, evict=True))) == 2


def test_nobody_is_evicted_until_the_database_has_been_up_for_a_lease(opened, postgres, url, wait):
    def left():
        wait(alive.renew("one:1", True, evict=False))
        return len(wait(alive.renew("one:1", True, evict=True)))

    clock = DatabaseClock(postgres, url)
    alive, dead = opened(url).leases, opened(url).leases
    sql(url, "UPDATE gamehall_nodes SET expires = '2000-01-01' WHERE id = %s", dead.node)
    [[up]] = sql(url, "SELECT now() - pg_postmaster_start_time()")
    clock.leap(-up.total_seconds() - 600)
    assert left() == 2
    clock.leap(600 + leases.LEASE)
    assert left() == 1


def test_a_node_is_fenced_out_of_a_database_that_has_lost_its_commits(opened, url, wait):
    store = opened(url)
    wait(store.commit(A.begin(3)))
    wait(store.commit(A.steps(3, 6)))
    sql(url, "UPDATE gamehall_commits SET number = 1; DELETE FROM gamehall_runs WHERE first = 4")
    for attempt in lambda: store.commit(A.steps(6, 9)), lambda: store.leases.renew("", True, False):
        with pytest.raises(Fenced):
            wait(attempt())
    wait(store.leases.rejoin())
    wait(store.commit(A.steps(3, 5)))
    assert wait(store.table("A")).match.steps == STEPS[:5]


def test_a_table_is_owned_and_listed_by_the_commit_that_opens_it(pair, wait):
    one, two = pair
    one.leases.post(Standing("A", "hearts", 1.0, listed=True, wanting=True))
    one.leases.post(Standing("B", "hearts", 2.0, listed=False, wanting=False))
    assert wait(two.leases.wanting("hearts")) is None
    wait(one.commit(together(A.begin(), B.begin())))
    assert wait(two.leases.wanting("hearts")) == wait(two.leases.claim("B"))
    assert wait(two.leases.wanting("spades")) is wait(one.leases.wanting("hearts")) is None
    assert wait(two.leases.lobby(9)) == [(True, A.table)]


def test_a_table_that_another_node_holds_is_not_pruned(pair, wait):
    one, two = pair
    wait(one.leases.claim("A"))
    wait(one.commit(together(A.begin(), B.begin())))
    wait(two.prune(9999, None, frozenset()))
    assert wait(two.table("A"))
    assert not wait(two.table("B"))
