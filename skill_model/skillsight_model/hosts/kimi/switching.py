"""Kimi Code has no switch for a skill, only one for a whole plugin."""

from collections.abc import Iterator

from skillsight_model.hosts.levers import (
    Change,
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    plugin_lever,
)
from skillsight_model.hosts.parsers.settings_files import Table, tables
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    own = place.machine.variable_path("KIMI_CODE_HOME") or place.machine.home / ".kimi-code"
    file = SwitchFile(own / "plugins/installed.json", Reach.USER)

    def levers(skill: Switchable) -> Iterator[Lever]:
        if name := skill.plugin.removeprefix("kimi:"):
            yield plugin_lever(file, name, _enabled(name, False), _enabled(name, True))

    return levers


def _enabled(name: str, is_on: bool) -> Change:
    def change(values: Table) -> None:
        for plugin in tables(values.get("plugins")):
            if str(plugin.get("id")) == name:
                plugin["enabled"] = is_on

    return change
