"""Cline keeps a skill's switch in that skill's front matter, and a plugin's in its settings."""

from collections.abc import Iterator

from skillsight_model.hosts.cline.setup import PLUGINS_OFF, settings_file
from skillsight_model.hosts.host import Exposure
from skillsight_model.hosts.levers import (
    Lever,
    Reach,
    Switchable,
    Switchboard,
    SwitchFile,
    append,
    discard,
    drop,
    field_lever,
    in_turn,
    is_one_of,
    plugin_lever,
)
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    file = SwitchFile(settings_file(place.machine), Reach.USER)

    def levers(skill: Switchable) -> Iterator[Lever]:
        if skill.plugin:
            name, keys = skill.name.partition(":")[0], [PLUGINS_OFF]
            yield plugin_lever(file, name, append(keys, name), discard(keys, is_one_of(name)))
        else:
            lever = field_lever(skill, "disabled", Exposure.OFF)
            cleared = in_turn(lever.clear, drop(["enabled"], when=lambda on: on is False))
            yield lever._replace(clear=cleared, extra=None)

    return levers
