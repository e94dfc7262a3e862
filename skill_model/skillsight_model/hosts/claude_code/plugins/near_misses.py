"""The skills in and around plugins that Claude Code does not load."""

from collections.abc import Iterator

from skillsight_model.hosts.claude_code.folders import plugins_among_skills
from skillsight_model.hosts.claude_code.plugins.components import components, search_of
from skillsight_model.hosts.claude_code.plugins.gates import plugins
from skillsight_model.hosts.claude_code.plugins.manifest import Plugin, manifest_in
from skillsight_model.hosts.claude_code.plugins.marketplaces import on_offer
from skillsight_model.hosts.claude_code.settings import read_settings
from skillsight_model.hosts.host import NOWHERE, Gate, Searched
from skillsight_model.machine import Place
from skillsight_model.skills.roots import RootKind, Spare
from skillsight_model.wording import code


def around_plugins(place: Place) -> Iterator[Searched]:
    settings = read_settings(place)
    known = plugins(place, settings, plugins_among_skills(place))
    for plugin in on_offer(place, settings, {plugin.id for plugin in known}):
        for root, scan in components(place, plugin):
            yield root._replace(spare=Spare.ON_OFFER), scan
    for plugin in known:
        yield from _replaced_commands(place, plugin)
        yield from _newer_source(place, plugin)
        root, scan = search_of(place, plugin, plugin.folder, RootKind.SKILLS)
        yield root._replace(spare=Spare.LEFT_OVER), scan._replace(depths=NOWHERE)


def _replaced_commands(place: Place, plugin: Plugin) -> Iterator[Searched]:
    if plugin.manifest and "commands" in plugin.manifest.fields:
        gate = Gate(
            f"The manifest of {code(plugin.id)} has `commands`, which takes the place of the "
            "`commands` folder.",
            f"Add `./commands` to it in {place.quote(plugin.manifest.path)}.",
        )
        root, scan = search_of(place, plugin, plugin.folder / "commands", RootKind.COMMANDS)
        yield root, scan._replace(gate=gate)


def _newer_source(place: Place, plugin: Plugin) -> Iterator[Searched]:
    """The marketplace's copy of a plugin, which may have moved on since it was cached."""
    if plugin.newer_source is None:
        return
    manifest = manifest_in(place, plugin.newer_source)
    source = plugin._replace(folder=plugin.newer_source, manifest=manifest, boundary=None)
    cached = plugin.folder.name
    cure = f"Run {code(f'claude plugin update {plugin.id}', 200)}."
    if source.fields.get("version", plugin.entry.get("version")) == cached:
        cure = "Raise the plugin's version and update it, or uninstall and reinstall it."
    gate = Gate(
        f"It is in the marketplace's clone, but Claude Code loads {code(plugin.id)} from its "
        f"cache of version {code(cached)}, which does not have this copy.",
        cure,
    )
    for root, scan in components(place, source._replace(gate=gate)):
        yield root._replace(id=f"source-of-{root.id}", spare=Spare.LEFT_OVER), scan
