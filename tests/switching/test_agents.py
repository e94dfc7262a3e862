"""Each agent's switch. `tests/conformance/switches.py` holds them against the real programs."""

import json

import pytest

from tests.support.trees import tree

OPENCODE, KILO = "~/.config/opencode/opencode.json", "~/.config/kilo/kilo.json"
SWITCHES = [
    ("claude-code", ".claude", ".claude/settings.local.json"),
    ("claude-code", "~/.claude", "~/.claude/settings.json"),
    ("codex", ".agents", "~/.codex/config.toml"),
    ("opencode", ".agents", "opencode.json"),
    ("opencode", "~/.agents", OPENCODE),
    ("copilot", ".github", "~/.copilot/settings.json"),
    ("gemini", ".gemini", ".gemini/settings.json"),
    ("gemini", "~/.agents", "~/.gemini/settings.json"),
    ("pi", ".agents", ".pi/settings.json"),
    ("pi", "~/.pi/agent", "~/.pi/agent/settings.json"),
    ("openclaw", "~/.openclaw", "~/.openclaw/openclaw.json"),
    ("qwen", ".qwen", ".qwen/settings.json"),
    ("qwen", "~/.agents", "~/.qwen/settings.json"),
    ("cline", ".cline", ".cline/skills/demo/SKILL.md"),
    ("kilo", ".kilo", "kilo.json"),
    ("kilo", "~/.kilo", KILO),
    ("droid", ".factory", ".factory/settings.local.json"),
    ("droid", "~/.factory", "~/.factory/settings.json"),
    ("hermes", "~/.hermes", "~/.hermes/config.yaml"),
    ("bitfun", ".bitfun", ".bitfun/config/agent_profiles.json"),
    ("bitfun", "~/.agents", "~/.config/openbitfun/config/app.json"),
]


def offered(world, host):
    skills = world.json("list", "--host", host)["skills"]
    return {skill["name"] for skill in skills if skill["modelVisible"]}


def switch(world, *words):
    """The files that it has edited."""
    return [world.short(file["path"]) for file in world.json(*words, "--yes")["files"]]


def trust(world):
    world.env["GEMINI_CLI_TRUST_WORKSPACE"] = "true"
    world.write("~/.pi/agent/trust.json", json.dumps({str(world.project): True}))


def users_files(world):
    return {name: at for name, at in tree(world.top).items() if not name.startswith("home/.local")}


@pytest.mark.parametrize(("host", "folder", "file"), SWITCHES)
def test_a_skill_goes_off_and_on_and_undo_leaves_no_trace(world, host, folder, file):
    trust(world)
    for name in ("demo", "other"):
        world.skill(f"{folder}/skills/{name}")
    before = users_files(world)
    assert switch(world, "disable", "demo", "--host", host) == [file]
    assert offered(world, host) == {"other"}
    assert switch(world, "disable", "demo", "--host", host) == []
    assert switch(world, "enable", "demo", "--host", host) == [file]
    assert offered(world, host) == {"demo", "other"}
    assert [world.run("undo", "--yes").status for _ in range(2)] == [0, 0]
    assert users_files(world) == before


@pytest.mark.parametrize("host", ["gemini", "pi"])
def test_a_switch_waits_in_a_project_that_is_not_trusted_yet(world, host):
    world.skill(".agents/skills/demo")
    world.skill(".agents/skills/back")
    switch(world, "disable", "demo", "back", "--host", host)
    switch(world, "enable", "back", "--host", host)
    trust(world)
    assert offered(world, host) == {"back"}


@pytest.mark.parametrize("host", ["kimi", "cursor"])
def test_an_agent_without_a_switch_is_offered_what_works(world, host):
    before = world.skill(".agents/skills/demo").read_text()
    error = world.json("disable", "demo", "--host", host, "--yes")["error"]
    assert (error["code"], "no switch" in error["message"]) == ("unavailable", True)
    assert "--edit-skill" in error["hint"]
    switch(world, "disable", "demo", "--host", host, "--edit-skill")
    assert offered(world, host) == set()
    assert "--edit-skill" in world.json("enable", "demo", "--host", host)["error"]["hint"]
    switch(world, "enable", "demo", "--host", host, "--edit-skill")
    assert world.read(".agents/skills/demo/SKILL.md") == before


def test_codex_hides_a_skill_by_a_file_beside_it(world):
    world.skill(".agents/skills/demo")
    sidecar = ".agents/skills/demo/agents/openai.yaml"
    assert switch(world, "hide", "demo", "--host", "codex", "--edit-skill") == [sidecar]
    assert world.read(sidecar) == "policy:\n  allow_implicit_invocation: false\n"
    switch(world, "enable", "demo", "--host", "codex", "--edit-skill")
    assert not world.path(sidecar).exists()


@pytest.mark.parametrize(
    ("user", "before", "after"),
    [
        ({}, "ask", {"*": "ask", "skill": {"demo": "deny"}}),
        ({}, {"skill": "ask"}, {"skill": {"*": "ask", "demo": "deny"}}),
        ({"skill": "ask"}, {}, {"skill": {"*": "ask", "demo": "deny"}}),
        ({}, {"skill": {"demo": "ask", "*": "allow"}}, {"skill": {"*": "allow", "demo": "deny"}}),
    ],
)
def test_opencode_keeps_its_other_permissions(world, user, before, after):
    world.skill(".agents/skills/demo")
    world.write(OPENCODE, json.dumps({"permission": user}))
    world.write("opencode.jsonc", json.dumps({"permission": before}))
    assert switch(world, "disable", "demo") == ["opencode.jsonc"]
    assert world.read("opencode.jsonc") == json.dumps({"permission": after})


@pytest.mark.parametrize(
    ("host", "file", "settings", "command"),
    [
        ("opencode", OPENCODE, {"permission": {"skill": {}, "*": "allow"}}, "disable"),
        ("opencode", OPENCODE, {"permission": {"skill": {"de*": "deny"}}}, "enable"),
        ("pi", "~/.pi/agent/settings.json", {"skills": ["!de*"]}, "enable"),
        (
            "openclaw",
            "~/.openclaw/openclaw.json",
            {"agents": {"defaults": {"skills": []}}},
            "enable",
        ),
        ("qwen", "~/.qwen/settings.json", {"skills": {"defaultDisabled": ["DEMO"]}}, "enable"),
        ("copilot", "~/.copilot/settings.json", {"disabled_skills": ["demo"]}, "enable"),
    ],
)
def test_a_wider_rule_is_overruled(world, host, file, settings, command):
    world.skill("~/.agents/skills/demo")
    world.write(file, json.dumps(settings))
    assert offered(world, host) == ({"demo"} if command == "disable" else set())
    assert switch(world, command, "demo") == [file]
    assert offered(world, host) == ({"demo"} if command == "enable" else set())


def test_pi_switches_the_skills_of_a_package_in_its_entry(world):
    for name in ("one", "two", "three"):
        world.skill(f"~/kit/skills/{name}")
    before = world.write("~/.pi/agent/settings.json", '{"packages": ["~/kit"]}').read_text()
    switch(world, "disable", "one", "two")
    assert offered(world, "pi") == {"three"}
    switch(world, "enable", "one", "two")
    assert world.read("~/.pi/agent/settings.json") == before


def test_a_broken_skill_is_switched_for_when_it_is_mended(world):
    world.write("~/.pi/agent/skills/demo/SKILL.md", "---\nname: demo\n---\n")
    assert switch(world, "disable", "demo") == ["~/.pi/agent/settings.json"]
    world.skill("~/.pi/agent/skills/demo")
    assert offered(world, "pi") == set()


def test_copilot_takes_the_projects_files_once_it_trusts_the_project(world):
    world.skill(".github/skills/demo")
    world.write("~/.copilot/config.json", json.dumps({"trustedFolders": [str(world.project)]}))
    assert "`copilot -p` ignores" in world.run("disable", "demo", "--dry-run").out
    assert "`copilot -p`" not in world.run("disable", "demo", "--global", "--dry-run").out
    assert switch(world, "disable", "demo") == [".github/copilot/settings.local.json"]
