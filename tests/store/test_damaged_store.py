import pytest

from tests.support.servers import configure

STORE = "~/.local/share/skillsight/store.sqlite"
DAMAGE = {
    "no database": lambda data: b"Not a database, but someone may want it." * 9,
    "cut short": lambda data: data[:5000],
    "pages overwritten": lambda data: data[:8192].ljust(len(data), b"\xff"),
}


def damaged(world, model, damage):
    configure(world, model)
    world.spawn("run", "write-skill")
    return world.write(STORE, damage(world.path(STORE).read_bytes())).read_bytes()


def kept(world):
    return [copy.read_bytes() for copy in world.path(STORE).parent.glob("store-damaged-*")]


@pytest.mark.parametrize("damage", DAMAGE.values(), ids=DAMAGE)
def test_it_is_set_aside_whole_and_work_goes_on(world, model, damage):
    data = damaged(world, model, damage)
    assert "is kept as" in world.spawn("runs").err
    assert world.json("run", "write-skill")["status"] == "success"
    assert (len(world.json("runs")["runs"]), kept(world)) == (1, [data])


async def test_an_editor_is_told(world, model, editor):
    data = damaged(world, model, DAMAGE["no database"])
    await editor.start()
    assert (await editor.ask("skillsight/runs"))["runs"] == []
    await editor.until(lambda: editor.client.messages)
    assert "was damaged" in editor.client.messages.pop().message
    assert kept(world) == [data]
