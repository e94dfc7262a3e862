import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.servers import Server
from tests.support.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture
def world(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> World:
    """A project and a home of its own, and none of the developer's environment."""
    made = World(tmp_path.resolve())
    monkeypatch.chdir(made.project)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in made.env.items():
        monkeypatch.setenv(name, value)
    return made


@pytest.fixture
def model():
    server = Server()
    yield server
    server.stop()


@pytest.fixture
def tenant():
    server = Server()
    yield server
    server.stop()
