"""OpenClaw's plugins: its own, and those that were made for other agents."""

from collections.abc import Iterator
from pathlib import PurePath

from skillsight_model.hosts.host import Gate
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, Table, strings, table
from skillsight_model.hosts.plugins import plugin_root
from skillsight_model.hosts.switches import names_at
from skillsight_model.machine import Place
from skillsight_model.skills.roots import Root
from skillsight_model.wording import code

_FOREIGN_MANIFESTS = tuple(f".{name}-plugin/plugin.json" for name in ("codex", "cursor", "claude"))


def plugin_roots(
    place: Place, config: Table, config_file: PurePath, installed: PurePath
) -> Iterator[tuple[Root, str, Gate | None]]:
    """Each root, with the id of its plugin and what keeps that off."""
    for folder_name in place.files.folders(installed):
        folder, gate = installed / folder_name, None
        name, written = _manifest(place, folder)
        if setting := _turns_off(config, name):
            where = f"{code(setting, 200)} in {place.quote(config_file)}"
            gate = Gate(f"{where} keeps the plugin {code(name)} off.", "Change it.", "disabled")
        for path in dict.fromkeys(place.machine.resolve(part, folder) for part in written):
            if path.is_relative_to(folder):
                yield plugin_root(f"openclaw:{folder_name}", folder, path), name, gate


def _manifest(place: Place, folder: PurePath) -> tuple[str, list[str]]:
    """A plugin's id and its folders of skills. Only another agent's has `skills` unasked."""
    reader = SettingsFiles(place.files)
    if native := reader.table(folder / "openclaw.plugin.json"):
        return str(native.get("id", folder.name)).lower(), strings(native.get("skills"))
    fields = next(filter(None, (reader.table(folder / name) for name in _FOREIGN_MANIFESTS)), {})
    return str(fields.get("name", folder.name)).lower(), [*strings(fields.get("skills")), "skills"]


def _turns_off(config: Table, plugin: str) -> str:
    """The setting that does, if any."""
    plugins, allowed = table(config, "plugins"), names_at(config, "plugins.allow")
    entry = table(plugins, "entries", plugin)
    reasons = {
        "plugins.enabled": plugins.get("enabled") is False,
        "plugins.deny": plugin in names_at(config, "plugins.deny"),
        f"plugins.entries.{plugin}.enabled": entry.get("enabled") is False,
        "plugins.allow": bool(allowed) and plugin not in allowed,
    }
    return next((setting for setting, applies in reasons.items() if applies), "")
