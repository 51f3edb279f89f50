import pytest

from gamehall.store.opening import open_store
from tests.store.support import Reactor


@pytest.fixture
def reactor():
    return Reactor()


@pytest.fixture
def wait(reactor):
    return reactor.wait


@pytest.fixture
def opened(reactor):
    """Opens stores, and closes them after the test."""
    stores = []

    def open_one(where, strict=False):
        stores.append(open_store(reactor, str(where), strict=strict, wall=reactor.wall))
        return stores[-1]

    yield open_one
    for store in stores:
        reactor.wait(store.close())


@pytest.fixture
def path(tmp_path):
    return tmp_path / "hall.sqlite"


@pytest.fixture
def url(postgres):
    return postgres.new_database()


@pytest.fixture(params=["path", "url"], ids=["sqlite", "postgres"])
def where(request):
    return request.getfixturevalue(request.param)
