"""Where Gemini looks for skills, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.gemini.extensions import extensions
from skillsight_model.hosts.gemini.trust import trust_gate
from skillsight_model.hosts.host import Exposure, Scan, Setup, Switch, Switches
from skillsight_model.hosts.listing import Commands, Listing, built_in, by_name, xml_entry
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root
from skillsight_model.text import BOM

_ROOTS = (".agents/skills", ".gemini/skills")
SCAN = Scan("", range(2), hidden_folders=False, reserved=frozenset({"node_modules"}))
MACHINE_WIDE = {
    "linux": "/etc/gemini-cli",
    "macos": "/Library/Application Support/GeminiCli",
    "windows": r"C:\ProgramData\gemini-cli",
}
_LISTING = Listing(
    builtins=(built_in("skill-creator", 230), built_in("antigravity-support", 273)),
    arrange=by_name,
    line=xml_entry,
)
_COMMANDS = """
    about agents auth bug chat clear commands compress copy corgi directory docs editor footer help
    hooks init mcp memory model permissions plan policies privacy quit resume rewind settings
    setup-github shortcuts skills stats tasks terminal-setup theme tools vim
"""


def setup(place: Place) -> Setup:
    machine = place.machine
    home = machine.variable_path("GEMINI_CLI_HOME") or machine.home
    reader = SettingsFiles(place.files, "Gemini does not start with it. Correct it.")
    defaults, overrides = machine_wide_files(machine)
    paths = [defaults, home / ".gemini/settings.json", overrides]
    settings = {path: reader.table(path, "JSON with comments") for path in paths}
    distrust = trust_gate(place, reader, home, list(settings.values()))
    if not distrust and place.start != home:
        paths.insert(-1, project := place.start / ".gemini/settings.json")
        settings[project] = reader.table(project, "JSON with comments")
    for path in paths:
        if (place.files.text(path) or "").startswith(BOM):
            reader.report(path, "the file starts with a byte order mark")

    in_project = [] if place.start == home else [place.start / root for root in _ROOTS]
    extended = list(extensions(place, home / ".gemini/extensions", SCAN))
    moved = () if home == machine.home else _ROOTS
    return Setup(
        scans=(
            *(SCAN._replace(root=str(root), gate=distrust) for root in in_project),
            *(SCAN._replace(root=str(home / root)) for root in _ROOTS),
            *(scan for _, scan in extended),
        ),
        roots=(
            *(Root(str(home / root), Level.HOME, _moved_id(root)) for root in moved),
            *(root for root, _ in extended),
        ),
        switches=Switches(_switches([(path, settings[path]) for path in paths])),
        unread=tuple((str(machine.home / root), "GEMINI_CLI_HOME") for root in moved),
        listing=_LISTING,
        commands=Commands(kept=frozenset(_COMMANDS.split())),
        findings=tuple(reader.findings),
    )


def _moved_id(root: str) -> str:
    return f"gemini-home-{root.partition('/')[0].lstrip('.')}"


def machine_wide_files(machine: Machine) -> tuple[PurePath, PurePath]:
    """The settings that are weaker than all others, and those that are stronger."""
    overrides = machine.variable_path("GEMINI_CLI_SYSTEM_SETTINGS_PATH")
    overrides = overrides or machine.path(MACHINE_WIDE[machine.platform]) / "settings.json"
    defaults = machine.variable_path("GEMINI_CLI_SYSTEM_DEFAULTS_PATH")
    return defaults or overrides.parent / "system-defaults.json", overrides


def _switches(settings: list[tuple[PurePath, Table]]) -> Iterator[Switch]:
    """The lists of disabled names add up. For `skills.enabled` the strongest file counts."""
    all_off = None
    for path, values in settings:
        skills = table(values, "skills")
        for name in strings(skills.get("disabled")):
            pattern = re.compile(re.escape(name), re.IGNORECASE)
            yield Switch(str(path), Exposure.OFF, pattern, setting="skills.disabled")
        if "enabled" in skills:
            all_off = path if skills["enabled"] is False else None
    if all_off:
        yield Switch(str(all_off), Exposure.OFF, re.compile("(?s).*"), setting="skills.enabled")
