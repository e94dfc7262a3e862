import shutil

import pytest
from lsprotocol import types as lsp

from tests.support.world import skill_text

DEMO = ".codex/skills/demo/SKILL.md"
OTHER = ".claude/skills/demo/SKILL.md"
CUT = "Issue #1"


def edges(range_):
    return range_.start.line, range_.start.character, range_.end.line, range_.end.character


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    ("profile", "start", "end"), [("visual-studio-code", 18, 20), ("neovim", 21, 23)]
)
async def test_positions_and_the_quick_fix(world, editor, profile, start, end, newline):
    text = skill_text("demo", "😀é  #1", body="a\u2028b\x0c [x](gone.md)").replace("\n", newline)
    world.write(DEMO, text)
    await editor.start(profile)
    editor.open(DEMO)
    cut, link = await editor.shows(DEMO, "description-cut", "dead-link")
    assert edges(cut.range) == (2, start, 2, end)
    assert link.range.start.line == 4
    fix, ignore = await editor.actions(DEMO, 2)
    value = {"start": {"line": 2, "character": 13}, "end": {"line": 2, "character": end}}
    assert fix["edit"]["changes"] == {editor.uri(DEMO): [{"range": value, "newText": '"😀é  #1"'}]}
    (comment,) = ignore["edit"]["changes"][editor.uri(DEMO)]
    assert comment["newText"] == f"# skillsight: ignore description-cut{newline}"


async def test_a_buffer_counts_while_it_is_open_and_only_for_diagnostics(world, editor):
    world.skill(".codex/skills/demo", CUT)
    await editor.start()
    await editor.shows(DEMO, "description-cut")
    editor.open(DEMO)
    editor.type(DEMO, skill_text("demo", "Unsaved."))
    await editor.shows(DEMO)
    listed = (await editor.ask("skillsight/skills"))["skills"]
    assert [skill["description"] for skill in listed if skill["name"] == "demo"] == ["Issue"]
    editor.close(DEMO)
    await editor.shows(DEMO, "description-cut")


async def test_shadowing_shows_in_a_hover_and_clears_when_the_winner_goes(world, editor):
    world.write(DEMO, skill_text("demo", "'[Mine](command:evil)'"))
    world.skill(".claude/skills/demo")
    await editor.start("neovim")
    editor.open(DEMO)
    (shadowed,) = await editor.shows(DEMO, "shadowed")
    assert shadowed.related_information[0].location.uri == editor.uri(OTHER)
    await editor.shows(OTHER, "drifted-copy")
    card = (await editor.at("textDocument/hover", DEMO, 1, 7))["contents"]["value"]
    assert f"Shadowed by `{OTHER}`" in card
    assert "**Codex**: active" in card
    assert "](command:" not in card
    shutil.rmtree(world.path(".claude"))
    await editor.shows(DEMO)
    await editor.shows(OTHER)


@pytest.mark.parametrize("folder", ["~/.codex/skills/demo", "node_modules/x/demo", "~/far/demo"])
async def test_a_skill_that_is_not_the_projects_is_checked_while_it_is_open(world, editor, folder):
    name = f"{folder}/SKILL.md"
    world.skill(folder, CUT)
    await editor.start()
    editor.open(name)
    await editor.shows(name, "description-cut")
    editor.close(name)
    await editor.shows(name)


async def test_a_skill_that_was_never_saved(world, editor):
    await editor.start()
    editor.open(DEMO, "# Demo\n")
    (finding,) = await editor.shows(DEMO, "missing-front-matter")
    assert finding.severity == lsp.DiagnosticSeverity.Error


async def test_a_skill_opened_through_a_link_is_reported_once(world, editor):
    real = ".agents/skills/demo/SKILL.md"
    world.skill(".agents/skills/demo", CUT)
    world.link(".claude/skills/demo", "../../.agents/skills/demo")
    await editor.start()
    await editor.shows(real, "description-cut")
    editor.open(OTHER)
    await editor.shows(OTHER, "description-cut")
    await editor.shows(real)


async def test_a_byte_order_mark_that_the_editor_hides(world, editor):
    world.write(DEMO, "\ufeff" + skill_text("demo", body="[x](gone.md)"))
    await editor.start()
    editor.open(DEMO, skill_text("demo", body="[x](gone.md)"))
    (fix,) = await editor.actions(DEMO, 0)
    _, link = await editor.shows(DEMO, "byte-order-mark", "dead-link")
    assert edges(link.range) == (4, 4, 4, 11)
    await editor.ask(fix["command"]["command"], *fix["command"]["arguments"])
    await editor.shows(DEMO, "dead-link")
    assert world.read(DEMO).startswith("---")


async def test_the_sidecar_as_it_is_typed(world, editor):
    name = ".codex/skills/demo/agents/openai.yaml"
    world.skill(".codex/skills/demo")
    world.write(name, "policy:\n")
    await editor.start()
    editor.open(name)
    editor.type(name, "policy:\n  allow_implicit_invocation: no\n")
    await editor.shows(name, "invalid-sidecar")


async def test_a_workspace_that_is_reached_through_a_link(world, editor):
    world.skill(".codex/skills/demo", CUT)
    (world.top / "my link").symlink_to("project")
    linked = world.top / "my link"
    await editor.start(folders=[str(linked)])
    await editor.shows(linked / DEMO, "description-cut")


async def test_several_workspace_folders(world, editor):
    for name in ("api", "web"):
        world.skill(f"{name}/.claude/skills/demo", f"For {name}.")
    await editor.start(folders=["web", "api"])
    (shadowed,) = await editor.shows(f"api/{OTHER}", "shadowed")
    assert "Claude Code loads this copy all the same" in shadowed.message
    keys = [
        skill["key"]
        for skill in (await editor.ask("skillsight/skills"))["skills"]
        if skill["name"] == "demo"
    ]
    assert keys == ["project:claude:demo", "project:claude@../api:demo"]
    removed = lsp.WorkspaceFoldersChangeEvent([], [lsp.WorkspaceFolder(editor.uri("web"), "web")])
    editor.client.workspace_did_change_workspace_folders(
        lsp.DidChangeWorkspaceFoldersParams(removed)
    )
    await editor.shows(f"api/{OTHER}")
