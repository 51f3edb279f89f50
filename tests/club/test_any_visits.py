"""Whatever members do at a slow table, and whenever its server dies, its promises hold."""

from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tests.club.support import DAY, Clubhouse

REQUESTS = "join", "join", "answer", "answer", "leave", "again", "robot", "hurry", "back", "sync"
STEPS = st.one_of(
    st.tuples(st.integers(0, 3), st.sampled_from([*REQUESTS, "drop", "quit"])),
    st.tuples(st.sampled_from([6, DAY / 2, DAY + 6]), st.sampled_from(["wait", "crash"])),
)


@settings(max_examples=40, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.lists(STEPS, min_size=10, max_size=30))
def test_no_deadline_moves_no_seat_is_doubled_and_every_game_ends(seeded, steps):
    seeded()
    club = Clubhouse()
    ann, bob = club.member("Ann"), club.member("Bob")
    devices = [ann, bob, ann.another(), bob.another()]
    ann.call("open", game="race", options={"seats": 3}, days=1)
    bob.send("join", table=(code := ann.code)).send("robot")
    deadlines = {}
    for which, what in steps:
        if what == "crash":
            club = Clubhouse(after=club)
            devices = [device.again(club) for device in devices]
        elif what == "wait":
            club.skip(which)
        elif what == "drop":
            devices[which].drop()
            devices[which] = devices[which].again()
        else:
            fields = {"join": {"table": code}, "answer": {"prompt": None, "answer": "1"}}
            fields |= {"quit": {"for_good": True}}
            devices[which].send("leave" if what == "quit" else what, **fields.get(what, {}))
        if table := club.store.tables.get(code):
            assert len(set(table.members)) == len(table.members)
            for seat, due in table.asked:
                prompt = table.match, len(club.store.steps[table.match]), seat
                assert abs(deadlines.setdefault(prompt, due) - due) < 0.01
    for device in devices:
        device.drop()
    for _ in range(6):
        club.skip(DAY + 6)
        club.wait(5)
    assert not club.rooms
    assert set(club.store.ended) == set(club.store.matches)
    for member in ann, bob:
        tenures = {id: ending.tenures for id, ending in club.store.ended.items()}
        played = {id for id, held in tenures.items() if member.id in [t.member for t in held]}
        assert {game["id"] for game in member.again(club).games} >= played
