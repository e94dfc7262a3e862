"""Which values of a manifest are paths, and from which folder each counts."""

from pathlib import PurePath
from typing import NamedTuple

from skillsight_model.hosts.parsers.json_places import Keys, values
from skillsight_model.hosts.publishing import publisher_of, reader_of
from skillsight_model.machine import Machine

_SUFFIXES = {
    "skills": (),
    **dict.fromkeys(("commands", "agents", "outputStyles"), (".md",)),
    **dict.fromkeys(("hooks", "mcpServers", "lspServers", "apps"), (".json",)),
}


class PathValue(NamedTuple):
    base: PurePath
    suffixes: tuple[str, ...] = ()
    """Those of the files that it may name. It may always name a folder."""


def path_value(
    machine: Machine, file: PurePath, folder: PurePath, text: str, keys: Keys, typed: str
) -> PathValue | None:
    """`folder` is that of the marketplace or plugin whose manifest `file` is."""
    texts = {at: span.of(text).strip('"') for at, span in values(text)}
    root = texts.get(("metadata", "pluginRoot"), "")
    publisher = publisher_of(reader_of(str(file)) or "copilot")

    def source_base(source: str) -> PurePath:
        return machine.resolve(f"./{root * publisher.uses_plugin_root(source)}", folder)

    match keys:
        case ("metadata", "pluginRoot"):
            return PathValue(folder)
        case ("plugins", int(), "source"):
            return PathValue(source_base(typed or "./"))
        case ("plugins", int(index), "source", "path"):
            is_local = texts.get(("plugins", index, "source", "source")) == "local"
            return PathValue(folder) if is_local else None
        case ("plugins", int(index), str(key)) | ("plugins", int(index), str(key), int()):
            source = texts.get(("plugins", index, "source"), "{")
            if key in _SUFFIXES and source != "{":
                return PathValue(
                    machine.resolve(f"./{source}", source_base(source)), _SUFFIXES[key]
                )
        case (str(key),) | (str(key), int()) if key in _SUFFIXES and file.name == "plugin.json":
            return PathValue(folder, _SUFFIXES[key])
    return None
