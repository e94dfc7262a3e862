"""Worlds for Copilot: three roots in each folder, commands, plugins, and trusted settings."""

from tests.conformance.worlds.draft import COMMON_NAMES

ROOTS = (".github/skills", ".agents/skills", ".claude/skills")
FIELDS = ("disable-model-invocation: true\n", "argument-hint: [file]\n")
MANIFESTS = (
    "plugin.json",
    ".plugin/plugin.json",
    ".github/plugin/plugin.json",
    ".claude-plugin/plugin.json",
)


def furnish(draft):
    own = "home/.copilot"
    if draft.chance(0.15):
        draft.fill_root(f"{own}/skills")
        draft.env["COPILOT_HOME"] = own = "home/moved"
    roots = [f"{folder}/{root}" for folder in ("home", *draft.folders) for root in ROOTS]
    roots = draft.some([f"{own}/skills", *roots], 0.4)
    for root in roots:
        draft.fill_root(root, FIELDS)
    for folder in draft.some(("home", *draft.folders), 0.2):
        _add_commands(draft, f"{folder}/.claude/commands")
    if draft.chance(0.1):
        draft.pile(f"{draft.top}/.github/skills")
    settings, config = _settings(draft, roots), {}
    if draft.chance(0.45):
        config["installedPlugins"] = list(_install_plugins(draft, own, settings))
    if draft.chance(0.4):
        config["trustedFolders"] = [f"{{top}}/{draft.pick(*draft.folders)}"]
    for folder in draft.some(draft.folders, 0.25):
        name = draft.pick("settings.json", "settings.local.json")
        draft.write_json(f"{folder}/.github/copilot/{name}", {"disabledSkills": _names(draft)})
    draft.write_json(f"{own}/settings.json", settings)
    draft.write_json(f"{own}/config.json", config)


def _names(draft):
    return draft.some([*COMMON_NAMES, "PDF", "s1", "s3", "s5"], 0.3)


def _settings(draft, roots):
    settings = {}
    if draft.chance(0.35):
        settings["disabledSkills"] = _names(draft)
    if draft.chance(0.3):
        shelf = draft.fresh_name("team")
        written, root = draft.pick(
            (f"~/{shelf}", f"home/{shelf}"),
            (shelf, f"{draft.start}/{shelf}"),
            (f"{{top}}/home/{shelf}", f"home/{shelf}"),
        )
        draft.fill_root(root)
        settings["skillDirectories"] = [written]
    if roots and draft.chance(0.15):
        settings["ignoredSkillsLocations"] = [f"{{top}}/{draft.pick(*roots)}"]
    if draft.chance(0.15):
        for root in ("home/first", "home/second"):
            draft.fill_root(root)
        draft.env["COPILOT_SKILLS_DIRS"] = "{top}/home/first,{top}/home/second"
    return settings


def _add_commands(draft, root):
    for _ in range(draft.rng.randint(1, 3)):
        path = f"{root}/{draft.pick('', '', 'git/')}{draft.name()}.md"
        described = f"---\ndescription: {draft.description()}\n---\nBody.\n"
        draft.files[path] = draft.pick(described, f"# Title\n\n{draft.description()}\n")


def _install_plugins(draft, own, settings):
    for _ in range(draft.rng.randint(1, 3)):
        name, enabled = draft.fresh_name("kit"), draft.chance(0.8)
        market = draft.pick("", "shop", "shop")
        folder = f"{own}/installed-plugins/{market or '_direct'}/{name}"
        _fill_plugin(draft, name, folder)
        record = {
            "name": name,
            "marketplace": market,
            "installed_at": "2026-01-01T00:00:00Z",
            "enabled": enabled,
            "cache_path": f"{{top}}/{folder}",
        }
        if market:
            settings.setdefault("enabledPlugins", {})[f"{name}@{market}"] = enabled
        else:
            record["source"] = {"source": "local", "path": f"{{top}}/home/{name}"}
        yield record


def _fill_plugin(draft, name, folder):
    manifest = {"name": name}
    if draft.chance(0.15):
        draft.skill(folder)
    if draft.chance(0.8):
        draft.skill(f"{folder}/skills/{draft.name()}")
        draft.skill(f"{folder}/skills/{draft.pick('', 'group/')}{draft.name()}")
    if draft.chance(0.3):
        draft.skill(f"{folder}/more/{draft.name()}")
        manifest["skills"] = draft.pick("./more", ["./more/"], ["./skills", "./more"])
    if draft.chance(0.3):
        _add_commands(draft, f"{folder}/commands")
    draft.write_json(f"{folder}/{draft.pick(*MANIFESTS)}", manifest)
