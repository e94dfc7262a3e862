"""Skills from a checkout or a local folder, and from the plugins that its marketplace names."""

from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath

from skillsight.git import Commit
from skillsight.market.folders import read_source
from skillsight.market.offers import Offer, RemotePlugin, Shelf
from skillsight.market.source_tree import SourceTree
from skillsight_model.hosts.marketplace import MARKETPLACE_FILE
from skillsight_model.hosts.skills_package import plugin_names
from skillsight_model.market.files import CACHES, installable
from skillsight_model.market.marketplace import (
    Marketplace,
    Plugin,
    read_marketplace,
)
from skillsight_model.market.package import Package
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.wording import code


class Repository:
    def __init__(self, source: Source, top: Path, commit: Commit | None = None) -> None:
        self._source, self._tree, self._commit = source, SourceTree(top), commit
        self.start = top / source.path

    def shelf(self, fetch: Callable[[Source], "Repository"]) -> Shelf:
        """`fetch` gets the repository of a plugin that lies elsewhere."""
        marketplace = self._marketplace()
        plugins = {
            folder: plugin.name
            for plugin in reversed(marketplace.plugins)
            if not plugin.source
            for folder in self._tree.plugin_skills(self.start / plugin.folder, plugin.entry)
        }
        usual = dict.fromkeys([*self._tree.usual_skills(self.start), *sorted(plugins)])
        others = [folder for folder in self._tree.other_skills(self.start) if folder not in usual]
        names = plugin_names(self._tree, self.start)
        offers = [self._offer(folder, plugins.get(folder, names.get(folder))) for folder in usual]
        offers += (
            offer._replace(hidden=offer.hidden or bool(usual)) for offer in map(self._offer, others)
        )
        remote = [
            RemotePlugin(
                plugin.name, plugin.description, partial(self._remote, plugin, where, fetch)
            )
            for plugin in marketplace.plugins
            if (where := plugin.source)
        ]
        return Shelf(offers, remote, marketplace.refused)

    def package(self, folder: Path, name: str, plugin: str | None = None) -> Package:
        if not self._tree.holds(folder):
            raise RefusedError(f"Its source has no folder {code(self._path(folder), 200)}.")
        # A cache that was committed is part of the hash. One on this machine alone must not be.
        skipped = frozenset() if self._source.is_git else CACHES
        files, original = read_source(folder, self._tree.top, skipped)
        source = self._source._replace(path=self._path(folder))
        package = Package(name, source, installable(files), original, plugin=plugin)
        if commit := self._commit:
            return package._replace(commit=commit.id, tree=commit.trees.get(source.path))
        return package

    def _marketplace(self) -> Marketplace:
        is_local = not self._source.is_git or self._source.url.startswith("file:")
        try:
            data = self._tree.json(self.start / MARKETPLACE_FILE)
            return Marketplace([], {}) if data is None else read_marketplace(data, is_local)
        except RefusedError as error:
            return Marketplace([], {MARKETPLACE_FILE: str(error)})

    def _remote(
        self, plugin: Plugin, source: Source, fetch: Callable[[Source], "Repository"]
    ) -> list[Offer]:
        other = fetch(source)
        folders = other._tree.plugin_skills(other.start, plugin.entry)
        return [other._offer(folder, plugin.name, self._source) for folder in folders]

    def _offer(
        self, folder: Path, plugin: str | None = None, marketplace: Source | None = None
    ) -> Offer:
        path = self._path(folder)
        own_name = PurePosixPath(path or self._source.url.replace("\\", "/")).name
        name, description, internal = self._tree.describe(folder, own_name.removesuffix(".git"))

        def fetch() -> Package:
            return self.package(folder, name, plugin)._replace(marketplace=marketplace)

        return Offer(name, description, fetch, plugin, internal)

    def _path(self, folder: Path) -> str:
        return "/".join(folder.relative_to(self._tree.top).parts)
