"""Worlds for Pi: its roots, loose files, ignore files, patterns, packages and trust."""

from tests.conformance.worlds.draft import COMMON_NAMES

FIELDS = ("disable-model-invocation: true\n", 'disable-model-invocation: "true"\n')


def furnish(draft):
    own = "home/.pi/agent"
    if draft.chance(0.15):
        draft.fill_root(f"{own}/skills")
        draft.env["PI_CODING_AGENT_DIR"] = own = "home/moved"
    projects = [f"{folder}/{name}" for folder in draft.folders for name in (".pi", ".agents")]
    for folder in draft.some([own, "home/.agents", *projects], 0.55):
        _fill_root(draft, f"{folder}/skills")
    for folder in draft.some(draft.folders, 0.4):
        draft.write_json(f"{folder}/.pi/settings.json", _settings(draft, f"{folder}/.pi"))
    settings = _settings(draft, own)
    draft.trusted = draft.chance(0.5)
    if not draft.trusted:
        settings["defaultProjectTrust"] = draft.pick("always", "ask", "never")
        folders = draft.some(draft.folders, 0.4)
        decisions = {f"{{top}}/{folder}": draft.pick(True, True, False) for folder in folders}
        draft.write_json(f"{own}/trust.json", decisions)
    draft.write_json(f"{own}/settings.json", settings)


def _fill_root(draft, root):
    draft.fill_root(root, FIELDS)
    if root in draft.symlinks:
        return
    if draft.chance(0.25):
        name = draft.name()
        draft.skill(draft.pick(root, f"{root}/loose"), name, file_name=f"{name}.md")
    if draft.chance(0.15):
        ignored = draft.pick(*COMMON_NAMES, "s1*", "group*/")
        draft.files[f"{root}/{draft.pick('.gitignore', '.ignore')}"] = f"{ignored}\n"


def _patterns(draft):
    name = draft.pick(*COMMON_NAMES)
    choices = (f"!{name}", "!s1*", "!*", "!skills/group*/**", f"-skills/{name}", f"+skills/{name}")
    return draft.some(choices, 0.2)


def _settings(draft, folder):
    settings = {"skills": _patterns(draft), "packages": []}
    if draft.chance(0.3):
        shelf = draft.fresh_name("team")
        written, root = draft.pick((f"~/{shelf}", f"home/{shelf}"), (shelf, f"{folder}/{shelf}"))
        _fill_root(draft, root)
        settings["skills"].append(written)
    if draft.chance(0.35):
        name = draft.fresh_name("kit")
        source, package = draft.pick(
            (f"./{name}", f"{folder}/{name}"),
            (f"npm:@team/{name}", f"{folder}/npm/node_modules/@team/{name}"),
            (f"git:example.com/team/{name}@v1", f"{folder}/git/example.com/team/{name}"),
        )
        manifest = {"name": name, "version": "1.0.0"}
        if draft.chance(0.4):
            manifest["pi"] = draft.pick({"skills": ["./more"]}, {"prompts": []})
        draft.write_json(f"{package}/package.json", manifest)
        for root in ("skills", "more"):
            draft.fill_root(f"{package}/{root}")
        filtered = {"source": source, "skills": _patterns(draft)}
        settings["packages"].append(draft.pick(source, source, filtered))
    return settings
