"""`disable`, `hide` and `enable`, as far as they are the same for all agents."""

import json
import time

import pytest

from tests.hosts.test_plugins import CACHE, install
from tests.support.interruptions import Saved, at_step, forks, interrupted
from tests.switching.test_agents import offered, switch, users_files

LOCAL, SHARED = ".claude/settings.local.json", ".claude/settings.json"
USER = "~/.claude/settings.json"


@pytest.fixture(autouse=True)
def demo(world):
    world.skill(".claude/skills/demo")


def text(world, *words):
    ran = world.run(*words)
    return " ".join((ran.out + ran.err).split())


def overrides(world, file):
    return json.loads(world.read(file)).get("skillOverrides")


def used(world, *names):
    record = {"usageCount": 1, "lastUsedAt": time.time() * 1000}
    world.write("~/.claude.json", json.dumps({"skillUsage": dict.fromkeys(names, record)}))


def test_the_preview_says_which_file_for_whom_and_to_what_effect(world):
    world.write("~/.config/opencode/opencode.json", "{}")
    world.write(".gitignore", "*.local.json\n")
    before = users_files(world)
    shown = text(world, "disable", "demo", "--dry-run")
    assert f"Claude Code, in this project: `{LOCAL}`. Teammates do not get it." in shown
    assert "OpenCode, in this project: `opencode.json`. Teammates get it once you" in shown
    assert "Claude Code no longer loads `demo`." in shown
    assert "OpenCode cannot turn a skill off." in shown
    assert world.run("disable", "demo").status == 1
    assert users_files(world) == before


def test_a_personal_file_that_git_would_commit_is_called_so(world):
    report = world.json("disable", "demo", "--yes")
    assert "meant for you alone, but git does not ignore it" in report["text"]
    assert [(file["shared"], file["everywhere"]) for file in report["files"]] == [(True, False)]
    assert [(at["before"], at["after"]) for at in report["effects"]] == [("active", "disabled")]


@pytest.mark.parametrize(
    ("flag", "file"), [("--local", LOCAL), ("--shared", SHARED), ("--global", USER)]
)
def test_an_option_picks_the_file(world, flag, file):
    assert switch(world, "disable", "demo", flag) == [file]
    assert overrides(world, file) == {"demo": "off"}


def test_an_agent_that_lacks_such_a_file_says_which_it_has(world):
    world.skill(".agents/skills/tidy")
    error = world.json("disable", "tidy", "--host", "codex", "--shared")["error"]
    assert error["hint"] == "Pass `--local` or `--global`."


def test_at_home_a_switch_holds_everywhere_and_is_nobody_elses(world):
    world.skill("~/.claude/skills/tidy")
    world.path("~/.cline").mkdir()
    files = world.json("disable", "tidy", "--yes", cwd="~/")["files"]
    assert {world.short(at["path"]): (at["shared"], at["everywhere"]) for at in files} == {
        USER: (False, True),
        "~/.claude/skills/tidy/SKILL.md": (False, True),
    }


def test_no_settings_are_made_for_an_agent_that_is_not_in_use(world):
    world.skill(".agents/skills/tidy")
    assert "No agent in use finds `tidy`" in text(world, "disable", "tidy", "--yes")
    world.skill("skills/for-others")
    assert "No agent in use finds `for-others`" in text(world, "disable", "for-others")
    assert switch(world, "disable", "demo") == [LOCAL]


def test_a_name_is_all_copies_and_a_key_warns_of_the_others(world):
    world.skill("~/.claude/skills/demo")
    (warning,) = world.json("disable", "project:claude:demo", "--dry-run")["warnings"]
    assert "goes by the name, so this also holds for `~/.claude/skills/demo/SKILL.md`" in warning
    assert switch(world, "disable", "demo") == [USER]
    assert offered(world, "claude-code") == set()


def test_a_stronger_file_is_named_or_overruled(world):
    world.write(LOCAL, '{"skillOverrides": {"demo": "on"}}')
    assert f"`{LOCAL}` overrules" in text(world, "disable", "demo", "--global")
    world.write(LOCAL, "{}")
    world.write(SHARED, '{"skillOverrides": {"demo": "off"}}')
    assert switch(world, "enable", "demo", "--local") == [LOCAL]
    assert overrides(world, LOCAL) == {"demo": "on"}


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ('{"model": "x",}', "is not valid JSON"),
        ('{"model": 3}', "ignores that whole file"),
        ("{}".encode("utf-16"), "no UTF-8 text"),
    ],
)
def test_a_broken_file_is_left_and_the_other_agents_go_ahead(world, content, cause):
    world.write(LOCAL, content)
    world.write("opencode.json", "{}")
    before = world.path(LOCAL).read_bytes()
    report = world.json("disable", "demo", "--yes")
    (left,) = report["left"]
    assert (left["host"], cause in left["reason"]) == ("claude-code", True)
    assert [file["hosts"] for file in report["files"]] == [["opencode"]]
    assert (world.path(LOCAL).read_bytes(), world.path(SHARED).exists()) == (before, False)


def test_a_linked_file_stays_a_link_and_keeps_its_mode(world):
    world.write("~/dotfiles/claude.json", "{}").chmod(0o600)
    world.link(USER, "~/dotfiles/claude.json")
    switch(world, "disable", "demo", "--global")
    assert world.path(USER).is_symlink()
    assert (world.path(USER).stat().st_mode & 0o777, overrides(world, USER)) == (
        0o600,
        {"demo": "off"},
    )


def test_no_credential_is_shown(world):
    world.write(USER, '{"env": {"ANTHROPIC_API_KEY": "sk-secret"}}')
    diff = world.json("disable", "demo", "--global", "--dry-run")["preview"]["diff"]
    assert ('"demo": "off"' in diff, "sk-secret" in diff) == (True, False)


def test_a_plugins_skill_goes_only_with_its_plugin(world):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    world.skill(f"{CACHE}/skills/sweep")
    before = world.read(USER)
    assert "`--plugin` turns off the whole plugin" in text(world, "disable", "kit:tidy", "--yes")
    assert "loads `kit:sweep` and `kit:tidy`" in text(world, "disable", "tidy", "--plugin", "--yes")
    assert "`--plugin` turns on the whole plugin" in text(world, "enable", "kit:tidy", "--yes")
    switch(world, "enable", "kit:tidy", "--plugin")
    assert world.read(USER) == before


def test_a_namesake_in_a_plugin_is_pointed_out(world):
    install(world)
    world.skill(f"{CACHE}/skills/demo")
    (warning,) = world.json("disable", "demo", "--yes")["warnings"]
    assert warning.startswith("Claude Code still offers `kit:demo`")


def test_hiding_the_unused_gives_the_used_their_descriptions(world):
    assert "not known which are unused" in text(world, "hide", "--unused", "--yes")
    for number in range(60):
        world.skill(f"~/.claude/skills/{'long-' * 11}{number}")
    world.skill("~/.claude/skills/favourite", "Does much. " * 80)
    world.skill("~/.claude/skills/background", fields="user-invocable: false\n")
    world.env["SLASH_COMMAND_TOOL_CHAR_BUDGET"] = "3000"
    world.write(USER, '{"disableBundledSkills": true}')
    used(world, "favourite")
    effects = world.json("hide", "--unused", "--yes")["effects"]
    seen = {at["name"]: (at["modelSaw"], at["modelSees"]) for at in effects}
    assert seen["favourite"] == ("name", "full")
    assert offered(world, "claude-code") == {"favourite", "background"}
    assert set(world.states("--host", "claude-code").values()) == {"active"}
    assert overrides(world, LOCAL) == {"demo": "user-invocable-only"}


@pytest.mark.parametrize(("use", "stays"), [("demo", set()), ("kit:tidy", {"kit:tidy", "kit:mop"})])
def test_a_plugin_goes_with_the_unused_only_if_all_of_it_is(world, use, stays):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    world.skill(f"{CACHE}/skills/mop")
    used(world, use, "demo")
    assert ("--plugin" in text(world, "hide", "--unused", "--yes")) == (not stays)
    world.run("hide", "--unused", "--plugin", "--yes")
    assert offered(world, "claude-code") == {"demo", *stays}


@pytest.mark.parametrize(
    ("body", "calls"),
    [
        ("Run /demo first.", True),
        ("Then `$demo`.", True),
        ("Use the demo skill.", True),
        ("See the **demo** skill.", True),
        ('Call Skill("demo").', True),
        ("Read [it](../demo/SKILL.md).", True),
        ("Give a demo.", False),
        ("GET /demo returns 200.", False),
        ("Run /demo-two.", False),
    ],
)
def test_a_skill_that_calls_it_is_named(world, body, calls):
    world.skill(".claude/skills/release", body=body)
    warnings = world.json("disable", "demo", "--dry-run")["warnings"]
    assert warnings == ["`demo` is called by `release`."] * calls
    assert world.json("disable", "demo", "release", "--dry-run")["warnings"] == []


def test_uninstalling_warns_of_callers_too(world):
    world.skill("~/source/tidy")
    world.skill("~/source/release", body="Run /tidy first.")
    world.run("install", world.path("~/source"), "--skill", "tidy", "--skill", "release", "--yes")
    assert "warning `tidy` is called by `release`." in text(world, "uninstall", "tidy", "--dry-run")
    assert "warning" not in text(world, "uninstall", "tidy", "release", "--dry-run")
    world.skill("~/.claude/skills/tidy")
    assert "warning" not in text(world, "uninstall", "tidy", "--dry-run")


@pytest.mark.parametrize(
    ("words", "status", "said"),
    [
        (["disable"], 2, "No skill is named."),
        (["disable", "dmeo"], 1, "Did you mean `demo`?"),
        (["disable", "demo", "--host", "claude"], 2, "`claude-code`"),
        (["disable", "demo", "--host", "codex"], 1, "Codex does not find `demo`"),
        (["disable", "plan-change"], 1, "skillsight mode --disable plan-change"),
        (["hide", "demo", "--unused"], 2, "do not go together"),
        (["enable", "demo"], 0, "Nothing to do."),
    ],
)
def test_a_request_that_leads_nowhere_says_why(world, words, status, said):
    assert (world.run(*words).status, said in text(world, *words)) == (status, True)


async def test_an_editor_is_offered_the_whole_plugin_as_a_choice(world, editor):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    await editor.start()
    params = {"names": ["kit:tidy", "demo"], "dryRun": True}
    approval, plugin = (await editor.ask("skillsight.disable", params))["preview"]["choices"]
    wider = await editor.ask("skillsight.disable", params | plugin["params"])
    assert wider["preview"]["token"] != approval["params"]["token"]
    assert [effect["name"] for effect in wider["effects"]] == ["demo", "kit:tidy"]


@forks
def test_after_a_kill_all_agents_have_the_switch_or_none(world):
    world.write("opencode.json", "{}")
    world.write(LOCAL, "{}")
    saved, before, outcomes = Saved(world), users_files(world), set()
    for step in range(0, 200, 7):
        saved.put_back()
        if not interrupted(
            world, lambda: world.run("disable", "demo", "--yes"), at_step(step), True
        ):
            break
        left = offered(world, "claude-code"), offered(world, "opencode")
        assert left == (set(), set()) or users_files(world) == before
        outcomes.add(bool(left[0]))
    assert True in outcomes
