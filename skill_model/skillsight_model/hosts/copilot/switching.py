"""How Copilot's switch is written. A project's settings count only once it is trusted."""

from skillsight_model.hosts.copilot.setup import home, key_in, read_state, trusted_settings
from skillsight_model.hosts.levers import Reach, Switchboard, SwitchFile, name_list
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    paths = home(place.machine) / "settings.json", *trusted_settings(place, read_state(place))
    reader = SettingsFiles(place.files)
    lists = [
        (SwitchFile(path, reach, "JSONC"), key_in(reader.table(path, "JSONC"), "disabledSkills"))
        for path, reach in zip(paths, (Reach.USER, Reach.PROJECT, Reach.LOCAL), strict=False)
    ]
    return lambda skill: (name_list(file, key, skill.name) for file, key in lists)
