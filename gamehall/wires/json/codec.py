"""The JSON protocol is the hall's own requests and messages, however they are framed."""

import msgspec

from gamehall.hall import messages as m
from gamehall.kit import Refusal

_decode = msgspec.json.Decoder(m.Request).decode
encode = msgspec.json.Encoder().encode

#: Room for the longest chat, with every character of it escaped.
MAX_MESSAGE = 64 * 1024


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
