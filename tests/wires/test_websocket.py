"""Our framing, against wsproto's."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from wsproto import ConnectionType, WSConnection, events
from wsproto.frame_protocol import FrameProtocol

from gamehall.kit import Refusal
from gamehall.wires.json import frames
from tests.memory import Client, Venue

pytestmark = pytest.mark.usefixtures("seeded")

PING = '{"type": "ping"}'


class Socket(Client):
    def __init__(self, venue, *headers):
        super().__init__(venue)
        self.peer = WSConnection(ConnectionType.CLIENT)
        self.opening = self.ask(events.Request("localhost:1997", "/ws", extra_headers=[*headers]))

    def heard(self):
        self.peer.receive_data(self.read())
        return list(self.peer.events())

    def ask(self, *messages):
        return self.write(*map(self.peer.send, messages)).heard()


def test_a_page_of_the_server_is_let_in_and_a_foreign_one_forbidden():
    own = Socket(Venue(), (b"Origin", b"http://localhost:1997"))
    assert own.ask(events.TextMessage(PING)) == [events.TextMessage('{"type":"pong"}')]
    foreign = Socket(Venue(), (b"Origin", b"http://localhost:8000"))
    assert (foreign.opening[0].status_code, foreign.closed) == (403, True)


def test_a_plain_request_for_the_socket_is_refused():
    assert Client(Venue()).write(b"GET /ws HTTP/1.1\r\n\r\n").read().startswith(b"HTTP/1.1 400")


def test_a_ping_may_come_between_the_pieces_of_a_message():
    heard = Socket(Venue()).ask(
        events.TextMessage(PING[:5], message_finished=False),
        events.Ping(b"x"),
        events.TextMessage(PING[5:]),
    )
    assert heard == [events.Pong(b"x"), events.TextMessage('{"type":"pong"}')]


@pytest.mark.parametrize(
    ("data", "code"),
    [(b"\x81\x02{}", 1002), (b"\xc1\x80mask", 1002), (b"\x80\x80mask", 1002),
     (b"\x83\x80mask", 1002), (b"\x09\x80mask", 1002), (b"\x81\xff" + b"\x7f" * 8, 1009),
     (b"\x01\xfe\xc0\x00mask" + b"x" * 0xC000 + b"\x00\xfe\xc0\x00", 1009),
     (b"\x81\x81\0\0\0\0\xff", 1007), (b"\x88\x81\0\0\0\0x", 1002),
     (b"\x88\x82\0\0\0\0\x03\xed", 1002), (b"\x88\x83\0\0\0\0\x03\xe8\xff", 1007)],
    ids=range(11),
)  # fmt: skip
def test_a_bad_or_oversized_frame_is_refused_from_its_head(data, code):
    socket = Socket(Venue())
    error, close = socket.write(data).heard()
    assert (json.loads(error.data)["type"], close.code, socket.closed) == ("error", code, True)


@pytest.mark.parametrize("code", [1000, 1001, 1003, 1007, 1013, 3000, 4999])
def test_a_close_is_answered_with_its_own_code(code):
    socket = Socket(Venue())
    assert socket.ask(events.CloseConnection(code))[0].code == code
    assert socket.closed


@pytest.mark.parametrize("code", [0, 999, 1004, 1005, 1006, 1015, 2999, 5000])
def test_a_close_with_a_code_that_nobody_may_send_is_refused(code):
    assert Socket(Venue()).write(b"\x88\x82\0\0\0\0" + code.to_bytes(2)).heard()[-1].code == 1002


def test_a_refusal_in_mid_handshake_has_its_length_in_bytes():
    client = Client(venue := Venue()).write(b"GET /ws HTTP/1.1\r\n")
    client.link.protocol.fail(Refusal("déjà vu"))
    venue.wait()
    head, body = client.read().split(b"\r\n\r\n")
    assert b"Content-Length: 10\r\n" in head and body == "déjà vu\n".encode()


def test_the_server_closes_with_a_code_that_says_why():
    venue = Venue()
    flooding, staying = Socket(venue), Socket(venue)
    assert flooding.ask(*[events.TextMessage(PING)] * 1001)[-1].code == 1008
    venue.door.close_all()
    venue.wait()
    assert staying.heard()[-1].code == 1001


def test_text_may_be_split_inside_a_character():
    socket, client = Socket(Venue()), FrameProtocol(client=True, extensions=[])
    text = '{"type": "open", "name": "Zoë"}'.encode()
    first, last = (
        bytearray(client.send_data(*part)) for part in ((text[:-3], False), (text[-3:], True))
    )
    first[0] = frames.TEXT
    assert "Zoë" in socket.write(bytes(first + last)).heard()[1].data


@pytest.mark.parametrize(
    ("old", "new", "status"),
    [(b"Connection: Upgrade", b"Connection: keep-alive", 400),
     (b"Connection: Upgrade", b"connection: keep-alive,\r\n upgrade", 101),
     (b"Version: 13", b"Version: 8", 426), (b"GET /ws", b"GET http://localhost/ws", 101)],
)  # fmt: skip
def test_the_handshake_is_checked(old, new, status):
    head = WSConnection(ConnectionType.CLIENT).send(events.Request("localhost", "/ws"))
    assert old in head
    assert Client(Venue()).write(head.replace(old, new)).read().startswith(b"HTTP/1.1 %d" % status)


def test_a_quiet_player_is_pinged_and_a_dead_one_dropped():
    venue = Venue()
    socket = Socket(venue)
    socket.ask(events.TextMessage('{"type": "open", "name": "Ann"}'))
    for _ in range(10):
        venue.wait(31)
        ping = socket.heard()[-1]
        socket.ask(ping.response())
    assert not socket.closed
    venue.wait(76)
    assert socket.closed


sizes = st.sampled_from([0, 1, 124, 125, 126, 127, 300, 65535, 65536])


@given(st.lists(st.lists(sizes, min_size=1, max_size=3), min_size=1, max_size=4), st.data())
def test_any_split_of_any_messages_is_read_as_they_were_sent(messages, data):
    client = FrameProtocol(client=True, extensions=[])
    parts = [("x" * size, n == len(m)) for m in messages for n, size in enumerate(m, 1)]
    stream = b"".join(bytes(client.send_data(text, last)) for text, last in parts)
    cuts = sorted(data.draw(st.sets(st.integers(0, len(stream)), max_size=8)))
    reader, read = frames.FrameReader(10**6), []
    for start, end in zip([0, *cuts], [*cuts, None], strict=True):
        read += [text for opcode, text in reader.feed(stream[start:end]) if opcode == frames.TEXT]
    assert read == [b"x" * sum(message) for message in messages]
    assert not reader.unfinished


@pytest.mark.parametrize("size", [0, 1, 125, 126, 65535, 65536])
def test_the_short_cuts_agree_with_another_implementation(size):
    client = FrameProtocol(client=True, extensions=[])
    client.receive_bytes(frames.text_frame(b"x" * size))
    assert [frame.payload for frame in client.received_frames()] == ["x" * size]
    sent = bytes(client.send_data("x" * size))
    assert frames.lone_text(sent) == (b"x" * size if size < 126 else None)
    assert frames.lone_text(sent + sent) is None
    assert frames.lone_text(sent[:-1]) is None
