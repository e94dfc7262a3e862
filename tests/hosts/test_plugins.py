"""What users are told about plugins. What the agents load from them is in the recorded cases."""

import json

import pytest

STORE = "~/.claude/plugins"
CACHE, CLONE = f"{STORE}/cache/shop/kit/1.0.0", f"{STORE}/marketplaces/shop/kit"
CODEX_CACHE = "~/.codex/plugins/cache/shop/kit"


def write_json(world, path, value):
    return world.write(path, json.dumps(value, indent=1))


def install(world, enabled=True, record=None, **manifest):
    """The plugin `kit@shop` as Claude Code installs it, so far without skills."""
    for folder in (CACHE, CLONE):
        fields = {"name": "kit", "version": "1.0.0"} | manifest
        write_json(world, f"{folder}/.claude-plugin/plugin.json", fields)
    entries = [{"name": "kit", "source": "./kit"}]
    catalog = {"name": "shop", "owner": {"name": "Shop"}, "plugins": entries}
    clone = world.path(CLONE).parent
    write_json(world, clone / ".claude-plugin/marketplace.json", catalog)
    known = {"source": {"source": "github", "repo": "a/shop"}, "installLocation": str(clone)}
    write_json(world, f"{STORE}/known_marketplaces.json", {"shop": known})
    record = {"scope": "user", "installPath": str(world.path(CACHE))} | (record or {})
    write_json(world, f"{STORE}/installed_plugins.json", {"plugins": {"kit@shop": [record]}})
    write_json(world, "~/.claude/settings.json", {"enabledPlugins": {"kit@shop": enabled}})


def install_in_codex(world, cached="1.0.0", **manifest):
    folder = f"{CODEX_CACHE}/{cached}"
    write_json(world, f"{folder}/.codex-plugin/plugin.json", {"name": "kit"} | manifest)
    world.write("~/.codex/config.toml", '[plugins."kit@shop"]\n')
    return folder


@pytest.mark.parametrize(
    ("options", "state", "words"),
    [
        ({"enabled": False}, "disabled", "turned off in `~/.claude/settings.json`"),
        ({"skills": "skills/"}, "dropped", "`skills` must be a path that starts with `./`"),
        ({"dependencies": ["base"]}, "dropped", "depends on `base@shop`, which is not loaded"),
        ({"record": {"scope": "local", "projectPath": "/else"}}, "disabled", "another project"),
    ],
)
def test_why_names_the_gate_at_which_a_plugin_stops(world, options, state, words):
    install(world, **options)
    world.skill(f"{CACHE}/skills/tidy")
    world.skill(f"{CLONE}/skills/tidy")
    for name in ("tidy", "kit:tidy"):
        (verdict,) = world.verdicts(name, "claude-code").values()
        assert verdict["state"] == state
        assert words in verdict["reason"]
        assert verdict["cure"]


def test_why_shows_a_skill_that_lies_outside_a_plugins_skills(world):
    install(world)
    world.skill(f"{CACHE}/tidy")
    world.skill(f"{CLONE}/tidy")
    verdict = world.verdicts("tidy", "claude-code")[f"{CACHE}/tidy/SKILL.md"]
    assert verdict["state"] == "dropped"
    assert "`skills/` nor named in its manifest" in verdict["reason"]
    assert world.states("--host", "claude-code") == {}


def test_why_shows_what_the_marketplace_has_and_the_cache_lacks(world):
    install(world)
    for folder in (f"{CACHE}/skills/same", f"{CLONE}/skills/same", f"{CLONE}/skills/sort"):
        world.skill(folder)
    world.skill(f"{CACHE}/skills/tidy", "Old.")
    world.skill(f"{CLONE}/skills/tidy", "New.")
    verdict = world.verdicts("sort", "claude-code")[f"{CLONE}/skills/sort/SKILL.md"]
    assert "cache of version `1.0.0`" in verdict["reason"]
    assert "Raise the plugin's version" in verdict["cure"]
    states = [verdict["state"] for verdict in world.verdicts("tidy", "claude-code").values()]
    assert states == ["active", "dropped"]
    assert list(world.verdicts("same", "claude-code")) == [f"{CACHE}/skills/same/SKILL.md"]

    write_json(world, f"{CLONE}/.claude-plugin/plugin.json", {"name": "kit", "version": "1.1.0"})
    (verdict,) = world.verdicts("sort", "claude-code").values()
    assert verdict["cure"] == "Run `claude plugin update kit@shop`."


def test_why_shows_a_plugin_that_is_only_on_offer_while_there_is_no_other_copy(world):
    install(world)
    world.write(f"{STORE}/installed_plugins.json", "{}")
    world.write("~/.claude/settings.json", "{}")
    world.path(CACHE).rename(world.path("~/gone"))
    world.skill(f"{CLONE}/skills/tidy")
    (verdict,) = world.verdicts("tidy", "claude-code").values()
    assert verdict["cure"] == "Run `claude plugin install kit@shop`."
    world.skill(".claude/skills/tidy", "Mine.")
    assert list(world.verdicts("tidy", "claude-code")) == [".claude/skills/tidy/SKILL.md"]


def test_one_plugin_in_two_agents_has_two_keys_and_its_cache_is_not_to_be_linked(world):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    world.skill(f"{install_in_codex(world)}/skills/tidy")
    assert len({copy["key"] for copy in world.json("why", "tidy")["copies"]}) == 2
    verdict = world.verdicts("tidy", "codex")[f"{CACHE}/skills/tidy/SKILL.md"]
    assert (verdict["reason"], verdict["cure"]) == ("It belongs to another agent's plugin.", "")


def test_why_shows_a_command_that_the_manifest_has_replaced(world):
    install(world, commands=["./more"])
    world.write(f"{CACHE}/commands/go.md", "Go.")
    (verdict,) = world.verdicts("kit:go", "claude-code").values()
    assert "takes the place of the `commands` folder" in verdict["reason"]


def test_two_chinese_names_in_a_plugin_clash(world):
    install(world)
    world.skill(f"{CACHE}/skills/整理")
    world.skill(f"{CACHE}/skills/排序")
    states = {verdict["state"] for verdict in world.verdicts("kit:--", "claude-code").values()}
    assert states == {"active", "shadowed"}


def test_why_shows_what_codex_leaves_in_its_cache(world):
    world.skill(f"{install_in_codex(world, '1.9.0')}/skills/old")
    newest = install_in_codex(world, "1.10.0", skills="./extra")
    world.skill(f"{newest}/skills/replaced")
    world.skill(f"{newest}/extra/tidy")

    def reason(name):
        (verdict,) = world.verdicts(name, "codex").values()
        return verdict["reason"]

    assert "Only version `1.10.0`" in reason("old")
    assert "nor named in its manifest" in reason("replaced")
    world.write("~/.codex/config.toml", "")
    assert "no setting names it" in reason("tidy")


def test_a_plugin_among_a_projects_skills_is_no_error_and_waits_for_trust(world):
    write_json(world, ".claude/skills/kit/.claude-plugin/plugin.json", {"name": "kit"})
    world.skill(".claude/skills/kit/skills/lint")
    assert world.findings() == []
    (verdict,) = world.verdicts("kit:lint", "claude-code").values()
    assert (verdict["state"], "trusted" in verdict["reason"]) == ("disabled", True)
    trust = {"projects": {str(world.project): {"hasTrustDialogAccepted": True}}}
    write_json(world, "~/.claude.json", trust)
    assert list(world.states("--host", "claude-code").values()) == ["active"]
    world.skill(".claude/skills/kit")
    assert world.findings() == []


def test_a_rejected_manifest_is_one_finding_and_an_error_only_in_the_project(world):
    manifest = {"name": "own", "skills": "skills"}
    write_json(world, ".claude/skills/own/.claude-plugin/plugin.json", manifest)
    world.skill(".claude/skills/own/skills/lint")
    world.skill(".claude/skills/own/skills/sort")
    install(world, agents="./agents")
    assert {
        (world.short(finding["path"]), finding["line"], finding["code"], finding["severity"])
        for finding in world.findings()
    } == {
        (".claude/skills/own/.claude-plugin/plugin.json", 3, "rejected-manifest", "error"),
        (f"{CACHE}/.claude-plugin/plugin.json", 4, "rejected-manifest", "warning"),
    }


def test_an_override_aimed_at_a_plugins_skill_is_reported(world):
    install(world)
    world.skill(f"{CACHE}/skills/tidy")
    write_json(world, ".claude/settings.json", {"skillOverrides": {"kit:tidy": "off"}})
    (finding,) = world.findings()
    assert (finding["code"], finding["line"]) == ("idle-setting", 3)
    for name in ("kit:tidy", "tidy"):
        write_json(world, ".claude/settings.json", {"skillOverrides": {name: "off"}})
        (verdict,) = world.verdicts("tidy", "claude-code").values()
        assert (verdict["state"], "has no effect" in verdict["reason"]) == ("active", True)


def test_show_loads_a_plugins_skill_by_each_of_its_names(world):
    install(world, commands={"hello": {"content": "Greet $ARGUMENTS."}})
    world.skill(f"{CACHE}/skills/tidy", body="Run ${CLAUDE_PLUGIN_ROOT}/tidy.sh on $0.")
    for name in ("kit:tidy", "/kit:tidy", "tidy", "config:plugin@kit@shop/skills:tidy"):
        assert f"Run {world.path(CACHE)}/tidy.sh on a.csv." in world.run("show", name, "a.csv").out
    assert "Greet Li." in world.run("show", "kit:hello", "Li").out
    world.skill(".claude/skills/tidy", body="Mine.")
    assert "Mine." in world.run("show", "tidy").out
    assert "tidy.sh" in world.run("show", "kit:tidy").out


def test_show_refuses_a_plugin_that_is_off_and_a_name_that_two_plugins_have(world):
    install(world, enabled=False)
    world.skill(f"{CACHE}/skills/tidy")
    assert "turned off in" in world.json("show", "kit:tidy")["error"]["message"]
    install(world)
    world.skill(f"{install_in_codex(world, name='other')}/skills/tidy", body="For Codex.")
    assert world.json("show", "tidy")["error"]["hint"] == "Name one: `kit:tidy` or `other:tidy`."
    assert "For Codex." in world.run("show", "other:tidy").out


@pytest.mark.parametrize("value", [None, 3, "x", "\0", [[]], {"": {"source": 1}}, [{"name": []}]])
def test_no_value_in_a_manifest_or_a_record_stops_the_answer(world, value):
    world.skill(".claude/skills/mine")
    for key in ("name", "version", "skills", "commands", "dependencies"):
        install(world, record={"installPath": value} if key == "name" else None, **{key: value})
        install_in_codex(world, **{key: value})
        assert world.verdicts("mine", "claude-code")[".claude/skills/mine/SKILL.md"]["modelVisible"]


def test_why_names_the_trusted_folder_outside_which_a_skill_loses_its_name(world):
    world.write("~/.claude/skills/mine/SKILL.md", "---\nname: tidy\ndescription: Mine.\n---\n")
    world.skill(".claude/skills/tidy")
    start = world.write("app/notes.md", "").parent
    write_json(
        world, "~/.claude.json", {"projects": {str(start): {"hasTrustDialogAccepted": True}}}
    )
    answer = json.dumps(world.json("why", "tidy", cwd=start))
    assert "loads `~/.claude/skills/mine/SKILL.md` instead. It trusts `.` but no folder" in answer
