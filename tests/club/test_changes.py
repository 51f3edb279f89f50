"""A new name, or an erasure, reaches the tables where its member is not."""

from gamehall.store.records import ERASED
from tests.club.support import Device


def names_at(table):
    return [seat["name"] for seat in table["seats"]]


def test_a_new_name_reaches_slow_tables_that_are_not_in_memory(club, ann, bob):
    club.seat(ann, bob, days=3)
    ann.says(9)
    ann.call("leave"), bob.call("leave")
    ann.call("open", game="race", days=3, public=True)
    ann.call("leave")
    club.wait(5)
    due = bob.tables[0]["due"]
    ann.call("rename", name="Anna")
    club.wait(5)
    assert not club.rooms
    assert [(names_at(t), round(t["due"] - due)) for t in bob.tables] == [(["Anna", "Bob"], 0)]
    assert [names_at(table) for table in bob.call("lobby")["tables"]] == [["Anna", ""]]
    bob.call("join", table=bob.code)
    assert bob.last["table"]["names"] == ["Anna", "Bob"]


def test_a_new_name_reaches_a_seat_that_is_held(club, ann, bob):
    club.seat(ann, bob)
    ann.drop()
    ann.again().call("rename", name="Anna")
    assert names_at(bob.listen().last["table"]["table"]) == ["Anna", "Bob"]


def test_erasing_takes_the_name_that_a_member_had_as_a_guest_from_a_game_in_play(club, bob):
    guest = Device(club)
    club.seat(guest, bob)
    for device in guest, bob, guest, bob:
        device.says(1)
    guest.call("sign_up", name="Host")
    guest.call("erase", name="Host")
    assert bob.listen().last["table"]["names"] == [ERASED, "Bob"]


def test_and_from_a_game_that_they_claimed_when_it_was_over(club, bob):
    guest = Device(club)
    club.seat(guest, bob)
    for device in [guest, bob] * 3:
        device.says(1)
    guest.call("sign_up", name="Host")
    guest.call("erase", name="Host")
    assert bob.listen().last["table"]["names"] == [ERASED, "Bob"]
    assert "Host" not in str(club.store.tables)


def test_and_from_a_game_whose_result_for_that_seat_is_another_members(club, ann, bob):
    host = Device(club)
    club.seat(host, ann)
    host.says(1), ann.says(1)
    host.call("remove", seat=1)
    bob.call("join", table=host.code)
    for device in [host, bob] * 2:
        device.says(1)
    host.call("leave"), bob.call("leave")
    assert (bob.games, [len(game["seats"]) for game in ann.games]) == ([], [2])
    bob.call("erase", name="Bob")
    assert "Bob" not in str(club.store.club._db.execute("SELECT * FROM matches").fetchall())
