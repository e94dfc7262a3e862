"""Places that Claude Code does not search, though a user may well think so."""

from collections.abc import Iterator

from skillsight_model.hosts.claude_code.components import components, search_of
from skillsight_model.hosts.claude_code.manifest import Plugin, manifest_in
from skillsight_model.hosts.claude_code.plugins import plugins
from skillsight_model.hosts.claude_code.settings import read_settings
from skillsight_model.hosts.host import NOWHERE, Gate, Scan, Searched
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Level, Root, RootKind
from skillsight_model.wording import code


def near_misses(place: Place) -> Iterator[Searched]:
    yield from _main_checkout(place)
    for plugin in plugins(place, read_settings(place)):
        root, scan = search_of(place, plugin, plugin.folder, RootKind.SKILLS)
        yield root, scan._replace(depths=NOWHERE)
        yield from _replaced_commands(place, plugin)
        yield from _newer_source(place, plugin)


def _main_checkout(place: Place) -> Iterator[Searched]:
    if not (main := place.main_checkout()):
        return
    for kind in (RootKind.SKILLS, RootKind.COMMANDS):
        own, path = (folder / ".claude" / kind.value for folder in (place.project()[-1], main))
        gate = Gate(
            f"It lies in the main checkout, on which a worktree falls back only if it has no "
            f"{place.quote(own)} of its own.",
            f"Commit it and merge it here, or link it into {place.quote(own)}.",
        )
        root_id = "claude" if kind is RootKind.SKILLS else "commands"
        yield Root(str(path), Level.PROJECT, root_id, kind, False), Scan(str(path), gate=gate)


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
        yield root._replace(id=f"source-of-{root.id}", spare=True), scan
