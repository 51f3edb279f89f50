from typing import get_args

from gamehall.hall import messages
from tests.clients.test_schema import check
from tests.events.support import DUPLICATE, NOW, Entrant
from tests.support import ROOT


def tags(union):
    own = [each for each in get_args(union) if each.__module__ == messages.events.__name__]
    return {each.__struct_config__.tag for each in own}


def test_every_request_and_message_fits_the_schema_and_is_in_the_manual(evening):
    olive, sent = evening.organiser, set()

    def send(kind, /, **fields):
        check("Request", {"type": kind, **fields})
        sent.add(kind)
        assert "error" not in [each["type"] for each in olive.ask(kind, **fields)]
        evening.wait(1)

    send("create_event", title="Friday", game="hearts", **DUPLICATE)
    event, bob = olive.last["event"]["event"]["id"], Entrant(evening, "Bob")
    for kind, fields in {
        "follow": {},
        "event_link": {},
        "enter": {},
        "admit": {"name": "Bob"},
        "start_round": {"round": 1},
        "play": {},
        "extend_round": {"round": 1, "ends": NOW + 3600},
        "correct": {"round": 1, "member": bob.id, "points": 50, "reason": "Late train"},
        "withdraw": {"member": bob.id},
        "end_round": {"round": 1},
        "end_event": {},
        "compare": {"round": 1},
    }.items():
        send(kind, event=event, **fields)
    send("event_list")

    assert sent == tags(messages.Request)
    for kind in tags(messages.Message):
        check("Message", olive.last[kind])
    manual = (ROOT / "docs/events.md").read_text()
    assert all(f"`{kind}`" in manual for kind in sent | tags(messages.Message))
