import pytest

from tests.club.support import Clubhouse


@pytest.fixture
def club(seeded):
    return Clubhouse()


@pytest.fixture
def ann(club):
    return club.member("Ann")


@pytest.fixture
def bob(club):
    return club.member("Bob")
