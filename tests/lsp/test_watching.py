"""The client sends no file events here, so these rest on the server's own watcher."""

import shutil

import pytest
from lsprotocol import types as lsp

DEMO = ".codex/skills/demo/SKILL.md"
CUT = "Issue #1"


@pytest.fixture
async def watching(world, editor):
    """A server that has finished starting: it has seen a change that no scan could have."""

    async def start():
        world.write("~/.config/skillsight/config.toml", '[only_for]\n"*" = []')  # No hints.
        await editor.start("neovim")
        await editor.ask("skillsight/skills")
        for description, codes in ((CUT, ["description-cut"]), ("Fine.", [])):
            world.skill(".bitfun/skills/probe", description)
            await editor.shows(".bitfun/skills/probe/SKILL.md", *codes)

    return start


async def test_a_root_that_appears_vanishes_and_comes_back(world, editor, watching):
    await watching()
    for _ in range(2):
        world.skill(".codex/skills/demo", CUT)
        await editor.shows(DEMO, "description-cut")
        shutil.rmtree(world.path(".codex"))
        await editor.shows(DEMO)


async def test_a_root_that_is_swapped_in_one_burst_stays_watched(world, editor, watching):
    world.skill(".codex/skills/demo")
    await watching()
    world.path(".codex").rename(world.path("~/old"))
    world.skill(".codex/skills/demo", CUT)
    await editor.shows(DEMO, "description-cut")
    world.skill(".codex/skills/demo")
    await editor.shows(DEMO)


@pytest.mark.parametrize(
    ("link", "target"),
    [
        (".codex/skills/demo", "~/lib/skills/demo"),
        (".codex/skills", "~/lib/skills"),
        (".codex", "~/lib"),
    ],
)
async def test_a_link_made_later_is_seen_through(world, editor, watching, link, target):
    world.skill("~/lib/skills/demo", CUT)
    await watching()
    world.link(link, target)
    await editor.shows(DEMO, "description-cut")
    world.skill("~/lib/skills/demo")
    await editor.shows(DEMO)


async def test_a_dangling_link_whose_target_arrives(world, editor, watching):
    world.link(".codex/skills/demo", "~/lib/demo")
    await watching()
    await editor.shows(".codex/skills/demo", "dangling-link")
    world.skill("~/lib/demo", CUT)
    await editor.shows(".codex/skills/demo")
    await editor.shows(DEMO, "description-cut")


async def test_a_root_inside_another(world, editor, watching):
    world.write("opencode.json", '{"skills": {"paths": [".claude/skills/group"]}}')
    await watching()
    world.skill(".claude/skills/group/demo")
    await editor.shows(".claude/skills/group/demo/SKILL.md", "wrong-depth")
    (skill,) = (await editor.ask("skillsight/skills", {"host": "opencode"}))["skills"]
    assert skill["state"] == "active"


async def test_settings_files(world, editor, watching):
    world.skill(".claude/skills/demo")
    world.skill("~/.claude/skills/demo", "Other.")
    name = ".claude/skills/demo/SKILL.md"
    await watching()
    await editor.shows(name, "shadowed-in-agent")
    world.write("~/.config/skillsight/config.toml", '[rules]\nshadowed-in-agent = "off"')
    await editor.shows(name)
    world.write(".skillsight.toml", 'x = 1\n[rules]\nshadowed-in-agent = "hint"')
    await editor.shows(name, "shadowed-in-agent")
    await editor.shows(".skillsight.toml", "bad-setting")
    world.write(".claude/settings.json", '{"skillOverrides": {"demo": "off"}}')
    await editor.shows(name)


async def test_a_linked_file_that_arrives_in_this_skill_or_another(world, editor, watching):
    world.skill(".codex/skills/demo", body="[a](a.md) [b](../other/b.md) [c](docs/c.md)")
    await watching()
    world.write(".codex/skills/demo/a.md")
    await editor.shows(DEMO, "dead-link", "dead-link")
    world.write(".codex/skills/other/b.md")
    await editor.shows(DEMO, "dead-link")
    world.write("docs/c.md")
    await editor.shows(DEMO)
    world.path("docs/c.md").unlink()
    await editor.shows(DEMO, "dead-link")


async def test_published_skills_are_watched(world, editor, watching):
    world.skill("skills/demo")
    await watching()
    world.skill("skills/demo", CUT)
    await editor.shows("skills/demo/SKILL.md", "description-cut")
    world.write(".gitignore", "skills/\n")
    await editor.shows("skills/demo/SKILL.md")


async def test_what_no_watch_covers_comes_by_client_event_or_reload(world, editor, watching):
    await watching()
    world.skill("far/away/one", CUT)
    event = lsp.FileEvent(editor.uri("far/away/one/SKILL.md"), lsp.FileChangeType.Created)
    editor.client.workspace_did_change_watched_files(lsp.DidChangeWatchedFilesParams([event]))
    await editor.shows("far/away/one/SKILL.md", "description-cut")
    world.skill("other/two", CUT)
    await editor.ask("skillsight.reload", {"target": "skills"})
    await editor.shows("other/two/SKILL.md", "description-cut")
