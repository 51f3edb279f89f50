"""Kill a busy server again and again, and check that its SQLite store keeps all that was shown.

python scripts/kills.py [--kills 200] [--tables 12] [-- SERVER FLAGS]
"""

import argparse
import random
import re
import shutil
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, ThreadPoolExecutor, wait
from contextlib import closing, contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gamehall.client import Client, messages
from gamehall.store.sqlite import history
from gamehall.store.sqlite.writer import Writer


class Player:
    """Plays game after game of Hearts with three robots, each at a new table."""

    def __init__(self) -> None:
        self._token: str | None = None
        #: The last step that each table has shown, by its code.
        self.shown: dict[str, int] = {}
        self.heard = 0

    def play(self, address: str) -> None:
        """Until the server dies."""
        with suppress(ConnectionError):
            while True:
                with Client(address) as client:
                    self._play_game(client)

    def _play_game(self, client: Client) -> None:
        if self._token is None:
            options = {"deals": random.choice([1, 5])}
            table = client.open("Ann", "hearts", options=options, robot="random", fill=True)
            self._token = client.token
        else:
            table = client.resume(self._token)
        while client.view.result is None:
            message = client.receive(60)
            if isinstance(message, messages.EventsMessage | messages.ViewMessage):
                self.shown[table.code] = max(message.n, self.shown.get(table.code, 0))
                self.heard += 1
            if client.prompt is not None:
                client.answer(random.sample(client.prompt.pieces, client.prompt.count))
        self._token = None


@contextmanager
def server(store: Path, flags: list[str]) -> Iterator[str]:
    """Gives its address, and kills it."""
    twistd = Path(sys.executable).with_name("twistd")
    ours = ["--listen=0", "--pace=0", f"--store={store}", *flags]
    log = store.with_name("log")
    with log.open("w") as out:
        process = subprocess.Popen([twistd, "-n", "--pidfile=", "gamehall", *ours], stdout=out)
    try:
        while not (found := re.search(r"Listening on http://(\S+)\n", log.read_text())):
            if process.poll() is not None:
                sys.exit("the server did not start")
            time.sleep(0.02)
        yield found[1]
        if process.poll() is not None:
            sys.exit(f"the server died by itself:\n{log.read_text()[-2000:]}")
    finally:
        process.kill()
        process.wait()
    if trouble := re.search(r"Z (warn|error|critical) .*", log.read_text()):
        sys.exit(f"the server logged: {trouble[0]}")


def faults(store: Path, shown: dict[str, int]) -> Iterator[str]:
    """Looks at a copy, so that the next server finds the files as the kill left them."""
    with TemporaryDirectory(dir=store.parent) as folder:
        for each in store.parent.glob(f"{store.name}*"):
            shutil.copy(each, folder)
        with closing(Writer(Path(folder, store.name))) as writer, writer.transaction() as db:
            yield from (line for [line] in db.execute("PRAGMA integrity_check") if line != "ok")
            for code, step in shown.items():
                table = history.table(db, code)
                kept = len(table.match.steps) if table and table.match else 0
                if kept < step:
                    yield f"table {code} showed step {step}, and the store has {kept}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--tables", type=int, default=12)
    parser.add_argument("flags", nargs="*", help="for the server, such as --strict-store")
    args = parser.parse_args()
    shown: dict[str, int] = {}
    players = [Player() for _ in range(args.tables)]
    with TemporaryDirectory() as folder, ThreadPoolExecutor(args.tables) as pool:
        store = Path(folder, "gamehall.sqlite")
        for kill in range(1, args.kills + 1):
            with server(store, args.flags) as address:
                plays = [pool.submit(player.play, address) for player in players]
                # By steps, not seconds, so that a slow machine is killed in the thick of it too.
                enough = sum(player.heard for player in players) + random.randrange(1, 3000)
                while sum(player.heard for player in players) < enough:
                    if wait(plays, 0.01, FIRST_COMPLETED).done:
                        break
            lately: dict[str, int] = {}
            for player, play in zip(players, plays, strict=True):
                play.result()
                lately |= player.shown
                player.shown.clear()
            shown |= {code: max(step, shown.get(code, 0)) for code, step in lately.items()}
            if found := list(faults(store, shown if kill == args.kills else lately)):
                sys.exit(f"after kill {kill}: " + "\n".join(found))
            print(f"kills: {kill}; games: {len(shown):,}; steps shown: {sum(shown.values()):,}")
    if not any(shown.values()):
        sys.exit("nothing was played, so nothing was checked")
    print("every step that was shown was kept, and the store passed every integrity check")


if __name__ == "__main__":
    main()
