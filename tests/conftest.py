import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.editor import Editor
from tests.support.servers import Server
from tests.support.world import World

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.register_profile(
    "long", settings.get_profile("seeded"), derandomize=False, max_examples=10_000
)
settings.load_profile(os.environ.get("HYPOTHESIS_PROFILE", "seeded"))


@pytest.fixture(scope="session")
def dead_end():
    """As the proxy for HTTPS it refuses all, so no test reaches a default URL by mistake."""
    yield from _server()


@pytest.fixture
def world(tmp_path: Path, monkeypatch: pytest.MonkeyPatch, dead_end: Server) -> World:
    """A project and a home of its own, and none of the developer's environment."""
    made = World(tmp_path.resolve())
    made.env["https_proxy"] = dead_end.url
    monkeypatch.chdir(made.project)
    for name in list(os.environ):
        if not name.startswith("PYTEST"):
            monkeypatch.delenv(name)
    for name, value in made.env.items():
        monkeypatch.setenv(name, value)
    return made


def _server():
    server = Server()
    yield server
    server.stop()


model, tenant, site = (pytest.fixture(_server, name=name) for name in ("model", "tenant", "site"))


@pytest.fixture
async def editor(world):
    """Call `start` once the files are in place."""
    made = Editor(world)
    yield made
    await made.stop()
