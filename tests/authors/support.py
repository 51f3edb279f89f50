"""Plugins are tried in processes of their own, since importing one cannot be undone."""

import json
import os
import socket
import subprocess
import sys

GAME = """
from gamehall.kit import Rules

class Game(Rules):
    name = "{name}"

    def play(self):
        yield self.choose(0, ["win"])
        return 0
"""


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(text if isinstance(text, bytes) else text.encode())


def python(*words, cwd, path="", executable=sys.executable):
    env = {**os.environ, "PYTHONPATH": str(path)}
    command = [executable, *map(str, words)]
    return subprocess.run(command, cwd=cwd, env=env, capture_output=True, text=True, timeout=300)


def gamehall(*words, **how):
    return python("-m", "gamehall", *words, **how)


def play_against_robots(port, game):
    """A whole game over JSON lines, with no knowledge of its rules. Returns the result."""
    with socket.create_connection(("127.0.0.1", port), timeout=60) as link:

        def send(**message):
            link.sendall(json.dumps(message).encode() + b"\n")

        send(type="open", name="Ann", game=game, fill=True)
        for message in map(json.loads, link.makefile("rb")):
            assert message["type"] != "error", message
            if message["type"] == "prompt":
                answer = message["pieces"][: message["count"]] or message["choices"][0]
                send(type="answer", prompt=message["id"], answer=answer)
            for event in message.get("events", []):
                if event["is"] == "end":
                    return event["result"]
    raise AssertionError("the server hung up")
