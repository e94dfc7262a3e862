import pytest

from tests.support.editor import Editor


@pytest.fixture
async def editor(world):
    """Call `start` once the files are in place."""
    made = Editor(world)
    yield made
    await made.stop()
