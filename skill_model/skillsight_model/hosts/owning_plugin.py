"""The plugin that a skill belongs to by where it lies, whether or not that is installed."""

from pathlib import PurePath

from skillsight_model.hosts import RESIDENT_HOSTS
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, strings
from skillsight_model.machine import Files

MANIFESTS = tuple(dict.fromkeys(name for host in RESIDENT_HOSTS for name in host.manifests))


def plugin_name(files: Files, folder: PurePath) -> str | None:
    """The name of the plugin that a folder is. None if it has no manifest, or a broken one."""
    for path in (folder / name for name in MANIFESTS):
        if files.exists(path):
            reader = SettingsFiles(files)
            names = strings(reader.table(path).get("name"))
            return None if reader.findings else next(filter(None, names), folder.name)
    return None
