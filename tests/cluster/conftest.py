import pytest

from tests.cluster.support import Cluster


@pytest.fixture
def cluster(postgres, tmp_path):
    nodes = Cluster(tmp_path, postgres.new_database())
    yield nodes
    nodes.close()
