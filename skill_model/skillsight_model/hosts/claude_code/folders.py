"""Where Claude Code keeps its own files."""

from pathlib import PurePath

from skillsight_model.machine import Machine, Place

MANIFEST = ".claude-plugin/plugin.json"
MARKETPLACE = ".claude-plugin/marketplace.json"
INSTALLS = "installed_plugins.json"
RESERVED_FOLDERS = frozenset({"synced", "anthropic-skills"})
"""Folders in a root of skills that it keeps for itself."""
NO_COMMANDS = frozenset({"node_modules"})
"""Folders in a root of commands that it does not enter."""
_SUBAGENT_LEVELS = 3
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


def subagent_folders(place: Place) -> list[PurePath]:
    """The project's `agents`, and the folders in those down to a depth that no link can prolong."""
    found: list[PurePath] = []
    level = list(filter(place.files.exists, project_roots(place, "agents")))
    for _ in range(_SUBAGENT_LEVELS):
        found += level
        level = [folder / name for folder in level for name in place.files.folders(folder)]
    return found


def plugins_among_skills(place: Place) -> list[PurePath]:
    """The folders in its roots of skills that are plugins, strongest first."""
    return [
        root / name
        for root in (home(place.machine) / "skills", *project_roots(place, "skills"))
        for name in place.files.folders(root, holding=MANIFEST)
        if not name.startswith(".") and name.lower() not in RESERVED_FOLDERS
    ]


def state_files(machine: Machine) -> tuple[PurePath, ...]:
    """Where it notes trust and usage, beside tokens and keys. A file of the older name wins."""
    folder = machine.variable_path("CLAUDE_CONFIG_DIR") or machine.home
    return home(machine) / ".config.json", folder / ".claude.json"
