"""Where OpenClaw looks for skills, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.gates import behind_top_skill
from skillsight_model.hosts.host import Exactly, Exposure, Scan, Setup, Switch, Switches
from skillsight_model.hosts.openclaw.listing import limit, listing
from skillsight_model.hosts.openclaw.plugins import plugin_roots
from skillsight_model.hosts.openclaw.requirements import Provisions
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, table
from skillsight_model.hosts.switches import names_at
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root


def setup(place: Place) -> Setup:
    machine, usual = place.machine, place.machine.home / ".openclaw"
    state, path = _state_folder(machine), config_file(machine)
    reader = SettingsFiles(place.files, "OpenClaw does not start with it. Correct it.")
    config = reader.table(path, "JSONC")
    workspace = _workspace(machine, config, state)
    extra = [
        Root(str(machine.resolve(written, place.start)), Level.CONFIG, "path")
        for written in reversed(names_at(config, "skills.load.extraDirs"))
    ]
    searched = [
        *((root, _confined(place, config, root)) for root in _workspace_roots(place, workspace)),
        *((root, _scan(place, config, root)) for root in _home_roots(machine, state)),
        *(
            (root, _confined(place, config, root)._replace(gate=gate, bundle=name))
            for root, name, gate in plugin_roots(place, config, path, state / "extensions")
        ),
        *((root, _confined(place, config, root)) for root in extra),
    ]
    unread = (machine.home / ".agents/skills", usual / "skills") if state != usual else ()
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=tuple(root for root, _ in searched),
        switches=Switches(_switches(path, config)),
        unread=tuple((str(root), "OPENCLAW_STATE_DIR") for root in unread),
        findings=tuple(reader.findings),
        listing=listing(config, machine, place.quote(path)),
        requirements=Provisions(machine, config),
    )


def _state_folder(machine: Machine) -> PurePath:
    return machine.variable_path("OPENCLAW_STATE_DIR") or machine.home / ".openclaw"


def config_file(machine: Machine) -> PurePath:
    return machine.variable_path("OPENCLAW_CONFIG_PATH") or _state_folder(machine) / "openclaw.json"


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


def _home_roots(machine: Machine, state: PurePath) -> Iterator[Root]:
    """Once its own folder is moved, it no longer reads the shared root."""
    if state == machine.home / ".openclaw":
        yield Root(str(machine.home / ".agents/skills"), Level.HOME, "agents")
        yield Root(str(state / "skills"), Level.HOME, "openclaw")
    else:
        yield Root(str(state / "skills"), Level.HOME, "openclaw-state")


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


def allow_list(config: Table) -> str:
    """The setting that names the only skills to load. Empty if there is none."""
    settings = "agents.entries.main.skills", "agents.defaults.skills"
    return next((at for at in settings if "skills" in table(config, *at.split(".")[:-1])), "")


def _switches(path: PurePath, config: Table) -> Iterator[Switch]:
    if setting := allow_list(config):
        allowed = "|".join(map(re.escape, names_at(config, setting)))
        others = re.compile(rf"(?s)(?!(?:{allowed})\Z).*")
        yield Switch(str(path), Exposure.OFF, others, setting=setting)
    for name, entry in table(config, "skills", "entries").items():
        if table(entry).get("enabled") is False:
            pattern = Exactly(name)
            yield Switch(str(path), Exposure.OFF, pattern, setting=f"skills.entries.{name}.enabled")
