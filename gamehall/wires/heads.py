"""Reading HTTP heads, for the wires that begin with one."""

from collections.abc import Mapping
from http import HTTPStatus
from typing import TypeVar

from twisted.protocols.basic import LineReceiver

from gamehall.wires.connection import Connection
from gamehall.wires.link import Link

M = TypeVar("M")
Headers = Mapping[str, str]


class HeadReceiver(LineReceiver, Connection[M]):
    """Takes LF or CRLF, any case, and blank lines before a head. Repeats are joined by commas."""

    delimiter = b"\n"
    MAX_HEAD = MAX_LENGTH = 8 * 1024

    def __init__(self, link: Link) -> None:
        super().__init__(link)
        #: The head so far, as it came.
        self.head = b""
        self._buffer, self._busyReceiving, self.line_mode = b"", False, 1

    def request_line_received(self, line: bytes) -> None:
        """A head has begun."""

    def head_received(self, head: bytes, headers: Headers) -> None:
        raise NotImplementedError

    def reject(self, status: HTTPStatus, reason: str) -> None:
        """Answer with an HTTP error, and close."""
        raise NotImplementedError

    def lineReceived(self, line: bytes) -> None:
        blank, first = not line.strip(), not self.head
        if self.link.closing or (blank and first and not self.spend(0.25)):
            self.clearLineBuffer()  # type: ignore[no-untyped-call]
        elif not (blank and first):
            self.head += line + b"\n"
            if len(self.head) > self.MAX_HEAD:
                self.lineLengthExceeded(line)
            elif first:
                self.request_line_received(line)
            elif blank:
                head, self.head = self.head, b""
                self.head_received(head, _headers(head))

    def lineLengthExceeded(self, line: bytes) -> None:
        if not self.link.closing:
            limit = f"a head is limited to {self.MAX_HEAD} bytes"
            self.reject(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, limit)


def _headers(head: bytes) -> dict[str, str]:
    headers: dict[str, str] = {}
    for line in head.decode("latin-1").split("\n")[1:]:
        name, colon, value = line.partition(":")
        if colon:
            name, value = name.strip().lower(), value.strip()
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    return headers
