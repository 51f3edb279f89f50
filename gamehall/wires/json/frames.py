"""A server's side of WebSocket framing (RFC 6455), with no extensions.

The libraries' general parsers cost a fifth of a whole move, and kilobytes for each connection.
"""

from collections.abc import Iterator

from gamehall.kit import Refusal

CONTINUATION, TEXT, BINARY, CLOSE, PING, PONG = 0, 1, 2, 8, 9, 10
PROTOCOL_ERROR, NOT_UTF8, TOO_BIG = 1002, 1007, 1009

_CLOSE_CODES = range(1000, 1004), range(1007, 1015), range(3000, 5000)
_FINAL = _MASKED = 0x80
_SHORT_TEXT = [bytes((_FINAL | TEXT, size)) for size in range(126)]


class FrameError(Refusal):
    def __init__(self, reason: str, code: int = PROTOCOL_ERROR) -> None:
        super().__init__(reason, "limit" if code == TOO_BIG else "malformed")
        self.code = code


def text_frame(payload: bytes) -> bytes:
    size = len(payload)
    if size < 126:
        return _SHORT_TEXT[size] + payload
    if size < 65536:
        return b"\x81\x7e" + size.to_bytes(2) + payload
    return b"\x81\x7f" + size.to_bytes(8) + payload


def control_frame(opcode: int, payload: bytes = b"") -> bytes:
    return bytes((_FINAL | opcode, len(payload))) + payload


def lone_text(data: bytes) -> bytes | None:
    """The message, if these bytes are exactly one short frame of ASCII, as nearly all reads are."""
    if 6 <= (size := len(data)) < 132 and data[0] == 0x81 and data[1] == size + 122:
        text = _unmasked(data[6:], data[2:6])
        return text if text.isascii() else None
    return None


class FrameReader:
    __slots__ = ("_buffer", "_limit", "_opcode", "_parts")

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._buffer = b""
        self._parts: bytes | None = None
        self._opcode = TEXT

    @property
    def unfinished(self) -> bool:
        return bool(self._buffer) or self._parts is not None

    def feed(self, data: bytes) -> Iterator[tuple[int, bytes]]:
        """Whole messages as TEXT, control frames, and CONTINUATION for a piece of a message."""
        data, at = self._buffer + data, 0
        self._buffer = b""
        while (found := self._frame(data, at)) is not None:
            first, payload, at = found
            opcode = first & 0x0F
            self._opcode = opcode if opcode in (TEXT, BINARY) else self._opcode
            if opcode >= CLOSE:
                yield opcode, _checked(opcode, payload)
            elif first & _FINAL:
                payload, self._parts = (self._parts or b"") + payload, None
                yield TEXT, _checked(self._opcode, payload)
            else:
                self._parts = (self._parts or b"") + payload
                yield CONTINUATION, b""
        self._buffer = data[at:]

    def _frame(self, data: bytes, at: int) -> tuple[int, bytes, int] | None:
        if len(data) < at + 2:
            return None
        first, second = data[at : at + 2]
        opcode, size = first & 0x7F, second & 0x7F
        if not second & _MASKED:
            raise FrameError("a client must mask its frames")
        if opcode in (CLOSE, PING, PONG):
            if size > 125 or not first & _FINAL:
                raise FrameError("a control frame must be short and whole")
        elif opcode not in ((TEXT, BINARY) if self._parts is None else (CONTINUATION,)):
            raise FrameError("unexpected opcode or reserved bit")
        mask = at + 2 + {126: 2, 127: 8}.get(size, 0)
        if len(data) < mask:
            return None
        if size > 125:
            size = int.from_bytes(data[at + 2 : mask])
        if opcode < CLOSE and size + len(self._parts or b"") > self._limit:
            raise FrameError(f"a message is limited to {self._limit} bytes", TOO_BIG)
        end = mask + 4 + size
        if len(data) < end:
            return None
        return first, _unmasked(data[mask + 4 : end], data[mask : mask + 4]), end


def _unmasked(data: bytes, mask: bytes) -> bytes:
    size = len(data)
    return (int.from_bytes(data) ^ int.from_bytes((mask * (size // 4 + 1))[:size])).to_bytes(size)


def _checked(opcode: int, payload: bytes) -> bytes:
    text = payload if opcode == TEXT else b""
    if opcode == CLOSE and payload:
        code, text = int.from_bytes(payload[:2]), payload[2:]
        if not any(code in codes for codes in _CLOSE_CODES):
            raise FrameError("that is no code to close with")
    try:
        text.decode()
    except UnicodeDecodeError:
        raise FrameError("text must be UTF-8", NOT_UTF8) from None
    return payload
