import re

from markdown_it import MarkdownIt

from tests.support.audit import audited


def listed(editor):
    """What the diffs so far add up to."""
    names = {}
    for _, change in editor.notifications:
        names |= {
            skill["name"]: skill["description"] for skill in change["added"] + change["changed"]
        }
        for skill in change["removed"]:
            names.pop(skill["name"], None)
    return names


async def test_a_branch_switch_that_changes_5000_skills(world, editor):
    for index in range(4000):
        world.skill(f".claude/skills/s{index}", "Old.")
    await editor.start()
    await editor.ask("skillsight/listing")
    for index in range(5000):  # As git does it: a file is unlinked, and then written.
        path = world.path(f".claude/skills/s{index}/SKILL.md")
        path.unlink(missing_ok=True)
        if index < 1000:
            path.parent.rmdir()
        else:
            world.skill(path.parent, "New.")
    expected = {f"s{index}": "New." for index in range(1000, 5000)}
    await editor.until(lambda: listed(editor) == expected)
    skills = (await editor.ask("skillsight/listing"))["skills"]
    assert {
        skill["name"]: skill["description"] for skill in skills if "project" in skill["key"]
    } == expected


async def test_only_the_file_that_changed_is_read_again(world, editor):
    for name in "abc":
        world.skill(f".claude/skills/{name}")
    editor.command = audited("open")
    await editor.start()
    await editor.ask("skillsight/listing")
    for description in ("First.", "Second."):  # By the first diff, the watches are in place.
        world.write("~/events")
        world.skill(".claude/skills/b", description)
        await editor.until(lambda: listed(editor) == {"b": description})  # noqa: B023
    assert set(re.findall(r"(\w+)/SKILL\.md", world.read("~/events"))) == {"b"}


async def test_a_skills_text_brings_no_link_into_a_hover(world, editor):
    link = "[x](command:a.b) <command:a.b> ![y](https://example.com/z)"
    name = f"a`` ` {link}".replace("/", "-")
    for root in (".claude", ".agents"):
        world.skill(
            f"{root}/skills/{name}",
            f'"{link} {root}"',
            f'argument-hint: "{link}"\n',
            name=f'"{name}"',
        )
    await editor.start()
    path = world.path(f".agents/skills/{name}/SKILL.md")
    editor.open(file := path.as_uri(), path.read_text())
    hover = (await editor.at("textDocument/hover", file, 1, 8))["contents"]["value"]
    html = MarkdownIt("commonmark").render(hover)
    assert "command:a.b" in html
    assert not re.search("<a |<img ", html)
