"""How Hermes's switch is written."""

from skillsight_model.hosts.levers import Reach, Switchboard, SwitchFile, name_list
from skillsight_model.hosts.table import hermes_home
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    file = SwitchFile(hermes_home(place.machine) / "config.yaml", Reach.USER, "YAML")
    return lambda skill: [name_list(file, "skills.disabled", skill.name)]
