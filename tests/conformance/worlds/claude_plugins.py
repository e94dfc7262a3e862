"""Claude Code's plugins in a world: their folders, their marketplaces and their install records."""

import json

TIME = "2026-01-01T00:00:00Z"
SKILL_PLACES = ("skills/lint", "skills/tidy", "skills/group/deep", "extra/more", "one")
COMMAND_PLACES = (
    *("commands/go.md", "commands/git/sync.md", "commands/tidy.md", "commands/pack/SKILL.md"),
    *("commands/pack/notes.md", "cmds/run.md", "doc/about.md"),
)
SKILL_PATHS = (
    *("./skills/", "./extra", ["./extra", "./one"], ["./skills/lint"], ["./"], ".", []),
    *(["./skills/group", "./gone"], "skills/", ["./../elsewhere"]),
)
COMMAND_PATHS = (
    *("./cmds", ["./commands", "./cmds"], ["./doc/about.md", "./commands/git/sync.md"], []),
    {"intro": {"source": "./doc/about.md", "description": "Introduces."}},
    {"hello": {"content": "Say hello.", "description": "问好。"}, "quiet": {"content": "Hush."}},
    ["commands/go.md"],
)
OTHER_FIELDS = (
    *({"author": "Someone"}, {"keywords": "pdf"}, {"agents": ["./agents/a.md"]}, {"hooks": {}}),
    *({"defaultEnabled": False}, {"version": 1}, {"agents": "./agents"}, {"mcpServers": "a.json"}),
)


def fill_plugin(draft, folder, name, others):
    """Write a plugin's files. It may depend on one of the `others`."""
    fields = ("", "", "", "disable-model-invocation: true\n", "paths: src/**\n")
    for place in draft.some(SKILL_PLACES):
        renamed = draft.fresh_name("shown") if draft.chance(0.2) else None
        draft.skill(f"{folder}/{place}", renamed, draft.pick(*fields))
    for place in draft.some(COMMAND_PLACES, 0.35):
        draft.files[f"{folder}/{place}"] = f"---\ndescription: {draft.description()}\n---\nGo.\n"
    if draft.chance(0.3):
        draft.skill(folder, draft.fresh_name("top"))
    if draft.chance(0.1):
        draft.skill(f"{folder}/skills/{draft.fresh_name('技能')}")
    if draft.chance(0.1) and not draft.is_taken(link := f"{folder}/skills/linked"):
        shelf = draft.pick("home/library", f"{folder}/shared")
        draft.link(link, draft.skill(f"{shelf}/{draft.fresh_name()}", "linked"))
    if draft.chance(0.85):
        manifest = {"name": name if draft.chance(0.9) else draft.fresh_name("renamed")}
        manifest |= {"version": "1.0.0"} if draft.chance(0.7) else {}
        text = json.dumps(manifest | _components(draft, others, 0.35), ensure_ascii=False)
        spoiled = (f"\ufeff{text}", f"{text[:-1]},}}")
        draft.files[f"{folder}/.claude-plugin/plugin.json"] = draft.pick(*[text] * 25, *spoiled)


def _components(draft, others, probability):
    """What a manifest and a marketplace's entry can both say."""
    fields = {}
    if draft.chance(probability):
        fields["skills"] = draft.pick(*SKILL_PATHS)
    if draft.chance(probability):
        fields["commands"] = draft.pick(*COMMAND_PATHS)
    if draft.chance(probability / 2):
        fields |= draft.pick(*OTHER_FIELDS)
    if others and draft.chance(probability / 2):
        name, _, marketplace = (plugin := draft.pick(*others)).partition("@")
        versions = draft.pick("^1.0.0", "~1.0", ">=2", "1.x", "<1.0.0 || >=1.0.0")
        constrained = {"name": name, "marketplace": marketplace, "version": versions}
        fields["dependencies"] = [draft.pick(name, plugin, constrained, "missing")]
    return fields


def add_marketplaces(draft, own):
    """Write the store of plugins, and return their ids."""
    store = f"{own}/plugins"
    if draft.chance(0.1):
        store = draft.env["CLAUDE_CODE_PLUGIN_CACHE_DIR"] = "home/plugin-store"
    # A home that was copied from another machine still has that machine's paths in its records.
    recorded_store = "/Users/before/.claude/plugins" if draft.chance(0.1) else f"{{top}}/{store}"
    known, installs, plugins = {}, {}, []
    for marketplace in draft.some(("shop", "team", "mine"), 0.7):
        clone, location = (f"{top}/marketplaces/{marketplace}" for top in (store, recorded_store))
        source = {"source": "git", "url": "http://127.0.0.1:9/shop.git"}
        if marketplace == "mine":
            clone, location = "home/my-plugins", "{top}/home/my-plugins"
            source = {"source": "directory", "path": location}
        if draft.chance(0.95):
            known[marketplace] = {"source": source, "installLocation": location}
            known[marketplace]["lastUpdated"] = TIME
        entries = []
        for _ in range(draft.rng.randint(1, 4)):
            name = draft.fresh_name("kit")
            cached = f"cache/{marketplace}/{name}/1.0.0"
            entries += _add_plugin(draft, name, clone, f"{store}/{cached}", plugins)
            plugins.append(f"{name}@{marketplace}")
            if draft.chance(0.9):
                installs[plugins[-1]] = [_install_record(draft, f"{recorded_store}/{cached}")]
        catalog = {"name": marketplace, "owner": {"name": "Someone"}, "plugins": entries}
        if draft.chance(0.05):
            del catalog["owner"]
        draft.write_json(f"{clone}/.claude-plugin/marketplace.json", catalog)
    draft.write_json(f"{store}/known_marketplaces.json", known)
    draft.write_json(f"{store}/installed_plugins.json", {"version": 2, "plugins": installs})
    return plugins


def _add_plugin(draft, name, clone, cached, others):
    """Write a plugin's source and its cached copy, and return its entry if it has one."""
    remote = {"source": "url", "url": "http://127.0.0.1:9/kit.git"}
    source = draft.pick(*[f"./{name}"] * 4, "./", remote)
    if source != remote and not draft.is_taken(f"{clone}/skills" if source == "./" else cached):
        fill_plugin(draft, clone if source == "./" else f"{clone}/{name}", name, others)
    if draft.chance(0.95):
        fill_plugin(draft, cached, name, others)
    entry = {"name": name, "source": source} | _components(draft, others, 0.25)
    if draft.chance(0.15):
        entry["strict"] = False
    return [entry] if draft.chance(0.95) else []


def _install_record(draft, path):
    record = {"scope": "user", "installPath": path, "version": "1.0.0"}
    if draft.chance(0.25):
        project = draft.pick("home/another", *draft.folders)
        record |= {"scope": draft.pick("project", "local"), "projectPath": f"{{top}}/{project}"}
    return record | {"installedAt": TIME, "lastUpdated": TIME}
