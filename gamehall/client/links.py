"""The two ways to carry the JSON protocol, behind one interface.

A link that is lost raises `ConnectionError`, and a wait that runs out `TimeoutError`.
"""

import socket
from contextlib import ExitStack
from typing import Protocol

from websockets.exceptions import ConnectionClosed, WebSocketException
from websockets.sync.client import connect

from gamehall.client.address import PATIENCE, Address, unreachable

LONGEST_MESSAGE = 2**24


class Link(Protocol):
    def send(self, message: bytes) -> None: ...

    def receive(self, timeout: float | None) -> bytes: ...

    def close(self) -> None: ...


def link_to(address: str) -> Link:
    if address.strip().lower().startswith(("ws://", "wss://")):
        return WebSocketLink(address.strip())
    return LineLink(Address.parse(address))


class LineLink:
    def __init__(self, address: Address) -> None:
        self._socket = address.connect()
        self._socket.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        self._unread = bytearray()

    def fileno(self) -> int:
        return self._socket.fileno()

    def send(self, message: bytes) -> None:
        self._socket.settimeout(PATIENCE)
        self._socket.sendall(message + b"\n")

    def receive(self, timeout: float | None) -> bytes:
        # A socket takes a timeout of 0 to mean something else.
        self._socket.settimeout(None if timeout is None else max(timeout, 1e-6))
        while (end := self._unread.find(b"\n")) < 0:
            if len(self._unread) > LONGEST_MESSAGE:
                raise ConnectionError("the server sent a line without an end")
            data = self._socket.recv(65536)
            if not data:
                raise ConnectionError("the server closed the connection")
            self._unread += data
        line = bytes(self._unread[:end])
        del self._unread[: end + 1]
        return line

    def close(self) -> None:
        self._socket.close()


class WebSocketLink:
    def __init__(self, url: str) -> None:
        self._closing = ExitStack()
        try:
            self._websocket = self._closing.enter_context(
                connect(url, open_timeout=PATIENCE, max_size=LONGEST_MESSAGE)
            )
        except (OSError, ValueError, WebSocketException) as error:
            raise unreachable(url, error) from None

    def send(self, message: bytes) -> None:
        try:
            self._websocket.send(message, text=True)
        except ConnectionClosed as error:
            raise ConnectionError("the server closed the connection") from error

    def receive(self, timeout: float | None) -> bytes:
        try:
            return self._websocket.recv(timeout, decode=False)
        except ConnectionClosed as error:
            raise ConnectionError("the server closed the connection") from error

    def close(self) -> None:
        self._closing.close()
