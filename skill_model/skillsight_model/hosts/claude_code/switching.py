"""How Claude Code's switches are written: `skillOverrides`, which reaches no plugin's skill."""

from collections.abc import Iterator

from skillsight_model.hosts.claude_code.settings import OVERRIDES, settings_paths
from skillsight_model.hosts.levers import (
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    drop,
    plugin_lever,
    put,
)
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    user, *others = settings_paths(place)
    files = [SwitchFile(user, Reach.USER)] + [
        SwitchFile(path, Reach.LOCAL if path.name == "settings.local.json" else Reach.PROJECT)
        for path in reversed(others)
    ]

    def levers(skill: Switchable) -> Iterator[Lever]:
        for file in files:
            if skill.plugin:
                keys = "enabledPlugins", skill.plugin
                yield plugin_lever(file, skill.plugin, put(keys, False), put(keys, True))
            else:
                keys = "skillOverrides", skill.name
                positions = {exposure: put(keys, word) for word, exposure in OVERRIDES.items()}
                yield Lever(file, positions, drop(keys, when=lambda word: word != "on"))

    return levers
