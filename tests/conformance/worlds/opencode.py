"""Worlds for OpenCode: its many roots, and permissions at each level and for each agent."""

import json

from tests.conformance.worlds.draft import COMMON_NAMES

ROOTS = (".opencode/skills", ".opencode/skill", ".claude/skills", ".agents/skills")
SWITCHES = ("EXTERNAL_SKILLS", "CLAUDE_CODE", "CLAUDE_CODE_SKILLS", "PROJECT_CONFIG")
PATTERNS = (*COMMON_NAMES, "*", "s1*", "s?", "*2", "技能*", "other*")


def furnish(draft):
    own = "home/.config/opencode"
    if draft.chance(0.15):
        draft.env["XDG_CONFIG_HOME"] = "home/xdg"
        draft.fill_root(f"{own}/skills")
        own = "home/xdg/opencode"
    for name in draft.some(SWITCHES, 0.06):
        draft.env[f"OPENCODE_DISABLE_{name}"] = draft.pick("1", "true", "0")
    folders = [own, *(f"{folder}/.opencode" for folder in ("home", *draft.folders))]
    if draft.chance(0.15):
        draft.env["OPENCODE_CONFIG_DIR"] = "home/extra"
        folders.append("home/extra")
        draft.fill_root("home/extra/skills")
    roots = [f"{folder}/{root}" for folder in ("home", *draft.folders) for root in ROOTS]
    for root in draft.some([f"{own}/skills", *roots], 0.4):
        draft.fill_root(root)
    _add_settings(draft, own, folders)


def _add_settings(draft, own, folders):
    # OpenCode does not start if the default agent is missing, so the weakest file declares it.
    draft.write_json(f"{own}/config.json", {"agent": {"writer": {"mode": "primary"}}})
    names = ("opencode.json", "opencode.jsonc")
    paths = [f"{folder}/{name}" for folder in (*folders, *draft.folders) for name in names]
    if draft.chance(0.15):
        draft.env["OPENCODE_CONFIG"] = "home/custom.json"
        draft.write_json("home/custom.json", _config(draft))
    for path in draft.some(paths, 0.17):
        draft.write_json(path, _config(draft))
        if path.endswith("c"):
            draft.files[path] = f"// 配置\n{draft.files[path]}"
    for folder in draft.some(folders, 0.12):
        path = f"{folder}/{draft.pick('agent', 'agents')}/{draft.pick('build', 'writer')}.md"
        fields = "".join(f"{key}: {json.dumps(value)}\n" for key, value in _rules(draft).items())
        draft.files[path] = f"---\ndescription: Writes.\n{fields}---\nWrite.\n"
    if draft.chance(0.08):
        draft.env["OPENCODE_PERMISSION"] = json.dumps({"skill": _skill_rules(draft)})


def _config(draft):
    config = _rules(draft)
    if draft.chance(0.3):
        config["agent"] = {draft.pick("build", "build", "plan", "writer"): _rules(draft)}
    elif draft.chance(0.08):
        config["mode"] = {"build": _rules(draft)}
    if draft.chance(0.2):
        config["default_agent"] = draft.pick("plan", "writer")
    if draft.chance(0.35):
        shelf = draft.fresh_name("team")
        written, root = draft.pick(
            (f"~/{shelf}", f"home/{shelf}"),
            (shelf, f"{draft.start}/{shelf}"),
            (f"./{shelf}", f"{draft.top}/{shelf}"),
            (f"{{top}}/home/{shelf}", f"home/{shelf}"),
        )
        draft.fill_root(root)
        config["skills"] = draft.pick({"paths": [written]}, {"paths": [written]}, [written])
    return config


def _rules(draft):
    """What a file or an agent says of the `skill` tool. One other tool always stays allowed."""
    rules = {}
    if draft.chance(0.15):
        rules["tools"] = {draft.pick("skill", "skill", "sk*", "bash"): draft.chance(0.4)}
    if draft.chance(0.6):
        skill = {"skill": _skill_rules(draft)}
        rules["permission"] = draft.pick(
            *[skill] * 4,
            {"*": "deny", "read": "allow"} | skill,
            skill | {"*": "ask"},
            {"*": "deny", "read": "allow"},
            "allow",
        )
    return rules


def _skill_rules(draft):
    if draft.chance(0.15):
        return draft.pick("allow", "deny", "ask")
    patterns = draft.rng.sample(PATTERNS, draft.rng.randint(1, 4))
    return {pattern: draft.pick("deny", "deny", "allow", "ask") for pattern in patterns}
