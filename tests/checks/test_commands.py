import pytest


@pytest.mark.parametrize("name", ["code-review", "compact", "context", "help"])
def test_a_skill_that_hides_a_built_in_command_gets_a_warning(world, name):
    world.skill(f".claude/skills/{name}")
    (finding,) = world.findings()
    assert (finding["code"], finding["severity"]) == ("hides-builtin", "warning")
    assert finding["hosts"] == ["claude-code"]
    assert f"`/{name}`" in finding["message"]
    assert f"It hides the built-in command `/{name}`." in world.json("why", name)["page"]


def test_only_a_name_that_the_agent_goes_by_hides_anything(world):
    world.skill(".claude/skills/tidy", name="context")
    world.skill(".claude/skills/run", fields='paths: "*.py"\n')
    world.skill(".codex/skills/compact")
    world.skill("skills/debug")
    assert "hides-builtin" not in {finding["code"] for finding in world.findings()}


def test_a_bundled_skill_that_is_off_is_not_hidden(world):
    world.skill(".claude/skills/code-review")
    world.skill(".claude/skills/compact")
    world.write("~/.claude/settings.json", '{"disableBundledSkills": true}')
    assert [world.short(finding["path"]) for finding in world.findings()] == [
        ".claude/skills/compact/SKILL.md"
    ]


def test_a_command_that_stays_within_reach_is_only_mentioned(world):
    world.skill(".claude/skills/review")
    assert world.findings() == []
    (copy,) = world.json("why", "review")["copies"]
    reasons = {verdict["host"]["id"]: verdict["reason"] for verdict in copy["verdicts"]}
    assert "a second name of a built-in command" in reasons["claude-code"]
    assert "`/review` runs the built-in command" in reasons["opencode"]
