import json
import re

from skillsight.uris import to_uri

SETTINGS = ".claude/settings.json"


def links(page):
    return dict(re.findall(r"(?<!\\)\[[`\\]?([^\]`]+)`?\]\((file:[^)]+)\)", page))


async def test_the_page_links_every_copy_and_the_settings_that_switch_one(world, editor):
    world.skill(".claude/skills/review")
    world.skill("~/.claude/skills/review (old)", name="review")
    world.link(".agents/skills/review", "../../.claude/skills/review")
    world.write(SETTINGS, json.dumps({"skillOverrides": {"review": "off"}}))
    await editor.start()
    why = await editor.ask("skillsight/why", {"name": "review"})
    folders = ".claude/skills/review", ".agents/skills/review", "~/.claude/skills/review (old)"
    files = [*(f"{folder}/SKILL.md" for folder in folders), SETTINGS]
    expected = {file: to_uri(str(world.path(file))) for file in files}
    assert {file["label"]: file["uri"] for file in why["files"]} == expected
    assert links(why["page"]) == expected


async def test_a_description_brings_no_link_with_it(world, editor):
    world.skill(".claude/skills/demo", "See [this](file:///etc/passwd) first.")
    await editor.start()
    page = (await editor.ask("skillsight/why", {"name": "demo"}))["page"]
    assert list(links(page)) == [".claude/skills/demo/SKILL.md"]
