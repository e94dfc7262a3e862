"""What Copilot installs. It is strict about a marketplace, and lenient with a plugin's manifest."""

from pathlib import PurePath

from skillsight_model.hosts.copilot import HOST
from skillsight_model.hosts.copilot.plugins import (
    MANIFESTS,
    MARKETPLACES,
    manifest_in,
    plugin_root_of,
    searched_in,
    source_folder,
)
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.manifest_review import Review, entries_of, paths_at
from skillsight_model.hosts.parsers.json_places import Keys
from skillsight_model.hosts.parsers.settings_files import Table, strings, table
from skillsight_model.hosts.parsers.shapes import (
    FLAG,
    LIST,
    TEXT,
    TEXTS,
    either,
    matching,
    tagged,
    with_keys,
)
from skillsight_model.hosts.plugins import (
    PORTABLE_MANIFEST,
    PORTABLE_SHAPES,
    Manifest,
    dead_entry,
    install_clash,
    is_portable,
    read_manifest,
    rejected_manifest,
)
from skillsight_model.hosts.publishing import Channel, Parcel, Publisher, from_top, reader_of
from skillsight_model.machine import Place
from skillsight_model.rules import Severity
from skillsight_model.wording import code

_NAME = matching(r"[a-zA-Z0-9.-]+", "ASCII letters, digits, `.` and `-`")
_CATALOG_SHAPES = {"name": _NAME, "owner": with_keys(name=TEXT), "plugins": LIST}
_REMOTE = tagged("source", {"github": ("repo",), "url": ("url",), "git-subdir": ("url", "path")})
_ENTRY_SHAPES = {
    "name": _NAME,
    "source": either(matching(r"[^\0]*", "a path"), _REMOTE),
    **dict.fromkeys(
        ("description", "version", "category", "homepage", "repository", "license"), TEXT
    ),
    **dict.fromkeys(("keywords", "tags"), TEXTS),
    **dict.fromkeys(("skills", "commands"), either(TEXT, TEXTS)),
    "author": with_keys(name=TEXT),
    "strict": FLAG,
}
_REFUSES_ALL, _REFUSES = "refuses the whole marketplace", "cannot install this plugin"


def from_marketplace(place: Place, top: PurePath, path: PurePath) -> Channel:
    review = Review(place, HOST)
    catalog = read_manifest(place.files, path, {}) or Manifest(path, {})
    required = ("name", "owner", "plugins")
    gate = (
        review.rejects(catalog, _REFUSES_ALL)
        or review.rejects_mark(path, _REFUSES_ALL)
        or review.misfit(path, (), catalog.fields, _CATALOG_SHAPES, required, _REFUSES_ALL)
    )
    offers: dict[str, Parcel | str] = {}
    for at, entry in entries_of(catalog.fields):
        bad = review.misfit(path, at, entry, _ENTRY_SHAPES, ("name", "source"), _REFUSES_ALL)
        if not bad and (name := table(entry)["name"]) in offers:
            what, cure = (
                f"an earlier entry has the name {code(name)}",
                "Rename or remove this entry.",
            )
            bad = review.report(install_clash, path, (*at, "name"), what, _REFUSES_ALL, cure)
        if not bad:
            offers[name] = _offer(review, top, catalog, at, table(entry))
        gate = gate or bad
    channel = review.marketplace(top, path, list(offers.values()), gate)
    return channel._replace(needs_whole_links=True)


def from_plugin(place: Place, folder: PurePath) -> Channel:
    review = Review(place, HOST)
    manifest = manifest_in(place, folder) or Manifest(folder / MANIFESTS[0], {})
    name = "".join(strings(manifest.fields.get("name"))) or folder.name
    parcel = _parcel(review, name, folder, manifest, review.rejects(manifest, _REFUSES))
    return review.channel(folder, manifest.path, [parcel])._replace(needs_whole_links=True)


def _offer(
    review: Review, top: PurePath, catalog: Manifest, at: Keys, entry: Table
) -> Parcel | str:
    """A plugin in this repository, or the name of one that lies elsewhere."""
    place, path, name, source = review.place, catalog.path, str(entry["name"]), entry["source"]
    if not isinstance(source, str):
        return name
    folder, keys = source_folder(place, top, catalog.fields, source), (*at, "source")
    if folder.is_relative_to(top):
        # The folder that it seeks is named, since `pluginRoot` may have come before the source.
        sought = from_top(folder, top) if plugin_root_of(catalog.fields) else source
        gate = review.source(path, keys, sought, folder)
    else:
        what = f"{code(source, 200)} leaves the marketplace's folder"
        gate = review.report(dead_entry, path, keys, what, _REFUSES)
    for keys, written in paths_at((*at, "skills"), entry.get("skills")):
        if not place.machine.resolve(written, folder).is_relative_to(folder):
            what, cure = f"{code(written, 200)} leaves the plugin's folder", "Remove the path."
            gate = gate or review.report(dead_entry, path, keys, what, _REFUSES, cure)
    manifest = manifest_in(place, folder) or Manifest(path, {})
    if manifest.fault:
        effect, severity = "ignores this manifest", Severity.WARNING
        review.report(
            rejected_manifest, manifest.path, (), manifest.fault, effect, severity=severity
        )
    command = f"copilot plugin install {name}@{catalog.fields.get('name')}"
    return _parcel(review, name, folder, manifest, gate)._replace(command=command)


def _parcel(
    review: Review, name: str, folder: PurePath, manifest: Manifest, gate: Gate | None
) -> Parcel:
    path, fields = manifest.path, manifest.fields
    if is_portable(manifest, folder):
        shapes, effect = {"name": PORTABLE_SHAPES["name"]}, "loads nothing from this plugin"
        gate = gate or review.misfit(path, (), fields, shapes, ("name",), effect)
    elif not gate:
        review.skill_paths(path, ("skills",), fields.get("skills"), folder)
    searched = tuple(searched_in(review.place, name, folder, None))
    return Parcel(name, folder, path, searched, gate=gate, names_skills="skills" in fields)


def _is_meant(place: Place, path: PurePath) -> bool:
    """Many programs have a bare `plugin.json` or `marketplace.json`."""
    if reader_of(str(path)):
        return True
    manifest, folder = read_manifest(place.files, path, {}) or Manifest(path, {}), path.parent
    if path.name != PORTABLE_MANIFEST:
        return manifest.fields.keys() >= {"owner", "plugins"}
    has_skills = "skills" in manifest.fields or place.files.exists(folder / "skills")
    return is_portable(manifest, folder) or (has_skills and folder == place.start)


PUBLISHER = Publisher(
    HOST, MARKETPLACES, MANIFESTS, from_marketplace, from_plugin, lambda source: True, _is_meant
)
