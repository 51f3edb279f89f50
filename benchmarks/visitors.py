"""The soak's clients: players on every wire, and callers who never play. Many behave badly."""

import asyncio
import json
import socket
import struct
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from random import Random

from gamehall.client import classic

UPGRADE = (
    b"GET /ws HTTP/1.1\r\nUpgrade: websocket\r\nSec-WebSocket-Version: 13\r\n"
    b"Sec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n"
)
#: Seconds: a player gives up on a silent table, and a caller outstays the time to log in.
PATIENCE, LOITER = 10, 40


@dataclass
class Guest:
    """What a player keeps from one connection to the next."""

    name: str
    table: str
    token: str = ""
    finished: bool = False


class Speaker:
    """One connection's side of a wire."""

    ROBOTS = b""
    BABBLE: tuple[bytes, ...]

    def __init__(self, guest: Guest) -> None:
        self.guest = guest
        self.unread = b""

    def hello(self) -> bytes:
        raise NotImplementedError

    def answers(self, data: bytes) -> Iterator[bytes]:
        raise NotImplementedError

    def frame(self, message: bytes) -> bytes:
        return message + b"\n"

    def messages(self, data: bytes) -> list[bytes]:
        *lines, self.unread = (self.unread + data).split(b"\n")
        return lines


class Classic(Speaker):
    ROBOTS = b"6"
    BABBLE = (b"2QSQS", b"2ZZ", b"9", b"", b"5hello sound1.wav", b"1Again", b"\xff\x00")
    hand, seat = "", ""

    def hello(self) -> bytes:
        guest = self.guest
        headers = {"Game-Token": guest.token} if guest.token else {"Game-Table": guest.table}
        return classic.request(f"1{guest.name}", headers)

    def frame(self, message: bytes) -> bytes:
        return classic.request(message.decode("latin-1"))

    def answers(self, data: bytes) -> Iterator[bytes]:
        frames, self.unread = classic.frames(self.unread + data)
        for head, raw in frames:
            body = raw.decode()
            if body[0] == "A":
                self.seat, self.guest.token = body[1], classic.headers(head)["game-token"]
            elif body[:4] == f"B{self.seat}HU":
                self.hand = body
            elif body[0] == "F":
                self.guest.finished = True
            elif body[0] in "CD" and body[1] != "0":
                cards = classic.pickable(body[:2] if body[0] == "C" else body, self._held())
                yield f"2{''.join(cards[: int(body[1])])}".encode()

    def _held(self) -> list[str]:
        return classic.laid(self.hand)


class Lines(Speaker):
    ROBOTS = b'{"type":"robot"}'
    BABBLE = (
        b"{", b"[" * 2000, b'{"type":"dance"}', b'{"type":"answer","prompt":0,"answer":"QS"}',
        b'{"type":"lobby"}', b'{"type":"sync"}', b'{"type":"chat","text":"hello"}',
    )  # fmt: skip

    def hello(self) -> bytes:
        guest = self.guest
        join = {"type": "join", "name": guest.name, "table": guest.table, "create": True}
        request = {"type": "resume", "token": guest.token} if guest.token else join
        return self.frame(json.dumps(request).encode())

    def answers(self, data: bytes) -> Iterator[bytes]:
        for text in self.messages(data):
            if text.startswith(b'{"type":"events"'):
                continue
            match json.loads(text):
                case {"type": "seated", "token": token}:
                    self.guest.token = token
                case {"type": "table", "table": {"state": "finished"}}:
                    self.guest.finished = True
                case {"type": "prompt", "id": number, "pieces": pieces, "count": count}:
                    answer = {"type": "answer", "prompt": number, "answer": pieces[:count]}
                    yield json.dumps(answer).encode()


class WebSocket(Lines):
    upgraded = False

    def hello(self) -> bytes:
        return UPGRADE + super().hello()

    def frame(self, message: bytes) -> bytes:
        size = len(message)
        length = bytes([0x80 | size]) if size < 126 else b"\xfe" + size.to_bytes(2)
        return b"\x81" + length + bytes(4) + message

    def messages(self, data: bytes) -> list[bytes]:
        data, texts = self.unread + data, []
        if not self.upgraded and b"\r\n\r\n" in data:
            data, self.upgraded = data.partition(b"\r\n\r\n")[2], True
        while self.upgraded and len(data) >= 2:
            start, size = (2, data[1]) if data[1] < 126 else (4, int.from_bytes(data[2:4]))
            if len(data) < start + size:
                break
            if data[0] == 0x81:
                texts.append(data[start : start + size])
            data = data[start + size :]
        self.unread = data
        return texts


class Bazaar(Speaker):
    BABBLE = (b"(dance)", b"((((((((((", b"(roll-die pink)")

    def hello(self) -> bytes:
        return f'"{self.guest.name}"'.encode()

    def answers(self, data: bytes) -> Iterator[bytes]:
        for line in self.messages(data):
            if line.startswith(b"(turn"):
                yield b"(roll-die red)(done)"
            elif line.startswith((b"(punish", b"(inform")):
                yield b"(done)"


class Visitors:
    def __init__(self, port: int, seed: int) -> None:
        #: How often each kind of bad behaviour has been tried.
        self.tally: Counter[str] = Counter()
        self._port = port
        self._random = Random(seed)

    async def party(self) -> None:
        """One to three people meet at a table, call for robots, and play a game."""
        random = self._random
        table = f"T{random.getrandbits(64)}"
        people = random.choice((1, 1, 1, 1, 2, 3))
        wires: list[type[Speaker]] = random.choices((Classic, Lines, WebSocket), k=people)
        wires = [Bazaar] if random.random() < 0.1 else wires
        await asyncio.gather(
            *(self._play(wire, Guest(f"P{seat}", table)) for seat, wire in enumerate(wires))
        )

    async def caller(self) -> None:
        """Someone who says nothing, or half of something, or nonsense, or never listens."""
        random = self._random
        noise = random.randbytes(random.randrange(1, 20_000))
        sayings = {
            "silent": b"",
            "half a message": classic.request("1Ann")[: random.randrange(1, 60)],
            "noise": random.choice((b"", b"{", b'"', UPGRADE, classic.request("1Ann"))) + noise,
            "flood, unread": b'{"type":"games"}\n' * 2000,
            "page, unread": b"GET /vendor/preact.js HTTP/1.1\r\n\r\n",
            "health": b"GET /healthz HTTP/1.1\r\n\r\n",
        }
        kind = random.choice(list(sayings))
        self.tally[kind] += 1
        with socket.create_connection(("127.0.0.1", self._port)) as raw, suppress(ConnectionError):
            raw.setblocking(False)
            await asyncio.get_running_loop().sock_sendall(raw, sayings[kind])
            await asyncio.sleep(LOITER if random.random() < 0.1 else 0.5)

    async def _play(self, wire: type[Speaker], guest: Guest) -> None:
        coming_back = True
        while coming_back:
            reader, writer = await asyncio.open_connection("127.0.0.1", self._port)
            try:
                coming_back = await self._sit(wire(guest), reader, writer)
            except (ConnectionError, TimeoutError):
                coming_back = False
            if self._random.random() < 0.5:
                with suppress(OSError):  # Leave by a reset.
                    raw, linger = writer.get_extra_info("socket"), struct.pack("ii", 1, 0)
                    raw.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, linger)
            writer.transport.abort()

    async def _sit(
        self, speaker: Speaker, reader: asyncio.StreamReader, writer: asyncio.StreamWriter
    ) -> bool:
        """Play until the game or the connection ends. Returns whether to come back."""
        writer.write(speaker.hello())
        await asyncio.sleep(0.02)
        writer.write(speaker.frame(speaker.ROBOTS))
        while not speaker.guest.finished:
            async with asyncio.timeout(PATIENCE):
                data = await reader.read(65536)
            if not data:
                break
            for answer in speaker.answers(data):
                whims = (None, "babble", "drop and return", "drop for good", "stall")
                [whim] = self._random.choices(whims, (940, 40, 12, 4, 4))
                if whim:
                    self.tally[whim] += 1
                if whim == "babble":
                    writer.write(speaker.frame(self._random.choice(speaker.BABBLE)))
                elif whim == "stall":
                    await asyncio.sleep(2.5)
                elif whim:
                    return whim == "drop and return" and bool(speaker.guest.token)
                if writer.is_closing():
                    return False
                writer.write(speaker.frame(answer))
        return False
