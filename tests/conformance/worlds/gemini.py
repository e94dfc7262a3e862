"""Worlds for Gemini: its roots, extensions, settings, and each way to trust a folder or not."""

from tests.conformance.worlds.draft import COMMON_NAMES

ROOTS = (".gemini/skills", ".agents/skills")
TRUST_LEVELS = ("TRUST_FOLDER", "TRUST_FOLDER", "TRUST_PARENT", "DO_NOT_TRUST")


def furnish(draft):
    home = "home"
    if draft.chance(0.15):
        draft.fill_root("home/.agents/skills")
        draft.env["GEMINI_CLI_HOME"] = home = "home/moved"
    roots = [f"{folder}/{root}" for folder in (home, *draft.folders) for root in ROOTS]
    for root in draft.some(roots, 0.6):
        draft.fill_root(root, ("disable-model-invocation: true\n",))
    if draft.chance(0.45):
        _add_extensions(draft, f"{home}/.gemini/extensions")
    for folder in draft.some(draft.folders, 0.3):
        draft.write_json(f"{folder}/.gemini/settings.json", _settings(draft))
    draft.write_json(f"{home}/.gemini/settings.json", _settings(draft))
    draft.trusted = draft.chance(0.3)
    if not draft.trusted and draft.chance(0.85):
        folders = draft.some(draft.folders, 0.6)
        rules = {f"{{top}}/{folder}": draft.pick(*TRUST_LEVELS) for folder in folders}
        draft.write_json(f"{home}/.gemini/trustedFolders.json", rules)


def _settings(draft):
    settings = {"skills": {}}
    if draft.chance(0.45):
        settings["skills"]["disabled"] = draft.some([*COMMON_NAMES, "PDF", "S1", "s3", "s5"], 0.3)
    if draft.chance(0.12):
        settings["skills"]["enabled"] = draft.chance(0.4)
    if draft.chance(0.12):
        settings["security"] = {"folderTrust": {"enabled": False}}
    return settings


def _add_extensions(draft, extensions):
    enablement = {}
    for _ in range(draft.rng.randint(1, 3)):
        name = draft.fresh_name("kit")
        folder = f"{extensions}/{draft.pick(name, draft.fresh_name('folder'))}"
        if draft.chance(0.2):
            record = {"type": "link", "source": f"{{top}}/home/{name}"}
            draft.write_json(f"{folder}/.gemini-extension-install.json", record)
            folder = f"home/{name}"
        whole = {"name": name, "version": "1.0.0"}
        manifest = draft.pick(*[whole] * 6, {"name": name}, whole | {"name": f"{name}_x"}, None)
        if manifest:
            draft.write_json(f"{folder}/gemini-extension.json", manifest)
        draft.fill_root(f"{folder}/skills")
        if draft.chance(0.4):
            places = draft.some(("home", *draft.folders), 0.6)
            rules = [
                f"{draft.pick('!', '!', '')}{{top}}/{at}/{draft.pick('*', '')}" for at in places
            ]
            enablement[name] = {"overrides": rules}
    draft.write_json(f"{extensions}/extension-enablement.json", enablement)
