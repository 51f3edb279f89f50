"""Do thinking robots slow other tables? `python benchmarks/robots_load.py`

A server at its default pace, with its journal on disk, holds tables at which one player who
answers at once faces three experts. Latency is measured at other tables, of four players each.
"""

import argparse
import multiprocessing
import re
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from gamehall.client import Client
from gamehall.client.address import Address
from gamehall.kit.robots import at_random
from gamehall.load import WIRES, Crowd


def face_experts(port: int, tables: int) -> None:
    def sit() -> None:
        with suppress(ConnectionError), Client(f"127.0.0.1:{port}") as client:
            client.open("Ann", "hearts", robot="expert", fill=True)
            while client.play(at_random):
                client.again()

    for _ in range(tables):
        threading.Thread(target=sit).start()
        time.sleep(0.02)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--experts", type=int, default=100, help="tables of experts")
    parser.add_argument("--others", type=int, default=50, help="tables that are timed")
    parser.add_argument("--seconds", type=float, default=30)
    args = parser.parse_args()
    twistd = Path(sys.executable).with_name("twistd")
    command = [str(twistd), "-n", "--pidfile=", "gamehall", "--listen=tcp:0:interface=127.0.0.1"]

    with TemporaryDirectory() as folder, (log := Path(folder, "log")).open("w") as out:
        server = subprocess.Popen(command, cwd=folder, stdout=out, stderr=out)
        try:
            while not (found := re.search(r"Listening on \S+:(\d+)", log.read_text())):
                if server.poll() is not None:
                    sys.exit(log.read_text())
                time.sleep(0.1)
            port = int(found[1])
            facing = multiprocessing.Process(None, face_experts, args=(port, args.experts))
            facing.daemon = True
            facing.start()
            with Crowd(Address("127.0.0.1", port), WIRES["websocket"], 0.3, "hearts") as crowd:
                crowd.seat(args.others)
                crowd.play(8)
                tally = crowd.play(args.seconds)
            facing.kill()
            covered = [line for line in log.read_text().splitlines() if "a simpler one" in line]
        finally:
            server.terminate()
            server.wait()

    p50, p99 = tally.milliseconds(50, 99)
    print(f"{tally.cards} cards at the other tables: p50 {p50:.1f} ms, p99 {p99:.1f} ms")
    print(covered[-1] if covered else "No expert failed or ran late.")


if __name__ == "__main__":
    main()
