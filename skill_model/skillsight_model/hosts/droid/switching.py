"""How Droid's switch is written."""

from skillsight_model.hosts.levers import Reach, Switchboard, SwitchFile, name_list
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    home = place.machine.variable_path("FACTORY_HOME_OVERRIDE") or place.machine.home
    files = [
        SwitchFile(folder / ".factory" / name, Reach.USER if folder == home else reach, "JSONC")
        for folder in dict.fromkeys((home, *reversed(place.project())))
        for name, reach in (("settings.json", Reach.PROJECT), ("settings.local.json", Reach.LOCAL))
    ]
    return lambda skill: (name_list(at, "disabledSkills", skill.name, str.lower) for at in files)
