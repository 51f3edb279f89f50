"""Under --members-only, every route and every wire of a real server, as a guest meets them."""

import json
import re
from contextlib import ExitStack, closing
from types import SimpleNamespace
from typing import get_args

import msgspec
import pytest
from websockets.sync.client import connect as websocket

from gamehall.hall import messages
from gamehall.hall.doorman import MEMBERS_ONLY
from tests.service.support import Classic, admin, connect, fetch, play_out
from tests.service.test_fronts import PICTURED, running
from tests.support import BIN, wait_for

#: A server that writes down all its routes and wires, so that none can be left out of the walk.
TAC = """
import json
from pathlib import Path
from twisted.application.service import Application
from twisted.internet import reactor
from gamehall.server import service

def routes(page, path):
    yield path
    for name, child in page.children.items():
        yield from routes(child, f"{path.rstrip('/')}/{name.decode()}")

def write_down():
    found = [*routes(server.door.site.resource, "/")], [wire.name for wire in server.door.wires]
    Path("found.json").write_text(json.dumps(found))

application = Application("gamehall")
server = service([
    "--members-only", "--title=The Den", "--welcome=Tuesdays\\r\\nat eight ", "--plugins=plugins",
    "--listen=0", "--admin=0", "--pace=0", "--robot=hearts=random", "--option=hearts.deals=1",
])
server.setServiceParent(application)
reactor.callWhenRunning(write_down)
"""
DOOR = re.compile(r"/(|healthz|static|sounds(/.*)?|manifest\.\w+|worker\.js|icon-\d+\.png)")
WAYS_IN = {"hall", "ping", "sign_up", "sign_in", "link_up"}


class Lines:
    def __init__(self, port):
        self.socket = connect(port)
        self.recv, self.close = self.socket.makefile("rb").readline, self.socket.close

    def send(self, text):
        self.socket.sendall(text.encode() + b"\n")


def ask(link, kind, **fields):
    link.send(json.dumps({"type": kind, **fields}))
    return json.loads(link.recv())


@pytest.fixture(scope="module")
def hall(tmp_path_factory):
    """Its member has finished a public game, and still sits at the table."""
    folder = tmp_path_factory.mktemp("den")
    (folder / "plugins").mkdir()
    (folder / "plugins/pictured.py").write_text(PICTURED)
    (folder / "den.tac").write_text(TAC)
    command = [BIN / "twistd", "--nodaemon", "--pidfile=", "--python=den.tac"]
    with running(folder, command, (folder / "found.json").exists):
        log = folder / "twistd.log"
        wait_for(lambda: "Listening" in log.read_text(), "the ports")
        admin_port, port = map(int, re.findall(r"127\.0\.0\.1:(\d+)", log.read_text()))

        def run(*words):
            return admin(admin_port, folder / "gamehall-admin.key", *words)[1]

        def sign_up(link, name):
            page, _, code = run("invite").splitlines()[-1].partition("#invite=")
            assert page == f"http://127.0.0.1:{port}/"
            secrets.append(code)
            return ask(link, "sign_up", name=name, invite=code)

        secrets = []
        member = sign_up(Lines(port), "Zenobia")
        seat = Classic(port, "", {"Game-Key": member["key"]})
        seat.send("6")
        seat.expect("C3")
        play_out(seat)
        keyed = {"Game-Key": member["key"]}
        [game] = json.loads(fetch(port, "/api/games", headers=keyed)[1])["games"]
        routes, wires = json.loads((folder / "found.json").read_text())
        yield SimpleNamespace(
            port=port, admin=run, sign_up=sign_up, routes=routes, wires=wires, keyed=keyed,
            member=member["id"], game=game["id"], table=seat.headers["Game-Table"],
            token=seat.headers["Game-Token"],
        )  # fmt: skip
    for word in "Traceback", "Zenobia", member["key"], *secrets:
        assert word not in log.read_text()


def test_a_guest_can_fetch_nothing_but_the_door(hall):
    inside = [
        f"/api/games/{hall.game}", f"/api/games/{hall.game}/review/0", "/api/standings/hearts",
        "/api/standings/hearts.csv", f"/api/members/{hall.member}", "/api/me", "/api/games",
        "/art/pictured/sly.svg",
    ]  # fmt: skip
    for path in inside:
        assert fetch(hall.port, path, headers=hall.keyed)[0] == 200, path
    guarded = [path for path in hall.routes if not DOOR.fullmatch(path)]
    assert {"/api/me", "/art/pictured/sly.svg"} < set(guarded)
    for path in *inside, *guarded, *(f"{path}/{hall.game}" for path in guarded), "/nowhere":
        for headers in {}, {"Game-Key": "0" * 64}:
            refused = fetch(hall.port, f"{path}?stamp=", headers=headers)
            assert refused == (401, f"{MEMBERS_ONLY}\n"), path
    for path in "//api/games", "/static/../api/games", "/healthz/../api/games":
        assert fetch(hall.port, path)[0] == 404
    for path in filter(DOOR.fullmatch, hall.routes):
        if not path.endswith((".wav", ".png")):
            assert "Zenobia" not in fetch(hall.port, path)[1]
    assert fetch(hall.port, "/healthz") == (200, "ok\n")


def test_a_member_is_told_the_stamp_that_fetches_a_games_images(hall):
    ask(link := Lines(hall.port), "sign_in", key=hall.keyed["Game-Key"])
    [stamp] = [game["stamp"] for game in ask(link, "games")["games"] if game["name"] == "pictured"]
    assert fetch(hall.port, f"/art/pictured/sly.svg?stamp={stamp}")[0] == 200
    assert fetch(hall.port, f"/api/games?stamp={stamp}")[0] == 401


def fields_for(kind, hall):
    """The least that the request takes, naming the member's table wherever it can."""
    schema = msgspec.json.schema(kind)["$defs"][kind.__name__]
    known = {"table": hall.table, "token": hall.token, "game": "hearts"}
    fields = {name: value for name, value in known.items() if name in schema["properties"]}
    for name in set(schema["required"]) - {"type", *fields}:
        form = schema["properties"][name]
        form = form.get("anyOf", [form])[0]
        plain = {"string": "x", "array": [], "object": {}, "boolean": True}
        fields[name] = form.get("enum", [plain.get(form.get("type"), form.get("minimum", 1))])[0]
    return fields


@pytest.mark.parametrize("wire", ["json", "websocket"])
def test_a_guests_every_request_is_refused_but_those_of_the_door(hall, wire):
    with ExitStack() as stack:
        url = f"ws://127.0.0.1:{hall.port}/ws"
        link = stack.enter_context(
            closing(Lines(hall.port)) if wire == "json" else websocket(url, proxy=None)
        )
        for kind in get_args(messages.Request):
            if (tag := kind.__struct_config__.tag) not in WAYS_IN:
                reason = ask(link, tag, **fields_for(kind, hall))["reason"]
                assert reason == ("log in first" if tag == "answer" else MEMBERS_ONLY), tag
        for invite in {}, {"invite": ""}, {"invite": " "}, {"invite": "0" * 32}:
            assert "invitation" in ask(link, "sign_up", name="Zenobia", **invite)["reason"]
        hall.admin("announce", "The key is under the mat")
        assert ask(link, "hall") == {
            "type": "hall",
            "title": "The Den",
            "welcome": "Tuesdays\nat eight",
            "members_only": True,
        }


def test_a_guest_is_refused_on_the_other_wires(hall):
    assert set(hall.wires) == {"json", "websocket", "classic", "bazaar"}
    for headers in {}, {"Game-Table": hall.table}, {"Game-Token": hall.token}:
        assert Classic(hall.port, "Ann", headers).expect(".") == f"E000{MEMBERS_ONLY}"
    with connect(hall.port) as bazaar:
        bazaar.sendall(b'"Bo"')
        said = bazaar.makefile("rb").read().decode()
    assert MEMBERS_ONLY in said and said.count("\n") == 1


def test_a_spectator_who_stops_being_a_member_sees_no_more(hall):
    hall.sign_up(link := Lines(hall.port), "Yorick")
    assert ask(link, "watch", table=hall.table)["type"] == "seated"
    hall.admin("erase", "Yorick")
    while json.loads(link.recv())["type"] != "left":
        pass
    assert json.loads(link.recv())["type"] == "guest"
    assert ask(link, "sync")["reason"] == MEMBERS_ONLY
