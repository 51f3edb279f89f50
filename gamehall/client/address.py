"""Where a server is, as people type it."""

import socket
from typing import NamedTuple, Self
from urllib.parse import urlsplit

from gamehall.kit import Refusal

DEFAULT = "127.0.0.1:1997"
#: Seconds that a server has to accept a connection.
PATIENCE = 10


class Address(NamedTuple):
    host: str
    port: int

    @classmethod
    def parse(cls, text: str) -> Self:
        """Read HOST:PORT, either part alone, or the address of the server's web page."""
        typed = text.strip()
        scheme, _, rest = (f":{typed}" if typed.isdigit() else typed).rpartition("://")
        if scheme.lower() in ("https", "wss"):
            raise Refusal(f"{typed} needs TLS, which this command does not speak", "malformed")
        try:
            parts = urlsplit(f"//{rest}")
            host = (parts.hostname or "127.0.0.1").encode("idna").decode()
            return cls(host, 1997 if parts.port is None else parts.port)
        except ValueError:
            reason = f"{text!r} is not an address: write HOST:PORT, as in {DEFAULT}"
            raise Refusal(reason, "malformed") from None

    def __str__(self) -> str:
        return f"[{self.host}]:{self.port}" if ":" in self.host else f"{self.host}:{self.port}"

    def connect(self) -> socket.socket:
        try:
            connection = socket.create_connection(self, PATIENCE)
        except OSError as error:
            raise unreachable(self, error) from None
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        return connection


def unreachable(address: object, error: Exception) -> Refusal:
    why = getattr(error, "strerror", None) or error
    hint = " (twistd -n gamehall starts one)" if isinstance(error, ConnectionRefusedError) else ""
    return Refusal(f"cannot reach a server at {address}: {why}{hint}", "unavailable")
