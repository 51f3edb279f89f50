"""The client's end of the classic wire: requests out, frames in."""

import re
from collections.abc import Mapping

from gamehall.kit import Refusal

#: A head and a body.
Frame = tuple[bytes, bytes]

_LONGEST_HEAD = 8192
_HEAD = re.compile(rb"HTTP/1.+\n(?:[^\r].*\n)*?Content-Length: (\d{1,6})\r\n(?:[^\r].*\n)*\r\n")


def request(body: str, headers: Mapping[str, str] | None = None) -> bytes:
    data = body.encode(errors="replace")
    extra = "".join(f"{name}: {value}\r\n" for name, value in headers.items()) if headers else ""
    head = b"POST /gamehandler HTTP/1.0\r\nConnection: Keep-Alive\r\n" + extra.encode()
    return b"%bContent-Length: %d\r\n\r\n%b" % (head, len(data), data)


def frames(data: bytes) -> tuple[list[Frame], bytes]:
    """The whole frames at the start of these bytes, and the bytes left over."""
    found, at, size = [], 0, len(data)
    while at < size:
        head = _HEAD.match(data, at)
        if head is None:
            if size - at > _LONGEST_HEAD or not b"HTTP/1".startswith(data[at : at + 6]):
                raise Refusal("the server does not speak the classic protocol", "malformed")
            break
        start = head.end()
        end = start + int(head[1])
        if end > size:
            break
        found.append((head[0], data[start:end]))
        at = end
    return found, data[at:]


def headers(head: bytes) -> dict[str, str]:
    """By lower-case name."""
    lines = (line.partition(":") for line in head.decode(errors="replace").split("\r\n")[1:])
    return {name.lower(): value.strip() for name, _, value in lines if name}


def pairs(text: str) -> list[str]:
    """The cards of "QSAHKH"."""
    return [text[at : at + 2] for at in range(0, len(text), 2)]


def laid(body: str) -> list[str]:
    """The cards of a face-up `B`. The body's length tells a count of one digit from two."""
    return pairs(body[5:] if len(body) % 2 else body[6:])


def pickable(body: str, hand: list[str]) -> list[str]:
    """The cards that a `D` allows."""
    listed = pairs(body[3:])
    return listed if body[2:3] == "M" else [card for card in hand if card not in listed]
