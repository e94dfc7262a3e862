"""Files of trigger tests in the editor."""

import pytest

GOOD = '[{"query": "Tidy the report", "should_trigger": true}]'


@pytest.mark.parametrize(
    "name", ["skills/tidy/evals/trigger-evals.json", "skills/tidy/tests/triggers.json"]
)
async def test_an_open_case_file_is_checked_as_it_is_typed(world, editor, name):
    world.skill("skills/tidy")
    world.write(name, GOOD)
    await editor.start()
    editor.open(name, GOOD.replace("}]", "},]"), "json")
    (found,) = await editor.shows(name, "invalid-trigger-case")
    assert "comma" in found.message
    editor.type(name, GOOD.replace("Tidy the report", "/tidy"))
    await editor.shows(name, "idle-trigger-case")
    editor.type(name, GOOD)
    await editor.shows(name)


async def test_other_json_is_left_alone(world, editor):
    await editor.start()
    editor.open("db/triggers.json", '{"on": "/tidi",}', "json")
    await editor.shows("db/triggers.json")


async def test_a_started_file_asks_for_its_requests_and_can_be_undone(world, editor):
    world.skill(".claude/skills/tidy")
    await editor.start()
    started = await editor.ask("skillsight.startCases", {"name": "tidy"})
    name = ".claude/skills/tidy/evals/trigger-evals.json"
    assert started["uri"] == editor.uri(name)
    await editor.until(lambda: editor.client.shown_documents)
    editor.open(name, language="json")
    await editor.shows(name, "idle-trigger-case", "idle-trigger-case")
    assert world.run("undo", "--yes").status == 0 and not world.path(name).exists()
    world.write(name, GOOD)
    await editor.ask("skillsight.startCases", {"name": "tidy"})
    assert world.read(name) == GOOD
