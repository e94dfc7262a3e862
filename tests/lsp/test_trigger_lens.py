"""Trigger tests for an editor without our plug-in."""

from lsprotocol import types as lsp

from tests.support.trigger_scene import CASES, RIVAL, SKILL, set_trigger_scene


async def lenses(editor, name):
    return await editor.ask("textDocument/codeLens", {"textDocument": {"uri": editor.uri(name)}})


async def test_the_lens_asks_runs_and_shows_the_score_until_it_is_old(world, editor, model):
    set_trigger_scene(world, model)
    await editor.start()
    questions, refreshes = [], []

    @editor.client.feature(lsp.WINDOW_SHOW_MESSAGE_REQUEST)
    def agree(params):
        questions.append(params.message)
        return params.actions[0]

    editor.client.feature(lsp.WORKSPACE_CODE_LENS_REFRESH)(lambda params: refreshes.append(1))
    editor.open(SKILL)
    (lens,) = await lenses(editor, SKILL)
    command = lens["command"]
    assert (lens["range"]["start"]["line"], command["title"]) == (2, "Run trigger tests")
    await editor.ask(command["command"], *command["arguments"])
    assert "trust" in questions[0] and "9 runs" in questions[1]
    await editor.until(lambda: editor.client.messages and refreshes)
    assert "2 of 3" in editor.client.messages.pop().message
    (action,) = await editor.actions(SKILL, 2)
    assert "2 of 3 passed ·" in action["title"]

    refreshes.clear()
    world.write(RIVAL, world.read(RIVAL).replace("rows", "reports"))
    await editor.until(lambda: refreshes)
    await editor.ask("skillsight.reload")
    assert "out of date" in (await lenses(editor, SKILL))[0]["command"]["title"]


async def test_only_a_projects_skill_without_cases_is_offered_a_file(world, editor, model):
    set_trigger_scene(world, model)
    at_home = "~/.claude/skills/mine"
    world.skill(at_home)
    await editor.start()
    editor.open(RIVAL), editor.open(f"{at_home}/SKILL.md")
    assert await lenses(editor, RIVAL) == await editor.actions(f"{at_home}/SKILL.md", 2) == []
    (action,) = await editor.actions(RIVAL, 2)
    await editor.ask(action["command"]["command"], *action["command"]["arguments"])
    assert "should_trigger" in world.read(CASES.replace("tidy", "sort"))
