import pytest

from tests.market.sources import GIT, Repository
from tests.support.servers import Server


@pytest.fixture
def repository(world):
    (world.top / "bin/git").symlink_to(GIT)
    return Repository(world.top / "tools é.git")


@pytest.fixture
def site():
    server = Server()
    yield server
    server.stop()
