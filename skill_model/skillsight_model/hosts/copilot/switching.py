"""How Copilot's switch is written. A project's settings count only once it is trusted."""

from skillsight_model.hosts.copilot.setup import home, key_in, read_state, trusted_settings
from skillsight_model.hosts.levers import Lever, Reach, Switchboard, SwitchFile, name_list
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.machine import Place

_IGNORED_BY_PROMPTS = (
    "`copilot -p` ignores a project's switches. If you run it that way, use `--global`."
)


def switchboard(place: Place) -> Switchboard:
    paths = home(place.machine) / "settings.json", *trusted_settings(place, read_state(place))
    reader = SettingsFiles(place.files)
    lists = [
        (SwitchFile(path, reach, "JSONC"), key_in(reader.table(path, "JSONC"), "disabledSkills"))
        for path, reach in zip(paths, (Reach.USER, Reach.PROJECT, Reach.LOCAL), strict=False)
    ]
    return lambda skill: (_lever(file, key, skill.name) for file, key in lists)


def _lever(file: SwitchFile, key: str, name: str) -> Lever:
    lever = name_list(file, key, name)
    return lever if file.reach is Reach.USER else lever._replace(note=_IGNORED_BY_PROMPTS)
