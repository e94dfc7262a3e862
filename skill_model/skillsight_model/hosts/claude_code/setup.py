"""Where Claude Code looks for skills and commands, and which settings turn them off."""

import re
from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.claude_code.plugins import plugin_roots
from skillsight_model.hosts.host import ONE_FOLDER, Exposure, Scan, Setup, Switch
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, table
from skillsight_model.machine import Machine, Place
from skillsight_model.skills.roots import Level, Root, RootKind

_MANAGED = {
    "linux": "/etc/claude-code",
    "macos": "/Library/Application Support/ClaudeCode",
    "windows": r"C:\Program Files\ClaudeCode",
}
_RESERVED = frozenset({"synced", "anthropic-skills"})
_OVERRIDES = {
    "on": Exposure.ON,
    "name-only": Exposure.NAME_ONLY,
    "user-invocable-only": Exposure.HIDDEN,
    "off": Exposure.OFF,
}
_CONTEXT_CHARACTERS = 200_000 * 4


def home(machine: Machine) -> PurePath:
    return machine.variable_path("CLAUDE_CONFIG_DIR") or machine.home / ".claude"


def setup(place: Place) -> Setup:
    machine = place.machine
    managed, own = machine.path(_MANAGED[machine.platform]), home(machine)
    projects = [folder / ".claude" for folder in place.climb() if folder != machine.home]
    reader = SettingsFiles(place.files, "Claude Code ignores the whole file. Correct it.")
    settings = list(_settings(place, reader, managed))
    merged = {key: value for _, found in settings for key, value in found.items()}

    skills = [folder / "skills" for folder in (managed / ".claude", own, *projects)]
    commands = [
        Root(str(folder / "commands"), level, "commands", RootKind.COMMANDS, listed=False)
        for folder, level in ((own, Level.HOME), *((path, Level.PROJECT) for path in projects))
    ]
    enabled = {
        name: value
        for _, found in settings
        for name, value in table(found, "enabledPlugins").items()
    }
    plugins = list(
        plugin_roots(place, own / "plugins", [name for name in enabled if enabled[name]])
    )
    standard = machine.home / ".claude"
    return Setup(
        scans=(
            *(Scan(str(root), ONE_FOLDER, reserved=_RESERVED) for root in skills),
            *(Scan(root.path) for root in commands),
            *(scan for _, scan in plugins),
        ),
        roots=(
            Root(str(skills[0]), Level.CONFIG, "claude-managed", listed=False),
            Root(str(own / "skills"), Level.HOME, "claude-config-dir"),
            *commands,
            *(root for root, _ in plugins),
        ),
        switches=tuple(
            Switch(str(path), _OVERRIDES[value], re.compile(re.escape(name)))
            for path, found in settings
            for name, value in table(found, "skillOverrides").items()
        ),
        unread=((str(standard / "skills"), "CLAUDE_CONFIG_DIR"),) if own != standard else (),
        findings=tuple(reader.findings),
        listing_characters=_listing_characters(machine, merged),
        entry_characters=int(_number(merged.get("skillListingMaxDescChars"), 1536)),
    )


def _settings(
    place: Place, reader: SettingsFiles, managed: PurePath
) -> Iterator[tuple[PurePath, Table]]:
    """Weakest first. Shared settings count in the start folder, local ones at the top too."""
    paths = (
        home(place.machine) / "settings.json",
        place.start / ".claude/settings.json",
        place.project()[-1] / ".claude/settings.local.json",
        place.start / ".claude/settings.local.json",
        managed / "managed-settings.json",
    )
    for path in dict.fromkeys(paths):
        found = reader.table(path)
        overrides = table(found, "skillOverrides")
        if bad := [name for name, value in overrides.items() if str(value) not in _OVERRIDES]:
            what = f"`skillOverrides.{bad[0]}` is none of {', '.join(_OVERRIDES)}"
            reader.report(path, what, max(0, (place.files.text(path) or "").find(f'"{bad[0]}"')))
        else:
            yield path, found


def _listing_characters(machine: Machine, settings: Table) -> int:
    fixed = machine.env.get("SLASH_COMMAND_TOOL_CHAR_BUDGET", "")
    fraction = _number(settings.get("skillListingBudgetFraction"), 0.01)
    return int(fixed) if fixed.isdecimal() else round(_CONTEXT_CHARACTERS * fraction)


def _number(value: object, default: float) -> float:
    return value if isinstance(value, int | float) and 0 < value < 1e9 else default
