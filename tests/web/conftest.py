import pytest

from tests.web.support import Visitor


@pytest.fixture
def visitor():
    return Visitor()
