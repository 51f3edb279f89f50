"""Signing up and in, names, devices, and a member's seats."""

import pytest

from gamehall.store.none import NoStore
from tests.club.support import Clubhouse, Device
from tests.memory import Classic, Json, Venue

OUTSIDE = "192.0.2.7"


def seats(device):
    return [(s["name"], s["member"]) for s in device.listen().last["table"]["table"]["seats"]]


def test_a_key_signs_in_however_it_was_copied(club, ann):
    reply = Device(club).call("sign_in", key=f"\ufeff {ann.key.upper()}\r\n")
    assert (reply["type"], reply["name"], reply["id"]) == ("member", "Ann", ann.id)


def test_no_key_or_link_is_stored_or_logged(club, ann, logged):
    code = ann.call("link")["code"]
    kept = "".join([*club.store.club._db.iterdump(), *logged])
    assert ann.id in kept
    assert ann.key not in kept
    assert code not in kept


@pytest.mark.parametrize(
    ("taken", "wanted"),
    [("Ann", name) for name in (" aNN ", "\uff21nn", "A\u200bnn", "\u0410nn")]
    + [("Ian", "lan"), ("Ian", "ian"), ("BOB", "B0B"), ("Straße", "STRASSE"), ("é", "e\u0301")],
)
def test_a_name_that_would_pass_for_a_members_is_refused(club, taken, wanted):
    club.member(taken)
    assert "already called" in Device(club).refusal("sign_up", name=wanted)[1]


def test_names_that_only_resemble_each_other_are_free(club):
    names = (
        "Neil",
        "Nell",
        "Jose",
        "José",
        "李明",
        "李朋",
        "محمد",
        "😀",
        "😎",
        "'; DROP {members}; ?%",
    )
    assert len({club.member(name).id for name in names}) == len(names)


@pytest.mark.parametrize("name", ["", " \u200b", "x" * 33, "former  MEMBER"])
def test_what_is_no_name_is_refused(club, name):
    assert Device(club).refusal("sign_up", name=name)[0] == "malformed"


def test_signing_up_twice_makes_one_member(ann):
    assert ann.refusal("sign_up", name="Annie")[1] == "you are already signed in as Ann"


def test_a_guest_may_share_a_members_name_and_is_told_apart(club, ann):
    guest = Device(club)
    ann.call("open", game="race")
    guest.call("join", table=ann.code, name="Ann")
    assert seats(guest) == [("Ann", True), ("Ann", False)]
    for speaker in ann, guest:
        speaker.call("chat", text="hello")
    assert [each.get("member") for each in guest.messages if each["type"] == "chat"] == [
        ann.id,
        None,
    ]


def test_a_member_cannot_sit_under_another_name(ann):
    ann.call("open", game="race", name="Bob")
    assert seats(ann)[0] == ("Ann", True)


def test_a_game_begun_on_a_phone_goes_on_at_a_laptop(club, ann, bob):
    club.seat(ann, bob)
    laptop = ann.another()
    laptop.call("join", table=ann.code)
    assert "another connection" in ann.heard()[-1]["reason"]
    assert (laptop.last["seated"]["seat"], laptop.prompt["text"]) == (0, "Name a number")
    ann.call("resume", token=ann.last["seated"]["token"])
    laptop.call("resume", token=laptop.last["seated"]["token"])
    laptop.says(9)
    assert bob.listen().prompt


def test_a_member_has_one_seat_at_a_table_from_however_many_devices(club, ann):
    ann.call("join", game="hearts")
    laptop, guest = ann.another(), Device(club)
    laptop.call("join", game="hearts", seat=2)
    assert (laptop.code, laptop.last["seated"]["seat"]) == (ann.code, 0)
    guest.call("join", game="hearts", name="Anon")
    guest.call("sign_in", key=ann.key)
    assert seats(laptop)[:2] == [("Ann", True), ("Anon", False)]


def test_a_member_who_was_removed_gets_no_other_hand_of_that_game(club, ann, bob):
    ann.call("open", game="hearts")
    bob.call("join", table=ann.code)
    ann.call("robot")
    club.rooms[0].remove(1, "the operator has removed you")
    assert "already had a seat" in bob.again().refusal("join", table=ann.code, seat=2)[1]


def test_signing_up_keeps_the_seat_and_claims_bring_the_others(club, bob):
    tab, other_tab = Device(club), Device(club)
    club.seat(tab, bob)
    other_tab.call("open", game="hearts", name="Host", fill=True)
    token = other_tab.last["seated"]["token"]
    other_tab.drop()
    assert Device(club).refusal("claim", token=token)[1] == "sign in first"
    tab.call("sign_up", name="Ann")
    assert seats(bob) == [("Ann", True), ("Bob", True)]
    for _ in range(2):
        assert tab.call("claim", token=token) == {"type": "claimed", "table": other_tab.code}
    assert {table["code"] for table in tab.tables} == {tab.code, other_tab.code}
    assert "a member's" in bob.refusal("claim", token=token)[1]
    assert "sign in first" in Device(club).refusal("resume", token=token)[1]


def test_a_link_says_what_is_wrong_with_it(club, ann):
    def fault(link):
        return Device(club).refusal("link_up", link=link)[1]

    replaced = ann.call("link")["code"]
    link = ann.call("link", page="https://club.example/cards/#mine")
    assert link["url"] == f"https://club.example/cards/#link={link['code']}"
    assert link["qr"][0].startswith("11111110")
    assert "expired" in fault(replaced)
    assert "cut short" in fault(link["url"][:-1])
    assert "no such link" in fault("0" * 32)
    assert "no such invitation" in Device(club).refusal("sign_up", name="X", invite=link["code"])[1]
    assert Device(club).call("link_up", link=f" {link['url'].upper()}\n")["id"] == ann.id
    assert "used already" in fault(link["code"])
    late = ann.call("link")
    club.skip(late["seconds"])
    assert "expired" in fault(late["code"])


def test_a_revoked_device_loses_its_seat_its_key_and_its_link(club, ann, bob):
    laptop = ann.another()
    club.seat(ann, bob)
    link = ann.call("link")["code"]
    [phone] = [each for each in laptop.call("devices")["devices"] if not each["current"]]
    assert len(bob.call("revoke", device=phone["id"])["devices"]) == 1
    assert not ann.heard()
    assert [each["label"] for each in laptop.call("revoke", device=phone["id"])["devices"]] == [
        "laptop"
    ]
    assert [each["type"] for each in ann.heard()] == ["left", "guest"]
    assert ann.refusal("resume", token=ann.last["seated"]["token"])[0] == "not_found"
    assert ann.refusal("sign_in", key=ann.key) == ann.refusal("sign_in", key="no key at all")
    assert "expired" in ann.refusal("link_up", link=link)[1]
    laptop.call("join", table=bob.code)
    laptop.says(1)


def test_a_device_revoked_behind_a_nodes_back_is_signed_out_in_a_minute(club, ann):
    club.store.club.write(lambda sql: sql("DELETE FROM {devices}"))
    club.wait(60)
    assert ann.heard()[-1]["type"] == "guest"


def test_signing_out_revokes_only_this_device(ann):
    laptop = ann.another()
    assert ann.call("sign_out")["type"] == "guest"
    assert ann.refusal("mine")[1] == "sign in first"
    assert laptop.again().tables == []


def test_a_new_name_reaches_every_device_and_table_and_frees_the_old(club, ann, bob):
    club.race((ann, 9), (bob, 0))
    club.seat(ann, bob)
    laptop = ann.another()
    assert "already called" in laptop.refusal("rename", name="BOB")[1]
    for _ in range(2):
        assert laptop.call("rename", name="ANN")["name"] == "ANN"
    laptop.call("rename", name="Anna")
    assert (ann.listen().last["member"]["name"], seats(bob)[0]) == ("Anna", ("Anna", True))
    assert bob.games[0]["seats"][0]["name"] == club.standings()[0][0] == "Anna"
    club.member("Ann")


def test_a_classic_client_signs_in_by_a_header(club, ann):
    old = Classic(club).login("", {"Game-Key": ann.key, "Game-Table": "DEN"})
    assert (old.heard(), old.headers["Game-Members"]) == (["A11Ann234"], "1")
    old.ask("6")
    assert [table["code"] for table in ann.tables] == ["DEN"]
    old.drop()
    assert Classic(club).login("x", {"Game-Key": ann.key, "Game-Table": "den"}).hand == old.hand
    assert Classic(club).login("Ann", {"Game-Key": "0"}).heard() == [
        "E000that key is not known here"
    ]


def test_guessing_is_limited_by_address_and_right_keys_are_not_counted(club, ann):
    for _ in range(40):
        Device(club, OUTSIDE).call("sign_in", key=ann.key)
    guesses = [("sign_in", {"key": "0"}), ("link_up", {"link": "0" * 32})] * 10
    causes = [Device(club, OUTSIDE).refusal(kind, **fields)[0] for kind, fields in guesses]
    assert causes == ["not_found"] * 16 + ["limit"] * 4
    assert club.get("/api/me", f"Game-Key: {ann.key}", f"X-Forwarded-For: {OUTSIDE}")[0] == 429
    Device(club, "192.0.2.8").call("sign_in", key=ann.key)
    club.wait(10)
    Device(club, OUTSIDE).call("sign_in", key=ann.key)


def test_signing_up_is_limited_by_address_and_a_refused_name_is_not_counted(club, ann):
    for number in range(64):
        assert Device(club, OUTSIDE).refusal("sign_up", name="Ann")[0] == "not_now"
        club.member(f"Member {number}", OUTSIDE)
    assert Device(club, OUTSIDE).refusal("sign_up", name="One more")[0] == "limit"
    club.member("One more", "192.0.2.8")


def test_a_member_outlasts_the_server(club, ann):
    assert ann.again(Clubhouse(after=club)).id == ann.id


def test_a_failing_store_refuses_and_loses_nothing(club, logged):
    club.store.broken = True
    device = Device(club)
    assert device.refusal("sign_up", name="Ann")[0] == "unavailable"
    club.store.broken = False
    device.call("sign_up", name="Ann")


def test_a_hall_with_no_store_says_why_it_has_no_members():
    guest = Json(Venue(store=NoStore()))
    assert "--store none" in guest.refusal("sign_up", name="Ann")[1]
    assert "--store none" in guest.refusal("open", name="Ann", days=1)[1]
