"""The plugins in a Claude Code `marketplace.json`, as far as they lead to skills."""

from typing import Any, NamedTuple

from skillsight_model.hosts.parsers.settings_files import strings, table
from skillsight_model.market import sources
from skillsight_model.market.refusal import RefusedError
from skillsight_model.market.sources import Source
from skillsight_model.wording import code

MARKETPLACE_FILE, PLUGIN_FILE = ".claude-plugin/marketplace.json", ".claude-plugin/plugin.json"


class Plugin(NamedTuple):
    name: str
    description: str = ""
    folder: str = ""
    """The path of a plugin that lies in the marketplace's own folder."""
    source: Source | None = None
    """The repository of a plugin that lies elsewhere."""
    skills: tuple[str, ...] = ()
    """The folders in it that are skills, or hold some."""


class Marketplace(NamedTuple):
    plugins: list[Plugin]
    refused: dict[str, str]


def read_marketplace(data: Any, is_local: bool) -> Marketplace:
    """Only a marketplace on this machine may name a repository on it."""
    if not isinstance(data, dict) or not isinstance(data.get("plugins"), list):
        raise RefusedError("It has no list of `plugins`.")
    root = next(iter(strings(table(data, "metadata").get("pluginRoot"))), "")
    marketplace = Marketplace([], {})
    for number, entry in enumerate(data["plugins"], 1):
        fields = entry if isinstance(entry, dict) else {}
        plugin = Plugin(_text(fields, "name") or f"plugin {number}", _text(fields, "description"))
        try:
            if isinstance(source := fields.get("source"), str):
                plugin = plugin._replace(folder=sources.folder_in(f"{root}/{source}"))
            else:
                plugin = plugin._replace(source=_repository(table(fields, "source"), is_local))
            marketplace.plugins.append(plugin._replace(skills=skill_folders(fields)))
        except RefusedError as error:
            marketplace.refused[plugin.name] = str(error)
    return marketplace


def skill_folders(manifest: Any) -> tuple[str, ...]:
    named = manifest.get("skills") if isinstance(manifest, dict) else None
    return tuple(map(sources.folder_in, strings(named)))


def _repository(fields: dict[str, Any], is_local: bool) -> Source:
    kind = _text(fields, "source")
    if kind == "command":
        raise RefusedError("Its source is a `command`, and Skillsight never runs one.")
    if kind not in ("github", "url", "git-subdir"):
        raise RefusedError(f"Its source is {code(kind or 'missing')}, and not a git repository.")
    url = _text(fields, "repo" if kind == "github" else "url")
    on_disk = url.startswith(("file:", "/", "\\", ".", "~")) or url[1:2] == ":"
    if not url or (on_disk and not is_local):
        raise RefusedError(f"{code(url or 'Its source', 200)} is not a remote repository.")
    if on_disk or ":" in url:
        source = Source(
            sources.GITHUB if url.startswith("https://github.com/") else sources.GIT, url
        )
    else:
        source = sources.github(url)
    ref = _text(fields, "sha") or _text(fields, "ref")
    return source._replace(ref=ref or None, path=sources.folder_in(_text(fields, "path")))


def _text(fields: dict[str, Any], key: str) -> str:
    return value if isinstance(value := fields.get(key), str) else ""
