"""What plugins add to Claude Code's setup."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.findings import Finding
from skillsight_model.hosts.claude_code.folders import (
    home,
    project_roots,
)
from skillsight_model.hosts.claude_code.plugins.components import components
from skillsight_model.hosts.claude_code.plugins.gates import plugins, setting_of
from skillsight_model.hosts.claude_code.plugins.manifest import IN_SKILLS_ROOT, Plugin
from skillsight_model.hosts.claude_code.settings import (
    Settings,
)
from skillsight_model.hosts.host import Exposure, Setup, Switch, Switches
from skillsight_model.hosts.parsers.settings_files import idle_setting, table
from skillsight_model.hosts.plugins import rejected_manifest
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.wording import code


def plugins_setup(place: Place, settings: Settings, among_skills: list[PurePath]) -> Setup:
    known = plugins(place, settings, among_skills)
    # Plugins may share a folder, and then one that is loaded decides.
    in_order = sorted(known, key=lambda plugin: bool(plugin.gate))
    searched = [pair for plugin in in_order for pair in components(place, plugin)]
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=tuple(root for root, _ in searched),
        switches=Switches(_top_skills_turned_off(place, settings, known)),
        findings=(
            *_rejected_manifests(place, settings, known),
            *_overrides_of_plugins(place, settings, known),
        ),
    )


def _top_skills_turned_off(
    place: Place, settings: Settings, known: list[Plugin]
) -> Iterator[Switch]:
    """The SKILL.md at the top of a plugin among the skills is plain, yet goes off with it."""
    roots = (home(place.machine) / "skills", place.start / ".claude/skills")
    for plugin in known:
        if plugin.folder.parent in roots and setting_of(settings, plugin) is False:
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
