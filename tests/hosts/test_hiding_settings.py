"""What users are told about settings that hide a skill, or that fail to."""

import json

import pytest

OFF = {"skillOverrides": {"tidy": "off"}}
CODEX_OFF = '[[skills.config]]\nname = "tidy"\nenabled = false\n'


def verdict_with(world, host, files, **options):
    world.skill(".agents/skills/tidy" if host == "codex" else ".claude/skills/tidy")
    for path, content in files.items():
        world.write(path, content if isinstance(content, str) else json.dumps(content, indent=1))
    (verdict,) = world.verdicts("tidy", host, **options).values()
    return verdict


@pytest.mark.parametrize(
    ("host", "files", "words"),
    [
        (
            "claude-code",
            {".claude/settings.json": {"permissions": {"deny": ["Skill"]}}},
            "`.claude/settings.json` denies the Skill tool",
        ),
        (
            "codex",
            {"~/.codex/config.toml": "[skills]\ninclude_instructions = false\n"},
            "`skills.include_instructions` is false in `~/.codex/config.toml`",
        ),
        (
            "opencode",
            {"opencode.json": {"tools": {"skill": False}}},
            "`tools.skill` in `opencode.json`",
        ),
        (
            "opencode",
            {".opencode/agents/build.md": "---\npermission:\n  skill: deny\n---\n"},
            "`agent.build.permission.skill` in `.opencode/agents/build.md`",
        ),
    ],
)
def test_why_names_the_setting_that_keeps_a_skill_from_the_model(world, host, files, words):
    verdict = verdict_with(world, host, files)
    assert (verdict["state"], verdict["modelVisible"]) == ("active", False)
    assert words in verdict["reason"]


@pytest.mark.parametrize(
    ("host", "files", "words", "rule"),
    [
        (
            "claude-code",
            {".claude/settings.local.json": OFF | {"permissions": {"defaultMode": "secret"}}},
            "`permissions.defaultMode` is none of",
            "bad-setting",
        ),
        (
            "codex",
            {".codex/config.toml": CODEX_OFF},
            "from `~/.codex/config.toml` only",
            "idle-setting",
        ),
        (
            "codex",
            {
                "~/.codex/config.toml": CODEX_OFF.replace(
                    'name = "tidy"', 'path = "../../project/.agents/skills/tidy"'
                )
            },
            "names the folder",
            "idle-setting",
        ),
    ],
)
def test_a_setting_without_effect_is_explained_and_reported(world, host, files, words, rule):
    verdict = verdict_with(world, host, files)
    assert (verdict["state"], verdict["modelVisible"]) == ("active", True)
    assert words in verdict["reason"]
    (finding,) = (finding for finding in world.findings() if finding["severity"] != "hint")
    assert (finding["code"], world.short(finding["path"])) == (rule, *files)
    assert words in finding["message"]
    assert "secret" not in finding["message"] + verdict["reason"]


def test_shared_settings_count_in_the_start_folder_only(world):
    world.write("app/main.py")
    verdict = verdict_with(world, "claude-code", {".claude/settings.json": OFF}, cwd="app")
    assert verdict["state"] == "active"
    assert "only when it starts in `..`" in verdict["reason"]


def test_an_override_goes_by_the_folder_and_not_by_the_name(world):
    world.skill(".claude/skills/folder", name="tidy")
    world.write(".claude/settings.json", json.dumps(OFF))
    (verdict,) = world.verdicts("tidy", "claude-code").values()
    assert "has no effect" in verdict["reason"]


def test_a_shadowed_copy_brings_a_hidden_name_back_to_claude_codes_model(world):
    world.skill("~/.claude/skills/tidy", "Home.", "disable-model-invocation: true\n")
    world.skill(".claude/skills/tidy", "Project.")
    verdict = world.verdicts("tidy", "claude-code")["~/.claude/skills/tidy/SKILL.md"]
    assert "with the description of `.claude/skills/tidy/SKILL.md`" in verdict["reason"]
    assert "- tidy: Project.\n" in world.json("listing", "--host", "claude-code")["text"]


def test_without_codexs_built_ins_their_names_are_free(world):
    world.skill(".agents/skills/skill-creator")
    assert list(world.states("--host", "codex").values()) == ["contested"]
    world.write("~/.codex/config.toml", "[skills.bundled]\nenabled = false\n")
    assert list(world.states("--host", "codex").values()) == ["active"]
