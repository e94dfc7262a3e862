"""Failures on call in the editor, which rest on files other than the skill's own."""

import os

from tests.support.git import git

DEMO, GO = ".claude/skills/demo/SKILL.md", ".claude/skills/demo/scripts/go.sh"
CLERK = ".claude/agents/clerk.md"


async def test_a_quick_fix_sets_the_run_bit_and_the_index_is_followed(world, editor):
    world.skill(".claude/skills/demo", "Fixes #12", body="Run `./scripts/go.sh`.")
    script, saved = world.write(GO, "#!/bin/sh\n"), world.read(DEMO)
    git(world, "init")
    await editor.start()
    editor.open(DEMO)
    _, lacking = await editor.shows(DEMO, "description-cut", "script-cannot-run")
    fix, *_ = await editor.actions(DEMO, lacking.range.start.line)
    assert fix["title"] == "Make the script executable"
    await editor.ask(fix["command"]["command"], fix["command"]["arguments"][0])
    await editor.shows(DEMO, "description-cut")
    assert (os.access(script, os.X_OK), world.read(DEMO)) == (True, saved)
    git(world, "add", "--chmod=-x", ".")
    await editor.shows(DEMO, "description-cut", "script-cannot-run")


async def test_a_subagent_follows_its_file_its_buffer_and_the_skills(world, editor):
    world.write(".claude/agents/other.md")
    await editor.start()
    world.write(CLERK, text := "---\nname: clerk\ndescription: A.\nskills: [demo]\n---\n")
    await editor.shows(CLERK, "skill-not-preloaded")
    world.skill(".claude/skills/demo")
    await editor.shows(CLERK)
    editor.open(CLERK, text.replace("demo", "dmeo"))
    await editor.shows(CLERK, "skill-not-preloaded")
    assert (await editor.actions(CLERK, 3))[0]["title"] == "Write demo"
    editor.close(CLERK)
    await editor.shows(CLERK)
