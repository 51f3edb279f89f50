"""HTTP heads, for the wires that begin with one."""

from collections.abc import Mapping
from http import HTTPStatus

from gamehall.kit.refusal import Cause, Refusal

Headers = Mapping[str, str]


class Rejection(Refusal):
    """A refusal that has a status, and ends the connection."""

    def __init__(self, status: HTTPStatus, reason: str, cause: Cause = "malformed") -> None:
        super().__init__(reason, cause)
        self.status = status


def too_large(most: int) -> Rejection:
    reason = f"a head is limited to {most} bytes"
    return Rejection(HTTPStatus.REQUEST_HEADER_FIELDS_TOO_LARGE, reason)


def headers_in(head: bytes) -> dict[str, str]:
    """Takes LF or CRLF, any case and folded lines. Repeats are joined by commas."""
    headers: dict[str, str] = {}
    name, flush = "", False
    for line in head.decode("latin-1").split("\n")[1:]:
        indented = line.startswith((" ", "\t"))
        if indented and flush:  # Some clients indent every header, and then none is folded.
            headers[name] = f"{headers[name]} {line.strip()}".strip()
        elif ":" in line:
            name, value = (part.strip() for part in line.split(":", 1))
            name, flush = name.lower(), not indented
            headers[name] = f"{headers[name]},{value}" if name in headers else value
    return headers
