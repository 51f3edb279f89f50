"""A real server is killed, stopped and starved of disk, and its games go on."""

import json
import re
import resource
import select
import signal
import sys
import threading
from random import Random

import pytest

from tests.service.support import AdminServer, Classic, connect, fetch, four, play_out, solo
from tests.support import wait_for

TABLES, KILLS = 12, 6

linux_only = pytest.mark.skipif(sys.platform != "linux", reason="prlimit is Linux's")


def limit_files(server, size):
    resource.prlimit(server.process.pid, resource.RLIMIT_FSIZE, (size, resource.RLIM_INFINITY))


def play(players, until=lambda: False):
    """Answer every prompt, until told to stop or every socket has closed."""
    by_socket = {player.socket: player for player in players}
    while by_socket and not until():
        for player in by_socket.values():
            if player.prompt:
                try:
                    player.answer()
                except ConnectionError:
                    player.prompt = None
        ready, _, _ = select.select(list(by_socket), [], [], 60)
        assert ready, "play has stalled"
        for each in ready:
            if not by_socket[each].read():
                del by_socket[each]
                each.close()


def cards_shown(player):
    """The cards that a client saw played, after those that were on the table when it came."""
    rebuilt = next(at for at, body in enumerate(player.bodies) if body[0] in "GC")
    return [body[5:] for body in player.bodies[rebuilt:] if re.match(r"B\dCU1", body)]


def steps_stored(server, match_id):
    status, text = fetch(server.port, f"/api/games/{match_id}")
    assert status == 200, text
    return json.loads(text)["steps"]


def test_no_move_that_anyone_was_shown_is_lost_to_sigkill(tmp_path):
    """The stored game must be exactly what was shown, but for moves committed at a last instant."""
    moments = Random(5)
    with AdminServer(tmp_path, "--option=hearts.deals=1000") as server:
        tables = {f"T{number}": four(server.port, f"T{number}") for number in range(TABLES)}
        matches = {code: table["match"] for code, table in server.tables().items()}
        shown = {code: [] for code in tables}
        for _ in range(KILLS):
            everyone = [player for table in tables.values() for player in table]
            play(everyone, lambda: all(cards_shown(table[0]) for table in tables.values()))
            killer = threading.Timer(moments.uniform(0, 0.4), server.process.kill)
            killer.start()
            play(everyone)
            assert server.process.wait() == -signal.SIGKILL
            assert "Traceback" not in server.log
            server.start()
            for code, table in tables.items():
                assert not [body for player in table for body in player.bodies if body[0] == "E"]
                shown[code].append(max(map(cards_shown, table), key=len))
                table[:] = [player.come_back(server.port) for player in table]
                for player in table:
                    player.expect("G")
        for code, match_id in matches.items():
            assert server.admin("close", code)[0] == 0
            answers = [step.get("answer") or [] for step in steps_stored(server, match_id)]
            stored = [answer[0] for answer in answers if len(answer) == 1]
            # A seat has one card on its way at a time, so a kill hides at most one.
            assert re.fullmatch(
                "".join("".join(run) + "(..)?" for run in shown[code]), "".join(stored)
            )


def test_a_half_finished_pass_is_kept(tmp_path):
    with AdminServer(tmp_path) as server:
        ann, bob, *_ = players = four(server.port)
        passed = ann.legal()[:3]
        ann.answer()
        ann.send("5passed")
        bob.expect("Ipassed")
        server.stop(signal.SIGKILL)
        server.start()
        back = [player.come_back(server.port) for player in players]
        for before, player in zip(players[1:], back[1:], strict=True):
            player.expect("C3L")
            assert player.hand == before.hand
        for player in back[1:]:
            player.answer()
        assert set(re.findall("..", back[1].expect("B2SU3")[5:])) == set(passed)
        back[0].expect("B1SU3")
        assert "C3L" not in back[0].bodies
        told = [body for player in back for body in player.bodies if body[0] in "EI"]
        assert all(body.endswith(" is back") for body in told)


def test_sigterm_tells_the_players_and_their_game_goes_on_afterwards(tmp_path):
    with AdminServer(tmp_path) as server, connect(server.port) as silent:
        ann = solo(server.port)
        ann.answer()
        ann.expect("D")
        assert server.stop() in (0, -signal.SIGTERM)
        assert "restarting" in ann.read_to_end()[-1]
        assert silent.recv(1) == b""
        assert not re.search("Traceback|Gave up", server.log)
        assert not list(tmp_path.glob("*-wal"))
        server.start()
        back = ann.come_back(server.port)
        back.expect("D")
        assert (back.hand, back.prompt) == (ann.hand, ann.prompt)
        play_out(back)


@linux_only
def test_a_full_disk_pauses_the_tables_until_there_is_room(tmp_path):
    with AdminServer(tmp_path) as server:
        ann = solo(server.port)
        ann.answer()
        ann.expect("D")
        assert fetch(server.port, "/healthz") == (200, "ok\n")
        limit_files(server, 4096)
        heard, card = len(ann.bodies), ann.legal()[0]
        ann.answer()
        assert "paused" in ann.expect("I")
        assert fetch(server.port, "/healthz")[0] == 503
        assert server.metric("gamehall_paused") == 1
        assert "cannot save" in Classic(server.port, "Late").expect("E000")
        assert server.admin("backup", tmp_path / "copy")[0] == 2
        assert not list(tmp_path.glob("*copy*"))
        assert len(ann.bodies) == heard + 1

        limit_files(server, resource.RLIM_INFINITY)
        assert ann.expect("B") == f"B1CU1{card}"
        assert "Play on" in ann.expect("I")
        wait_for(lambda: fetch(server.port, "/healthz")[0] == 200, "health")
        assert "Traceback" not in server.log
        server.stop(signal.SIGKILL)
        server.start()
        back = ann.come_back(server.port)
        back.expect("D")
        assert sorted([card, *back.hand]) == sorted(
            re.findall("..", [b for b in ann.bodies[:heard] if b.startswith("B1HU")][-1][6:])
        )
        play_out(back)


def test_health_fails_when_the_store_is_deleted_under_the_server(tmp_path):
    with AdminServer(tmp_path) as server:
        (tmp_path / "gamehall.sqlite").unlink()
        for port in server.port, server.admin_port:
            assert fetch(port, "/healthz") == (503, "the store's file has been moved or deleted\n")


@linux_only
def test_sigterm_ends_a_server_whose_disk_is_full(tmp_path):
    with AdminServer(tmp_path, clocked=True) as server:
        ann = solo(server.port)
        limit_files(server, 4096)
        ann.answer()
        assert "paused" in ann.expect("I")
        server.process.terminate()
        assert "restarting" in ann.expect("I")
        for _ in range(15):  # Then systemd would kill it.
            server.advance(1)
        assert server.process.wait(30) in (0, -signal.SIGTERM)
        assert "restarting" in ann.read_to_end()[-1]
        assert "the last moves to be saved: 2 seconds have passed" in server.log
        assert "Traceback" not in server.log
        server.start()
        ann.come_back(server.port).expect("C3")
