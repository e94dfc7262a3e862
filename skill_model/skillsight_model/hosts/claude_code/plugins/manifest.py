"""A plugin's `plugin.json` and its entry in a marketplace, and what Claude Code accepts in them."""

from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.claude_code.folders import MANIFEST
from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import Table, strings
from skillsight_model.hosts.parsers.shapes import (
    FLAG,
    LIST,
    OBJECT,
    TEXT,
    TEXTS,
    Shape,
    either,
    first_misfit,
    list_of,
    matching,
    with_keys,
)
from skillsight_model.hosts.plugins import Manifest, read_manifest
from skillsight_model.machine import Place
from skillsight_model.wording import code

IN_SKILLS_ROOT = "@skills-dir"
"""How the id ends of a plugin that is a folder among the skills."""
_COMPONENTS = ("commands", "agents", "skills", "hooks", "outputStyles", "themes")


def _paths(pattern: str = r"\./.*", words: str = "a path that starts with `./`") -> Shape:
    path = matching(pattern, words)
    return either(path, list_of(path, "a list of such paths"))


def _map_of(item: Shape, words: str) -> Shape:
    return Shape(words, lambda value: OBJECT.fits(value) and all(map(item.fits, value.values())))


_JSON_PATH = matching(r"\./.*\.json", "a path from `./` to a `.json` file")
_COMMAND = Shape(
    "", lambda value: OBJECT.fits(value) and ("source" in value) != ("content" in value)
)
_SERVER = either(with_keys(command=TEXT), with_keys(type=TEXT))
_MANIFEST_SHAPES = {
    "name": matching("[^ ]+", "text without spaces"),
    "version": TEXT,
    "defaultEnabled": FLAG,
    "dependencies": list_of(either(TEXT, with_keys(name=TEXT)), "a list of plugins"),
    "skills": _paths(r"\.|\./.*"),
    "commands": either(_paths(), _map_of(_COMMAND, "commands with a `source` or a `content`")),
    "commands.*.source": matching(r"\./.*", "a path that starts with `./`"),
    "agents": _paths(r"\./.*\.md", "a path from `./` to a `.md` file"),
    **dict.fromkeys(("outputStyles", "workflows", "themes"), _paths()),
    **dict.fromkeys(("hooks", "lspServers"), either(_JSON_PATH, OBJECT, LIST)),
    "mcpServers": either(
        matching(r"\./.*\.json|.*\.(mcpb|dxt)", _JSON_PATH.words),
        _map_of(_SERVER, "servers with a `command` or a `type`"),
        LIST,
    ),
    "monitors": either(_JSON_PATH, LIST),
    "channels": LIST,
    "settings": OBJECT,
    "userConfig": OBJECT,
    "userConfig.*": with_keys(type=TEXT, title=TEXT, description=TEXT),
}
DESCRIBING_SHAPES = {
    **dict.fromkeys(("description", "homepage", "repository", "license"), TEXT),
    "keywords": TEXTS,
    "author": with_keys(name=TEXT),
}
"""In a manifest, a bad value for one of these costs only that value."""
ENTRY_SHAPES = {
    **_MANIFEST_SHAPES,
    **DESCRIBING_SHAPES,
    "category": TEXT,
    "tags": TEXTS,
    "strict": FLAG,
    "source": either(matching(r"\.|\./.*", "a path that starts with `./`"), OBJECT),
}
_FOLDER_PLUGIN_SHAPES = _MANIFEST_SHAPES | {
    "name": matching(r"[^\s@:/\\]+", "text without spaces, slashes, `@` or `:`")
}


class Plugin(NamedTuple):
    id: str
    """`name@marketplace`, by which settings and dependencies know it."""
    folder: PurePath
    manifest: Manifest | None
    entry: Table
    """What counts of its entry in its marketplace."""
    gate: Gate | None = None
    """Why it is not loaded."""
    boundary: PurePath | None = None
    """The folder that its links may not leave."""
    newer_source: PurePath | None = None
    """For a cached copy, the folder in the marketplace that it was made from."""

    @property
    def fields(self) -> Table:
        """Where there is no manifest, the entry stands in for it."""
        return self.manifest.fields if self.manifest else self.entry

    @property
    def name(self) -> str:
        """What goes before the name of each of its skills."""
        return next(iter(strings(self.fields.get("name"))), self.id.rpartition("@")[0])


def manifest_in(place: Place, folder: PurePath, in_skills_root: bool = False) -> Manifest | None:
    shapes = _FOLDER_PLUGIN_SHAPES if in_skills_root else _MANIFEST_SHAPES
    manifest = read_manifest(place.files, folder / MANIFEST, shapes)
    if manifest and not manifest.fault and "name" not in manifest.fields:
        return manifest._replace(fault="`name` is missing")
    return manifest


def is_bare(source: str) -> bool:
    return not source.startswith(".")


def with_full_source(entry: Table, plugin_root: object) -> Table:
    """A bare source counts from `pluginRoot`. One that starts with `./` does not."""
    source = entry.get("source")
    if isinstance(source, str) and isinstance(plugin_root, str) and is_bare(source):
        return entry | {"source": f"./{plugin_root}/{source}"}
    return entry


def usable_part(entry: Table, plugin_root: object) -> Table:
    """One bad value costs an entry all but its name."""
    entry = with_full_source(entry, plugin_root)
    return {"name": entry["name"]} if first_misfit(entry, ENTRY_SHAPES) else entry


def conflicting_key(plugin: Plugin) -> str | None:
    """A component that an entry with `strict: false` declares beside a manifest."""
    if plugin.manifest and plugin.entry.get("strict") is False:
        return next((key for key in _COMPONENTS if key in plugin.entry), None)
    return None


def rejection(place: Place, plugin: Plugin) -> Gate | None:
    """Why Claude Code takes nothing from a plugin, because of its manifest."""
    if not plugin.manifest:
        return None
    if plugin.manifest.fault:
        return plugin.manifest.gate(place, plugin.id)
    if key := conflicting_key(plugin):
        return Gate(
            f"The plugin {code(plugin.id)} loads nothing: it has a manifest, while its entry in "
            f"the marketplace has `strict: false` and {code(key)}.",
            "Remove `strict: false` from the entry.",
        )
    return None
