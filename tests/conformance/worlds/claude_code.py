"""Worlds for Claude Code: skills, commands, plugins of each kind, and settings at each level."""

import json

from tests.conformance.worlds.claude_plugins import add_marketplaces, fill_plugin
from tests.conformance.worlds.draft import COMMON_NAMES

FIELDS = ("disable-model-invocation: true\n", "user-invocable: false\n", "paths: src/**\n")
OVERRIDES = ("off", "off", "on", "name-only", "user-invocable-only")
OTHER_SETTINGS = (
    *({"permissions": {"deny": [rule]}} for rule in ("Skill", "Skill(*)", "Skill(tidy)", "Bash")),
    {"permissions": {"defaultMode": "nonsense"}},
    {"permissions": {"defaultMode": "plan", "allow": ["bash(", "Skill"]}},
    {"permissions": {"allow": "Bash"}},
    {"skillOverrides": {"tidy": False}},
    {"enabledPlugins": ["kit1@shop"]},
    {"hooks": {"Stop": "say done", "Unheard": []}},
    {"hooks": {"PreToolUse": [{"command": "true"}]}},
    {"statusLine": "date"},
    {"cleanupPeriodDays": 0},
    {"includeCoAuthoredBy": "false"},
    {"env": {"RETRIES": 3}, "theme": 7, "unknown": True},
    {"language": "中文", "disableBundledSkills": True},
)


def furnish(draft):
    own = "home/.claude"
    if draft.chance(0.15):
        draft.fill_root(f"{own}/skills")
        own = draft.env["CLAUDE_CONFIG_DIR"] = "home/claude-config"
    folders = [own, *(f"{folder}/.claude" for folder in draft.folders)]
    plugins = add_marketplaces(draft, own)
    in_folders = []
    for folder in draft.some(folders, 0.6):
        draft.fill_root(f"{folder}/skills", FIELDS)
        if draft.chance(0.5) and f"{folder}/skills" not in draft.symlinks:
            in_folders.append(_add_plugin_to_root(draft, f"{folder}/skills", plugins))
    for folder in draft.some(folders, 0.4):
        _add_commands(draft, f"{folder}/commands")
    if draft.chance(0.05):
        draft.pile(f"{own}/skills")

    trusted = {f"{{top}}/{folder}": {"hasTrustDialogAccepted": True} for folder in draft.folders}
    state_file = f"{own if 'CLAUDE_CONFIG_DIR' in draft.env else 'home'}/.claude.json"
    draft.write_json(state_file, {"projects": dict(draft.some(trusted.items(), 0.6))})
    _add_settings(draft, f"{own}/settings.json", draft.some(plugins, 0.9) + draft.some(in_folders))
    names = ("settings.json", "settings.local.json")
    for path in draft.some([f"{folder}/{name}" for folder in folders[1:] for name in names], 0.35):
        _add_settings(draft, path, draft.some([*plugins, *in_folders], 0.25))


def _add_plugin_to_root(draft, root, installed):
    taken = [plugin.partition("@")[0] for plugin in installed]
    name = draft.pick("local-kit", *taken[:1]) if draft.chance(0.25) else draft.fresh_name("own")
    folder = f"{root}/{name if draft.chance(0.8) else draft.fresh_name('folder')}"
    fill_plugin(draft, folder, name, installed)
    return f"{name}@skills-dir"


def _add_commands(draft, root):
    for _ in range(draft.rng.randint(1, 3)):
        name = draft.name()
        path = draft.pick(name, name, f"git/{name}", f"{name}/SKILL", draft.fresh_name("命令"))
        if draft.is_taken(f"{root}/{name}") or draft.is_taken(f"{root}/{name}.md"):
            continue
        draft.files[f"{root}/{path}.md"] = f"---\ndescription: {draft.description()}\n---\nDo it.\n"
        if path.endswith("SKILL") and draft.chance(0.5):
            draft.files[f"{root}/{name}/{draft.pick('notes', 'references/api')}.md"] = "Notes.\n"


def _add_settings(draft, path, plugins):
    names = [*COMMON_NAMES, *(folder.rpartition("/")[2] for folder in draft.skill_folders)]
    names += [f"{plugin.partition('@')[0]}:lint" for plugin in plugins]
    settings = {
        "enabledPlugins": {plugin: draft.chance(0.85) for plugin in plugins},
        "skillOverrides": {name: draft.pick(*OVERRIDES) for name in draft.some(names, 0.15)},
    }
    if draft.chance(0.25):
        settings |= draft.pick(*OTHER_SETTINGS)
    text = json.dumps(settings, ensure_ascii=False, indent=1)
    draft.files[path] = draft.pick(*[text] * 27, f"\ufeff{text}", f"// Mine\n{text}", "")
