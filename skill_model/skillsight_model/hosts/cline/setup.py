"""Where Cline looks for skills. Of a repository it reads the top folder only."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.host import ONE_FOLDER, Gate, Scan, Searched, Setup
from skillsight_model.hosts.listing import Entry, Listing
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table
from skillsight_model.hosts.plugins import Manifest, plugin_root
from skillsight_model.hosts.switches import names_at
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code

PLUGINS_OFF = "disabledAgentPlugins"
_PROJECT_FOLDERS = (".agents", ".claude", ".cline", ".clinerules")
_PLUGIN_SCHEMA = "https://agent-plugins.org/schemas/1.0.0/plugin.schema.json"
_PLUGIN_NAME = r"(?!.*(?:--|\.\.))[a-z0-9](?:[a-z0-9.-]{0,62}[a-z0-9])?"


def setup(place: Place) -> Setup:
    machine, top = place.machine, place.project()[-1]
    usual = machine.home / ".cline"
    own = machine.variable_path("CLINE_DIR") or usual
    folders = (machine.home / ".agents", own, *(top / name for name in _PROJECT_FOLDERS))
    plugins = list(_plugins(place))
    moved = [Root(str(own / "skills"), Level.HOME, "cline-dir")] if own != usual else []
    return Setup(
        scans=(
            *(Scan(str(folder / "skills"), range(2)) for folder in folders),
            *(scan for _, scan in plugins),
        ),
        roots=(*moved, *(root for root, _ in plugins)),
        unread=((str(usual / "skills"), "CLINE_DIR"),) if moved else (),
        listing=Listing(descriptions=False, line=_line),
    )


def _line(entry: Entry, description: str) -> str:
    return f"{entry.name},"


def settings_file(machine: Machine) -> PurePath:
    own = machine.variable_path("CLINE_DIR") or machine.home / ".cline"
    data = machine.variable_path("CLINE_DATA_DIR") or own / "data"
    return data / "settings/global-settings.json"


def _plugins(place: Place) -> Iterator[Searched]:
    reader, installed = SettingsFiles(place.files), place.machine.home / ".agents/plugins"
    switch_file = settings_file(place.machine)
    for folder_name in place.files.folders(installed, holding="plugin.json"):
        folder = installed / folder_name
        fields = reader.table(folder / "plugin.json")
        name, gate = str(fields.get("name", folder_name)), None
        if fault := _manifest_fault(fields):
            gate = Manifest(folder / "plugin.json", fields, fault).gate(place, name)
        elif name in names_at(reader.table(switch_file), PLUGINS_OFF):
            reason = f"{place.quote(switch_file)} turns the plugin {code(name)} off."
            gate = Gate(reason, f"Take it out of `{PLUGINS_OFF}` there.", "disabled")
        root = plugin_root(f"cline:{folder_name}", folder, folder / "skills")
        real = str(place.files.real(folder))
        yield root, Scan(root.path, ONE_FOLDER, namespace=name, gate=gate, confined_to=real)


def _manifest_fault(fields: Table) -> str:
    if fields.get("$schema") != _PLUGIN_SCHEMA:
        return f"`$schema` is not `{_PLUGIN_SCHEMA}`"
    if not re.fullmatch(_PLUGIN_NAME, str(fields.get("name", ""))):
        return "`name` is not lower-case letters and digits with single hyphens or dots"
    return ""
