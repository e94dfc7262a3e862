"""Codex's plugins. It loads those that a setting names, from their newest folder in its cache."""

import re
from collections.abc import Iterator
from functools import cmp_to_key
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.codex.config import (
    MANIFESTS,
    SEARCH,
    Config,
    home,
    turned_off,
    user_file,
)
from skillsight_model.hosts.host import NOWHERE, ONE_FOLDER, Gate, Scan, Searched, Setup
from skillsight_model.hosts.parsers.settings_files import table
from skillsight_model.hosts.parsers.shapes import NULL, OBJECT, TEXT, TEXTS, either
from skillsight_model.hosts.parsers.versions import parse_version
from skillsight_model.hosts.plugins import (
    PORTABLE_MANIFEST,
    PORTABLE_SHAPES,
    Manifest,
    is_portable,
    plugin_root,
    read_manifest,
    rejected_manifest,
)
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Root, Spare
from skillsight_model.text import BOM
from skillsight_model.wording import code

_FROM_ACCOUNT = ("@openai-curated", "@openai-curated-remote")

_SHAPES = {
    "name": TEXT,
    **dict.fromkeys(("version", "description", "apps"), either(TEXT, NULL)),
    **dict.fromkeys(("keywords", "interface.capabilities", "interface.screenshots"), TEXTS),
    "interface": either(OBJECT, NULL),
    **{
        f"interface.{key}": either(TEXT, NULL)
        for key in (
            "displayName",
            "shortDescription",
            "longDescription",
            "developerName",
            "category",
        )
    },
}


class Plugin(NamedTuple):
    id: str
    folder: PurePath
    manifest: Manifest | None
    gate: Gate | None
    older: list[PurePath]
    """The folders of its other versions."""

    @property
    def name(self) -> str:
        """What goes before the name of each of its skills."""
        written = self.manifest.fields.get("name", "") if self.manifest else None
        if not isinstance(written, str):
            return self.id.rpartition("@")[0]
        return written if written.strip() else self.folder.name


def plugins_setup(place: Place, config: Config) -> Setup:
    known = list(_plugins(place, config, list(table(config.layers.value("plugins")))))
    searched = [pair for plugin in known for pair in searched_in(place, plugin)]
    return Setup(
        scans=tuple(scan for _, scan in searched),
        roots=tuple(root for root, _ in searched),
        findings=tuple(
            rejected_manifest(place, plugin.manifest, "Codex")
            for plugin in known
            if plugin.manifest and plugin.manifest.fault
            if plugin.gate and plugin.gate.state != "disabled"
        ),
    )


def all_in_cache(place: Place, config: Config) -> Iterator[Searched]:
    """Every folder of every plugin, whether or not a setting names it."""
    cache, folders = home(place.machine) / "plugins/cache", place.files.folders
    ids = [f"{name}@{market}" for market in folders(cache) for name in folders(cache / market)]
    for plugin in _plugins(place, config, ids):
        yield from searched_in(place, plugin)
        yield from _unsearched(place, plugin)


def _plugins(place: Place, config: Config, ids: list[str]) -> Iterator[Plugin]:
    for plugin_id in ids:
        if not (parts := re.fullmatch(r"([\w-][\w.-]*)@([\w-][\w.-]*)", plugin_id, re.ASCII)):
            continue
        base = home(place.machine) / "plugins/cache" / parts[2] / parts[1]
        if versions := sorted(place.files.folders(base), key=cmp_to_key(_compare_versions)):
            *older, folder = (base / version for version in versions)
            manifest = manifest_in(place, folder)
            yield Plugin(
                plugin_id, folder, manifest, _gate(place, config, plugin_id, manifest), older
            )


def _compare_versions(left: str, right: str) -> int:
    """`local` beats all. Unless both are semantic versions, they are compared as text."""
    first, second = parse_version(left), parse_version(right)
    if first and second:
        return (first > second) - (first < second)
    return 1 if (left == "local", left) > (right == "local", right) else -1


def manifest_in(place: Place, folder: PurePath) -> Manifest | None:
    manifest = read_manifest(place.files, folder / PORTABLE_MANIFEST, PORTABLE_SHAPES)
    if not (manifest and is_portable(manifest, folder)):
        candidates = (read_manifest(place.files, folder / name, _SHAPES) for name in MANIFESTS)
        manifest = next(filter(None, candidates), None)
    elif "name" not in manifest.fields:
        return manifest._replace(fault="`name` is missing")
    if manifest and (place.files.text(manifest.path) or "").startswith(BOM):
        return manifest._replace(fault="a byte-order mark stands before the JSON")
    return manifest


def _gate(place: Place, config: Config, plugin_id: str, manifest: Manifest | None) -> Gate | None:
    subject = f"The plugin {code(plugin_id)}"
    if off := turned_off(place, config, ("features", "plugins"), "no plugin is loaded"):
        return off
    if off := turned_off(place, config, ("plugins", plugin_id, "enabled"), "the plugin is off"):
        return off
    if plugin_id.endswith(_FROM_ACCOUNT):
        return Gate(f"{subject} is loaded only for some ways of signing in.", "", "unknown")
    if plugin_id not in table(config.layers.value("plugins")):
        return _not_configured(place, config, plugin_id)
    if manifest is None:
        cure = f"Give it a {code(MANIFESTS[0])} with a `name`."
        return Gate(f"{subject} loads nothing, as it has no manifest.", cure)
    return manifest.gate(place, plugin_id) if manifest.fault else None


def _not_configured(place: Place, config: Config, plugin_id: str) -> Gate:
    subject, own = f"The plugin {code(plugin_id)} is off", place.quote(user_file(place.machine))
    for path, settings in config.of_project:
        if plugin_id in table(settings, "plugins"):
            reason = (
                f"{subject}. Only {place.quote(path)} names it, and the project is not trusted."
            )
            return Gate(reason, "Start Codex here, and trust the project.", "disabled")
    section = code(f'[plugins."{plugin_id}"]', 200)
    return Gate(f"{subject}, as no setting names it.", f"Add {section} to {own}.", "disabled")


def searched_in(place: Place, plugin: Plugin) -> Iterator[Searched]:
    """Named folders replace `skills/`. A portable plugin has only that, one folder deep."""
    scan = SEARCH._replace(namespace=plugin.name, gate=plugin.gate)
    if plugin.manifest and is_portable(plugin.manifest, plugin.folder):
        folders = [plugin.folder / "skills"]
        scan = scan._replace(depths=ONE_FOLDER, confined_to=str(place.files.real(plugin.folder)))
    else:
        folders = _named_folders(place, plugin) or [plugin.folder / "skills"]
        folders.append(plugin.folder / ".codex-plugin/migrated-command-skills")
    for folder in folders:
        if place.files.exists(folder):
            yield _root(plugin, folder), scan._replace(root=str(folder))


def _root(plugin: Plugin, folder: PurePath) -> Root:
    """Claude Code may have a plugin of the same id, and keys must differ."""
    root = plugin_root(plugin.id, plugin.folder, folder)
    return root._replace(id=f"codex-{root.id}")


def _named_folders(place: Place, plugin: Plugin) -> list[PurePath]:
    """A path is passed over unless it starts with `./` and leads to something in the plugin."""
    named = plugin.manifest.fields.get("skills") if plugin.manifest else None
    texts = [named] if isinstance(named, str) else named if TEXTS.fits(named) else []
    return [
        place.machine.resolve(text, plugin.folder) for text in texts or () if is_usable_path(text)
    ]


def is_usable_path(text: str) -> bool:
    return bool(re.fullmatch(r"\./[^\0]+", text)) and ".." not in text.split("/")


def _unsearched(place: Place, plugin: Plugin) -> Iterator[Searched]:
    """The rest of the plugin's folder, and its other versions."""
    scan = Scan(str(plugin.folder), NOWHERE, namespace=plugin.name)
    yield _root(plugin, plugin.folder)._replace(spare=Spare.LEFT_OVER), scan
    reason = f"Only version {code(plugin.folder.name)} of the plugin {code(plugin.id)} is loaded."
    gate = Gate(reason, f"To go back to this one, remove {place.quote(plugin.folder)}.")
    for folder in plugin.older:
        scan = Scan(str(folder), namespace=plugin.name, gate=gate)
        yield _root(plugin, folder)._replace(spare=Spare.LEFT_OVER), scan
