"""Muting, and what a private table's host may do."""

import pytest

from tests.memory import Classic, Json, Venue


def table(venue, **how):
    ann = Json(venue).send("open", name="Ann", **how)
    bob = Json(venue).send("join", name="Bob", table=ann.code)
    return ann, bob, Classic(venue).login("Cy", {"Game-Table": ann.code})


def restarted(venue):
    venue.hall.close("Back soon")
    venue.wait()
    return Venue(store=venue.store)


def chat(client):
    return [message["text"] for message in client.heard() if message["type"] == "chat"]


def test_a_muted_person_is_not_heard_by_whoever_muted_them_and_is_not_told():
    ann, bob, cy = table(Venue(), public=True)
    bob.heard()
    assert ann.ask("mute", seat=1)[-1] == {"type": "muted", "seats": [1]}
    assert bob.heard() == []
    bob.send("chat", text="boo", sound="sound1.wav")
    assert cy.ask("5hi") == ["Ihi"]
    assert (chat(ann), chat(bob)) == (["hi"], ["boo", "hi"])
    assert ann.ask("mute", seat=1, muted=False)[-1] == {"type": "muted", "seats": []}
    bob.send("chat", text="sorry")
    assert chat(ann) == ["sorry"]


def test_a_mute_follows_a_person_to_another_seat_and_outlasts_a_restart():
    venue = Venue()
    ann, bob, _ = table(venue)
    ann.send("mute", seat=1)
    bob.send("leave").send("join", name="BOB", table=ann.code, seat=3).send("chat", text="boo")
    ann.send("chat", text="hi")
    venue = restarted(venue)
    ann, bob = ann.come_back(venue), bob.come_back(venue).send("chat", text="boo")
    assert [line["text"] for line in ann.last["history"]["lines"]] == ["hi"]
    assert (ann.last["muted"]["seats"], chat(ann)) == ([3], [])


def test_whoever_takes_a_seat_inherits_no_mutes():
    ann, bob, _ = table(venue := Venue())
    bob.send("mute", seat=0).send("leave")
    dee = Json(venue).send("join", name="Dee", table=ann.code)
    ann.send("chat", text="hi")
    assert chat(dee) == ["hi"]


def test_the_host_is_whoever_has_sat_the_longest():
    ann, bob, _ = table(venue := Venue())
    assert bob.refusal("lock") == ("not_now", "only the host, Ann, can do that")
    ann.send("leave").send("join", name="Ann", table=bob.code)
    assert (ann.last["seated"]["seat"], ann.last["table"]["host"]) == (0, 1)
    assert ann.come_back(restarted(venue)).last["table"]["host"] == 1


def test_a_host_who_has_left_the_game_is_none_until_they_come_back():
    ann, bob, _ = table(venue := Venue())
    ann.send("robot").send("leave")
    assert bob.send("lock").last["table"]["host"] == 1
    assert bob.last["table"]["table"]["locked"]
    assert ann.come_back().last["table"]["host"] == 0
    assert bob.come_back(restarted(venue)).last["table"]["host"] == 0


def test_a_host_who_has_dropped_stays_host_for_the_grace_even_with_a_stand_in():
    ann, bob, _ = table(venue := Venue(grace=60))
    ann.send("robot").drop()
    venue.wait(59)
    assert bob.send("robot").refusal("remove", seat=0)[1] == "only the host, Ann, can do that"
    venue.wait(2)
    assert bob.listen().last["table"]["host"] == 1


def test_a_public_table_has_no_host():
    ann, *_ = table(Venue(), public=True)
    assert ann.last["table"]["host"] is None
    assert "only a private table" in ann.refusal("remove", seat=1)[1]


def test_a_removed_persons_token_is_void_and_in_mid_game_a_robot_gets_the_seat():
    ann, bob, cy = table(Venue())
    ann.send("robot").send("remove", seat=1).send("remove", seat=2)
    assert bob.listen().last["left"]["reason"] == "the host has removed you from this table"
    assert (cy.heard()[-1], cy.closed) == ("Ithe host has removed you from this table", True)
    assert ann.statuses == ["present", "robot", "robot", "robot"]
    assert ann.last["notice"]["text"] == "Ann has removed Cy from the table"
    assert bob.come_back().last["error"]["cause"] == "not_found"


def test_a_locked_table_admits_only_those_who_have_seats_even_after_a_restart():
    ann, bob, _ = table(venue := Venue())
    watcher = Json(venue).send("watch", table=ann.code)
    ann.send("lock").send("lock").send("remove", seat=None)
    assert "spectators" in watcher.listen().last["left"]["reason"]
    assert [each["text"] for each in bob.heard() if each["type"] == "notice"] == [
        "Ann has locked the table"
    ]
    venue = restarted(venue)
    dee, locked = Json(venue), "the host has locked that table"
    assert dee.ask("peek", table=ann.code)[0]["tables"][0]["locked"]
    assert bob.come_back(venue).last["table"]["table"]["locked"]
    assert dee.refusal("join", name="Dee", table=ann.code) == ("not_now", locked)
    assert dee.refusal("watch", table=ann.code) == ("not_now", locked)
    assert Classic(venue).login("Dee", {"Game-Table": ann.code}).heard() == ["E000" + locked]
    ann.come_back(venue).send("lock", locked=False)
    assert dee.send("join", name="Dee", table=ann.code).code == ann.code


def test_a_classic_client_gives_orders_in_a_header():
    venue = Venue()
    cy = Classic(venue).login("Cy", {"Game-Table": "DEN"})
    bob = Json(venue).send("join", name="Bob", table="DEN")
    assert cy.ask("5", {"Game-Order": "Mute  2"}) == []
    bob.send("chat", text="boo")
    assert cy.heard() == []
    assert cy.ask("5", {"Game-Order": "lock"}) == ["ICy has locked the table"]
    assert cy.ask("5", {"Game-Order": "remove 2"})[-1] == "ICy has removed Bob from the table"
    assert cy.ask("5", {"Game-Order": "remove Bob"})[0].startswith("E001an order is mute")


@pytest.mark.parametrize("kind", ["mute", "remove"])
@pytest.mark.parametrize(
    ("seat", "reason"), [(0, "your own seat"), (3, "no person"), (-1, "4 seats"), (4, "4 seats")]
)
def test_only_another_person_can_be_muted_or_removed(kind, seat, reason):
    ann, *_ = table(Venue())
    assert reason in ann.refusal(kind, seat=seat)[1]


def test_a_classic_client_hurries_a_game_that_has_no_clock():
    ann, bob, cy = table(venue := Venue())
    ann.send("robot").answer()
    cy.answer()
    assert "ICy is waiting, so a robot will play in 60 seconds" in cy.ask(
        "5", {"Game-Order": "Hurry"}
    )
    venue.wait(61)
    assert bob.statuses[1] == "standin"
