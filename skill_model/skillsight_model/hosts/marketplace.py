"""The marketplace that `skillsight install` follows to a source's plugins. It is Claude Code's."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.claude_code.folders import MARKETPLACE
from skillsight_model.hosts.claude_code.plugins.components import skill_folders
from skillsight_model.hosts.claude_code.plugins.manifest import (
    Plugin,
    manifest_in,
    with_full_source,
)
from skillsight_model.hosts.parsers.settings_files import Table, table
from skillsight_model.machine import Place
from skillsight_model.wording import code

MARKETPLACE_FILE = MARKETPLACE
_URL_KEYS = {"github": "repo", "url": "url", "git-subdir": "url"}


class Listed(NamedTuple):
    """One entry, as it is written. None of its paths has been found safe."""

    name: str
    description: str
    fields: Table
    path: str = ""
    """The plugin's folder, in the marketplace or in the other repository."""
    repository: str | None = None
    """A URL or `owner/name`, for a plugin that lies elsewhere."""
    ref: str = ""
    problem: str = ""
    """Why it cannot be fetched with git, as a sentence."""


def listed_plugins(catalog: object) -> Iterator[Listed]:
    """Raises a `ValueError` with a sentence if this is no marketplace."""
    if not isinstance(entries := table(catalog).get("plugins"), list):
        raise ValueError("It has no list of `plugins`.")
    root = table(catalog, "metadata").get("pluginRoot")
    for number, entry in enumerate(entries, 1):
        fields = with_full_source(table(entry), root)
        listed = Listed(
            _text(fields, "name") or f"plugin {number}", _text(fields, "description"), fields
        )
        if isinstance(source := fields.get("source"), str):
            yield listed._replace(path=source)
        else:
            yield _remote(listed, table(source))


def _remote(listed: Listed, source: Table) -> Listed:
    if (kind := _text(source, "source")) == "command":
        return listed._replace(problem="Its source is a `command`, and Skillsight never runs one.")
    if kind not in _URL_KEYS:
        problem = f"Its source is {code(kind or 'missing')}, and not a git repository."
        return listed._replace(problem=problem)
    return listed._replace(
        path=_text(source, "path"),
        repository=_text(source, _URL_KEYS[kind]),
        ref=_text(source, "sha") or _text(source, "ref"),
    )


def _text(fields: Table, key: str) -> str:
    return value if isinstance(value := fields.get(key), str) else ""


def plugin_skill_folders(place: Place, folder: PurePath, entry: Table) -> list[PurePath]:
    """The folders of a plugin that are skills, or hold some."""
    return skill_folders(place, Plugin("", folder, manifest_in(place, folder), entry))
