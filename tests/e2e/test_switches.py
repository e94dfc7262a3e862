"""`disable` against the real agents. `make conformance-switches` asks all that can be run."""

from tests.conformance.switches import offered
from tests.switching.test_agents import users_files

SETTINGS = {
    "claude-code": ("~/.claude/settings.json", '{\r\n\t"cleanupPeriodDays": 9\r\n}\r\n'),
    "codex": ("~/.codex/config.toml", '# Mine.\napproval_policy = "never"  # Why.\n'),
    "opencode": ("opencode.jsonc", '{\n  // Ours.\n  "permission": {"skill": "allow"},\n}\n'),
    "copilot": ("~/.copilot/settings.json", '{"disabledSkills": ["other"]}'),
    "gemini": (".gemini/settings.json", "// Ours.\n{}\n"),
}


def test_no_agent_offers_a_disabled_skill_and_undo_restores_every_byte(world):
    world.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    for file, text in SETTINGS.values():
        world.write(file, text)
    for top in (".", "~"):
        world.link(f"{top}/.claude/skills", "../.agents/skills")
    for folder in (".agents/skills/near", "~/.agents/skills/far", ".agents/skills/stays"):
        world.skill(folder)
    before = users_files(world)
    for words in (["disable", "near", "far"], ["undo"]):
        assert world.spawn(*words, "--yes").status == 0
    assert users_files(world) == before

    assert world.spawn("disable", "near", "far", "--yes").status == 0
    assert {agent: offered(world, agent) for agent in SETTINGS} == {
        agent: {"stays"} for agent in SETTINGS
    }
