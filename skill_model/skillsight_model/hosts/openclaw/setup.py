"""Where OpenClaw looks for skills, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.gates import behind_top_skill
from skillsight_model.hosts.host import Exposure, Gate, Scan, Searched, Setup, Switch
from skillsight_model.hosts.openclaw.listing import limit, listing
from skillsight_model.hosts.openclaw.requirements import Provisions
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.hosts.switches import names_at
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code

_NATIVE_MANIFEST = "openclaw.plugin.json"
_BUNDLE_MANIFESTS = tuple(f".{agent}-plugin/plugin.json" for agent in ("codex", "cursor", "claude"))


def setup(place: Place) -> Setup:
    machine, usual = place.machine, place.machine.home / ".openclaw"
    state = machine.variable_path("OPENCLAW_STATE_DIR") or usual
    path = machine.variable_path("OPENCLAW_CONFIG_PATH") or state / "openclaw.json"
    reader = SettingsFiles(place.files, "OpenClaw does not start with it. Correct it.")
    config = reader.table(path, "JSONC")
    workspace = _workspace(machine, config, state)
    at_home = [
        Root(str(state / "skills"), Level.HOME, "openclaw" if state == usual else "openclaw-state")
    ]
    if state == usual:
        at_home.insert(0, Root(str(machine.home / ".agents/skills"), Level.HOME, "agents"))
    extra = [
        machine.resolve(written, place.start)
        for written in names_at(config, "skills.load.extraDirs")
    ]
    searched = [
        *((root, _confined(place, config, root)) for root in _workspace_roots(place, workspace)),
        *((root, _scan(place, config, root)) for root in at_home),
        *_plugins(place, config, path, state / "extensions"),
        *(
            (root := Root(str(folder), Level.CONFIG, "path"), _confined(place, config, root))
            for folder in reversed(extra)
        ),
    ]
    unread = (machine.home / ".agents/skills", usual / "skills") if state != usual else ()
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=tuple(root for root, _ in searched),
        switches=tuple(_switches(path, config)),
        unread=tuple((str(root), "OPENCLAW_STATE_DIR") for root in unread),
        findings=tuple(reader.findings),
        listing=listing(config, machine, place.quote(path)),
        requirements=Provisions(machine, config),
    )


def _workspace(machine: Machine, config: Table, state: PurePath) -> PurePath:
    """That of its main agent."""
    for setting in ("agents.entries.main.workspace", "agents.defaults.workspace"):
        for written in names_at(config, setting):
            return machine.resolve(written, machine.home)
    return machine.variable_path("OPENCLAW_WORKSPACE_DIR") or state / "workspace"


def _workspace_roots(place: Place, workspace: PurePath) -> Iterator[Root]:
    """A plain `skills` is a root nowhere else. One that is not in this project is the user's."""
    in_project = workspace in place.project()
    level = Level.PROJECT if in_project else Level.CONFIG
    yield Root(str(workspace / "skills"), level, "openclaw-workspace")
    yield Root(str(workspace / ".agents/skills"), level, "openclaw-workspace-agents")


def _scan(place: Place, config: Table, root: Root) -> Scan:
    """Outside a folder that is called `skills`, it looks less deep."""
    path = place.machine.path(root.path)
    return Scan(
        root.path,
        range(7 if path.name == "skills" else 3),
        hidden_folders=False,
        linked_files=False,
        reserved=frozenset({"node_modules"}),
        inside_skills=False,
        max_skills=limit(config, "maxSkillsLoadedPerSource"),
        sieve=behind_top_skill(place, path),
    )


def _confined(place: Place, config: Table, root: Root) -> Scan:
    allowed = names_at(config, "skills.load.allowSymlinkTargets")
    return _scan(place, config, root)._replace(
        confined_to=str(place.files.real(place.machine.path(root.path))),
        link_targets=tuple(
            str(place.files.real(place.machine.resolve(path, place.start))) for path in allowed
        ),
    )


def _switches(path: PurePath, config: Table) -> Iterator[Switch]:
    for setting in ("agents.entries.main.skills", "agents.defaults.skills"):
        if "skills" in table(config, *setting.split(".")[:-1]):
            allowed = "|".join(map(re.escape, names_at(config, setting)))
            others = re.compile(rf"(?s)(?!(?:{allowed})\Z).*")
            yield Switch(str(path), Exposure.OFF, others, setting=setting)
            break
    for name, entry in table(config, "skills", "entries").items():
        if table(entry).get("enabled") is False:
            pattern = re.compile(re.escape(name))
            yield Switch(str(path), Exposure.OFF, pattern, setting=f"skills.entries.{name}.enabled")


def _plugins(
    place: Place, config: Table, path: PurePath, installed: PurePath
) -> Iterator[Searched]:
    """Its own plugins name their folders of skills. Other agents' have `skills` as well."""
    reader = SettingsFiles(place.files)
    for folder_name in place.files.folders(installed):
        folder = installed / folder_name
        native = reader.table(folder / _NATIVE_MANIFEST)
        fields = native or next(
            filter(None, (reader.table(folder / name) for name in _BUNDLE_MANIFESTS)), {}
        )
        name = str(fields.get("id" if native else "name", folder_name)).lower()
        gate = None
        if setting := _turns_off(config, name):
            reason = (
                f"{code(setting, 200)} in {place.quote(path)} keeps the plugin {code(name)} off."
            )
            gate = Gate(reason, "Change that setting.", "disabled")
        written = [*strings(fields.get("skills")), *([] if native else ["skills"])]
        for skills in dict.fromkeys(place.machine.resolve(part, folder) for part in written):
            if skills.is_relative_to(folder):
                root = plugin_root(f"openclaw:{folder_name}", folder, skills)
                yield root, _confined(place, config, root)._replace(gate=gate, bundle=name)


def _turns_off(config: Table, plugin: str) -> str:
    """The setting that does, if any."""
    allowed = names_at(config, "plugins.allow")
    reasons = {
        "plugins.enabled": table(config, "plugins").get("enabled") is False,
        "plugins.deny": plugin in names_at(config, "plugins.deny"),
        f"plugins.entries.{plugin}.enabled": table(config, "plugins", "entries", plugin).get(
            "enabled"
        )
        is False,
        "plugins.allow": bool(allowed) and plugin not in allowed,
    }
    return next((setting for setting, applies in reasons.items() if applies), "")
