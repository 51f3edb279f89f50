import pytest

from tests.events.support import Evening


@pytest.fixture
def evening(logged):
    return Evening()
