"""Print the JSON protocol's schema, which is kept in docs/protocol.schema.json."""

import inspect
import json
from typing import Any

from msgspec.json import schema_components

from gamehall.hall.messages import Message, Request


def schema() -> dict[str, Any]:
    (request, message), parts = schema_components([Request, Message], ref_template="#/$defs/{name}")
    for part in parts.values():
        if "description" in part:  # Python strips a docstring's indentation only from 3.13.
            part["description"] = inspect.cleandoc(part["description"])
    return {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "The gamehall JSON protocol",
        "description": "A client sends a Request, and the server a Message.",
        "anyOf": [{"$ref": "#/$defs/Request"}, {"$ref": "#/$defs/Message"}],
        "$defs": {"Request": request, "Message": message, **dict(sorted(parts.items()))},
    }


if __name__ == "__main__":
    print(json.dumps(schema(), indent=1))
