"""Where Droid looks for skills, and which settings turn them off."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from pathlib import PurePath

from skillsight_model.hosts.droid.listing import COMMANDS, listing
from skillsight_model.hosts.host import ANY_DEPTH, Gate, Scan, Searched, Setup, Switches
from skillsight_model.hosts.parsers.merged_settings import Layers
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings, table, tables
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.hosts.switches import turned_off
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.wording import code

_FOLDERS = (".factory", ".agents", ".agent")
_SCAN = Scan("", ANY_DEPTH[1:], inside_skills=False)


def setup(place: Place) -> Setup:
    machine = place.machine
    home = machine.variable_path("FACTORY_HOME_OVERRIDE") or machine.home
    projects = [folder for folder in place.project() if folder != home]
    reader = SettingsFiles(place.files, "Droid cannot use it. Correct it.")
    layers = Layers(
        (path, reader.table(path, "JSONC"))
        for folder in (home, *reversed(projects))
        for path in (folder / ".factory/settings.json", folder / ".factory/settings.local.json")
    )
    in_project = [root for folder in projects for root in _roots(folder, Level.PROJECT)]
    in_home = _roots(home, Level.HOME, "" if home == machine.home else "factory-home-")
    searched = [
        *in_project,
        *_plugins(place, layers, home, "project"),
        *in_home,
        *_plugins(place, layers, home, "user"),
    ]
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=tuple(root for root, _ in searched),
        switches=Switches(
            switch
            for path, settings in layers.files
            for switch in turned_off(path, settings, "disabledSkills", re.IGNORECASE)
        ),
        unread=tuple(
            (str(machine.home / name / "skills"), "FACTORY_HOME_OVERRIDE")
            for name in (_FOLDERS if home != machine.home else ())
        ),
        findings=tuple(reader.findings),
        listing=listing(layers.value("compactionTokenLimit")),
        commands=COMMANDS,
    )


def _roots(folder: PurePath, level: Level, prefix: str = "") -> Sequence[Searched]:
    roots = (Root(str(folder / name / "skills"), level, prefix + name[1:]) for name in _FOLDERS)
    return [(root, _SCAN._replace(root=root.path)) for root in roots]


def _plugins(place: Place, layers: Layers, home: PurePath, scope: str) -> Iterator[Searched]:
    for plugin_id, is_on in table(layers.value("enabledPlugins")).items():
        origin, gate = layers.origin("enabledPlugins", plugin_id), None
        if (origin.parent == home / ".factory") != (scope == "user"):
            continue
        if not is_on:
            reason = f"{place.quote(origin)} turns the plugin {code(plugin_id)} off."
            gate = Gate(reason, "Set it to true under `enabledPlugins` there.", "disabled")
        for folder in _installed(place, home / ".factory/plugins", plugin_id, scope)[:1]:
            root = plugin_root(f"droid:{plugin_id}", folder, folder / "skills")
            yield root, _SCAN._replace(root=root.path, gate=gate, bundle=plugin_id)


def _installed(place: Place, plugins: PurePath, plugin_id: str, scope: str) -> list[PurePath]:
    """Each install has a record of its own. Older releases kept them all in one file."""
    reader = SettingsFiles(place.files)
    words = "-".join(re.findall("[a-z0-9]+", f"{plugin_id}-{scope}".lower()))[:40]
    digest = sha256(f"{plugin_id}\0{scope}".encode(errors="replace")).hexdigest()[:12]
    records = [
        table(reader.table(plugins / f"installed_plugins/{words}-{digest}.json"), "entry"),
        *tables(table(reader.table(plugins / "installed_plugins.json"), "plugins").get(plugin_id)),
    ]
    return [
        place.machine.resolve(path, plugins)
        for record in records
        if record.get("scope") == scope
        for path in strings(record.get("installPath"))
    ]
