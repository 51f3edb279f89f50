import json
import re
import subprocess
import sys
from typing import get_args

from jsonschema import Draft202012Validator

from gamehall.client import Client, messages
from gamehall.kit.events import Event
from gamehall.kit.robots import at_random
from tests.support import ROOT

CLUB = tuple(f"{messages.__name__}.{part}" for part in ("members", "events", "push"))
SCHEMA = (ROOT / "docs/protocol.schema.json").read_text()
MANUAL = (ROOT / "docs/json-protocol.md").read_text()


def tags(union):
    """Of those about tables. The club's are checked with its own tests."""
    kinds = [each for each in get_args(union) if not each.__module__.startswith(CLUB)]
    return {each.__struct_config__.tag for each in kinds}


def check(kind, message):
    """The schema lets later releases add fields. Today's server may send none that it lacks."""
    parts = json.loads(SCHEMA)["$defs"]
    for part in parts.values():
        if "properties" in part:
            part["additionalProperties"] = False
    named = parts[kind]["discriminator"]["mapping"][message["type"]]
    Draft202012Validator({"$ref": named, "$defs": parts}).validate(message)


class Tap:
    """A link that keeps what passes, as it was on the wire."""

    def __init__(self, link, sent, heard):
        self.link, self.sent, self.heard, self.close = link, sent, heard, link.close

    def send(self, data):
        self.sent.append(json.loads(data))
        self.link.send(data)

    def receive(self, timeout):
        data = self.link.receive(30)
        self.heard.append(json.loads(data))
        return data


def test_the_schema_is_current():
    script = [sys.executable, ROOT / "scripts/protocol_schema.py"]
    assert json.loads(subprocess.check_output(script)) == json.loads(SCHEMA), script
    Draft202012Validator.check_schema(json.loads(SCHEMA))


def test_every_message_of_a_real_server_fits_the_schema(address):
    sent, heard = [], []

    def until(client, kind, request=None):
        if request:
            client.send(request)
        while not isinstance(client.receive(), kind):
            pass

    with Client(address) as ann, Client(address) as bob:
        for client in ann, bob:
            client._link = Tap(client._link, sent, heard)
        until(ann, messages.HallMessage, messages.HallRequest())
        until(ann, messages.GamesMessage, messages.GamesRequest())
        until(ann, messages.RulesMessage, messages.RulesRequest("hearts", {"jack": True}))
        until(ann, messages.PongMessage, messages.PingRequest())
        until(ann, messages.ErrorMessage, messages.AnswerRequest(1, "QS"))
        code = ann.open("Ann", "hearts", public=True, clock=600).code
        until(bob, messages.LobbyMessage, messages.LobbyRequest())
        until(bob, messages.LobbyMessage, messages.PeekRequest(code))
        bob.watch(code)
        until(ann, messages.PromptMessage, messages.RobotRequest())
        until(ann, messages.HintMessage, messages.HintRequest())
        until(ann, messages.ChatMessage, messages.ChatRequest("hello", "sound1.wav"))
        ann.send(messages.BackRequest())
        until(ann, messages.ErrorMessage, messages.HurryRequest())
        result = ann.play(at_random)
        assert bob.play(at_random) == result
        until(ann, messages.ViewMessage, messages.SyncRequest())
        until(bob, messages.LeftMessage, messages.LeaveRequest())
        bob.join("Bob", code)
        until(bob, messages.HistoryMessage)
        until(bob, messages.MutedMessage, messages.MuteRequest(0))
        until(ann, messages.ErrorMessage, messages.LockRequest())
        until(bob, messages.ErrorMessage, messages.RemoveRequest(0))
        until(ann, messages.LeftMessage, messages.LeaveRequest())
        for game in "spades", "crazy_eights", "tictactoe":
            ann.open("Ann", game, robot="random", fill=True)
            until(ann, messages.PromptMessage)
            if game == "crazy_eights":
                until(ann, messages.NoticeMessage, messages.AgainRequest())
            else:
                ann.play(at_random)
            until(bob, messages.LeftMessage, messages.LeaveRequest())
            bob.resume(ann.token)
            until(ann, messages.LeftMessage)

    heard.append({"type": "heartbeat"})  # It takes half a minute to come.
    for kind, passed in ("Request", sent), ("Message", heard):
        assert {message["type"] for message in passed} == tags(getattr(messages, kind))
        for message in {shape(message): message for message in passed}.values():
            check(kind, message)


def test_every_event_of_the_vectors_fits_the_schema():
    for case in json.loads((ROOT / "tests/kit/vectors.json").read_text()):
        told = {"n": 1, "waiting": [], "clock": None}
        check("Message", {"type": "events", "events": case["events"], **told})
        check("Message", {"type": "view", "view": case["view"], **told})


def shape(message):
    """Messages that differ only in their cards and numbers are checked once."""
    return re.sub(r'\d+|"[2-9TJQKA][CDHS]"(, "[2-9TJQKA][CDHS]")*', "0", json.dumps(message))


def test_the_manual_has_every_message_and_event_and_its_examples_fit():
    for tag in tags(messages.Request) | tags(messages.Message) | tags(Event):
        assert f"\n| `{tag}` |" in MANUAL
    members = (ROOT / "docs/members.md").read_text()
    for kind in (*get_args(messages.Request), *get_args(messages.Message)):
        if kind.__module__.endswith(".members"):
            assert f"\n| `{kind.__struct_config__.tag}` |" in members
    examples = re.findall(r"(?m)^([→←]) (.*)", MANUAL + members)
    assert examples
    for arrow, text in examples:
        check("Request" if arrow == "→" else "Message", json.loads(text))
