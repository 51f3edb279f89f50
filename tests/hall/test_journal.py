import pytest

from gamehall.kit import Rules
from tests.memory import Classic, Json, Venue, play

pytestmark = pytest.mark.usefixtures("seeded")

ONE_DEAL = {"hearts": {"deals": 1}}


def test_nothing_is_shown_before_it_is_committed_not_even_to_a_resync():
    venue = Venue()
    clients = venue.four()
    play(clients, 4)
    watcher = Json(venue).send("watch", table=venue.rooms[0].code)
    for client in *clients, watcher:
        client.heard()
    venue.store.slow = True
    play(clients, 1)
    assert watcher.ask("sync") == []
    assert clients[0].ask("1Ann") == []
    assert [client.heard() for client in clients] == [[]] * 4
    venue.store.finish()
    venue.wait()
    assert [message["type"] for message in watcher.heard()] == ["events", "table", "view"]


def test_a_failing_store_pauses_the_tables_and_their_clocks_until_it_is_back():
    venue = Venue(turn_clock=10, grace=5, options=ONE_DEAL)
    clients = ann, _, _, dee = venue.four()
    play(clients, 3)
    ann.heard()
    venue.store.broken = True
    dee.answer()
    dee.drop()
    venue.wait(100)
    assert ann.heard() == [
        "IThe server cannot save moves just now. The game is paused, and nothing is lost."
    ]
    assert Classic(venue).ask("1Eve")[0].startswith("E000the server cannot save")
    assert venue.hall.journal.trouble == "the disk is full"
    venue.store.broken = False
    venue.wait(1)
    bodies = ann.heard()
    assert (bodies[0][:5], bodies[-1]) == ("B1SU3", "IThe server is back. Play on.")
    assert play([*clients[:3], dee.come_back()]) == 52


def test_a_store_that_hangs_pauses_the_tables_too():
    venue = Venue()
    ann, *_ = venue.four()
    venue.store.slow = True
    ann.answer()
    venue.wait(5)
    assert "paused" in ann.heard()[-1]


def test_a_disk_that_holds_up_the_whole_server_costs_nobody_their_turn(logged):
    def stalling(batch):
        venue.clock.rightNow += 30
        venue.store.commit = commit
        return commit(batch)

    venue = Venue(turn_clock=10)
    ann, *_ = venue.four()
    ann.heard()
    commit, venue.store.commit = venue.store.commit, stalling
    venue.hall.journal.doubt_store()
    venue.clock.advance(0)
    venue.wait(9)
    assert ann.heard() == []
    venue.wait(2)
    assert ann.heard()


@pytest.mark.parametrize("moves", [0, 2, 4, 7, 8, 55])
def test_a_game_goes_on_from_the_store_as_it_would_have(moves, seeded):
    undisturbed = Venue(options=ONE_DEAL).four()
    play(undisturbed)
    seeded()
    venue = Venue(options=ONE_DEAL)
    clients = venue.four()
    play(clients, moves)
    restarted = Venue(store=venue.store, turn_clock=10)
    restarted.wait(3600)
    back = [client.come_back(restarted) for client in clients]
    assert play(back) == 56 - moves
    assert back[0].heard()[-2:] == undisturbed[0].heard()[-2:]


def test_a_table_that_stopped_during_a_pause_goes_on():
    venue = Venue(pace=1)
    clients = venue.four()
    play(clients)
    restarted = Venue(store=venue.store)
    assert play([client.come_back(restarted) for client in clients], 4) == 4


def test_a_result_that_was_missed_is_shown_on_return():
    venue = Venue(options=ONE_DEAL)
    clients = venue.four()
    play(clients)
    assert clients[0].come_back(Venue(store=venue.store)).heard()[-2:] == clients[0].heard()[-2:]


def test_a_token_is_not_stored():
    venue = Venue()
    secret = Classic(venue).login("Ann").headers["Game-Token"].partition("-")[2]
    assert "Ann" in repr(venue.store.tables)
    assert secret not in repr(venue.store.tables)


def counting(words):
    class Counting(Rules):
        name = "counting"
        seat_counts = (1,)

        def play(self):
            for word in words:
                yield self.choose(0, ["next"])
                self.move([word() if callable(word) else word], None, None)
            return [0]

    return Counting


def test_a_game_that_no_longer_replays_is_set_aside_and_can_resume_once_mended(logged):
    venue = Venue(counting("abc"))
    ann = Json(venue).send("open", name="Ann", game="counting")
    ann.answer()
    bob = Json(venue).send("open", name="Bob", fill=True)
    for games, why in ([counting("xyz")], "rules have changed"), ([], "not installed"):
        changed = Venue(*games, store=venue.store)
        assert why in ann.come_back(changed).last["error"]["reason"]
        assert "is set aside" in logged[-1]
        assert bob.come_back(changed).prompt
    assert play([ann.come_back(Venue(counting("abc"), store=venue.store))]) == 2


@pytest.mark.parametrize("word", [lambda: {}["QS"], object()], ids=["raises", "cannot be stored"])
def test_a_games_error_stops_its_own_table_alone(word, logged):
    venue = Venue(counting(["a", word]), options=ONE_DEAL)
    others = venue.four()
    ann = Json(venue).send("open", name="Ann", game="counting")
    play([ann])
    assert "error in its rules" in ann.last["notice"]["text"]
    assert (ann.last["table"]["table"]["state"], ann.last["table"]["seed"]) == ("stopped", None)
    (line,) = [line for line in logged if "raised" in line]
    assert f"Game counting {ann.last['table']['match']}" in line
    assert "at move 3 (seat 1)" in line
    assert play(others) == 56
    assert ann.send("again").prompt


class Dawdling(Rules):
    name = "dawdling"
    seat_counts = (1,)

    def play(self):
        for _ in range(100):
            yield self.pause()
        return [0]


def test_many_pauses_at_no_pace_give_other_tables_a_turn():
    venue = Venue(Dawdling)
    ann = Json(venue)
    ann.link.dataReceived(b'{"type": "open", "name": "Ann", "game": "dawdling"}\n')
    assert venue.rooms[0].seating.phase == "playing"
    venue.wait()
    assert venue.rooms[0].seating.phase == "finished"


def test_a_game_that_crashed_is_never_taken_up_again():
    game = counting(["a", lambda: {}["QS"]])
    venue = Venue(game)
    ann = Json(venue).send("open", name="Ann", game="counting")
    play([ann])
    back = ann.come_back(Venue(game, store=venue.store))
    assert (back.last["table"]["table"]["state"], back.prompt) == ("stopped", None)


def test_a_refusal_tells_nothing_of_a_move_that_is_not_committed():
    venue = Venue()
    clients = venue.four()
    play(clients, 4)
    leader = next(client for client in clients if client.listen().prompt)
    venue.store.broken = True
    leader.answer()
    for client in clients:
        assert client.ask("22C")[0].startswith("E000the server cannot save")


def test_messages_cannot_pile_up_behind_a_store_that_hangs():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann")
    venue.store.slow = True
    ann.send("robot").send("peek", table="ELSEWHERE")
    for _ in range(40):
        ann.send("chat", text="x" * 4000)
    assert ann.link.closing


def test_leaving_and_resuming_does_not_replay_the_game():
    venue = Venue()
    ann = Json(venue).send("open", name="Ann", fill=True)
    rooms = venue.rooms
    ann.send("leave").send("resume", token=ann.last["seated"]["token"])
    assert venue.rooms == rooms
