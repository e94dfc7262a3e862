"""Where Claude Code looks for skills and commands, and which settings turn them off."""

from collections.abc import Iterator

from skillsight_model.hosts.claude_code import commands
from skillsight_model.hosts.claude_code.folders import (
    INSTALLS,
    NO_COMMANDS,
    RESERVED_FOLDERS,
    home,
    machine_wide,
    plugin_store,
    plugins_among_skills,
    project_roots,
    subagent_folders,
)
from skillsight_model.hosts.claude_code.listing import has_bundled_skills, listing
from skillsight_model.hosts.claude_code.settings import (
    Settings,
    command_rules,
    denied_skill_tool,
    read_settings,
    switches,
)
from skillsight_model.hosts.claude_code.trust import rule_outside_trust
from skillsight_model.hosts.host import ONE_FOLDER, Gate, Scan, Searched, Setup, Switches
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root, RootKind

_BARE_MODES = ("CLAUDE_CODE_SIMPLE", "CLAUDE_CODE_SAFE_MODE")


def setup(place: Place) -> Setup:
    machine, settings = place.machine, read_settings(place)
    own, of_plugins = list(_own_roots(place)), _plugins(place, settings)
    scans = [*(scan for _, scan in own), *of_plugins.scans]
    if variable := next(filter(machine.flag, _BARE_MODES), None):
        gate = Gate(f"`{variable}` is set, so it loads no skill.", "Unset it.", "disabled")
        scans = [scan._replace(gate=gate) for scan in scans]
    unread = ((str(machine.home / ".claude/skills"), "CLAUDE_CONFIG_DIR"),)
    has_bundled = has_bundled_skills(place, settings.layers)
    return Setup(
        scans=tuple(scans),
        roots=(*(root for root, _ in own), *of_plugins.roots),
        switches=Switches((*switches(settings), *of_plugins.switches)),
        withheld=denied_skill_tool(place, settings),
        builtins=has_bundled,
        unread=unread if home(machine) != machine.home / ".claude" else (),
        findings=(*settings.findings, *of_plugins.findings),
        listing=listing(place, settings.layers),
        commands=commands.ALL if has_bundled else commands.WITHOUT_BUNDLED,
        command_rules=command_rules(settings),
        subagent_folders=tuple(map(str, subagent_folders(place))),
    )


def _plugins(place: Place, settings: Settings) -> Setup:
    among_skills = plugins_among_skills(place)
    has_installs = place.files.exists(plugin_store(place.machine) / INSTALLS)
    if not (among_skills or has_installs or settings.layers.value("enabledPlugins")):
        return Setup(scans=())
    # The plugins' modules stay off the start of `check` and of the server for those who have none.
    from skillsight_model.hosts.claude_code.plugins.setup import plugins_setup

    return plugins_setup(place, settings, among_skills)


def _own_roots(place: Place) -> Iterator[Searched]:
    """The roots that no plugin brings, strongest first."""
    own = home(place.machine)
    managed = machine_wide(place.machine) / ".claude/skills"
    for root in (
        Root(str(managed), Level.CONFIG, "claude-managed", listed=False),
        Root(str(own / "skills"), Level.HOME, "claude-config-dir"),
    ):
        yield root, Scan(root.path, ONE_FOLDER, reserved=RESERVED_FOLDERS)
    for path in project_roots(place, "skills"):
        root, yields = Root(str(path), Level.PROJECT, "claude"), rule_outside_trust(place, path)
        yield root, Scan(root.path, ONE_FOLDER, reserved=RESERVED_FOLDERS, yields=yields)
    for path in (own / "commands", *project_roots(place, "commands")):
        level = Level.HOME if path.parent == own else Level.PROJECT
        root = Root(str(path), level, "commands", RootKind.COMMANDS, listed=False)
        yields = rule_outside_trust(place, path) if level is Level.PROJECT else ""
        yield root, Scan(root.path, reserved=NO_COMMANDS, yields=yields)
