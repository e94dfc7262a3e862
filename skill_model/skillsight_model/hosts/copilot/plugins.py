"""Copilot's plugins: those that it has copied, and those of a marketplace in a local folder."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.copilot.scans import commands_in, skills_in
from skillsight_model.hosts.host import Gate, Searched
from skillsight_model.hosts.parsers.settings_files import (
    Table,
    strings,
    table,
    tables,
)
from skillsight_model.hosts.plugins import Manifest, is_portable, plugin_root, read_manifest
from skillsight_model.machine import Place
from skillsight_model.skills.roots import SKILL_FILE, RootKind
from skillsight_model.wording import code

_MANIFEST_FOLDERS = (".plugin", ".", ".github/plugin", ".claude-plugin")
MANIFESTS, MARKETPLACES = (
    tuple(f"{folder}/{name}".removeprefix("./") for folder in _MANIFEST_FOLDERS)
    for name in ("plugin.json", "marketplace.json")
)


def plugins(
    place: Place, own: PurePath, state: Table, settings: list[Table]
) -> tuple[list[Searched], list[Searched]]:
    """The roots of the plugins that are recorded by hand, and those of the installed ones.

    A record without a marketplace or a source counts like `--plugin-dir`: it is always on, and
    stronger than the user's own skills.
    """
    enabled = {
        key: on for values in settings for key, on in table(values, "enabledPlugins").items()
    }
    by_hand: list[Searched] = []
    installed: list[Searched] = []
    folders = dict(_in_local_marketplaces(place, settings[0], enabled))
    for record in tables(state.get("installedPlugins")):
        name, market = (_text(record, key) for key in ("name", "marketplace"))
        default = own / "installed-plugins" / (market or "_direct") / name
        folder = place.machine.resolve(_text(record, "cache_path") or str(default), own)
        if market:
            folders.setdefault(f"{name}@{market}", folder)
        elif "source" in record:
            installed += _roots(place, name, folder, record.get("enabled") is not False)
        else:
            by_hand += _roots(place, name, folder, is_on=True)
    for plugin_id, folder in folders.items():
        installed += _roots(place, plugin_id, folder, enabled.get(plugin_id) is True)
    return by_hand, installed


def _text(values: Table, key: str) -> str:
    return next(iter(strings(values.get(key))), "")


def _first_of(place: Place, folder: PurePath, names: tuple[str, ...]) -> Manifest | None:
    """A broken one has no fields, and so is as good as none."""
    path = next(filter(place.files.exists, (folder / name for name in names)), None)
    return read_manifest(place.files, path, {}) if path else None


def manifest_in(place: Place, folder: PurePath) -> Manifest | None:
    return _first_of(place, folder, MANIFESTS)


def plugin_root_of(catalog: Table) -> str:
    return _text(table(catalog, "metadata"), "pluginRoot")


def source_folder(place: Place, top: PurePath, catalog: Table, source: str) -> PurePath:
    """`pluginRoot` goes before every source, also one that starts with `./`."""
    return place.machine.resolve(source, place.machine.resolve(plugin_root_of(catalog), top))


def _in_local_marketplaces(
    place: Place, settings: Table, enabled: Table
) -> Iterator[tuple[str, PurePath]]:
    for market, entry in table(settings, "extraKnownMarketplaces").items():
        source = table(entry, "source")
        if source.get("source") != "directory":
            continue
        top = place.machine.resolve(_text(source, "path"), place.start)
        catalog = _first_of(place, top, MARKETPLACES)
        for plugin in tables(catalog and catalog.fields.get("plugins")):
            plugin_id = f"{_text(plugin, 'name')}@{market}"
            if catalog and plugin_id in enabled and (path := _text(plugin, "source")):
                yield plugin_id, source_folder(place, top, catalog.fields, path)


def _roots(place: Place, plugin_id: str, folder: PurePath, is_on: bool) -> Iterator[Searched]:
    gate = None
    if not is_on:
        cure = f"Run {code(f'copilot plugin enable {plugin_id}', 200)}."
        gate = Gate(f"The plugin {code(plugin_id)} is not enabled.", cure, "disabled")
    return searched_in(place, plugin_id, folder, gate)


def searched_in(
    place: Place, plugin_id: str, folder: PurePath, gate: Gate | None
) -> Iterator[Searched]:
    """Paths in the manifest replace `skills` and `commands`. A portable one can name none."""
    manifest = manifest_in(place, folder)
    fields = manifest.fields if manifest and not is_portable(manifest, folder) else {}
    is_one_skill = place.files.is_file(folder / SKILL_FILE)
    skills = "." if is_one_skill and not place.files.exists(folder / "skills") else "skills"
    for kind, default in ((RootKind.SKILLS, skills), (RootKind.COMMANDS, "commands")):
        named = fields.get(kind.value)
        for written in strings(named if isinstance(named, str | list) else default):
            path = place.machine.resolve(written, folder)
            scan = commands_in(path)
            if kind is RootKind.SKILLS:
                scan = skills_in(place, path)._replace(bundle=plugin_id.partition("@")[0])
            root = plugin_root(f"copilot:{plugin_id}", folder, path, kind)
            yield root, scan._replace(gate=gate)
