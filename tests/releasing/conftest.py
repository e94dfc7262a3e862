import pytest

from tests.market.sources import GIT
from tests.support.git import git


@pytest.fixture
def clone(world):
    """A world whose project is a real repository, and has git on its PATH."""
    (world.top / "bin/git").symlink_to(GIT)
    git(world, "init", "--quiet")
    return world
