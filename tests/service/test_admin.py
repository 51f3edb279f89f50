import json
import re
import signal
import stat
from concurrent.futures import ThreadPoolExecutor

import pytest
from prometheus_client.parser import text_string_to_metric_families

from gamehall.admin.key import read_key
from gamehall.admin.site import AdminPort
from tests.service.support import AdminServer, Classic, admin, connect, fetch, four, play_out, solo
from tests.support import Server, free_port, wait_for

DRAIN = b'{"command": "drain"}'


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with AdminServer(tmp_path_factory.mktemp("admin")) as server:
        yield server
    assert "Traceback" not in server.log


def test_metrics_count_moves_tables_and_connections_and_need_no_key(tmp_path):
    with AdminServer(tmp_path) as server:
        ann = solo(server.port)
        play_out(ann)
        wait_for(lambda: server.metric("gamehall_reactor_lag_seconds_count"), "a probe")
        families = text_string_to_metric_families(fetch(server.admin_port, "/metrics")[1])
        values = {sample.name: sample.value for family in families for sample in family.samples}
        assert values["gamehall_moves_total"] == 4 + 52
        assert values["gamehall_move_latency_seconds_bucket"] == 4 + 52
        assert values["gamehall_move_latency_seconds_sum"] > 0
        assert values["gamehall_commit_seconds_count"] >= 14
        assert values["gamehall_tables"] == values["gamehall_connections"] == 1
        assert values["gamehall_games"] == 0
        ann.socket.close()
        wait_for(lambda: server.metric("gamehall_tables") == 0, "the table to leave memory")
        assert server.metric("gamehall_connections") == 0


def test_tables_are_listed_and_hear_an_announcement(server):
    ann = solo(server.port, "LISTED")
    row = r"LISTED +hearts +private +playing +0 +1 Ann, 2 Ada \(robot\), 3 Bolt"
    assert re.search(row, server.admin("tables")[1])
    assert server.admin("announce", "Back at", "9\r\n¡hola!")[0] == 0
    assert ann.expect("I") == "IBack at 9 ¡hola!"


def test_a_removed_player_is_told_and_cannot_come_back(server):
    ann, bob, cy, _ = players = four(server.port, "REMOVE")
    assert server.admin("remove", " remove", "bob") == (0, "removed Bob from seat 2\n")
    assert server.admin("remove", "REMOVE", "3") == (0, "removed Cy from seat 3\n")
    assert "removed you" in bob.read_to_end()[-1]
    assert "removed you" in cy.read_to_end()[-1]
    bob.come_back(server.port).expect("E000")
    for player in players[::3]:
        player.answer()
    ann.expect("B1SU3")


def test_a_closed_table_is_gone(server):
    ann = solo(server.port, "CLOSE")
    assert server.admin("close", "close")[0] == 0
    assert "closed this table" in ann.read_to_end()[-1]
    ann.come_back(server.port).expect("E000")


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (["close", "NOWHERE"], "no such table"),
        (["close", "a b"], "letters or digits"),
        (["remove", "MISTAKES", "Ada"], "whose people are: 1 Ann"),
        (["remove", "MISTAKES", "0"], "no person"),
        (["announce", " "], "nothing to announce"),
        (["announce", "x" * 2000], "1 KiB"),
        (["backup", "/no/such/folder/copy"], "No such file"),
    ],
)
def test_a_mistaken_command_gets_one_line(server, words, reason):
    ann = solo(server.port, "MISTAKES")
    status, said = server.admin(*words)
    assert (status, said.count("\n")) == (2, 1) and reason in said
    ann.send("5still here")
    ann.expect("Istill here")
    server.admin("close", "MISTAKES")


def test_a_backup_taken_in_play_restores_the_game(server, tmp_path):
    ann = solo(server.port, "BACKUP")
    ann.answer()
    ann.expect("D")
    copy, hand = tmp_path / "gamehall.sqlite", ann.hand
    assert server.admin("backup", copy)[0] == 0
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "exists already" in server.admin("backup", copy)[1]
    play_out(ann)
    with AdminServer(tmp_path) as restored:
        back = ann.come_back(restored.port)
        back.expect("D")
        assert back.hand == hand
        play_out(back)


def test_draining_lets_games_finish_and_starts_none(tmp_path):
    with ThreadPoolExecutor() as pool, AdminServer(tmp_path) as server:
        ann = solo(server.port)
        waiting = pool.submit(server.admin, "drain", "--wait")
        wait_for(lambda: server.metric("gamehall_draining"), "the drain")
        assert fetch(server.port, "/healthz") == (503, "draining: 1 game left\n")
        assert "no new games" in Classic(server.port, "Late").expect("E000")
        assert not waiting.done()
        play_out(ann)
        ann.send("4Ann")
        assert "no new games" in ann.expect("E000")
        assert waiting.result(60) == (0, "draining: 1 game left\ndraining: 0 games left\n")


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Content-Type": "text/plain", "Origin": "https://elsewhere.example"},
        {"Content-Type": "application/json", "Host": "rebound.example"},
        {"Authorization": "Bearer "},
        {"Authorization": "Bearer " + "x" * 43},
        {"Cookie": "Authorization=Bearer KEY"},
        {"Authorization": "Bearer KEY", "Origin": "null"},
    ],
)
def test_strangers_and_web_pages_cannot_give_commands(server, headers):
    headers = {name: value.replace("KEY", read_key(server.key)) for name, value in headers.items()}
    assert fetch(server.admin_port, "/command", DRAIN, headers)[0] == 403
    assert server.metric("gamehall_draining") == 0


def test_the_game_port_has_neither_metrics_nor_commands(server):
    assert fetch(server.port, "/metrics")[0] == 404
    assert "not an admin port" in admin(server.port, server.key, "drain")[1]


def test_the_admin_port_takes_few_connections(server):
    held = [connect(server.admin_port) for _ in range(AdminPort.MAX_CONNECTIONS + 1)]
    assert held[-1].recv(1) == b""
    for each in held:
        each.close()
    solo(server.port, "CROWDED")
    assert server.admin("tables")[0] == 0


def test_the_key_is_its_owners_alone_and_may_be_copied_by_hand(server, tmp_path):
    assert stat.S_IMODE(server.key.stat().st_mode) == 0o600
    copy = tmp_path / "key"
    assert "cannot read the admin key" in admin(server.admin_port, copy, "tables")[1]
    for encoding in "utf-8-sig", "utf-16":
        copy.write_text(f" {read_key(server.key)}\r\n\r\n", encoding)
        assert admin(server.admin_port, copy, "tables")[0] == 0
    copy.write_text("some-other-servers-key")
    assert "not this server's admin key" in admin(server.admin_port, copy, "tables")[1]


@pytest.mark.parametrize(
    "form", ["tcp:{}:interface=127.0.0.1", "tcp:port={}", "localhost:{}", " http://127.0.0.1:{}/"]
)
def test_the_admin_port_may_be_named_in_any_usual_way(server, form):
    assert admin(form.format(server.admin_port), server.key, "tables")[0] == 0


def test_the_admin_port_may_be_a_unix_socket(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Server(tmp_path, "--admin=unix:admin.sock") as server:
        server.stop(signal.SIGKILL)
        server.start()
        assert admin("unix:admin.sock", "gamehall-admin.key", "tables", "--json") == (0, "[]\n")
    assert "no answer" in admin(free_port(), "gamehall-admin.key", "tables")[1]


@pytest.mark.parametrize("form", ["text", "json"])
def test_the_log_tells_of_games_and_keeps_their_secrets(tmp_path, form):
    with AdminServer(tmp_path, f"--log-format={form}") as server:
        ann = solo(server.port, "SECRETCODE")
        match_id = server.tables()["SECRETCODE"]["match"]
        ann.send("3001{oops}\nforged")
        ann.send("2" + "".join(ann.hand[:4]))
        ann = ann.come_back(server.port)
        ann.expect("C3")
        play_out(ann)
        server.admin("close", "SECRETCODE")
        seed = json.loads(fetch(server.port, f"/api/games/{match_id}")[1])["seed"]
    log = server.log
    for secret in "SECRETCODE", ann.headers["Game-Token"][-32:], seed, read_key(server.key):
        assert secret not in log
    assert not re.search(r"\b([2-9TJQKA][CDHS])+\b|factory|starting on|^forged", log, re.M)
    assert f"Game hearts {match_id} began" in log and f"Game hearts {match_id} ended" in log
    if form == "json":
        entries = [json.loads(line) for line in log.splitlines()]
        assert [each["level"] for each in entries if each.get("match") == match_id] == ["info"] * 2
