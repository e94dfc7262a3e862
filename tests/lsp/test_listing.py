import pytest


async def next_diff(editor, count):
    """The count-th notification, as (revision, mode, added, changed, removed)."""

    def diffs():
        return [
            params
            for method, params in editor.notifications
            if method == "skillsight/listingChanged"
        ]

    await editor.until(lambda: len(diffs()) >= count)
    diff = diffs()[count - 1]
    assert all(
        skill["name"] in diff["reminder"]
        for part in ("added", "changed", "removed")
        for skill in diff[part]
    )
    return (
        diff["revision"],
        diff["mode"],
        *([skill["name"] for skill in diff[part]] for part in ("added", "changed", "removed")),
    )


@pytest.mark.parametrize("profile", ["visual-studio-code", "neovim"])
async def test_one_diff_for_each_change_of_files_settings_or_mode(world, editor, profile):
    world.skill(".claude/skills/a")
    await editor.start(profile)
    assert (await editor.ask("skillsight/listing"))["revision"] == 0

    for name in "bc":
        world.skill(f"~/staged/skills/{name}")
    world.path("~/staged").rename(world.path(".agents"))
    assert await next_diff(editor, 1) == (1, "agentic", ["b", "c"], [], [])

    # Neither a body nor an unsaved buffer is a change, or the next diff would be about them.
    world.skill(".claude/skills/a", body="[New](gone.md)")
    await editor.shows(".claude/skills/a/SKILL.md", "dead-link")
    editor.open(".agents/skills/c/SKILL.md", "---\nname: typed\ndescription: Unsaved.\n---\n")
    world.skill(".agents/skills/b", "Reworded.")
    assert await next_diff(editor, 2) == (2, "agentic", [], ["b"], [])

    world.write(".skillsight.toml", '[modes.agentic]\nc = "explicit"')
    assert await next_diff(editor, 3) == (3, "agentic", [], [], ["c"])

    await editor.ask("skillsight.setMode", {"mode": "debug"})
    assert await next_diff(editor, 4) == (4, "debug", ["c"], [], ["repair-skill", "write-skill"])
    whole = await editor.ask("skillsight/listing")
    assert (whole["revision"], [skill["name"] for skill in whole["skills"]]) == (
        4,
        ["a", "b", "c", "find-root-cause"],
    )
    assert world.read(".skillsight.toml") == '[modes.agentic]\nc = "explicit"'
