"""How OpenClaw's switch is written. A list of the only skills to load may stand beside it."""

from collections.abc import Iterator

from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import (
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    append,
    drop,
    put,
)
from skillsight_model.hosts.openclaw.setup import allow_list, config_file
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    file = SwitchFile(config_file(place.machine), Reach.USER, "JSONC")
    allowed = allow_list(SettingsFiles(place.files).table(file.path, file.syntax))

    def levers(skill: Switchable) -> Iterator[Lever]:
        keys = "skills", "entries", skill.name, "enabled"
        yield Lever(file, {Exposure.OFF: put(keys, False)}, drop(keys, when=lambda on: on is False))
        if allowed:
            yield Lever(file, {Exposure.ON: append(allowed.split("."), skill.name)})

    return levers
