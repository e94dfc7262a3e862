"""What Claude Code installs from a marketplace that it fetches with git."""

import re
from pathlib import PurePath

from skillsight_model.hosts.claude_code import HOST
from skillsight_model.hosts.claude_code.folders import MANIFEST, MARKETPLACE
from skillsight_model.hosts.claude_code.plugins.components import components
from skillsight_model.hosts.claude_code.plugins.dependencies import with_unmet_dependencies
from skillsight_model.hosts.claude_code.plugins.manifest import (
    DESCRIBING_SHAPES,
    ENTRY_SHAPES,
    Plugin,
    conflicting_key,
    is_bare,
    manifest_in,
    with_full_source,
)
from skillsight_model.hosts.claude_code.plugins.marketplaces import RESERVED_NAMES
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.manifest_review import Review, entries_of
from skillsight_model.hosts.parsers.json_places import Keys
from skillsight_model.hosts.parsers.settings_files import Table, is_usable, strings, table
from skillsight_model.hosts.parsers.shapes import (
    LIST,
    OBJECT,
    TEXT,
    Shape,
    either,
    first_misfit,
    matching,
    tagged,
    with_keys,
)
from skillsight_model.hosts.plugins import (
    Manifest,
    dead_entry,
    install_clash,
    read_manifest,
    rejected_manifest,
)
from skillsight_model.hosts.publishing import Channel, Parcel, Publisher
from skillsight_model.machine import Place
from skillsight_model.rules import Severity
from skillsight_model.wording import code

_NAME = matching(r"[a-zA-Z0-9][a-zA-Z0-9._-]*", "ASCII letters, digits, `.`, `_` and `-`")
_CATALOG_SHAPES = {
    "name": _NAME,
    "owner": with_keys(name=TEXT),
    "plugins": LIST,
    "metadata": OBJECT,
}
_REMOTE = tagged(
    "source",
    {
        "github": ("repo",),
        "url": ("url",),
        "git-subdir": ("url", "path"),
        "npm": ("package",),
        "archive": ("url",),
        "command": ("command",),
    },
)
_LOCAL = Shape(
    "a path that starts with `./` and has no `..`",
    lambda value: (
        TEXT.fits(value) and bool(re.fullmatch(r"\.|\./(?!(.*/)?\.\.(/|$))[^\\\0]*", value))
    ),
)
_ENTRY_SHAPES = ENTRY_SHAPES | {"name": _NAME, "source": either(_LOCAL, _REMOTE)}
_OWN_NAMES = ("inline", "builtin", "skills-dir")
_IMPERSONATES = re.compile(
    r"(?i)official[\W_]*(anthropic|claude)|(anthropic|claude)[\W_]*official"
    r"|^(anthropic|claude)[\W_]*(marketplace|plugins)"
)
_VARIABLE = "CLAUDE_PLUGIN_ROOT"
_OTHER_PARTS = ("commands", "agents", "hooks", "mcpServers", "lspServers", "outputStyles")
_REFUSES_ALL, _REFUSES = "refuses the whole marketplace", "cannot install this plugin"


def from_marketplace(place: Place, top: PurePath, path: PurePath) -> Channel:
    review = Review(place, HOST)
    catalog = read_manifest(place.files, path, {}) or Manifest(path, {})
    gate = review.rejects(catalog, _REFUSES_ALL) or _refused_catalog(review, catalog)
    plugins: list[Plugin] = []
    elsewhere: list[str] = []
    places: dict[str, Keys] = {}
    for at, written in entries_of(catalog.fields):
        entry = written
        if isinstance(written, dict):
            entry = with_full_source(written, table(catalog.fields, "metadata").get("pluginRoot"))
        refused = review.misfit(path, at, entry, _ENTRY_SHAPES, ("name", "source"), _REFUSES)
        entry, name = table(entry), "".join(strings(table(entry).get("name")))
        if name and places.setdefault(name, at) != at:
            what = f"an earlier entry has the name {code(name)}"
            effect, cure = "installs only that one", "Rename or remove this entry."
            refused = review.report(install_clash, path, (*at, "name"), what, effect, cure)
        if isinstance(source := entry.get("source"), str) and is_usable(source):
            folder = place.machine.resolve(f"./{source}", top)
            written_source = table(written)["source"]
            refused = refused or review.source(path, (*at, "source"), written_source, folder)
            plugin_id = f"{name}@{catalog.fields.get('name')}"
            plugin = Plugin(plugin_id, folder, manifest_in(place, folder), entry, refused, top)
            plugins.append(_reviewed(review, plugin, path, at))
        else:
            elsewhere.append(name)
    plugins = _with_dependencies(review, plugins, elsewhere, path, places)
    _shared_prefixes(review, plugins)
    parcels = [_parcel(place, plugin, path) for plugin in plugins]
    channel = review.marketplace(top, path, [*parcels, *elsewhere], gate)
    return channel._replace(folder_variable=_VARIABLE)


def from_plugin(place: Place, folder: PurePath) -> Channel:
    """A plugin that a marketplace in another repository may list."""
    review, manifest = Review(place, HOST), manifest_in(place, folder)
    name = "".join(strings(manifest.fields.get("name"))) if manifest else ""
    plugin = Plugin(f"{name or folder.name}@", folder, manifest, {}, boundary=folder)
    # Further down it may be the source of a build, which adds the hooks and servers.
    plugin = _reviewed(review, plugin, folder / MANIFEST, (), is_whole=folder == place.start)
    parcel = _parcel(place, plugin, folder / MANIFEST)._replace(command="")
    return review.channel(folder, folder / MANIFEST, [parcel])._replace(folder_variable=_VARIABLE)


def _refused_catalog(review: Review, catalog: Manifest) -> Gate | None:
    path, fields = catalog.path, catalog.fields
    required = ("name", "owner", "plugins")
    if gate := review.misfit(path, (), fields, _CATALOG_SHAPES, required, _REFUSES_ALL):
        return gate
    name = fields["name"]
    if name.lower() in RESERVED_NAMES:
        if "anthropic" in str(fields["owner"]).lower():
            return None
        what = f"the name {code(name)} is reserved for repositories of `github.com/anthropics`"
    elif name in _OWN_NAMES or _IMPERSONATES.search(name):
        what = f"the name {code(name)} could be taken for one of Claude Code's own"
    else:
        return None
    return review.report(rejected_manifest, path, ("name",), what, _REFUSES_ALL, "Choose another.")


def _reviewed(
    review: Review, plugin: Plugin, catalog: PurePath, at: Keys, is_whole: bool = True
) -> Plugin:
    """The plugin with the gate that its manifest sets. Its paths are checked on the way."""
    effect = "loads nothing from this plugin"
    gate = (plugin.manifest and review.rejects(plugin.manifest, effect)) or plugin.gate
    if key := conflicting_key(plugin):
        what = f"the entry has `strict: false` and {code(key)}, while the plugin has a manifest"
        cure = "Remove `strict: false`."
        conflict = review.report(rejected_manifest, catalog, (*at, "strict"), what, effect, cure)
        gate = gate or conflict
    if gate:
        return plugin._replace(gate=gate)
    declarations: list[tuple[PurePath, Keys, Table]] = [(catalog, at, plugin.entry)]
    if plugin.manifest:
        declarations.append((plugin.manifest.path, (), plugin.manifest.fields))
        _ignored_value(review, plugin.manifest)
    for path, keys, fields in declarations:
        review.skill_paths(
            path, (*keys, "skills"), fields.get("skills"), plugin.folder, strict=True
        )
        for part in _OTHER_PARTS if is_whole else ():
            review.other_paths(path, (*keys, part), fields.get(part), plugin.folder)
    return plugin


def _ignored_value(review: Review, manifest: Manifest) -> None:
    if misfit := first_misfit(manifest.fields, DESCRIBING_SHAPES):
        effect = "still loads the plugin, but `claude plugin validate` fails"
        review.report(
            rejected_manifest,
            manifest.path,
            misfit.keys,
            misfit.what,
            effect,
            severity=Severity.WARNING,
        )


def _with_dependencies(
    review: Review,
    plugins: list[Plugin],
    elsewhere: list[str],
    catalog: PurePath,
    places: dict[str, Keys],
) -> list[Plugin]:
    """A plugin from another repository or marketplace is taken to be there."""
    market = plugins[0].id.rpartition("@")[2] if plugins else ""

    def is_elsewhere(needed: str) -> bool:
        name, _, its_market = needed.rpartition("@")
        return its_market != market or name in elsewhere

    judged = with_unmet_dependencies(plugins, is_elsewhere)
    for before, plugin in zip(plugins, judged, strict=True):
        if plugin.gate and not before.gate:
            entry = places[plugin.id.rpartition("@")[0]]
            path, at = (plugin.manifest.path, ()) if plugin.manifest else (catalog, entry)
            what = (
                "the marketplace does not provide all of these `dependencies` in a form that loads"
            )
            cure = "List them, in the versions that are asked for."
            review.report(
                dead_entry, path, (*at, "dependencies"), what, "does not load this plugin", cure
            )
    return judged


def _shared_prefixes(review: Review, plugins: list[Plugin]) -> None:
    """The manifest's name, not the entry's, goes before each skill's."""
    owners: dict[str, Plugin] = {}
    for plugin in plugins:
        owner = plugin if plugin.gate else owners.setdefault(plugin.name, plugin)
        if plugin.manifest and owner.folder != plugin.folder:
            what = f"the plugin in {review.place.quote(owner.folder)} has this name too"
            effect = f"calls the skills of both {code(f'{plugin.name}:…')}"
            cure, severity = "Give each plugin its own name.", Severity.WARNING
            review.report(
                install_clash, plugin.manifest.path, ("name",), what, effect, cure, severity
            )


def _parcel(place: Place, plugin: Plugin, catalog: PurePath) -> Parcel:
    names_skills = "skills" in plugin.entry
    return Parcel(
        plugin.id.rpartition("@")[0],
        plugin.folder,
        plugin.manifest.path if plugin.manifest and not names_skills else catalog,
        tuple(components(place, plugin._replace(gate=None))),
        f"claude plugin install {plugin.id}",
        plugin.gate,
        names_skills or "skills" in plugin.fields,
        not ("workflows" in plugin.fields or place.files.exists(plugin.folder / "workflows")),
    )


PUBLISHER = Publisher(HOST, (MARKETPLACE,), (MANIFEST,), from_marketplace, from_plugin, is_bare)
