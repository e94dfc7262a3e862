"""Worlds for Codex: its roots, its cache of plugins, and settings at home and in the project."""

import json

from tests.conformance.worlds.draft import COMMON_NAMES

PORTABLE_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
MANIFEST_FOLDERS = (".codex-plugin", ".codex-plugin", ".claude-plugin", ".cursor-plugin")
SKILL_PATHS = ("./skills/", "./extra", ["./extra", "./one"], ["./skills", "extra"], "./", "./gone")
OTHER_FIELDS = (
    *({"version": "1.2.0"}, {"author": "Someone"}, {"description": "插件"}, {"name": ""}),
    *({"version": 1}, {"keywords": "pdf"}, {"interface": {"displayName": 3}}, {"apps": []}),
)


def furnish(draft):
    own = "home/.codex"
    if draft.chance(0.15):
        draft.fill_root(f"{own}/skills")
        own = draft.env["CODEX_HOME"] = "home/codex-home"
    roots = [
        f"{folder}/{name}/skills" for folder in draft.folders for name in (".codex", ".agents")
    ]
    for root in draft.some([f"{own}/skills", "home/.agents/skills", *roots]):
        draft.fill_root(root)
    for folder in draft.some(draft.skill_folders, 0.1):
        _add_beside(draft, folder)
    if draft.chance(0.05):
        draft.pile("home/.agents/skills")
    plugins = [_add_plugin(draft, f"{own}/plugins/cache") for _ in range(draft.rng.randint(0, 6))]

    markers = draft.pick(*[None] * 8, [], [".marker"], [".git", ".marker"])
    preamble = "" if markers is None else f"project_root_markers = {json.dumps(markers)}\n"
    draft.files[f"{draft.pick(*draft.folders)}/.marker"] = ""
    trust = "".join(
        f'[projects."{{top}}/{folder}"]\ntrust_level = "{level}"\n'
        for folder in draft.some(draft.folders, 0.45)
        for level in [draft.pick("trusted", "trusted", "trusted", "untrusted")]
    )
    draft.files[f"{own}/config.toml"] = preamble + _config(draft, draft.some(plugins, 0.9)) + trust
    for folder in draft.some(draft.folders, 0.35):
        draft.files[f"{folder}/.codex/config.toml"] = _config(draft, draft.some(plugins))


def _add_beside(draft, folder):
    if draft.chance(0.5):
        manifest = f"{folder}/{draft.pick(*MANIFEST_FOLDERS)}/plugin.json"
        draft.write_json(manifest, {"name": draft.fresh_name("bundle")})
    elif not folder.endswith(COMMON_NAMES):  # The listing does not tell namesakes apart.
        policy = "policy:\n  allow_implicit_invocation: false\n"
        draft.files[f"{folder}/agents/openai.yaml"] = policy


def _add_plugin(draft, cache):
    name, marketplace = draft.fresh_name("kit"), draft.pick("shop", "team")
    versions = ("1.0.0", "1.9.0", "1.10.0", "2.0.0-rc.1", "local", "3f9c2ab")
    for version in draft.rng.sample(versions, draft.pick(1, 1, 2)):
        folder = f"{cache}/{marketplace}/{name}/{version}"
        places = ("skills/lint", "skills/tidy", "skills/group/deep", "skills/技能", "extra/more")
        for place in draft.some((*places, "one", "skills/.draft")):
            draft.skill(f"{folder}/{place}")
        if draft.chance(0.15):
            draft.skill(folder, "top")
        if draft.chance(0.15):
            shelved = draft.skill(f"home/library/{draft.fresh_name()}")
            draft.link(f"{folder}/skills/linked", shelved)
        _add_manifest(draft, folder, name)
    return f"{name}@{marketplace}"


def _add_manifest(draft, folder, name):
    manifest = {"name": name if draft.chance(0.85) else draft.fresh_name("renamed")}
    if draft.chance(0.5):
        manifest["skills"] = draft.pick(*SKILL_PATHS)
    if draft.chance(0.3):
        manifest |= draft.pick(*OTHER_FIELDS)
    path = f"{folder}/{draft.pick(*MANIFEST_FOLDERS)}/plugin.json"
    match draft.rng.randrange(12):
        case 0:
            draft.write_json(f"{folder}/plugin.json", manifest)
        case 1:
            draft.files[path] = draft.pick("{", f"\ufeff{json.dumps(manifest)}")
        case 2 | 3:
            draft.write_json(f"{folder}/plugin.json", {"$schema": PORTABLE_SCHEMA} | manifest)
        case _:
            draft.write_json(path, manifest)


def _config(draft, plugins):
    sections = [
        f'[plugins."{plugin}"]\n{draft.pick(*["enabled = true"] * 4, "enabled = false", "")}'
        for plugin in plugins
    ]
    if draft.chance(0.1):
        sections.append(f"[skills]\ninclude_instructions = {draft.pick('false', 'true')}")
    if draft.chance(0.15):
        sections.append("[skills.bundled]\nenabled = false")
    if draft.chance(0.15):
        feature = draft.pick("plugins = false", "plugins = true", "omit_skill_descriptions = false")
        sections.append(f"[features]\n{feature}")
    names = [*COMMON_NAMES, "lint", *(f"{plugin.partition('@')[0]}:lint" for plugin in plugins)]
    selectors = [f'name = "{name}"' for name in draft.some(names, 0.2)]
    for folder in draft.some(draft.skill_folders, 0.12):
        selectors.append(f'path = "{{top}}/{folder}{draft.pick("/SKILL.md", "/SKILL.md", "")}"')
    draft.rng.shuffle(selectors)
    for selector in selectors:
        enabled = draft.pick("false", "false", "true")
        sections.append(f"[[skills.config]]\n{selector}\nenabled = {enabled}")
    return "".join(f"{section}\n" for section in sections)
