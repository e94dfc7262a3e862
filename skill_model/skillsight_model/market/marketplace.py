"""The plugins of a marketplace, as far as it is safe to follow them to their skills."""

from typing import NamedTuple

from skillsight_model.hosts.marketplace import Listed, listed_plugins
from skillsight_model.hosts.parsers.settings_files import Table
from skillsight_model.market import sources
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.wording import code


class Plugin(NamedTuple):
    name: str
    description: str
    entry: Table
    folder: str = ""
    """The path of a plugin that lies in the marketplace's own folder."""
    source: Source | None = None
    """The repository of a plugin that lies elsewhere."""


class Marketplace(NamedTuple):
    plugins: list[Plugin]
    refused: dict[str, str]


def read_marketplace(data: object, is_local: bool) -> Marketplace:
    """Only a marketplace on this machine may name a repository on it."""
    try:
        entries = list(listed_plugins(data))
    except ValueError as error:
        raise RefusedError(str(error)) from error
    marketplace = Marketplace([], {})
    for listed in entries:
        try:
            marketplace.plugins.append(_plugin(listed, is_local))
        except RefusedError as error:
            marketplace.refused[listed.name] = str(error)
    return marketplace


def _plugin(listed: Listed, is_local: bool) -> Plugin:
    if listed.problem:
        raise RefusedError(listed.problem)
    plugin, path = (
        Plugin(listed.name, listed.description, listed.fields),
        sources.folder_in(listed.path),
    )
    if listed.repository is None:
        return plugin._replace(folder=path)
    source = _repository(listed.repository, is_local)
    return plugin._replace(source=source._replace(ref=listed.ref or None, path=path))


def _repository(url: str, is_local: bool) -> Source:
    on_disk = url.startswith(("file:", "/", "\\", ".", "~")) or url[1:2] == ":"
    if not url or (on_disk and not is_local):
        raise RefusedError(f"{code(url or 'Its source', 200)} is not a remote repository.")
    if not (on_disk or ":" in url):
        return sources.github(url)
    return Source(sources.GITHUB if url.startswith("https://github.com/") else sources.GIT, url)
