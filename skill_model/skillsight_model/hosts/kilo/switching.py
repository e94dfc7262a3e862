"""Kilo's switch is OpenCode's, in files of its own."""

from skillsight_model.hosts.kilo.setup import FILES, own_folders, read_configs
from skillsight_model.hosts.levers import Switchboard
from skillsight_model.hosts.opencode.switching import permission_switchboard
from skillsight_model.hosts.parsers.settings_files import SettingsFiles
from skillsight_model.machine import Place


def switchboard(place: Place) -> Switchboard:
    folders = [folder for folder, _, _ in own_folders(place)]
    configs = read_configs(place, SettingsFiles(place.files), folders)
    schema = "https://app.kilo.ai/config.json"
    levers = permission_switchboard(place, configs, folders[0] / FILES[0], schema)
    # It reads OpenCode's files too. A new rule there would reach OpenCode as well.
    return lambda skill: sorted(levers(skill), key=lambda at: at.file.path.stem == "opencode")
