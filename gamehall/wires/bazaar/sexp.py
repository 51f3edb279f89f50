"""S-expressions, read as they arrive. However the bytes are split, the outcome is the same."""

import re
from collections.abc import Iterator, Sequence

from gamehall.kit import Refusal

#: A quoted string is `bytes`, a word or number is `str`, and the rest are lists.
Sexp = bytes | str | Sequence["Sexp"]

_TOKEN = re.compile(rb'\s+|"[^"]*"?|[][()]|[^][()"\s]+')
_CLOSING = {b"(": b")", b"[": b"]"}


def show(sexp: Sexp) -> bytes:
    if isinstance(sexp, bytes):
        return b'"%s"' % sexp.replace(b'"', b"'")  # The grammar has no escapes.
    if isinstance(sexp, str):
        return sexp.encode()
    return b"(%s)" % b" ".join(map(show, sexp))


class Reader:
    MAX_SIZE, MAX_DEPTH = 4096, 8

    def __init__(self) -> None:
        #: The lists begun, each with the bracket that will end it.
        self._open: list[tuple[bytes, list[Sexp]]] = []
        #: A word or string that the last read cut short.
        self._tail = b""
        self._size = 0

    @property
    def mid_message(self) -> bool:
        return bool(self._open or self._tail)

    def feed(self, data: bytes) -> Iterator[Sexp]:
        """Each message that these bytes complete, with its words in lower case.

        After a `Refusal` the reader is of no more use.
        """
        data, self._tail = self._tail + data, b""
        for found in _TOKEN.finditer(data):
            token = found[0]
            if not self._open and token[0] not in b'"([':
                if token.isspace():
                    continue
                begins = ascii(token[:1].decode("latin-1"))
                raise _malformed(f"a message begins with a quote or a parenthesis, not {begins}")
            if self._size + len(token) > self.MAX_SIZE:
                raise Refusal(f"a message is at most {self.MAX_SIZE} bytes", "limit")
            if found.end() == len(data) and not _is_whole(token):
                self._tail = token
                return
            self._size += len(token)
            if (finished := self._read(token)) is None:
                continue
            if self._open:
                self._open[-1][1].append(finished)
            else:
                self._size = 0
                yield finished

    def _read(self, token: bytes) -> Sexp | None:
        """The expression that this token ends, if any."""
        if token in _CLOSING:
            if len(self._open) == self.MAX_DEPTH:
                raise Refusal(f"a message is nested at most {self.MAX_DEPTH} deep", "limit")
            self._open.append((_CLOSING[token], []))
            return None
        if token in _CLOSING.values():
            closing, items = self._open.pop()
            if token != closing:
                raise _malformed(f"{token.decode()} came where {closing.decode()} was due")
            return items
        if token.startswith(b'"'):
            return token[1:-1]
        return None if token.isspace() else token.lower().decode(errors="replace")


def _is_whole(token: bytes) -> bool:
    return token.isspace() or token in b"()[]" or token.count(b'"') == 2


def _malformed(reason: str) -> Refusal:
    return Refusal(reason, "malformed")
