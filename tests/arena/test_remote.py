import json
import re
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from threading import Semaphore

import pytest

from gamehall.cli import main
from gamehall.client import Client, messages
from gamehall.games.hearts.robots import ROBOTS
from gamehall.kit import Refusal
from tests.clock import ClockedProcess
from tests.service.support import Classic
from tests.support import BIN, wait_for

HEARTS = "--option=deals=1", "--rounds=2", "--seed=5", "--format=json"
BAZAAR = "--option=seats=2", "--rounds=1", "--seed=5", "--format=json"
#: Seconds for a move, and for a program to come.
CLOCK, WAIT = 600, 100


class Arena:
    def __init__(self, process):
        self.process = process
        self.port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
        self.address = f"127.0.0.1:{self.port}"

    def report(self):
        out, err = self.process.communicate(timeout=60)
        assert (self.process.returncode, err) == (0, "")
        return json.loads(out)

    def gives_up_on_the_others(self, client):
        while client.table is None or client.table.state == "finished":
            client.receive(60)
        while client.prompt is None:
            try:
                client.receive(0.05)
            except TimeoutError:
                self.process.advance(WAIT)

    def runs_out(self):
        wait_for(lambda: self.process.advance(WAIT) or self.process.poll() is not None, "the end")

    def faults(self):
        return [(each["entrant"], each["fault"]) for each in self.report()["forfeits"]]


@contextmanager
def running(*words):
    command = [BIN / "gamehall", "arena", "--listen=tcp:0:interface=127.0.0.1"]
    command += f"--clock={CLOCK}", f"--wait={WAIT}"
    pipe = subprocess.PIPE
    with ClockedProcess([*command, *words], stdout=pipe, stderr=pipe, text=True) as process:
        try:
            yield Arena(process)
        finally:
            process.kill()


def until_asked(client):
    while not isinstance(message := client.receive(60), messages.PromptMessage):
        pass
    return message.id


def test_a_robot_does_as_well_over_a_wire_as_in_the_arena(capsys):
    def stay(address):
        with Client(address) as client:
            client.join("ann")
            for game in range(4):
                if game:
                    client.again()
                client.play(ROBOTS["steady"])

    def reconnect(address):
        for _ in range(4):
            with Client(f"ws://{address}/ws") as client:
                client.open("ANN", fill=True)
                client.play(ROBOTS["steady"])

    with running("hearts", "remote:Ann", "easy", *HEARTS) as arena, ThreadPoolExecutor() as pool:
        with Client(arena.address) as stranger, pytest.raises(Refusal, match="no game left for"):
            stranger.join("Bob")
        for playing in [pool.submit(how, arena.address) for how in (stay, reconnect)]:
            playing.result(60)
        remote = arena.report()
    main(["arena", "hearts", "steady", "easy", "--jobs=1", *HEARTS])
    local = json.loads(capsys.readouterr().out)
    assert [g["totals"] for g in remote["games"]] == [g["totals"] for g in local["games"]]
    assert not remote["forfeits"]


def test_every_fault_of_a_remote_program_is_a_forfeit():
    words = "hearts", "remote:Ann", "easy", "easy", "easy", *HEARTS
    with running(*words) as arena:
        with Client(arena.address) as client:
            client.join("Ann")
            client.send(messages.AnswerRequest(until_asked(client), ["QS"]))
            while not isinstance(client.receive(60), messages.LeftMessage):
                pass
            client.join("Ann")
            until_asked(client)
            arena.process.advance(CLOCK)
            while not isinstance(client.receive(60), messages.LeftMessage):
                pass
            client.join("Ann")
            until_asked(client)
        arena.runs_out()
        faults = ["illegal move", "time-out", "left"] + 5 * ["absent"]
        assert arena.faults() == [("Ann", fault) for fault in faults]


def test_a_remote_program_plays_its_game_out_when_others_forfeit():
    def ann():
        ids = []
        with Client(arena.address) as client:
            client.join("Ann")
            for game in range(4):
                if game:
                    client.again()
                if game == 2:  # Bob has gone.
                    arena.gives_up_on_the_others(client)
                client.play(ROBOTS["easy"])
                ids.append(client.match)
        return ids

    words = "hearts", "remote:Ann", "remote:Bob", "random", "random", *HEARTS, "--rounds=1"
    with running(*words) as arena, ThreadPoolExecutor() as pool:
        with Client(arena.address) as bob:
            bob.join("Bob")
            playing = pool.submit(ann)
            bob.send(messages.AnswerRequest(until_asked(bob), ["QS"]))
            while not isinstance(bob.receive(60), messages.LeftMessage):
                pass
            bob.join("Bob")
            until_asked(bob)
        ids, report = playing.result(60), arena.report()
    faults = [(each["entrant"], each["fault"]) for each in report["forfeits"]]
    assert faults == [("Bob", fault) for fault in ("illegal move", "left", "absent", "absent")]
    assert ids == [game["match"] for game in report["games"]]
    assert len(set(ids)) == 4
    assert all(sum(game["totals"]) in (26, 78) for game in report["games"])
    assert report["standings"][-1]["entrant"] == "Bob"


def test_whoever_missed_a_game_is_not_waited_for_though_the_others_come_late():
    words = "hearts", "remote:Ann", "remote:Bob", "random", "random", *HEARTS, "--rounds=1"
    with running(*words) as arena:
        for game in range(4):
            with Client(arena.address) as ann:
                ann.join("Ann")
                if game == 0:
                    arena.gives_up_on_the_others(ann)
                else:
                    until_asked(ann)
                ann.play(ROBOTS["easy"])
        assert arena.faults() == 4 * [("Bob", "absent")]


def test_a_program_that_never_comes_is_waited_for_once():
    with running("hearts", "remote:Ann", "easy", *HEARTS) as arena:
        with Client(arena.address) as stranger, pytest.raises(Refusal):
            stranger.join("Bob")  # So the arena is under way.
        arena.process.advance(WAIT)
        assert arena.faults() == 4 * [("Ann", "absent")]


def test_whoever_has_come_back_is_waited_for_again():
    def play(name):
        with Client(arena.address) as client:
            client.join(name)
            seated.release()
            client.play(ROBOTS["easy"])

    seated = Semaphore(0)
    words = "hearts", "remote:Ann", "remote:Bob", "random", "random", *HEARTS, "--rounds=1"
    with running(*words) as arena, ThreadPoolExecutor() as pool:
        with Client(arena.address) as ann:
            ann.join("Ann")
            arena.gives_up_on_the_others(ann)
            ann.play(ROBOTS["easy"])
        for names in ["Bob", "Ann"], ["Ann", "Bob"], ["Ann", "Bob"]:
            games = []
            for name in names:
                games.append(pool.submit(play, name))
                assert seated.acquire(timeout=60)
            for game in games:
                game.result(60)
        assert arena.faults() == [("Bob", "absent")]


def test_a_program_on_the_classic_wire_takes_part():
    with running("hearts", "remote:Ann", "easy", "easy", "easy", *HEARTS) as arena:
        ann = Classic(arena.port)
        ann.expect("C")
        ann.send("22C2C2C")
        ann.read_to_end()
        arena.runs_out()
        assert arena.faults()[0] == ("Ann", "illegal move")


def test_a_cheat_on_bazaars_wire_forfeits_with_what_it_was_told():
    with running("bazaar", "remote:Ann", "random", *BAZAAR) as arena:
        for offence in b"(trade (red red red) (blue))", b"(sing)":
            with socket.create_connection(("127.0.0.1", arena.port), 60) as link:
                link.sendall(b'"Ann"')
                for line in link.makefile("rb"):
                    if line.startswith(b"(turn"):
                        link.sendall(offence)
        cheated, babbled = arena.report()["forfeits"]
    assert cheated["fault"] == babbled["fault"] == "illegal move"
    assert "none of the equations" in cheated["detail"]
    assert "you sent (sing)" in babbled["detail"]


def test_a_program_on_bazaars_wire_plays_its_games():
    def play():
        with socket.create_connection(("127.0.0.1", arena.port), 60) as link:
            link.sendall(b'"Ann"\n')
            replies = {b"(turn": b"(roll-die red)", b"(okay": b"(done)", b"(punish": b"(done)"}
            with suppress(ConnectionError):
                for line in link.makefile("rb"):
                    if reply := (replies | {b"(inform": b"(done)"}).get(line.split()[0]):
                        link.sendall(reply + b"\n")

    with running("bazaar", "remote:Ann", "random", *BAZAAR, "--option=rounds=3") as arena:
        play()
        play()
        report = arena.report()
    assert not report["forfeits"]
    assert [game["seats"] for game in report["games"]] == [["Ann", "random"], ["random", "Ann"]]
