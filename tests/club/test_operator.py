"""`gamehall admin` from its words on, against a club in memory."""

import json
from contextlib import redirect_stderr, redirect_stdout
from io import StringIO

import msgspec
import pytest
from twisted.internet.defer import Deferred

from gamehall import cli
from gamehall.admin import client
from gamehall.admin import messages as m
from gamehall.admin.commands import Commands
from gamehall.admin.words import seconds_in
from gamehall.hall.policy import DAY
from gamehall.kit import Refusal
from tests.club.support import Clubhouse, Device
from tests.memory import Classic

PAGE = "https://example.org/club/"


@pytest.fixture
def admin(club, monkeypatch, tmp_path):
    """Gives all that a command prints, and holds it to a status."""

    def send(address, key, command):
        command = msgspec.json.decode(msgspec.json.encode(command), type=m.Command)
        outcome = []
        Deferred.fromCoroutine(Commands(club.club, PAGE).obey(command)).addBoth(outcome.append)
        club.wait()
        if hasattr(outcome[0], "raiseException"):
            outcome[0].raiseException()
        return msgspec.json.encode(outcome[0].body), ""

    def admin(*words, status=0):
        with redirect_stdout(StringIO()) as out, redirect_stderr(out):
            ended = cli.main(["admin", "--admin=1", f"--admin-key={key}", *words])
        assert ended == status, out.getvalue()
        return out.getvalue().strip()

    (key := tmp_path / "key").write_text("k" * 64)
    monkeypatch.setattr(client, "send", send)
    return admin


def code_in(printed, kind):
    page, _, code = printed.splitlines()[-1].partition(f"#{kind}=")
    assert page == PAGE
    return code


def test_an_invitation_works_once_until_it_expires_or_is_cancelled(club, admin):
    def refusal(code):
        return Device(club).refusal("sign_up", name="Bob", invite=code)[1]

    used, late = code_in(admin("invite"), "invite"), code_in(admin("invite", "--for=2h"), "invite")
    spare = admin("invite", "--count=3")
    assert len(set(spare.splitlines()[1:])) == 3
    assert Device(club).call("sign_up", name="Ann", invite=used)["name"] == "Ann"
    assert "used already" in refusal(used)
    club.skip(2 * 3600)
    assert "expired" in refusal(late)
    assert admin("uninvite") == "cancelled 3 unused invitations"
    assert "expired" in refusal(code_in(spare, "invite"))


def test_members_are_listed_a_page_at_a_time(club, ann, bob, admin, monkeypatch):
    monkeypatch.setattr(Commands, "PAGE", 2)
    club.member("Joanna")
    ann.another()
    assert admin("organiser", " ANN ") == "Ann is an organiser"
    assert ann.listen().last["member"]["organiser"]
    rows = [line.split()[3:] for line in admin("members").splitlines()[1:]]
    assert rows == [["2", "organiser", "Ann"], ["1", "member", "Bob"], ["1", "member", "Joanna"]]
    assert [each["name"] for each in json.loads(admin("members", "ann", "--json"))] == [
        "Ann",
        "Joanna",
    ]
    admin("organiser", ann.id, "--off")
    assert not ann.listen().last["member"]["organiser"]


def test_a_member_who_has_lost_every_device_gets_a_link(club, ann, admin):
    new = Device(club).send("link_up", link=code_in(admin("link", "Ann", "--revoke"), "link"))
    assert new.id == ann.id
    assert ann.heard()[-1]["type"] == "guest"
    assert len(new.call("devices")["devices"]) == 1


def test_a_member_is_renamed_and_erased_and_ratings_are_rebuilt(club, ann, bob, admin):
    club.race((ann, 9), (bob, 1))
    before = club.get("/api/standings/race")
    assert admin("rerate") == "rebuilt the ratings of 3 games"
    assert club.get("/api/standings/race") == before
    assert admin("rename", "Bob", "Robert") == "Bob is now called Robert"
    assert bob.listen().last["member"]["name"] == "Robert"
    admin("ban", "Ann")
    assert admin("erase", "Ann") == "erased Ann"
    assert club.standings() == [("Robert", 0, 0, 1)]
    assert json.loads(admin("sanctions", "--json")) == []


def test_a_muted_member_plays_on_but_cannot_chat_until_the_time_is_up(club, ann, bob, admin):
    club.seat(ann, bob)
    assert admin("mute", "Bob", "--for", "90m", "--reason", "spam\r\nagain") == (
        "Bob is muted until 2024-10-04 01:30 UTC: spam again"
    )
    told = "the operator has muted you until 2024-10-04 01:30 UTC: spam again"
    assert bob.refusal("chat", sound="sound1.wav") == ("not_now", told)
    ann.says(1)
    bob.says(1)
    classic = Classic(club).login("Bob", {"Game-Key": bob.key, "Game-Table": "DEN"})
    assert classic.ask("5hello") == ["E000" + told]
    club.skip(90 * 60)
    assert classic.ask("5hello") == ["Ihello"]


def test_a_banned_member_is_shown_out_and_kept_out_even_after_a_restart(club, ann, bob, admin):
    club.seat(ann, bob)
    laptop, told = bob.another(), "the operator has banned you"
    assert admin("ban", "bob", "--for=ever") == "Bob is banned"
    assert (bob.heard()[-1], bob.closed) == ({"type": "left", "reason": told}, True)
    assert (laptop.heard()[-1]["reason"], laptop.closed) == (told, True)
    assert ann.statuses == ["present", "away"]
    assert bob.come_back().last["error"]["cause"] == "not_found"
    later = Clubhouse(after=club)
    assert Device(later).refusal("sign_in", key=bob.key) == ("not_now", told)
    assert Classic(later).login("Bob", {"Game-Key": bob.key}).heard() == ["E000" + told]
    assert admin("sanctions").splitlines()[1].split() == ["ban", "for", "ever", "Bob"]
    assert admin("unban", "Bob") == "Bob is no longer banned"
    assert bob.again().call("join", table=ann.code) and ann.statuses == ["present", "present"]


def test_a_ban_that_follows_straight_on_another_shows_them_out_too(club, bob, admin):
    admin("ban", "Bob", "--for=10s")
    club.wait(11)
    back = bob.again()
    admin("ban", "Bob")
    assert back.closed


@pytest.mark.parametrize(
    ("typed", "inside", "outside"),
    [
        ("192.0.2.7", "::ffff:192.0.2.7", "192.0.2.8"),
        (" 192.0.2.7/24 ", "192.0.2.200", "192.0.3.1"),
        ("[2001:DB8::1]", "2001:db8::2", "2001:db8:0:1::1"),
        ("::ffff:127.0.0.2", "127.0.0.2", "127.0.0.1"),
    ],
)
def test_an_address_is_banned_on_every_wire(club, admin, typed, inside, outside):
    sitting = Classic(club, inside).login("Ann")
    admin("ban", typed)
    assert "banned your address until" in sitting.heard()[-1] and sitting.closed
    assert "banned" in Device(club, inside).refusal("sign_up", name="Ann")[1]
    assert "banned" in Device(club, inside).refusal("hall")[1]
    assert "banned" in Classic(club, inside).login("Ann").heard()[0]
    assert Device(club, outside).call("lobby")
    club.skip(DAY + 60)
    assert Device(club, inside).call("lobby")
    assert club.store.club.read(lambda sql: sql("SELECT * FROM {sanctions}")).result == []


def test_a_banned_address_gets_the_page_but_nothing_behind_it(club, admin):
    admin("ban", "192.168.1.1")  # A StringTransport's peer.
    assert club.get("/")[0] == 200
    assert club.get("/api/standings/race")[0] == 403


def test_nobody_comes_in_before_the_sanctions_have_been_read(club, ann, admin):
    admin("ban", "192.0.2.7")
    club.store.broken = True
    later = Clubhouse(after=club)
    assert Device(later, "192.0.2.7").refusal("lobby")[0] == "unavailable"
    club.store.broken = False
    assert "banned" in Device(later, "192.0.2.7").refusal("lobby")[1]


def test_a_hidden_game_cannot_be_fetched_but_its_result_stands(club, ann, bob, admin):
    club.race((ann, 9), (bob, 1))
    game = ann.games[0]["id"]
    club.store.recent = lambda limit: club.store.club.read(lambda _: [club.store.matches[game]])
    assert admin("hide", f"{PAGE}#replay={game}&step=3") == f"game {game} is hidden"
    assert club.get("/api/games") == (200, {"games": []})
    assert club.get(f"/api/games/{game}")[0] == club.get(f"/api/games/{game}/review/0")[0] == 404
    assert (ann.games[0]["replay"], ann.outcomes) == (False, ["won"])
    admin("unhide", game)
    assert len(club.get("/api/games")[1]["games"]) == 1
    assert club.get(f"/api/games/{game}")[0] == 200


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["ban", "Nobody"], "no member has the name or id Nobody"),
        (["ban", "192.0.2.256"], "not an IP address"),
        (["erase", "\u0410nn"], "did you mean Ann?"),
        (["ban", "Ann", "--for=soon"], "a time is like 30m"),
        (["invite", "--for=ever"], "a time is like 30m"),
        (["invite", "--count=0"], "from 1 to 500"),
        (["mute", "Ann", "--reason", "x" * 201], "200 characters"),
        (["unmute", "Ann"], "Ann is not muted"),
        (["hide", "DEN"], "replay's link"),
        (["hide", "0" * 32], "no finished game"),
        (["rename", "Ann", "bob"], "already called"),
    ],
)
def test_a_mistake_is_named_and_changes_nothing(ann, bob, admin, words, reason):
    assert reason in admin(*words, status=2)
    assert ann.call("mine") and json.loads(admin("sanctions", "--json")) == []


def test_times_are_read_as_they_are_typed():
    assert {seconds_in(each) for each in ("90m", " 1.5 Hours", "90 mins", "5400s")} == {5400}
    for text in "0m", "7", "-1d", "1 month", "9999d", "":
        with pytest.raises(Refusal):
            seconds_in(text)


def test_a_mute_follows_a_member_and_not_a_guest_of_the_same_name(club, ann):
    ann.call("open", game="race", options={"seats": 3})
    guest = Device(club).send("join", name="Bob", table=ann.code)
    ann.call("mute", seat=1)
    bob = club.member("Bob").send("join", table=ann.code)
    guest.send("sign_up", name="Cy").send("rename", name="Dee")
    for device in guest, bob:
        device.call("chat", text="hi")
    assert [each["name"] for each in ann.heard() if each["type"] == "chat"] == ["Bob"]
    assert ann.last["muted"]["seats"] == [1]


def test_a_host_cannot_win_a_rated_game_by_removing_the_opponent(club, ann, bob):
    club.seat(ann, bob)
    assert "counts for Bob's rating" in ann.refusal("remove", seat=1)[1]
    for device in (ann, bob) * 3:
        device.says(1)
    ann.call("remove", seat=1)
    assert bob.heard()[-1]["type"] == "left"


def test_signing_up_in_mid_game_is_no_shelter_from_the_host(club, ann):
    pest = Device(club)
    club.seat(ann, pest)
    ann.says(1), pest.says(1)
    pest.call("sign_up", name="Pest")
    ann.call("remove", seat=1)
    assert pest.heard()[-1]["reason"] == "the host has removed you from this table"
