"""A full duplicate event of Hearts, played by bots: how soon it seats, answers and closes.

python benchmarks/event.py [--store postgresql://...] [--entrants 200] [--robot expert]

Bots think for `--think` seconds. One in twenty never comes, and in the last round time is called
after ten seconds, so that robots have to finish every table.
"""

import argparse
import re
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory
from typing import TypeVar

from gamehall.client import Client
from gamehall.client import messages as m
from gamehall.kit import Turn
from gamehall.kit.prompts import Answer
from gamehall.kit.robots import at_random, consult

T = TypeVar("T")
BIN, ROUNDS = Path(sys.executable).parent, 3


class Bot(Client):
    """It notes when it sat down, and how long each answer took to be taken."""

    def __init__(self, address: str, think: float) -> None:
        super().__init__(address)
        self.seated: list[float] = []
        self.waits: list[float] = []
        self._think = think
        self._sent: float | None = None

    def attend(self, event: str) -> None:
        while self.next_round(event):
            self.seated.append(time.perf_counter())
            self.play(self._decide)

    def receive(self, timeout: float | None = None) -> m.Message:
        message = super().receive(timeout)
        if self._sent is not None and self.prompt is None:
            self.waits.append(time.perf_counter() - self._sent)
        self._sent = None
        return message

    def _decide(self, turn: Turn) -> Answer:
        time.sleep(self._think)
        self._sent = time.perf_counter()
        return consult(at_random, turn)


def expect(client: Client, kind: type[T]) -> T:
    while not isinstance(message := client.receive(), kind):
        if isinstance(message, m.ErrorMessage):
            raise SystemExit(message.reason)
    return message


def await_state(organiser: Client, *states: str) -> None:
    while True:
        try:
            message = organiser.receive(0.5)
        except TimeoutError:
            organiser.send(m.PingRequest())
            continue
        if isinstance(message, m.EventMessage) and message.event.state in states:
            return


def run(address: str, admin: list[str], args: argparse.Namespace) -> None:
    organiser = Client(address)
    organiser.sign_up("Organiser")
    subprocess.run([*admin, "organiser", "Organiser"], check=True, stdout=subprocess.DEVNULL)
    organiser.send(
        m.CreateEventRequest(
            "Benchmark", "hearts", robot=args.robot, duplicate=True, rounds=ROUNDS, pause=None
        )
    )
    event = expect(organiser, m.EventMessage).event.id
    organiser.send(m.FollowRequest(event, standings=False))
    with ThreadPoolExecutor(args.entrants) as pool:
        bots, games = [], []
        for number in range(args.entrants):
            bot = Bot(address, args.think)
            bot.sign_up(f"Bot {number:03}")
            bot.enter(event)
            if number % 20 == 19:
                bot.close()
            else:
                bots.append(bot)
                games.append(pool.submit(bot.attend, event))
        for number in range(1, ROUNDS + 1):
            began = since = time.perf_counter()
            organiser.send(m.StartRoundRequest(event, number))
            await_state(organiser, "playing")
            if number == ROUNDS:
                time.sleep(10)
                since = time.perf_counter()
                organiser.send(m.EndRoundRequest(event, number))
            await_state(organiser, "between", "finished")
            closed = time.perf_counter() - since
            seated = max(bot.seated[number - 1] for bot in bots) - began
            after = "the bell" if number == ROUNDS else "its start"
            print(
                f"round {number}: all seated in {seated:.1f} s; closed {closed:.1f} s after {after}"
            )
        for game in games:
            game.result()
    waits = [1000 * wait for bot in bots for wait in bot.waits]
    worst = quantiles(waits, n=100)[-1]
    print(f"{len(waits)} answers: median {median(waits):.1f} ms, 99th percentile {worst:.0f} ms")
    organiser.send(m.FollowRequest(event))
    rows = expect(organiser, m.EventStandingsMessage).rows
    print(f"{len(rows)} in the standings, with {sum(row.absences for row in rows)} absences")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--store", default="gamehall.sqlite")
    parser.add_argument("--entrants", type=int, default=200)
    parser.add_argument("--robot", default="expert")
    parser.add_argument("--think", type=float, default=0.2)
    args = parser.parse_args()
    command = [str(BIN / "twistd"), "-n", "--pidfile=", "--logfile=log", "gamehall"]
    command += [
        "--listen",
        "0",
        "--admin",
        "0",
        "--store",
        args.store,
        "--pace",
        "0",
        "--grace",
        "5",
    ]
    with TemporaryDirectory() as folder, subprocess.Popen(command, cwd=folder) as server:
        try:
            log, ports = Path(folder, "log"), list[str]()
            while len(ports) < 2 and server.poll() is None:
                time.sleep(0.1)
                text = log.read_text() if log.exists() else ""
                ports = re.findall(r"(?:Admin at|Listening on) http://([\d.:]+)", text)
            admin = [str(BIN / "gamehall"), "admin", "--admin", ports[0]]
            run(ports[1], [*admin, "--admin-key", f"{folder}/gamehall-admin.key"], args)
            print(*re.findall(r"(?m)^\S+ (?:warn|error|critical) .*", log.read_text()), sep="\n")
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
