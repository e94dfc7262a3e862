"""The Skills view, the Overview and the `why` page in real VS Code, in one visit."""

import json
import re

from playwright.sync_api import expect

from tests.e2e.editor_scene import install_server, wait_until
from tests.e2e.vscode import vscode

CHANGELOG = ".agents/skills/changelog/SKILL.md"
MARKUP = "<img src=x> **<b>bold</b>** [out](command:quit)"
FILES = f"""
=== .skillsight.toml
hosts = ["claude-code", "codex", "opencode"]
=== {CHANGELOG}
---
name: changelog
description: Writes the changelog between two tags.
argument-hint: [from] [to]
---
=== .claude/skills/changelog -> ../../.agents/skills/changelog
=== .claude/skills/audit/SKILL.md
---
name: audit
description: Audits a change against the checklist.
---
Check tests.
=== .agents/skills/audit/SKILL.md
---
name: audit
description: Audits {MARKUP} for style.
---
Check `naming`.
=== .agents/skills/notes/SKILL.md
---
name: notes
description: Writes the notes for one release.
---
=== .claude/skills/notes -> ../../.agents/skills/notes
=== ~/.codex/skills/bare/SKILL.md
No front matter.
"""


def test_from_the_verdicts_to_their_cures(world):
    world.unpack(FILES)
    usage = {"audit": {"usageCount": 41, "lastUsedAt": 1_700_000_000_000}}
    world.write("~/.claude.json", json.dumps({"skillUsage": usage}))
    install_server(world.top / "bin")
    with vscode(world) as code:
        see_the_worst_verdicts(code)
        turn_a_skill_off_and_on(code, world)
        read_and_search_the_overview(code)
        narrow_to_one_agent(code)
        follow_the_why_page_through_a_reload(code, world)
        press_the_cures(code, world)
        publish_a_skill(code, world)
        find_a_skill_among_many(code, world)


def states(world, host):
    skills = world.json("list", "--host", host)["skills"]
    return {skill["name"]: skill["state"] for skill in skills}


def see_the_worst_verdicts(code):
    expect(code.status).to_contain_text("3 skills need attention")
    code.show_side_bar()
    expect(code.view("Skills")).to_contain_text(
        re.compile(
            "Needs attention3.*baredropped by Codex.*changelogdropped by OpenCode.*"
            "auditcopies differ.*Project1.*notesloaded",
            re.S,
        )
    )
    first, *others = (pane.bounding_box() for pane in code.page.locator(".sidebar .pane").all())
    assert first == code.view("Skills").bounding_box()
    assert first["height"] > sum(other["height"] for other in others)


def turn_a_skill_off_and_on(code, world):
    box = code.row("Skills", "notes").get_by_role("checkbox")
    preview = code.page.locator(".tab", has_text="Disable “notes”")
    code.tick(code.row("Skills", "notes"), False, preview)
    expect(code.form.locator("h1")).to_have_text("Disable notes")
    code.agree_to("Teammates", "Cancel")
    expect(box).to_be_checked()
    assert states(world, "codex")["notes"] == "active"

    code.tick(code.row("Skills", "notes"), False, preview)
    code.agree_to("Codex no longer loads notes.", "Disable")
    code.says("Done: Disable “notes”")
    expect(code.row("Skills", "notesoff")).to_be_visible()
    expect(box).not_to_be_checked()
    assert states(world, "claude-code")["notes"] == states(world, "codex")["notes"] == "disabled"

    code.row("Skills", "notes").locator(".monaco-tl-twistie").click()
    code.tick(code.row("Skills", "^Codex"), True, code.page.locator(".tab", has_text="Enable"))
    code.agree_to("Codex loads notes.", "Enable")
    expect(box).to_be_checked()
    assert states(world, "claude-code")["notes"] == "disabled"
    code.command("Skillsight: Enable")
    code.choose("notes")
    code.agree_to("Claude Code loads notes.", "Enable")
    expect(code.row("Skills", "notesloaded")).to_be_visible()
    code.command("Notifications: Clear All Notifications")


def read_and_search_the_overview(code):
    code.status.get_by_text("need attention").click()
    page = code.tab("Skills Overview")
    expect(page.get_by_role("row", name="audit").first).to_contain_text("contested41")
    bar = page.get_by_role("article", name="Claude Code").get_by_role("img")
    expect(bar).to_have_accessible_name(re.compile(r"Listing: [\d,]+ of [\d,]+ characters"))
    expect(page.get_by_role("article", name="Codex")).to_contain_text(".agents/skills3 skills")
    expect(page.locator("main")).not_to_contain_text("`")
    page.get_by_role("searchbox").fill("DROPPED tags")
    expect(page.get_by_role("rowheader")).to_have_text(["changelog .agents/skills"])
    expect(page.get_by_role("region", name="Doubles")).to_have_count(0)
    page.get_by_role("searchbox").fill("audit")
    expect(page.get_by_role("region", name="Doubles")).to_contain_text("audit")


def narrow_to_one_agent(code):
    code.command("Skillsight: Narrow to One Agent")
    code.choose("Claude Code")
    expect(code.row("Skills", "changelogloaded")).to_be_visible()
    columns = code.tab("Skills Overview").get_by_role("columnheader")
    expect(columns).to_have_text(["Skill", "Claude Code", "Used", "Actions"])
    expect(code.status).to_contain_text("3 skills need attention")


def follow_the_why_page_through_a_reload(code, world):
    code.status.get_by_text("Mode: agentic").click()
    expect(code.page.get_by_placeholder("not what your agents load")).to_be_visible()
    code.choose("deep-review")
    expect(code.status).to_contain_text("Mode: deep-review")
    code.tab("Skills Overview").get_by_role("link", name="Why audit").click()
    page = code.tab("Why audit")
    expect(page.locator("main")).to_contain_text(f"Audits {MARKUP} for style.")
    expect(page.locator("img, b")).to_have_count(0)
    page.get_by_role("button", name="Show All Agents").click()
    expect(page.locator("main")).to_contain_text("Gemini")

    code.reload()
    expect(page.locator("main")).to_contain_text("Gemini")
    expect(code.status).to_contain_text("Mode: deep-review")
    expect(code.row("Skills", "changelogloaded")).to_be_visible()
    world.write(".claude/settings.json", json.dumps({"skillOverrides": {"audit": "off"}}))
    page.get_by_role("link", name=".claude/settings.json").first.click()
    expect(code.text).to_contain_text("skillOverrides")
    world.path(".claude/settings.json").unlink()


def press_the_cures(code, world):
    code.page.locator(".tab", has_text="Skills Overview").click()
    page = code.tab("Skills Overview")
    expect(page.get_by_role("searchbox")).to_have_value("audit")
    page.get_by_role("searchbox").fill("")
    page.get_by_label("Agent", exact=True).select_option("")
    expect(code.row("Skills", "changelogdropped")).to_be_visible()

    page.get_by_role("table").get_by_role("button", name="Fix it").click()
    code.agree_to('+argument-hint: "[from] [to]"', "Fix")
    expect(code.status).to_contain_text("2 skills need attention")
    assert states(world, "opencode")["changelog"] == "active"

    page.get_by_role("button", name="Unify the project's skills").click()
    code.choose("Show the differences")
    expect(code.text).to_contain_text("Check `naming`.")
    code.choose("Keep .claude/skills/audit")
    code.agree_to("Codex follows other instructions for audit.", "Unify")
    expect(code.status).to_contain_text("1 skill needs attention")
    assert world.path(".agents/skills/audit").samefile(world.path(".claude/skills/audit"))
    assert "Check tests." in world.read(".agents/skills/audit/SKILL.md")

    toast = code.page.locator(".notification-toast", has_text="Done: Unify")
    toast.get_by_role("button", name="Undo…").click()
    code.agree_to("Unify", "Undo")
    wait_until(lambda: "naming" in world.read(".agents/skills/audit/SKILL.md"))
    expect(code.status).to_contain_text("2 skills need attention")


def publish_a_skill(code, world):
    world.skill("skills/tea", "Brews tea.")
    world.write(".claude-plugin/plugin.json", '{"name": "kit"}')
    plugins = [{"name": "kit", "source": "./"}]
    market = {"name": "shop", "owner": {"name": "Shop"}, "plugins": plugins}
    world.write(".claude-plugin/marketplace.json", json.dumps(market))
    expect(code.view("Skills")).to_contain_text(re.compile("Published1.*teapublished", re.S))
    code.page.locator(".tab", has_text="Skills Overview").click()
    published = code.tab("Skills Overview").get_by_role("region", name="Published")
    expect(published.get_by_role("row", name="tea")).to_contain_text("delivered")
    expect(published.get_by_role("rowheader").first).to_contain_text("tea")
    expect(published).not_to_contain_text("The copies differ")
    code.row_action(code.row("Skills", "teapublished"), "Explain")
    expect(code.tab("Why tea").locator("main")).to_contain_text("Through Claude Code")


def find_a_skill_among_many(code, world):
    for number in range(30):
        world.skill(f"~/.claude/skills/a{number}", f"Does thing {number} after an audit.")
    expect(code.view("Skills")).to_contain_text(
        re.compile("Needs attention32.*auditcopies differ.*missing in Codex30.*Published", re.S)
    )
    expect(code.view("Skills")).not_to_contain_text("a29")
    code.page.locator(".tab", has_text="Skills Overview").click()
    page = code.tab("Skills Overview")
    names = page.get_by_role("table").first.get_by_role("rowheader")
    page.get_by_role("searchbox").fill("audit")
    expect(names).to_have_count(25)
    page.get_by_role("button", name="Show 6 More").click()
    expect(names).to_have_count(31)
