"""Where Copilot looks for skills and commands, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.copilot.listing import COMMANDS, listing
from skillsight_model.hosts.copilot.plugins import plugins
from skillsight_model.hosts.copilot.scans import commands_in, skills_in
from skillsight_model.hosts.host import Exactly, Exposure, Gate, Scan, Setup, Switch, Switches
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root, RootKind

_PROJECT_ROOTS = (".github/skills", ".agents/skills", ".claude/skills")
_PROJECT_SETTINGS = (".github/copilot/settings.json", ".github/copilot/settings.local.json")


def setup(place: Place) -> Setup:
    machine = place.machine
    moved = machine.variable_path("COPILOT_HOME")
    own, state = home(machine), read_state(place)
    reader = SettingsFiles(place.files, "Copilot ignores the whole file. Correct it.")
    files = [own / "settings.json", *trusted_settings(place, state)]
    settings = {path: reader.table(path, "JSONC") for path in files}
    mine = settings[files[0]]

    standard = [machine.home / ".copilot/skills", machine.home / ".agents/skills"]
    personal = [own / "skills"] if moved else standard
    added = _added_roots(place, mine)
    commands = _in_projects(place, ".claude/commands")
    by_hand, installed = plugins(place, own, state, list(settings.values()))
    scans = [
        *(skills_in(place, root) for name in _PROJECT_ROOTS for root in _in_projects(place, name)),
        *(scan for root, scan in by_hand if root.kind is RootKind.SKILLS),
        *(skills_in(place, root) for root in personal),
        *(scan for root, scan in installed if root.kind is RootKind.SKILLS),
        *(skills_in(place, root) for root in added),
        *map(commands_in, commands),
        *(scan for root, scan in by_hand + installed if root.kind is RootKind.COMMANDS),
    ]
    return Setup(
        scans=tuple(_without_ignored(place, scans, files[0], mine)),
        roots=(
            Root(str(own / "skills"), Level.HOME, "copilot-home"),
            *(Root(str(root), Level.CONFIG, "path", listed=False) for root in added),
            *(
                Root(str(root), Level.PROJECT, "commands", RootKind.COMMANDS, False)
                for root in commands
            ),
            *(root for root, _ in by_hand + installed),
        ),
        switches=Switches(_switches(settings)),
        unread=tuple((str(root), "COPILOT_HOME") for root in standard if root not in personal),
        listing=listing(machine),
        commands=COMMANDS,
        findings=tuple(reader.findings),
    )


def home(machine: Machine) -> PurePath:
    return machine.variable_path("COPILOT_HOME") or machine.home / ".copilot"


def read_state(place: Place) -> Table:
    """This file also holds the login, so nothing of it is reported."""
    return SettingsFiles(place.files).table(home(place.machine) / "config.json", "JSONC")


def _in_projects(place: Place, name: str) -> list[PurePath]:
    """Nearest first. Outside a repository it climbs up to the home, but not into `~/.claude`."""
    users = place.machine.home
    spared = {users} if name.startswith(".claude") else set()
    if place.start.is_relative_to(users):
        spared.update(users.parents)
    return [folder / name for folder in place.climb() if folder not in spared]


def trusted_settings(place: Place, state: Table) -> list[PurePath]:
    """A project's skills load whether or not it is trusted. Its settings count only if it is."""
    trusted = (place.machine.path(folder) for folder in strings(state.get("trustedFolders")))
    if not any(map(place.machine.in_original(place.start).is_relative_to, trusted)):
        return []
    return [place.project()[-1] / name for name in _PROJECT_SETTINGS]


def key_in(settings: Table, key: str) -> str:
    """A setting's name, unless the file has only the name in snake case that it once had."""
    old = re.sub("([A-Z])", r"_\1", key).lower()
    return old if old in settings and key not in settings else key


def _listed(settings: Table, key: str) -> list[str]:
    return strings(settings.get(key_in(settings, key)))


def _added_roots(place: Place, settings: Table) -> list[PurePath]:
    """They count from the start folder, and `~` means nothing in them."""
    variable = place.machine.env.get("COPILOT_SKILLS_DIRS", "").split(",")
    written = filter(None, (*map(str.strip, variable), *_listed(settings, "skillDirectories")))
    return [place.machine.resolve(str(place.start / path), place.start) for path in written]


def _without_ignored(
    place: Place, scans: list[Scan], file: PurePath, settings: Table
) -> Iterator[Scan]:
    ignored = {
        str(place.machine.path(path)) for path in _listed(settings, "ignoredSkillsLocations")
    }
    for scan in scans:
        if scan.root in ignored:
            reason = f"`ignoredSkillsLocations` in {place.quote(file)} names its root."
            scan = scan._replace(gate=Gate(reason, "Remove the root from that list.", "disabled"))
        yield scan


def _switches(settings: dict[PurePath, Table]) -> Iterator[Switch]:
    for path, values in settings.items():
        for name in _listed(values, "disabledSkills"):
            pattern = Exactly(name)
            yield Switch(str(path), Exposure.OFF, pattern, setting="disabledSkills")
