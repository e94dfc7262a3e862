import pytest

from tests.market.sources import GIT, Repository


@pytest.fixture
def repository(world):
    (world.top / "bin/git").symlink_to(GIT)
    return Repository(world.top / "tools é.git")
