"""What all requests and messages have in common. A class's name gives its `type`."""

import re

from msgspec import Struct


def _tag(name: str) -> str:
    words = re.findall("[A-Z][a-z]+", name)
    return "_".join(words[:-1]).lower()


class BaseRequest(Struct, tag=_tag, omit_defaults=True, forbid_unknown_fields=True):
    pass


class ClubRequest(BaseRequest):
    """It is about no table, and so is served by the node that has the connection."""


class BaseMessage(Struct, tag=_tag, gc=False):
    pass
