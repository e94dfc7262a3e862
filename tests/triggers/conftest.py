import pytest

from tests.support.scripted_model import ScriptedModel
from tests.support.servers import configure


@pytest.fixture
def scripted(world):
    """A scripted model behind the configured endpoint, in a trusted project."""
    model = ScriptedModel()
    configure(world, model)
    world.run("trust")
    yield model
    model.stop()
