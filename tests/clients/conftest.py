import socket

import pytest

from tests.support import EXAMPLES, Server


@pytest.fixture(scope="session")
def hall(tmp_path_factory):
    """A server whose games are short."""
    flags = ["--store", "none", "--pace", 0, *(f"--plugins={each}" for each in EXAMPLES)]
    flags += ["--option", "hearts.deals=1", "--option", "spades.target=1"]
    flags += ["--robot", "hearts=steady", "--robot", "spades=steady"]
    with Server(tmp_path_factory.mktemp("hall"), *flags) as server:
        yield server


@pytest.fixture(params=["127.0.0.1:{}", "ws://127.0.0.1:{}/ws"], ids=["lines", "websocket"])
def form(request):
    """An address of the JSON protocol, but for its port."""
    return request.param


@pytest.fixture
def address(hall, form):
    return form.format(hall.port)


@pytest.fixture
def deaf_port():
    """A port that is ours, and where nothing listens."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


@pytest.fixture
def listener():
    """For a test that plays the server's part itself."""
    with socket.create_server(("127.0.0.1", 0)) as listening:
        listening.settimeout(30)
        yield listening
