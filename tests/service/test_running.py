"""What the machine can do to a running server: its clock, its files, its user and its init."""

import glob
import os
import pwd
import re
import select
import signal
import socket
import tempfile
from pathlib import Path

import pytest

from gamehall.client import Client, messages
from tests.service.support import AdminServer, fetch, play_out, solo, twistd
from tests.support import need, wait_for

YEAR = 365 * 24 * 3600

#: A server, and another service that does something on starting.
TAC = """
from twisted.application.service import Application, Service
from twisted.internet.task import LoopingCall
from gamehall.server import service
from gamehall.server.chores import Pruner
from gamehall.server.logfile import LogFile
from gamehall.server.watchdog import Watchdog
from gamehall.wires.door import Door

Watchdog.BEAT = Pruner.EVERY = Door.TICK = 0.1

class Beside(Service):
    def startService(self):
        from twisted.internet import reactor
        {beside}

application = Application("gamehall")
{server}.setServiceParent(application)
Beside().setServiceParent(application)
"""


@pytest.fixture
def daemon(tmp_path):
    """Starts a daemon from TAC, and gives its log's path. Kills it after the test."""

    def start(beside, *options, folder=tmp_path, env=None, server='service(["--listen=0"])'):
        (folder / "hall.tac").write_text(TAC.format(beside=beside, server=server))
        started = twistd(folder, *options, "-oy", "hall.tac", env={**os.environ, **(env or {})})
        assert started.returncode == 0, started.stderr
        pids.append(int((folder / "twistd.pid").read_text()))
        return folder / "twistd.log"

    pids = []
    yield start
    for pid in pids:
        os.kill(pid, signal.SIGKILL)


def test_an_idle_table_pauses_when_the_store_is_moved_and_goes_on_when_it_is_back(tmp_path):
    with AdminServer(tmp_path) as server:
        ann = solo(server.port)
        away = (tmp_path / "gamehall.sqlite-wal").rename(tmp_path / "away")
        assert "paused" in ann.expect("I")
        assert fetch(server.port, "/healthz")[0] == 503
        assert "Tables are paused: the store's -wal file has been moved" in server.log
        assert server.log.count("Put it back") == 1
        away.rename(tmp_path / "gamehall.sqlite-wal")
        assert "back" in ann.expect("I")
        play_out(ann)


class WallClock:
    """Steps the wall clock of a process that has `env`, and leaves its monotonic clock alone."""

    def __init__(self, file):
        need("faketime", install="apt install faketime")
        [library] = glob.glob("/usr/lib/*/faketime/libfaketimeMT.so.1")
        self._file = file
        self.env = {
            "LD_PRELOAD": library,
            "FAKETIME_TIMESTAMP_FILE": str(file),
            "FAKETIME_NO_CACHE": "1",
            "FAKETIME_DONT_FAKE_MONOTONIC": "1",
        }
        self.set(0)

    def set(self, error):
        self._file.with_suffix(".new").write_text(f"{error:+d}\n")
        self._file.with_suffix(".new").replace(self._file)


def test_a_stepped_clock_stops_no_timer_fires_none_and_prunes_nothing(daemon, tmp_path):
    clock = WallClock(tmp_path / "clock")
    flags = {"GAMEHALL_FLAGS": "--admin=0 --grace=0.1 --pace=0.05"}
    # It is slower than the door's deadlines and the pruner, so they come round in between.
    log = daemon('LoopingCall(print, "A round of timers").start(0.2)', env={**clock.env, **flags})
    admin_port = int(re.search(r"Admin at \S+:(\d+)", log.read_text())[1])
    address = re.search(r"Listening on http://(\S+)", log.read_text())[1]
    with Client(address) as leaver:
        leaver.open("Cy", "hearts", robot="random", fill=True)
    wait_for(lambda: "gamehall_tables 0" in fetch(admin_port, "/metrics")[1], "it to be put away")
    with Client(address) as ann, Client(address) as bob:
        ann.open("Ann", "hearts", robot="random", fill=True, clock=600)
        clock.set(YEAR)
        rounds = log.read_text().count("A round of timers")
        wait_for(lambda: log.read_text().count("A round of timers") > rounds + 1, "the timers")
        bob.resume(leaver.token)
        ann.send(messages.SyncRequest())
        views = [
            m for m in heard_until(ann, messages.PongMessage) if isinstance(m, messages.ViewMessage)
        ]
        assert 500 < views[-1].clock < 600
        clock.set(-YEAR)
        while ann.prompt is None:
            ann.receive(60)
        ann.answer(ann.prompt.pieces[:3])
        while ann.prompt is None:  # The robots pass and lead at their pace.
            ann.receive(60)


def heard_until(client, kind):
    client.send(messages.PingRequest())
    while not isinstance(message := client.receive(60), kind):
        yield message


def test_a_stall_is_logged_with_its_stack_and_systemd_hears_nothing_meanwhile(daemon, tmp_path):
    stall = "reactor.callLater(0.3, lambda: open('pipe').read())"
    os.mkfifo(tmp_path / "pipe")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as systemd:
        systemd.bind(f"\0{tmp_path.name}{os.getpid()}")
        systemd.settimeout(60)
        log = daemon(stall, env={"NOTIFY_SOCKET": f"@{tmp_path.name}{os.getpid()}"})
        assert (systemd.recv(99), systemd.recv(99)) == (b"READY=1", b"WATCHDOG=1")
        with open(tmp_path / "pipe", "w"):  # Which returns as the stall begins, and lets it last.
            while select.select([systemd], [], [], 0)[0]:
                systemd.recv(99)
            wait_for(lambda: 'hall.tac", line 15' in log.read_text(), "the stack")
            assert "critical The server has stalled" in log.read_text()
            assert not select.select([systemd], [], [], 0)[0]
        assert systemd.recv(99) == b"WATCHDOG=1"
        assert "running again" in log.read_text()


def test_a_stall_that_holds_the_gil_has_its_stack_written_beside_the_log(daemon):
    log = daemon("reactor.callLater(0.3, lambda: __import__('ctypes').PyDLL(None).sleep(600))")
    stalls = log.with_name("twistd.log.stalls")
    wait_for(lambda: 'hall.tac", line 15 in <lambda>' in stalls.read_text(), "the stack")


def test_a_server_that_was_suspended_reads_no_running_threads_stack_and_goes_on(daemon, tmp_path):
    log = daemon("pass")
    stalls, pid = log.with_name("twistd.log.stalls"), int((tmp_path / "twistd.pid").read_text())
    port = int(re.search(r"Listening on \S+:(\d+)", log.read_text())[1])
    for _ in range(5):
        os.kill(pid, signal.SIGSTOP)
        os.kill(pid, signal.SIGALRM)  # As the kernel does, once the watchdog's patience is over.
        os.kill(pid, signal.SIGCONT)
        assert fetch(port, "/healthz")[0] == 200
    assert stalls.read_text() and "Thread 0x" not in stalls.read_text()


def test_the_log_is_rotated_after_twistd_gives_up_root(daemon):
    user = pwd.getpwnam("nobody").pw_uid if os.geteuid() == 0 else os.geteuid()
    with tempfile.TemporaryDirectory() as name:
        os.chown(name, user, -1)
        chatter = "for _ in range(3): print('x' * 600_000)"
        # The whole server may be installed where that user cannot read it.
        log = daemon(chatter, f"--uid={user}", folder=Path(name), server="LogFile()")
        assert log.with_name("twistd.log.1").stat().st_uid == user
        assert "not be rotated" not in log.with_name("twistd.log.1").read_text()


def test_under_select_the_server_takes_no_more_connections_than_select_can(daemon):
    log = daemon(
        "import resource; print(resource.getrlimit(resource.RLIMIT_NOFILE))", "--reactor=select"
    )
    assert "Room for 824 connections" in log.read_text()
    assert "(1024, " in log.read_text()
