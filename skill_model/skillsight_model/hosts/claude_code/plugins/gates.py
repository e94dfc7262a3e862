"""All of Claude Code's plugins in one place, each with the gate at which it stops, if any."""

from pathlib import PurePath

from skillsight_model.hosts.claude_code.folders import home, project_key
from skillsight_model.hosts.claude_code.plugins.dependencies import with_unmet_dependencies
from skillsight_model.hosts.claude_code.plugins.manifest import (
    IN_SKILLS_ROOT,
    Plugin,
    manifest_in,
    rejection,
)
from skillsight_model.hosts.claude_code.plugins.marketplaces import marketplace_plugins
from skillsight_model.hosts.claude_code.settings import Settings
from skillsight_model.hosts.claude_code.trust import state_file, trusted_among
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.machine import Place
from skillsight_model.wording import code


def plugins(place: Place, settings: Settings, among_skills: list[PurePath]) -> list[Plugin]:
    """Strongest first."""
    judged: list[Plugin] = []
    owners: dict[str, Plugin] = {}
    for plugin in marketplace_plugins(place, settings):
        unusable = plugin.gate or rejection(place, plugin)
        judged.append(plugin._replace(gate=_turned_off(place, settings, plugin) or unusable))
        if not unusable and setting_of(settings, plugin) is not None:
            owners.setdefault(plugin.name, plugin)
    for plugin in (_in_skills_root(place, folder) for folder in among_skills):
        unusable = rejection(place, plugin) or _out_of_reach(place, plugin)
        if not unusable and (owner := owners.setdefault(plugin.name, plugin)) is not plugin:
            unusable = Gate(
                f"The plugin in {place.quote(owner.folder)} has taken the name "
                f"{code(plugin.name)}, so this plugin is not loaded.",
                "Give this one another `name` in its manifest.",
            )
        judged.append(plugin._replace(gate=unusable or _turned_off(place, settings, plugin)))
    return with_unmet_dependencies(judged)


def setting_of(settings: Settings, plugin: Plugin) -> object:
    return settings.layers.value("enabledPlugins", plugin.id)


def _in_skills_root(place: Place, folder: PurePath) -> Plugin:
    manifest = manifest_in(place, folder, in_skills_root=True)
    name = manifest.fields["name"] if manifest and not manifest.fault else folder.name
    plugin_id = f"{name}{IN_SKILLS_ROOT}"
    return Plugin(plugin_id, folder, manifest, {}, boundary=_boundary(place, folder))


def _boundary(place: Place, folder: PurePath) -> PurePath | None:
    """The user's own plugins may link anywhere, and a project's within the project."""
    if folder.parents[1] == home(place.machine):
        return None
    return place.start if place.files.real(folder).is_relative_to(place.start) else folder


def _out_of_reach(place: Place, plugin: Plugin) -> Gate | None:
    """A project's own plugins count only in the start folder, and only with the user's trust."""
    holder = plugin.folder.parents[1]
    if holder == home(place.machine):
        return None
    if holder.parent != place.start:
        return Gate(
            f"It is in the plugin {code(plugin.id)}, and a project's plugins are loaded from the "
            "start folder only.",
            f"Start Claude Code in {place.quote(holder.parent)}.",
            "disabled",
        )
    return _untrusted(place, plugin)


def _untrusted(place: Place, plugin: Plugin) -> Gate | None:
    """The trust dialog must have been accepted for this very project, not for a parent."""
    if trusted_among(place, project_key(place)):
        return None
    path = state_file(place)
    reason = f"It is in the plugin {code(plugin.id)}, which is loaded once this project is trusted."
    if path and place.files.text(path) is None:
        return Gate(f"{reason} Skillsight cannot read {place.quote(path)} to tell.", "", "unknown")
    return Gate(reason, "Start Claude Code here, and accept its trust dialog.", "disabled")


def _turned_off(place: Place, settings: Settings, plugin: Plugin) -> Gate | None:
    """A plugin among the skills is on by default. One from a marketplace needs a setting."""
    setting, subject = setting_of(settings, plugin), f"The plugin {code(plugin.id)}"
    by_default = plugin.id.endswith(IN_SKILLS_ROOT) and plugin.fields.get("defaultEnabled", True)
    if setting is True or (setting is None and by_default):
        return None
    if setting is not None:
        file = place.quote(settings.layers.origin("enabledPlugins", plugin.id))
        cure = "Set it to true under `enabledPlugins` there."
        return Gate(f"{subject} is turned off in {file}.", cure, "disabled")
    for path, values, why in settings.ignored:
        if table(values, "enabledPlugins").get(plugin.id):
            reason = f"{subject} is off. Only {place.quote(path)} turns it on, and {why}."
            return Gate(reason, "Turn it on in a file that counts here.", "disabled")
    cure = f"Run {code(f'claude plugin enable {plugin.id}', 200)}."
    return Gate(
        f"{subject} is off, as no settings file that counts here turns it on.", cure, "disabled"
    )
