"""Coverage-guided fuzzing of each wire, through the real door and hall.

    pip install atheris
    python scripts/fuzz.py classic -max_total_time=600

Words after the target go to libFuzzer; a finding's file, given there, is run again. An input is
a script for two clients, in parts: the first byte of each says what to do with the rest.
"""

import json
import sys
import tempfile
from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import Any
from unittest.mock import patch

from twisted.internet.address import IPv4Address
from twisted.internet.defer import Deferred, succeed
from twisted.internet.task import Clock
from twisted.internet.testing import StringTransport
from twisted.logger import LogEvent, LogLevel, eventAsText, globalLogPublisher

if __name__ == "__main__":
    import atheris  # type: ignore[import-untyped, import-not-found, unused-ignore]

with (
    atheris.instrument_imports(include=["gamehall.wires", "gamehall.hall.names", "gamehall.web"])
    if __name__ == "__main__"
    else nullcontext()
):
    from gamehall.hall.hall import Hall
    from gamehall.hall.policy import Policy
    from gamehall.kit import IGame, Turn
    from gamehall.kit.prompts import Answer
    from gamehall.kit.robots import at_random, consult
    from gamehall.plugins import discover, find_games
    from gamehall.robots.pool import RobotPool
    from gamehall.store.none import NoStore
    from gamehall.web.site import make_site
    from gamehall.wires.admission import Admission
    from gamehall.wires.door import Door
    from gamehall.wires.interfaces import IWire

    GAMES = find_games().named
    WIRES = list(discover(IWire, "gamehall.wires", []).named.values())

PART = b"\xfe\xfe"
RAW, FRAMED, REPEATED, WAIT, SWITCH, DROP, HALF_CLOSE, PLAY = range(8)
#: Above every wire's own limit on an unfinished message.
MAX_BUFFERED = 80 * 1024

SEED = bytes(32)
SITE = make_site(NoStore(), lambda: succeed(None))


class RandomRobots(RobotPool):
    def think(
        self, game: IGame, robot: str, turn: Turn, effort: float | None = None
    ) -> Deferred[Answer]:
        return succeed(consult(at_random, turn))


@dataclass(frozen=True)
class Target:
    #: What a client says first, how it frames a message, and messages to start from.
    greeting: bytes
    frame: Callable[[bytes], bytes]
    messages: list[bytes]
    #: For a wire that follows the game itself, what to send in place of a legal answer.
    moves: bytes = b""

    def samples(self) -> list[bytes]:
        """Scripts that reach each message, both framed for the fuzzer and as it comes."""
        start = [bytes([RAW]) + self.greeting, *(bytes([FRAMED]) + m for m in self.messages[:2])]
        rest = [bytes([action, 2]) for action in (PLAY, WAIT, DROP, WAIT)]
        scripts = []
        for message in self.messages:
            framed, raw = bytes([FRAMED]) + message, bytes([RAW]) + self.frame(message)
            scripts.append([*start[:2], raw, framed, *rest])
            scripts.append([start[0], raw, bytes([HALF_CLOSE])])
            scripts.append([*start, framed, *rest])
            scripts.append([*start[:2], bytes([SWITCH]), start[0], framed, raw, *rest])
        return [PART.join(script) for script in scripts]


def _post(body: bytes) -> bytes:
    body, _, headers = body.partition(b"\0")
    head = b"POST /gamehandler HTTP/1.0\r\n%bContent-Length: %d\r\n\r\n" % (headers, len(body))
    return head + body


def _text_frame(body: bytes) -> bytes:
    size = bytes([0x80 | len(body)]) if len(body) < 126 else b"\xfe" + len(body).to_bytes(2)
    return b"\x81" + size + bytes(4) + body


_UPGRADE = (
    b"GET /ws HTTP/1.1\r\nHost: hall\r\nOrigin: http://hall\r\nUpgrade: websocket\r\n"
    b"Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n"
    b"Connection: Upgrade\r\nX-Forwarded-For: 192.0.2.7\r\n\r\n"
)
_REQUESTS = [
    json.dumps(request).encode()
    for request in (
        {"type": "join", "name": "Ann", "table": "den", "create": True, "seat": 0},
        {"type": "robot", "seat": None, "robot": "random"},
        {"type": "open", "name": "Bo", "options": {"target": 1}, "robot": "random", "fill": True},
        {"type": "open", "name": "Bo", "game": "spades", "public": True, "clock": 5},
        {"type": "join", "name": "Cy", "game": "bazaar"},
        {"type": "answer", "prompt": 1, "answer": ["2C", "QS", "AH"]},
        {"type": "chat", "text": "hello", "sound": "sound1.wav"},
        {"type": "resume", "token": "den.0123456789abcdef"},
        *({"type": kind, "table": "den"} for kind in ("peek", "watch")),
        *({"type": kind} for kind in ("games", "lobby", "leave", "sync", "again", "hint", "ping")),
    )
]
_BODIES = [
    b"1Ann\0Game-Table: den\r\n", b"6", b" 1Bo\0Game: spades\r\nX-Forwarded-For: ::1\r\n",
    b"1Cy\0Game-Token: den.0123\r\nOrigin: http://hall:80\r\n", b"2QS2CAH", b"3oops", b"4",
    b"5hello sound1.wav", b"62", b"73",
]  # fmt: skip
_PAGES = [
    b"GET / HTTP/1.1\r\nAccept-Encoding: gzip\r\nIf-None-Match: *", b"HEAD /healthz HTTP/1.0",
    b"GET /api/games/1?a=b HTTP/1.1\r\nExpect: 100-continue\r\nContent-Length: 2",
]  # fmt: skip
_SEXPS = [
    b'"Ann"', b"(done)", b"(roll-die red)", b'"Bo@den"', b"(trade (red blue) [green])",
    b"(buy ((red red blue white yellow) 1))", b'((((("a" 1)))))',
]  # fmt: skip

TARGETS = {
    "classic": Target(b"", _post, _BODIES),
    "websocket": Target(_UPGRADE, _text_frame, _REQUESTS),
    "lines": Target(b"", lambda body: body + b"\n", _REQUESTS),
    "bazaar": Target(b"", lambda sexp: sexp + b"\n", _SEXPS, moves=b"(roll-die red)(done)"),
    "http": Target(b"", lambda head: head + b"\r\n\r\n", _PAGES),
}


class Client:
    def __init__(self, door: Door) -> None:
        peer = IPv4Address("TCP", "192.0.2.1", 1)
        self.transport: Any = StringTransport(peerAddress=peer)  # type: ignore[no-untyped-call]
        self.link = door.buildProtocol(None)
        self.link.makeConnection(self.transport)
        self.open = True

    def send(self, data: bytes, splits: Random) -> None:
        while data and self.open and not self.transport.disconnecting:
            size = splits.choice((1, 3, 20, 200, 65536, 65536))
            self.link.dataReceived(data[:size])
            data = data[size:]
        assert _buffered(getattr(self.link.protocol, "wire", self.link.protocol)) <= MAX_BUFFERED

    def play(self) -> None:
        """Give a legal answer, so that the fuzzer's messages meet every stage of a game."""
        player: Any = getattr(self.link.protocol, "player", None)
        dealer = getattr(getattr(player, "room", None), "dealer", None)
        if dealer is not None and player.wire.resumable and player.seat in dealer.asked:
            prompt = dealer.asked[player.seat].prompt
            player.room.answer(player.seat, prompt.default, None)

    def drop(self) -> None:
        if self.open:
            self.open = False
            self.link.connectionLost()


def _buffered(holder: object, depth: int = 2) -> int:
    names = [*getattr(holder, "__dict__", ()), *getattr(holder, "__slots__", ())]
    held = [getattr(holder, name, None) for name in names if name.startswith(("_", "head"))]
    size = sum(len(each) for each in held if isinstance(each, bytes | bytearray | str | list))
    return size + sum(_buffered(each, depth - 1) for each in held if depth)


def run(target: Target, script: bytes) -> None:
    """Raises if the server raises, logs an error, hoards bytes or leaves anything behind."""
    errors: list[str] = []

    def observe(event: LogEvent) -> None:
        if event["log_level"] >= LogLevel.error:
            errors.append(eventAsText(event))

    clock: Any = Clock()
    hall = Hall(clock, GAMES, NoStore(), RandomRobots(clock), Policy(pace=0, fill_after=0))
    SITE.reactor = clock
    door = Door(hall, SITE, WIRES, Admission())
    door.startFactory()
    globalLogPublisher.addObserver(observe)  # type: ignore[arg-type]
    try:
        with patch("gamehall.hall.formats.new_seed", lambda: SEED):
            _follow(script, target, door, clock)
    finally:
        globalLogPublisher.removeObserver(observe)  # type: ignore[arg-type]
    assert not errors, errors[0]
    assert not (door.links or hall.directory.rooms or clock.getDelayedCalls())


def _follow(script: bytes, target: Target, door: Door, clock: Clock) -> None:
    clients, splits = [Client(door), Client(door)], Random(len(script))
    for part in filter(None, script.split(PART)):
        action, rest, client = part[0] % 8, part[1:], clients[0]
        amount = rest[0] if rest else 1
        if action == RAW:
            client.send(rest, splits)
        elif action == FRAMED:
            client.send(target.frame(rest), splits)
        elif action == REPEATED:
            client.send((rest[1:] * amount**2)[: 2 * MAX_BUFFERED], splits)
        elif action == WAIT:
            clock.advance(amount)
        elif action == SWITCH:
            clients.reverse()
        elif action == DROP:
            client.drop()
            clients[0] = Client(door)
        elif action == HALF_CLOSE and client.open:
            client.link.readConnectionLost()
            clock.advance(0)
            client.drop()
        elif action == PLAY:
            for _ in range(amount % 8):
                if target.moves:
                    client.send(target.moves, splits)
                else:
                    client.play()
                clock.advance(0)
        clock.advance(0)
        for each in clients:
            if each.transport.disconnecting:
                each.drop()
    for each in clients:
        each.drop()
    door.stopFactory()
    clock.pump([0, 3600, 3600])


def main() -> None:
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"usage: fuzz.py {{{','.join(TARGETS)}}} [libFuzzer's flags]")
    target, flags = TARGETS[sys.argv[1]], sys.argv[2:]
    if all(flag.startswith("-") for flag in flags):
        flags.append(tempfile.mkdtemp(prefix=f"fuzz-{sys.argv[1]}-"))
    if Path(flags[-1]).is_dir():
        for number, sample in enumerate(target.samples()):
            Path(flags[-1], f"sample-{number}").write_bytes(sample)
    atheris.Setup(
        [sys.argv[0], "-timeout=20", "-max_len=4096", *flags], lambda script: run(target, script)
    )
    atheris.Fuzz()


if __name__ == "__main__":
    main()
