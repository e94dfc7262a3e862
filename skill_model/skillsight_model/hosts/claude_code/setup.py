"""Where Claude Code looks for skills and commands, and which settings turn them off."""

from collections.abc import Iterator

from skillsight_model.findings import Finding
from skillsight_model.hosts.claude_code import commands
from skillsight_model.hosts.claude_code.components import components
from skillsight_model.hosts.claude_code.folders import (
    NO_COMMANDS,
    RESERVED_FOLDERS,
    home,
    machine_wide,
    project_roots,
)
from skillsight_model.hosts.claude_code.listing import has_bundled_skills, listing
from skillsight_model.hosts.claude_code.manifest import IN_SKILLS_ROOT, Plugin
from skillsight_model.hosts.claude_code.plugins import plugins, setting_of
from skillsight_model.hosts.claude_code.settings import (
    Settings,
    denied_skill_tool,
    read_settings,
    switches,
)
from skillsight_model.hosts.host import ONE_FOLDER, Exposure, Gate, Scan, Searched, Setup, Switch
from skillsight_model.hosts.parsers.settings_files import idle_setting, table
from skillsight_model.hosts.plugins import rejected_manifest
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, Level, Root, RootKind
from skillsight_model.wording import code

_BARE_MODES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def setup(place: Place) -> Setup:
    machine, settings = place.machine, read_settings(place)
    known = plugins(place, settings)
    searched = [
        *_own_roots(place),
        *(pair for plugin in known for pair in components(place, plugin)),
    ]
    scans = [scan for _, scan in searched]
    if variable := next(filter(machine.flag, _BARE_MODES), None):
        gate = Gate(f"`{variable}` is set, so it loads no skill.", "Unset it.", "disabled")
        scans = [scan._replace(gate=gate) for scan in scans]
    standard, has_bundled = machine.home / ".claude", has_bundled_skills(place, settings.layers)
    return Setup(
        scans=tuple(scans),
        roots=tuple(root for root, _ in searched),
        switches=(*switches(settings), *_top_skills_turned_off(settings, known)),
        withheld=denied_skill_tool(place, settings),
        builtins=has_bundled,
        unread=((str(standard / "skills"), "CLAUDE_CONFIG_DIR"),)
        if home(machine) != standard
        else (),
        findings=(
            *settings.findings,
            *_rejected_manifests(place, settings, known),
            *_overrides_of_plugins(place, settings, known),
        ),
        listing=listing(place, settings.layers),
        commands=commands.ALL if has_bundled else commands.WITHOUT_BUNDLED,
    )


def _own_roots(place: Place) -> Iterator[Searched]:
    """The roots that no plugin brings, strongest first."""
    own = home(place.machine)
    managed = machine_wide(place.machine) / ".claude/skills"
    for root in (
        Root(str(managed), Level.CONFIG, "claude-managed", listed=False),
        Root(str(own / "skills"), Level.HOME, "claude-config-dir"),
        *(Root(str(path), Level.PROJECT, "claude") for path in project_roots(place, "skills")),
    ):
        yield root, Scan(root.path, ONE_FOLDER, reserved=RESERVED_FOLDERS)
    for path in (own / "commands", *project_roots(place, "commands")):
        level = Level.HOME if path.parent == own else Level.PROJECT
        root = Root(str(path), level, "commands", RootKind.COMMANDS, listed=False)
        yield root, Scan(root.path, reserved=NO_COMMANDS)


def _top_skills_turned_off(settings: Settings, known: list[Plugin]) -> Iterator[Switch]:
    """The SKILL.md at the top of a plugin among the skills is plain, yet goes off with it."""
    for plugin in known:
        if plugin.id.endswith(IN_SKILLS_ROOT) and setting_of(settings, plugin) is False:
            file = settings.layers.origin("enabledPlugins", plugin.id)
            yield Switch(str(file), Exposure.OFF, path=str(plugin.folder / SKILL_FILE))


def _rejected_manifests(place: Place, settings: Settings, known: list[Plugin]) -> Iterator[Finding]:
    for plugin in known:
        wanted = plugin.id.endswith(IN_SKILLS_ROOT) or setting_of(settings, plugin)
        if wanted and plugin.manifest and plugin.manifest.fault:
            yield rejected_manifest(place, plugin.manifest, "Claude Code")


def _overrides_of_plugins(
    place: Place, settings: Settings, known: list[Plugin]
) -> Iterator[Finding]:
    """A name with a plugin's prefix is aimed at that plugin, unless a command has such a name."""
    by_name = {plugin.name: plugin for plugin in known}
    folders = (home(place.machine) / "commands", *project_roots(place, "commands"))
    for path, values in settings.layers.files:
        for name in table(values, "skillOverrides"):
            prefix, colon, _ = name.partition(":")
            plugin = by_name.get(prefix) if colon else None
            if plugin and not any(place.files.exists(folder / prefix) for folder in folders):
                message = (
                    f"The override of {code(name)} has no effect, as Claude Code applies "
                    f"`skillOverrides` to no plugin's skill. Remove it, or turn off "
                    f"{code(plugin.id)} under `enabledPlugins`."
                )
                yield idle_setting(place.files, path, ("skillOverrides", name), message)
