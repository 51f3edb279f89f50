import pytest
from hypothesis import given
from hypothesis import strategies as st

from gamehall.wires.admission import Admission, site_of
from tests.memory import Classic, Venue, frame

pytestmark = pytest.mark.usefixtures("seeded")

POST = b"POST /gamehandler HTTP/1.0\r\n"


@pytest.mark.parametrize(
    "data",
    [
        POST + b"Date: 11/3/97\r\nConnection: Keep-Alive\r\nContent-Length: 4\r\n\r\n1Ann",
        b"POST /gamehandler HTTP/1.0\nContent-Length: 4\n\n1Ann",
        b"POST /gamehandler HTTP/1.1\r\nHost: x\r\nCONTENT-LENGTH:4\r\n\r\n1Ann",
        b"post /gamehandler http/1.0\r\ncontent-length:  4 \r\n\r\n1Ann",
        b"\r\n\n  " + POST + b"Content-Length: 4\r\n\r\n1Ann\r\n\r\n",
        b"\xef\xbb\xbf" + POST + b"Content-Length: 6\r\n\r\n1Ann\r\n",
        POST + b"Content-Length: 4\r\nContent-Length: 4\r\nnonsense\r\n\r\n1Ann",
        POST + b"Origin: http://127.0.0.1:1997\r\nContent-Length: 4\r\n\r\n1Ann",
        POST + b"Content-Length:\r\n 4\r\nX: y\r\n Origin: http://example.org\r\n\r\n1Ann",
        POST + b"  Date: 11/3/97\r\n  Content-Length: 4\r\n\r\n1Ann",
        b"POST http://example.org/gamehandler HTTP/1.0\r\nContent-Length: 004\r\n\r\n1Ann",
    ],
)
def test_what_real_clients_send_is_accepted(data):
    client = Classic(Venue()).write(data)
    assert client.heard() == ["A11Ann234"]
    assert client.ask("5hi") == ["Ihi"]


def test_a_frame_is_exactly_as_specified():
    client = Classic(Venue()).login("Ann")
    client.write(frame("9"))
    assert client.read().startswith(
        b"HTTP/1.0 200 OK\r\nConnection: Keep-Alive\r\nContent-Length: 50\r\n\r\nE002"
    )


def test_a_connection_is_answered_in_the_style_of_its_login():
    venue = Venue()
    spaced, plain = Classic(venue), Classic(venue)
    assert spaced.ask(" 1Ann") == [" A11Ann234"]
    assert plain.ask("1Bob") == ["A21Ann2Bob34"]
    assert plain.ask(" 5hi") == ["Ihi"]
    plain.ask("6")
    assert {body[0] for body in spaced.heard()} == {" "}


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_text_is_utf8_or_else_latin1(encoding):
    assert Classic(Venue()).ask("1Zoë".encode(encoding)) == ["A11Zoë234"]


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (POST + b"\r\n1Ann", 411),
        (POST + b"Transfer-Encoding: chunked\r\nContent-Length: 4\r\n\r\n1Ann", 411),
        (POST + b"Content-Length: four\r\n\r\n", 400),
        (POST + b"Content-Length: -1\r\n\r\n", 400),
        (POST + b"Content-Length: \xb2\r\n\r\n", 400),
        (POST + b"Content-Length: 4\r\nContent-Length: 5\r\n\r\n1Ann", 400),
        (POST + b"Content-Length: 4097\r\n\r\n", 413),
        (POST + b"Content-Length: " + b"9" * 5000 + b"\r\n\r\n", 413),
        (POST + b"X: y\r\n" * 1400, 431),
        (POST + b"X" * 9000, 431),
        (b"hello there\r\n", 400),
        (b"\x16\x03\x01", 400),
        (b"x" * 9000, 414),
    ],
)
def test_a_frame_with_no_known_end_gets_one_error_and_a_close(data, status):
    client = Classic(Venue()).write(data, frame("1Ann")).listen()
    assert [(code, body[:4]) for code, _, body in client.frames] == [(status, "E001")]
    assert client.closed


def test_a_body_of_four_kibibytes_is_taken():
    assert Classic(Venue()).login("Ann").ask("5" + "x" * 4095) == ["I" + "x" * 4095]


def test_a_frame_for_another_path_is_refused_and_the_connection_stays():
    client = Classic(Venue()).login("Ann")
    client.write(frame("5hi").replace(b"/gamehandler", b"/other"))
    assert client.heard()[-1].startswith("E001")
    assert client.ask("5hi") == ["Ihi"]


@pytest.mark.parametrize(
    "origin", ["http://example.org", "null", "http://127.0.0.1:80", "http://["]
)
def test_another_sites_page_is_forbidden(origin):
    venue = Venue()
    client = Classic(venue).login("Ann", {"Origin": origin, "Host": "127.0.0.1:1997"})
    assert [status for status, *_ in client.frames] == [403]
    assert client.closed
    assert not venue.rooms


def test_the_operator_can_name_the_public_origin():
    venue = Venue(admission=Admission(origins=frozenset({site_of("HTTPS://Example.org/")})))
    assert Classic(venue).ask("1Ann", {"Origin": "https://example.org"}) == ["A11Ann234"]


bodies = st.sampled_from(["1Ann", "5a", "5b", "5é\r\n\r\n", "2QS", "", "9", "4", "3x", "5POST /"])
gaps = st.sampled_from([b"", b"", b"\r\n", b"\n\n"])


@given(st.lists(st.tuples(bodies, gaps), min_size=1, max_size=8), st.binary(max_size=20), st.data())
def test_any_split_of_a_stream_is_read_the_same(messages, junk, data):
    frames = [frame(body) + gap for body, gap in messages]
    stream = b"".join(frames) + junk
    cuts = sorted(data.draw(st.sets(st.integers(1, len(stream) - 1), max_size=12)))
    pieces = [stream[a:b] for a, b in zip([0, *cuts], [*cuts, None], strict=True)]
    single_bytes = [bytes([byte]) for byte in stream]
    whole = Classic(Venue()).write(stream).heard()
    assert len(whole) >= sum(body != "3x" for body, _ in messages)
    for chunks in pieces, single_bytes, [*frames, junk]:
        assert Classic(Venue()).write(*chunks).heard() == whole


def test_a_client_that_has_stopped_sending_is_still_answered():
    venue = Venue()
    client = Classic(venue)
    client.link.dataReceived(frame("1Ann", {"Game-Table": "X"}) + frame("5bye"))
    client.link.readConnectionLost()
    venue.wait()
    assert client.heard() == ["A11Ann234", "Ibye"]
    assert client.closed


def test_a_client_that_expects_leave_to_send_its_body_is_given_it():
    client = Classic(Venue()).write(POST + b"Expect: 100-continue\r\nContent-Length: 4\r\n\r\n")
    assert client.read() == b"HTTP/1.1 100 Continue\r\n\r\n"
    assert client.write(b"1Ann").heard() == ["A11Ann234"]
