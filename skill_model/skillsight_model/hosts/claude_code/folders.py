"""Where Claude Code keeps its own files."""

from pathlib import PurePath

from skillsight_model.hosts.parsers.settings_files import SettingsFiles, table
from skillsight_model.machine import Machine, Place

RESERVED_FOLDERS = frozenset({"synced", "anthropic-skills"})
"""Folders in a root of skills that it keeps for itself."""
NO_COMMANDS = frozenset({"node_modules"})
"""Folders in a root of commands that it does not enter."""
_MACHINE_WIDE = {
    "linux": "/etc/claude-code",
    "macos": "/Library/Application Support/ClaudeCode",
    "windows": r"C:\Program Files\ClaudeCode",
}


def home(machine: Machine) -> PurePath:
    return machine.variable_path("CLAUDE_CONFIG_DIR") or machine.home / ".claude"


def machine_wide(machine: Machine) -> PurePath:
    return machine.path(_MACHINE_WIDE[machine.platform])


def plugin_store(machine: Machine) -> PurePath:
    return machine.variable_path("CLAUDE_CODE_PLUGIN_CACHE_DIR") or home(machine) / "plugins"


def project_key(place: Place) -> PurePath:
    """The folder by which it knows a project. A worktree goes by its main checkout."""
    return place.main_checkout() or place.project()[-1]


def project_roots(place: Place, kind: str) -> list[PurePath]:
    """The project's `skills`, `commands` or `agents`, nearest first.

    A worktree that has no such folder at its top falls back on that of the main checkout.
    """
    folders = [folder for folder in place.climb() if folder != place.machine.home]
    main = place.main_checkout()
    if main and not place.files.exists(place.project()[-1] / ".claude" / kind):
        folders.append(main)
    return [folder / ".claude" / kind for folder in folders]


def is_trusted(place: Place) -> bool:
    """Whether its trust dialog was accepted for this very project. A parent's does not count."""
    folder = place.machine.variable_path("CLAUDE_CONFIG_DIR") or place.machine.home
    state = SettingsFiles(place.files).table(folder / ".claude.json")
    project = table(state, "projects", project_key(place).as_posix())
    return project.get("hasTrustDialogAccepted") is True
