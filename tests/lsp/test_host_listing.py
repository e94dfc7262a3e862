import json

from lsprotocol import types as lsp

from skillsight.lsp.markdown import skill_card
from skillsight.workspace.workspace import Workspace
from skillsight_model.wording import as_plain_text
from skillsight_model.workspace.listings import work_out_listings

MINE = ".claude/skills/mine/SKILL.md"
SECRET = "sk-ant-0123456789"


async def test_the_hover_and_the_finding_follow_the_use_of_a_skill(world, editor):
    for number in range(70):
        world.skill(f"~/.claude/skills/s{number}", "x" * 400)
    world.skill(".claude/skills/mine", "x" * 500)
    world.write("~/.claude.json", f'{{"primaryApiKey": "{SECRET}", ')
    await editor.start()
    editor.open(MINE)

    async def hover():
        return (await editor.at("textDocument/hover", MINE, 1, 7))["contents"]["value"]

    (warning,) = await editor.shows(MINE, "listing-budget")
    starved = await hover()
    assert "The model sees only its name" in starved
    assert "skillListingBudgetFraction" in starved
    before = await editor.ask("skillsight/listing", {"host": "claude-code"})

    uses = {"mine": {"usageCount": 1, "lastUsedAt": 1}}
    world.write("~/.claude.json", json.dumps({"primaryApiKey": SECRET, "skillUsage": uses}))
    diagnostics = editor.client.diagnostics
    await editor.until(
        lambda: diagnostics[editor.uri(MINE)][0].severity != lsp.DiagnosticSeverity.Warning
    )
    assert "Loaded and offered to the model" in await hover()
    after = await editor.ask("skillsight/listing", {"host": "claude-code"})
    assert [listing["skills"][-1]["modelSees"] for listing in (before, after)] == ["name", "full"]
    logged = editor.client.log_messages, editor.client.messages
    assert SECRET not in str((warning, starved, before, after, editor.notifications, logged))


async def test_a_large_pile_gets_its_finding_once_every_skill_is_read(world, editor):
    for number in range(520):
        world.skill(f"~/.claude/skills/s{number}", "x" * 200)
    world.skill(".claude/skills/mine", "x" * 500)
    await editor.start()
    editor.open(MINE)
    (finding,) = await editor.shows(MINE, "listing-budget")
    assert finding.message in [as_plain_text(found["message"]) for found in world.findings()]


def test_a_hover_does_not_wait_for_the_listing_of_a_large_pile(world):
    for number in range(520):
        world.skill(f"~/.claude/skills/s{number}", "x" * 200)
    world.skill(".claude/skills/mine", "x" * 500)
    snapshot = Workspace([world.project]).snapshot
    (skill,) = snapshot.called("mine")
    early = skill_card(snapshot, skill)
    assert "still being worked out" in early and "only its name" not in early
    work_out_listings(snapshot)
    later = skill_card(snapshot, skill)
    assert "still being worked out" not in later and "only its name" in later
