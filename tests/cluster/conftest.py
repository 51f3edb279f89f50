import pytest

from tests.cluster.clock import ClusterClock
from tests.cluster.support import Cluster


@pytest.fixture
def cluster(postgres, tmp_path):
    nodes = Cluster(tmp_path, postgres.new_database())
    yield nodes
    nodes.close()


@pytest.fixture
def clock(postgres, cluster):
    return ClusterClock(postgres, cluster.url)
