"""How Gemini's switch is written."""

from skillsight_model.hosts.levers import Reach, Switchboard, SwitchFile, name_list
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    home = place.machine.variable_path("GEMINI_CLI_HOME") or place.machine.home
    files = [
        SwitchFile(folder / ".gemini/settings.json", reach, "JSON with comments")
        for folder, reach in {place.start: Reach.PROJECT, home: Reach.USER}.items()
    ]
    return lambda skill: (name_list(at, "skills.disabled", skill.name, str.lower) for at in files)
