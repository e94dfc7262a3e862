"""Which folders the user has trusted in Claude Code's dialog."""

from pathlib import PurePath

from skillsight_model.hosts.claude_code.folders import project_key, state_files
from skillsight_model.hosts.parsers.settings_files import SettingsFiles, table
from skillsight_model.machine import Place


def state_file(place: Place) -> PurePath | None:
    return next(filter(place.files.exists, state_files(place.machine)), None)


def trusted_among(place: Place, *folders: PurePath) -> list[PurePath]:
    """Those for which the dialog was accepted, in the order given."""
    path = state_file(place)
    projects = table(SettingsFiles(place.files).table(path), "projects") if path else {}
    return [
        folder
        for folder in folders
        if table(projects, place.machine.in_original(folder).as_posix()).get(
            "hasTrustDialogAccepted"
        )
    ]


def rule_outside_trust(place: Place, root: PurePath) -> str:
    """How a project's root loses names if it lies outside the outermost trusted folder."""
    folder = root.parents[1]
    # The state file is large and changes often, so it is read only where it can matter.
    if folder == place.start or not place.files.exists(root):
        return ""
    trusted = trusted_among(place, *place.climb(), project_key(place))
    if not trusted or place.main_checkout() in trusted:
        return ""
    if any(map(folder.is_relative_to, trusted)):
        return ""
    outermost = min(trusted, key=lambda other: len(other.parts))
    return (
        f"trusts {place.quote(outermost)} but no folder above it, so a skill from outside gives "
        "way to one from inside or from home that has its name as `name`"
    )
