"""Nodes that die, freeze or are restarted, and a database that goes away."""

import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from urllib.error import HTTPError
from urllib.request import urlopen

import psycopg
import pytest

from gamehall.client import messages
from gamehall.hall.journal import Journal
from gamehall.store.leases import LEASE
from tests.cluster.clock import FAILOVER
from tests.cluster.support import Play, Raw, together
from tests.postgres import sql
from tests.support import ROOT, free_port, need, wait_for

LONG = {"deals": 4}
WAITING = """SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND wait_event_type = 'Lock'"""


def test_players_of_a_killed_node_play_on_at_another_once_its_lease_is_over(cluster, clock):
    doomed, heir = nodes = cluster.start(2)
    play = Play([player for _ in range(4) for player in cluster.table(nodes, LONG)])
    for player in play.players:
        player.move_to(heir)
    play.goes_on()
    doomed.stop(signal.SIGKILL)
    play.allow()
    [[left]] = sql(cluster.url, "SELECT max(expires) - clock_timestamp() FROM gamehall_nodes")
    assert left.total_seconds() <= 5
    clock.leave_only(heir)
    play.goes_on()
    play.ends_as_shown(heir)


def test_a_frozen_owner_cannot_fork_a_game(cluster, clock, capsys):
    frozen, heir = nodes = cluster.start(2)
    old = cluster.table(nodes)
    for player in old:
        player.until(messages.PromptMessage)
    frozen.process.send_signal(signal.SIGSTOP)
    lost = old[0].prompt.pieces[:3]
    old[0].answer(lost)  # This waits in the frozen node's socket.
    with ThreadPoolExecutor() as pool:
        listing = pool.submit(cluster.admin, heir, "tables")
        wait_for(lambda: listing.done() or clock.beat(heir), "the heir to give up asking")
    assert listing.result() == 1
    assert "does not answer" in capsys.readouterr().err
    clock.leave_only(heir)

    new = [cluster.player(heir) for _ in old]
    for player, before in zip(new, old, strict=True):
        player.resume(before.token)
        player.until(messages.PromptMessage)
    kept = new[0].prompt.pieces[3:6]
    new[0].answer(kept)
    new[0].until(messages.EventsMessage)
    frozen.process.send_signal(signal.SIGCONT)

    for player in old:
        with pytest.raises(ConnectionError):
            player.until(messages.EventsMessage)
    frozen.advance_until(lambda: healthy(frozen), "the frozen node to rejoin")
    new[1] = cluster.player(frozen)
    new[1].resume(old[1].token)
    Play(new).ends_as_shown(frozen)
    passed = [e["pieces"] for events in new[0].shown.values() for e in events if "pieces" in e]
    assert list(kept) in passed and list(lost) not in passed


def test_tables_pause_while_the_database_is_away_and_keep_their_owners(cluster, clock, postgres):
    nodes = cluster.start(2)
    play = Play(cluster.table(nodes, LONG) + cluster.table(nodes[::-1], LONG))
    play.goes_on()
    before = sql(cluster.url, "SELECT code, node FROM gamehall_owners ORDER BY code")
    postgres.stop("immediate")
    try:
        play.allow()
        wait_for(lambda: all("paused" in "".join(p.notices) for p in play.players), "a notice")
        wait_for(lambda: not healthy(nodes[0]), "the health check to fail")
        clock.database.leap(2 * LEASE)
    finally:
        postgres.start()
    play.goes_on()
    play.ends_as_shown(nodes[0])
    assert all("Play on" in player.notices[-1] for player in play.players)
    assert sql(cluster.url, "SELECT code, node FROM gamehall_owners ORDER BY code") == before


@pytest.mark.parametrize(("table", "held"), [("gamehall_runs", 2), ("gamehall_nodes", 3)])
def test_a_database_that_stalls_for_longer_than_a_lease_costs_no_node_its_tables(
    cluster, clock, table, held
):
    busy, idle = cluster.start(2)
    play = Play(cluster.table([busy], LONG))
    play.goes_on()
    with psycopg.connect(cluster.url) as db:
        db.execute(f"LOCK {table}")  # As VACUUM FULL does.
        play.allow()
        idle.advance(1)
        busy.advance_until(lambda: len(sql(cluster.url, WAITING)) >= held, "the renewals to wait")
        clock.database.leap(2 * LEASE)
        if table == "gamehall_runs":
            clock.advance(FAILOVER, [idle])
    play.goes_on()
    clock.advance(FAILOVER, [idle, busy])
    assert not any("lost its lease" in node.log for node in cluster.nodes)
    play.ends_as_shown(busy)


def test_a_refusal_at_another_node_tells_nothing_of_a_move_that_is_not_saved(cluster):
    owner, _front = nodes = cluster.start(2)
    players = cluster.table(nodes)
    prompt = players[1].until(messages.PromptMessage)
    answer = messages.AnswerRequest(prompt.id, list(prompt.pieces[:3]))
    with psycopg.connect(cluster.url) as db:
        db.execute("LOCK gamehall_runs")
        players[1].send(answer)
        wait_for(lambda: sql(cluster.url, WAITING), "the commit to be held up")
        owner.advance(Journal.PATIENCE + 1)
        assert "paused" in players[1].until(messages.NoticeMessage).text
        players[1].send(answer)
        assert players[1].until(messages.ErrorMessage).cause == "unavailable"


def test_players_who_come_back_to_a_drained_node_reach_their_table_at_once(cluster):
    drained, heir = cluster.start(2)
    cluster.table([heir, drained])  # So that the nodes are already connected.
    old = cluster.table([drained])
    drain(cluster, drained)
    sql(  # A claim by the drained node, however brief, would keep the table from the heir.
        cluster.url,
        """CREATE TABLE claims (node bigint);
        CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
        AS 'BEGIN INSERT INTO claims VALUES (NEW.node); RETURN NULL; END';
        CREATE TRIGGER note AFTER INSERT ON gamehall_owners FOR EACH ROW EXECUTE FUNCTION note()""",
    )
    together(lambda player: cluster.player(drained).resume(player.token), old)
    taking = sql(cluster.url, "SELECT id FROM gamehall_nodes WHERE taking")
    assert sql(cluster.url, "SELECT DISTINCT node FROM claims") == taking


def drain(cluster, node):
    """A node hands its tables over as it next renews its lease."""
    assert cluster.admin(node, "drain") == 0
    kept = "SELECT code FROM gamehall_owners JOIN gamehall_nodes ON id = node WHERE NOT taking"
    node.advance_until(lambda: cluster.taking() == 1 and not sql(cluster.url, kept), "the drain")
    assert cluster.admin(node, "drain", "--wait") == 0


@pytest.fixture
def balancer(tmp_path):
    """Starts HAProxy, as the docs set it up, in front of some nodes; and gives its port."""
    haproxy, processes = need("haproxy", install="apt install haproxy"), []

    def start(nodes):
        port = free_port()
        config = (ROOT / "docs/cluster.md").read_text().split("```haproxy\n")[1].split("```")[0]
        config = config.replace("bind :1997", f"bind 127.0.0.1:{port}")
        for number, node in enumerate(nodes, 1):
            config = config.replace(f"10.0.0.{number}:1997", f"127.0.0.1:{node.port}")
        (tmp_path / "haproxy.cfg").write_text(config)
        processes.append(subprocess.Popen([haproxy, "-db", "-f", tmp_path / "haproxy.cfg"]))
        wait_for(lambda: listening(port), "HAProxy to listen")
        return port

    yield start
    for process in processes:
        process.kill()
        process.wait()


def healthy(node):
    with suppress(HTTPError), urlopen(f"http://127.0.0.1:{node.port}/healthz"):
        return True
    return False


def listening(port):
    with suppress(OSError), socket.create_connection(("127.0.0.1", port)):
        return True
    return False


def test_a_rolling_restart_behind_haproxy_ends_no_game(cluster, balancer):
    nodes = cluster.start(2)
    port = balancer(nodes)
    play = Play(cluster.table([port], LONG) + cluster.table([port], LONG))
    play.goes_on()
    drain(cluster, nodes[0])
    play.goes_on()
    assert len(sql(cluster.url, "SELECT DISTINCT node FROM gamehall_owners")) == 1
    for node in nodes:  # The second is stopped without a drain.
        node.stop()
        play.goes_on()
        node.start()
        wait_for(lambda: cluster.taking() == 2, "the node to join")
    play.ends_as_shown(nodes[0])


def test_a_drained_node_sends_newcomers_on_and_lets_a_bazaar_game_play_out(cluster):
    drained, heir = cluster.start(2, "--option", "bazaar.seats=2")
    with Raw(drained, b'"Ann@STAY"') as ann, Raw(drained, b'"Bob@STAY"'):
        ann.until(b"Ann")
        cluster.admin(drained, "drain")
        drained.advance_until(lambda: cluster.taking() == 1, "the drain to be known")
        newcomer = cluster.player(drained)
        newcomer.open("Cat", fill=True)
        assert len(sql(cluster.url, "SELECT DISTINCT node FROM gamehall_owners")) == 2
        newcomer.finish()
        seats = cluster.player(heir).watch("STAY").seats
        assert [seat.status for seat in seats] == ["present", "present"]
