"""What Codex installs from a marketplace. Its copy of a plugin has no symbolic links."""

import re
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.codex import HOST
from skillsight_model.hosts.codex.config import MANIFESTS
from skillsight_model.hosts.codex.plugins import Plugin, is_usable_path, manifest_in, searched_in
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.manifest_review import Review, entries_of, paths_at
from skillsight_model.hosts.parsers.json_places import Keys
from skillsight_model.hosts.parsers.settings_files import Table, strings, table
from skillsight_model.hosts.parsers.shapes import (
    LIST,
    NULL,
    OBJECT,
    TEXT,
    either,
    matching,
    one_of,
)
from skillsight_model.hosts.plugins import (
    PORTABLE_MANIFEST,
    Manifest,
    dead_entry,
    install_clash,
    is_portable,
    read_manifest,
    rejected_manifest,
)
from skillsight_model.hosts.publishing import Channel, Parcel, Publisher, reader_of
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Location
from skillsight_model.wording import code

_MARKETPLACES = (".agents/plugins/marketplace.json", ".claude-plugin/marketplace.json")
_CATALOG_SHAPES = {
    "name": matching(r"[a-zA-Z0-9_-]+", "ASCII letters, digits, `_` and `-`"),
    "plugins": LIST,
}
_ENTRY_SHAPES = {
    "name": TEXT,
    "category": either(TEXT, NULL),
    "policy": OBJECT,
    "policy.installation": one_of("AVAILABLE", "INSTALLED_BY_DEFAULT", "NOT_AVAILABLE"),
    "policy.authentication": one_of("ON_INSTALL", "ON_USE"),
}
_NAME = {
    "name": matching(r"[a-zA-Z0-9_-][a-zA-Z0-9._-]*", "ASCII letters, digits, `.`, `_` and `-`")
}
_VERSION = {
    "version": either(matching(r"\s*[a-zA-Z0-9.+_-]+\s*", "ASCII letters, digits and `.+_-`"), NULL)
}
_REFUSES_ALL, _REFUSES = "refuses the whole marketplace", "cannot install this plugin"


class _WithoutLinks(NamedTuple):
    """Stops the skills that a plugin reaches through a link."""

    folder: str
    real_folder: str

    def gate_for(self, location: Location) -> Gate | None:
        if location.real == self.real_folder + location.path.removeprefix(self.folder):
            return None
        reason = "The plugin reaches it through a symbolic link, and Codex copies no links."
        return Gate(reason, "Put the folder itself there.")


def from_marketplace(place: Place, top: PurePath, path: PurePath) -> Channel:
    review = Review(place, HOST)
    catalog = read_manifest(place.files, path, {}) or Manifest(path, {})
    gate = (
        review.rejects(catalog, _REFUSES_ALL)
        or review.rejects_mark(path, _REFUSES_ALL)
        or review.misfit(
            path, (), catalog.fields, _CATALOG_SHAPES, ("name", "plugins"), _REFUSES_ALL
        )
    )
    offers: dict[str, Parcel | str] = {}
    for at, entry in entries_of(catalog.fields):
        if bad := review.misfit(path, at, entry, _ENTRY_SHAPES, ("name", "source"), _REFUSES_ALL):
            gate = gate or bad
        elif (name := table(entry)["name"]) in offers:
            what, cure = (
                f"an earlier entry has the name {code(name)}",
                "Rename or remove this entry.",
            )
            review.report(install_clash, path, (*at, "name"), what, "installs only that one", cure)
        elif offer := _offer(review, top, catalog, at, table(entry)):
            offers[name] = offer
    return review.marketplace(top, path, list(offers.values()), gate)._replace(copies_links=False)


def from_plugin(place: Place, folder: PurePath) -> Channel:
    """A plugin that a marketplace in another repository may list."""
    review, path = Review(place, HOST), folder / MANIFESTS[0]
    if not (manifest := manifest_in(place, folder)):
        return Channel(HOST, folder, path, ())
    name = "".join(strings(manifest.fields.get("name"))) or folder.name
    parcel = _parcel(review, name, folder, manifest, ())
    return review.channel(folder, manifest.path, [parcel])._replace(copies_links=False)


def _offer(
    review: Review, top: PurePath, catalog: Manifest, at: Keys, entry: Table
) -> Parcel | str | None:
    """A plugin in this repository, or the name of one that lies elsewhere."""
    place, path, name = review.place, catalog.path, str(entry["name"])
    source, keys = entry["source"], (*at, "source")
    if table(source).get("source") == "local":
        source, keys = source.get("path"), (*keys, "path")
    if isinstance(source, dict):
        return name
    if not (isinstance(source, str) and (source in (".", "./") or is_usable_path(source))):
        what = "the source must be a path that starts with `./` and has no `..`"
        review.report(rejected_manifest, path, keys, what, "leaves this plugin out")
        return None
    folder = place.machine.resolve(source, top)
    gate = review.misfit(path, at, entry, _NAME, (), _REFUSES) or review.source(
        path, keys, source, folder
    )
    manifest = manifest_in(place, folder)
    if not (gate or manifest or entry.keys() - {"name", "source", "policy"}):
        what, cure = f"{code(source, 200)} has no manifest", f"Add {code(MANIFESTS[0])} there."
        gate = review.report(dead_entry, path, keys, what, _REFUSES, cure)
    # An entry that says more than where the plugin is stands in for a missing manifest.
    stand_in = Manifest(path, {key: entry[key] for key in ("name", "skills") if key in entry})
    parcel = _parcel(review, name, folder, manifest or stand_in, () if manifest else at)
    command = f"codex plugin add {name}@{catalog.fields.get('name')}"
    return parcel._replace(command=command, gate=gate or parcel.gate or _withheld(entry))


def _withheld(entry: Table) -> Gate | None:
    policy = table(entry, "policy")
    products = policy.get("products")
    is_for_others = isinstance(products, list) and "codex" not in map(str.lower, strings(products))
    if policy.get("installation") == "NOT_AVAILABLE" or is_for_others:
        return Gate("The entry's `policy` keeps Codex from installing the plugin.", "", "disabled")
    return None


def _parcel(review: Review, name: str, folder: PurePath, manifest: Manifest, at: Keys) -> Parcel:
    place, path, fields = review.place, manifest.path, manifest.fields
    gate = review.rejects(manifest, _REFUSES) or review.misfit(
        path, at, fields, _VERSION, (), _REFUSES
    )
    written = "".join(strings(fields.get("name")))
    if not gate and written.strip() and written != name:
        what = f"the marketplace calls this plugin {code(name)}"
        cure = "Use one name in both files."
        gate = review.report(rejected_manifest, path, ("name",), what, _REFUSES, cure, rewrite=name)
    names_skills = "skills" in fields and not is_portable(manifest, folder)
    if names_skills and not gate:
        _skill_paths(review, path, (*at, "skills"), fields["skills"], folder)
    # Without a name it goes by its folder in the cache, which is named for the version.
    version = "".join(strings(fields.get("version"))) or "local"
    named = manifest._replace(fields=fields | {"name": (written.strip() and written) or version})
    sieve = _WithoutLinks(str(folder), str(place.files.real(folder)))
    searched = tuple(
        (root, scan._replace(sieve=sieve, linked_files=True, confined_to=""))
        for root, scan in searched_in(place, Plugin(f"{name}@", folder, named, None, []))
    )
    return Parcel(name, folder, path, searched, gate=gate, names_skills=names_skills)


def _skill_paths(review: Review, path: PurePath, at: Keys, named: object, base: PurePath) -> None:
    for keys, written in paths_at(at, named):
        if is_usable_path(written):
            review.skill_paths(path, keys, written, base)
        elif not re.fullmatch(r"(\./)?skills/?", written):  # It then falls back on just that.
            what = f"{code(written, 200)} is not a path from `./` to a folder inside the plugin"
            review.report(dead_entry, path, keys, what, "passes over it")


def _is_meant(place: Place, path: PurePath) -> bool:
    """A bare `plugin.json` is Codex's only with the schema of Agent Plugins."""
    if reader_of(str(path)):
        return True
    manifest = read_manifest(place.files, path, {})
    return bool(manifest and is_portable(manifest, path.parent))


PUBLISHER = Publisher(
    HOST,
    _MARKETPLACES,
    (*MANIFESTS, PORTABLE_MANIFEST),
    from_marketplace,
    from_plugin,
    is_meant=_is_meant,
)
