"""What the server does about a rename that an editor carries out, however little that saves."""

from pathlib import Path

import pytest
from pygls.exceptions import JsonRpcException

from skillsight.uris import to_path
from tests.lsp.test_editing import apply_workspace_edit
from tests.renaming.scene import DOUBT, PROJECT, SKILL, after, before, disk, expected_disk

OLD, NEW = expected_disk(before(PROJECT)), expected_disk(after(PROJECT))
FOLDER, MOVED = ".agents/skills/deploy", ".agents/skills/ship"


async def propose(world, editor, opened=SKILL, text=None, archive=PROJECT):
    world.unpack(before(archive))
    await editor.start("neovim")
    editor.open(opened, text)
    return await editor.at("textDocument/rename", opened, 1, 8, newName="ship")


async def lists(editor, name):
    """Wait until the server's listing has the skill, which is after it has followed the editor."""
    editor.notifications.clear()
    await editor.until(lambda: f"project:claude:{name}" in str(editor.notifications))


async def test_a_proposal_alone_changes_nothing(world, editor):
    await propose(world, editor)
    await editor.ask("skillsight.reload")
    assert disk(world) == OLD
    assert "nothing to undo" in world.run("undo", "--yes").err


async def test_the_disk_follows_the_folder_there_and_back_and_there_again(world, editor):
    await propose(world, editor)
    saved_at = world.path("Makefile").stat().st_mtime_ns
    for source, target, expected in (
        (FOLDER, MOVED, NEW),
        (MOVED, FOLDER, OLD),
        (FOLDER, MOVED, NEW),
    ):
        world.path(source).rename(world.path(target))
        await editor.until(lambda expected=expected: disk(world) == expected)
    assert world.path("Makefile").stat().st_mtime_ns == saved_at
    await editor.ask("skillsight.undo", {"confirmed": True})
    assert disk(world) == OLD
    assert "nothing to undo" in world.run("undo", "--yes").err


async def test_undo_keeps_what_was_typed_before_the_rename(world, editor):
    typed = OLD[SKILL] + "Typed, and /deploy too.\n"
    apply_workspace_edit(world, editor, await propose(world, editor, text=typed))
    await lists(editor, "ship")
    assert world.read(f"{MOVED}/SKILL.md").endswith("Typed, and /ship too.\n")
    await editor.ask("skillsight.undo", {"confirmed": True})
    assert disk(world) == OLD | {SKILL: typed}


async def test_the_command_line_may_do_what_an_editor_was_only_offered(world, editor):
    await propose(world, editor)
    world.run("rename", "deploy", "ship", "--yes")
    await lists(editor, "ship")
    assert world.run("undo", "--yes").err == ""
    assert disk(world) == OLD
    assert "nothing to undo" in world.run("undo", "--yes").err


async def test_doubtful_mentions_are_shown_and_not_edited(world, editor):
    apply_workspace_edit(world, editor, await propose(world, editor, archive=PROJECT + DOUBT))
    (page,) = await editor.until(lambda: editor.client.shown_documents)
    assert "CLAUDE.md:5: Or invoke the deploy skill." in Path(to_path(page.uri)).read_text()
    assert disk(world) == expected_disk(after(PROJECT + DOUBT))


async def test_a_document_opened_through_a_link_has_to_be_saved(world, editor):
    linked = ".claude/skills/deploy/SKILL.md"
    with pytest.raises(JsonRpcException, match="open through a link, and unsaved"):
        await propose(world, editor, linked, OLD[SKILL] + "Typed.")
    editor.type(linked, OLD[SKILL])
    edit = await editor.at("textDocument/rename", linked, 1, 8, newName="ship")
    apply_workspace_edit(world, editor, edit)
    await lists(editor, "ship")
    assert disk(world) == NEW


@pytest.mark.parametrize("trigger", [1, 2], ids=["asked for", "passing by"])
async def test_renaming_a_projects_copy_takes_the_projects_calls_along(world, editor, trigger):
    own = ".claude/skills/deploy/SKILL.md"
    world.skill(".claude/skills/deploy", "The project's.")
    world.skill("~/.claude/skills/deploy", "Personal.", body="See /deploy.")
    world.write("CLAUDE.md", "Use /deploy.")
    await editor.start()
    editor.open(own)
    at = {"line": 1, "character": 0}
    params = {"textDocument": {"uri": editor.uri(own)}, "range": {"start": at, "end": at}}
    context = {"context": {"diagnostics": [], "triggerKind": trigger}}
    actions = await editor.ask("textDocument/codeAction", params | context)
    (action,) = (action for action in actions if action["title"].startswith("Rename this copy"))
    assert ("edit" in action) == (trigger == 1)
    apply_workspace_edit(world, editor, (await editor.ask("codeAction/resolve", action))["edit"])
    assert world.read("CLAUDE.md") == "Use /deploy-claude."
    assert "See /deploy." in world.read("~/.claude/skills/deploy/SKILL.md")


async def test_a_change_to_a_document_that_is_not_open_is_no_error(world, editor):
    await editor.start("neovim")
    editor.type("never-opened.md", "Text.")
    await editor.ask("skillsight.reload")
    assert editor.client.messages == []
