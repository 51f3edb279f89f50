"""The JSON protocol is the hall's own requests and messages, however they are framed."""

from typing import ClassVar

import msgspec

from gamehall.hall import messages as m
from gamehall.kit import Refusal
from gamehall.wires.wire import Wire

_decode = msgspec.json.Decoder(m.Request).decode
_encode = msgspec.json.Encoder().encode

#: Room for the longest chat, with every character of it escaped.
MAX_MESSAGE = 64 * 1024


class JsonWire(Wire):
    __slots__ = ()

    #: The last message and its frame, since a table's players are told the same one in turn.
    _last: ClassVar[list[tuple[object, bytes]]]

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        cls._last = [(None, b"")]

    @staticmethod
    def frame(payload: bytes) -> bytes:
        raise NotImplementedError

    def write(self, message: m.Message) -> bytes:
        last, data = self._last[0]
        if message is not last:
            data = self.frame(_encode(message))
            self._last[0] = message, data
        return data


def read(frame: bytes) -> m.Request:
    try:
        request: m.Request = _decode(frame)
    except msgspec.ValidationError as error:
        if str(error).startswith("Invalid value") and str(error).endswith("`$.type`"):
            known = ", ".join(str(kind.__struct_config__.tag) for kind in m.Request.__args__)
            raise Refusal(f"no such request; there are: {known}", "unknown") from None
        raise Refusal(str(error)[:200], "malformed") from None
    except (msgspec.DecodeError, UnicodeError) as error:
        raise Refusal(str(error)[:200], "malformed") from None
    except RecursionError:
        raise Refusal("the message is nested too deeply", "limit") from None
    return request
