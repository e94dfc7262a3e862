import pytest

from tests.market.sources import Repository, put_git_on_path


@pytest.fixture
def repository(world):
    put_git_on_path(world)
    return Repository(world.top / "tools é.git")
