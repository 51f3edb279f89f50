"""What `IStore` promises, on SQLite and on PostgreSQL."""

import msgspec
import pytest
from msgspec import structs
from zope.interface.verify import verifyObject

from gamehall.games.hearts import Hearts
from gamehall.kit.events import Say
from gamehall.kit.match import Match, Step
from gamehall.store.interfaces import IStore, StoreError
from gamehall.store.records import Batch, Ending, StoredMatch, StoredTable, Tenure
from tests.store.support import MATCH, NAMES, SEED, STEPS, Game, line, together

NOTHING = frozenset()
A, B, C = Game("A"), Game("B"), Game("C")


@pytest.fixture
def store(opened, where):
    return opened(where)


@pytest.fixture
def commit(store, wait):
    return lambda *batches: wait(store.commit(together(*batches)))


def test_a_new_store_is_sound_and_empty(store, wait):
    verifyObject(IStore, store)
    wait(store.check())
    assert wait(store.recent(5)) == []
    for name in "A", "", "a\0b", "' OR 1=1 --":
        assert wait(store.table(name)) is None
        assert wait(store.finished(name)) is None


def test_tables_that_share_commits_each_get_their_own_steps_back(store, commit, wait):
    commit(A.begin(), B.begin(2))
    for n in range(20):
        commit(A.steps(n, n + 1), B.steps(2 + 2 * n, 4 + 2 * n))
        if n % 7 == 0:
            wait(store.prune(0, None, NOTHING))
    assert wait(store.table("A")) == StoredTable(A.table, StoredMatch(A.record, STEPS[:20]))
    assert wait(store.table("B")).match.steps == STEPS[:42]


def test_a_read_sees_a_commit_that_is_still_under_way(store, wait):
    store.commit(A.begin(5))
    assert wait(store.table("A")).match.steps == STEPS[:5]


def test_a_game_goes_on_after_the_store_is_opened_again(store, commit, opened, where, wait):
    commit(A.begin(3))
    wait(store.close())
    again = opened(where)
    wait(again.commit(A.end(3)))
    match = Match(Hearts, MATCH.settings, SEED)
    match.replay(wait(again.finished(A.id)).steps)
    assert match.result == MATCH.result


def test_a_batch_that_is_offered_twice_is_kept_once(store, commit, wait):
    for batch in A.begin(3), A.steps(3, 9), A.end(9):
        commit(batch)
        wait(store.prune(0, None, NOTHING))
        commit(batch)
        commit(batch)
    assert wait(store.finished(A.id)) == A.whole()
    assert len(wait(store.recent(9))) == 1


def test_a_game_that_could_resume_is_never_given_out(store, commit, wait):
    commit(A.begin(9))
    assert wait(store.finished(A.id)) is None
    assert wait(store.recent(9)) == []


def test_a_game_can_begin_and_end_in_one_batch(store, commit, wait):
    commit(A.begin(), A.end(0))
    assert wait(store.finished(A.id)) == wait(store.table("A")).match == A.whole()


def test_a_game_ends_only_once(store, commit, wait):
    commit(A.begin(), A.end(0))
    commit(Batch(ended={A.id: Ending(2000.0, NAMES, None)}))
    assert wait(store.finished(A.id)) == A.whole()


def test_a_forgotten_table_leaves_its_games(store, commit, wait):
    commit(A.begin(), A.end(0))
    commit(Batch(tables={"A": None}))
    assert wait(store.table("A")) is None
    assert wait(store.finished(A.id)) == A.whole()


def test_a_waiting_table_comes_without_its_last_game(store, commit, wait):
    waiting = structs.replace(A.table, state="waiting")
    commit(A.begin(3), Batch(tables={"A": waiting}))
    assert wait(store.table("A")) == StoredTable(waiting, None)


def test_recent_games_are_public_have_a_result_and_come_newest_first(store, commit, wait):
    private, abandoned = Game("P", public=False), Game("Q")
    for game, time in (A, 2.0), (B, 3.0), (C, 1.0), (private, 4.0):
        commit(game.begin(), game.end(0, time))
    commit(abandoned.begin(), abandoned.end(0, 5.0, None))
    assert wait(store.recent(2)) == [B.whole(3.0).record, A.whole(2.0).record]


def test_any_text_in_an_event_comes_back(store, commit, wait):
    step = Step(0, ["\n"], [Say("nul \0 cr \r lf \n \\u0000 \u2028 \x85 🂡 '")])
    commit(A.begin(), Batch(steps=[(A.id, 1, msgspec.Raw(msgspec.json.encode(step)))]))
    assert wait(store.table("A")).match.steps == [step]


def test_a_long_games_steps_can_be_read_in_any_part(store, commit, wait):
    steps = STEPS * 10
    lines = [(A.id, n, msgspec.Raw(msgspec.json.encode(s))) for n, s in enumerate(steps, 1)]
    commit(A.begin(), Batch(steps=lines))
    read = wait(store.table("A")).match.steps
    assert (len(read), list(read)) == (len(steps), steps)
    for part in 0, -1, 300, slice(5, 400), slice(400, 5), slice(-3, 9999), slice(None, None, -7):
        assert read[part] == steps[part]


def test_a_step_that_cannot_be_read_spoils_only_its_own_game(store, commit, wait):
    commit(A.begin(), B.begin(3), Batch(steps=[(A.id, 1, msgspec.Raw(b'[0,[],[{"is":7}]]'))]))
    assert wait(store.table("A")) == StoredTable(A.table, None)
    assert wait(store.table("B")).match.steps == STEPS[:3]
    commit(Batch(ended={A.id: Ending(1.0, NAMES, None)}))
    with pytest.raises(StoreError, match="damaged"):
        wait(store.finished(A.id))


def test_an_idle_table_is_forgotten_and_its_game_abandoned(store, commit, reactor, wait):
    commit(A.begin(4), B.begin(4), C.begin(4))
    reactor.advance(100)
    commit(B.steps(4, 5))
    wait(store.prune(1050, None, frozenset("C")))
    assert [code for code in "ABC" if wait(store.table(code))] == ["B", "C"]
    abandoned = wait(store.finished(A.id))
    assert (abandoned.record.ending, abandoned.steps) == (Ending(1100, NAMES, None), STEPS[:4])


def test_a_game_whose_record_cannot_be_read_holds_up_no_other(store, commit, wait):
    def spoilt(game):
        return Batch({game.code: game.table}, [structs.replace(game.record, names=7)])

    commit(spoilt(A), spoilt(B), B.end(0), C.begin(), C.end(0))
    assert wait(store.recent(9)) == [C.whole().record]
    wait(store.prune(9999, 9999, NOTHING))
    assert not any(wait(store.table(game.code)) for game in (A, B, C))
    assert wait(store.recent(9)) == []


def test_a_game_that_is_set_aside_is_never_pruned_but_one_that_crashed_is(store, commit, wait):
    stopped = {game.code: structs.replace(game.table, state="stopped") for game in (A, B)}
    commit(A.begin(len(STEPS)), B.begin(), B.end(0), Batch(tables=stopped))
    wait(store.prune(9999, 9999, NOTHING))
    kept = wait(store.table("A"))
    assert (kept.record, kept.match.steps, kept.match.record.ending) == (stopped["A"], STEPS, None)
    assert (wait(store.table("B")), wait(store.recent(9))) == (None, [])


def test_pruning_takes_every_old_game_and_no_other(store, commit, wait):
    old = [Game(f"T{n}") for n in range(100)]
    commit(*[game.begin(1) for game in old], *[game.end(len(STEPS), 5.0) for game in old])
    commit(A.begin(), A.end(0, 50.0), B.begin(2))
    wait(store.prune(0, None, NOTHING))
    assert len(wait(store.recent(200))) == 101
    wait(store.prune(9999, 10, frozenset("B")))
    assert wait(store.recent(200)) == [A.whole(50.0).record]
    assert not any(wait(store.table(game.code)) for game in old)
    assert wait(store.table("B")).match.steps == STEPS[:2]


def test_a_table_keeps_its_last_hundred_lines_once(store, commit, wait):
    commit(A.begin(), B.begin(), A.say(1, 2), B.say(1))
    for batch in A.say(*range(3, 120)), A.say(120):
        assert batch
        commit(batch)
        commit(batch)
    assert wait(store.table("A")).chat == [line(n) for n in range(21, 121)]
    assert wait(store.table("B")).chat == [line(1)]


def test_chat_goes_when_its_table_is_forgotten_or_pruned(store, commit, wait):
    commit(A.begin(), B.begin(), A.say(1), B.say(1))
    commit(A.say(2), Batch(tables={"A": None}), C.say(1))
    wait(store.prune(9999, None, NOTHING))
    commit(A.begin(), B.begin(), C.begin())
    assert [wait(store.table(code)).chat for code in "ABC"] == [[], [], []]


def test_a_table_that_takes_a_code_in_the_batch_that_frees_it_has_its_own_chat(store, commit, wait):
    commit(A.begin(), A.say(1, 2, 3))
    batch = A.say(4)
    batch.forget("A")
    batch.tables["A"] = A.table
    batch.chat.append(("A", first := structs.replace(line(1), text="new")))
    for _ in range(2):
        wait(store.commit(batch))
        assert wait(store.table("A")).chat == [first]


def test_a_game_that_pruning_abandons_says_who_held_its_seats(store, commit, wait):
    tenures = [Tenure(0, "Ann", "", 1), Tenure(0, "Zoë", "", 3)]
    commit(A.begin(4), Batch(tables={"A": structs.replace(A.table, tenures=tenures)}))
    wait(store.prune(9999, None, NOTHING))
    assert wait(store.finished(A.id)).record.ending.tenures == tenures


def test_a_closed_store_refuses(store, wait):
    wait(store.close())
    for attempt in store.commit(A.begin()), store.table("A"), store.check():
        with pytest.raises(StoreError, match="closed"):
            wait(attempt)


def test_the_store_called_none_keeps_nothing(opened, wait):
    store = opened("none")
    verifyObject(IStore, store)
    wait(store.commit(together(A.begin(), A.end(0))))
    assert wait(store.table("A")) is wait(store.finished(A.id)) is None
