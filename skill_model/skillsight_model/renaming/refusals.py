"""Why a skill cannot be renamed, as far as the snapshot tells."""

from skillsight_model.hosts.host import Exposure
from skillsight_model.skills.roots import SKILL_FILE, Level, RootKind
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import verdict


def why_not_movable(snapshot: Snapshot, skill: Skill) -> str | None:
    """Why a skill's folder is not one that a rename may move."""
    location, root = skill.location, skill.location.root
    of_package = (
        root.level is Level.PROJECT and root.kind is RootKind.SKILLS and not location.nested
    )
    if root.level is Level.BUILTIN or not (skill.listed or skill.loose or of_package):
        return "It is built in, or belongs to an agent or to another skill."
    is_unread = skill.file.fault or skill.document.garbled
    if is_unread or location.file_name != SKILL_FILE or not location.parts:
        return f"It is not a readable {code(SKILL_FILE)} in a folder of its own."
    own = next(place for place in skill.locations if place.path == skill.path)
    is_at_hand = snapshot.layout.in_project(skill.file.real) and (
        own.folder_name == skill.file.real_folder_name
    )
    if (own.linked_folder and not is_at_hand) or any(at.linked_file for at in skill.locations):
        return "It is a link to a folder elsewhere, or a link leads to its file."
    return None


def restriction_that_would_lapse(snapshot: Snapshot, skill: Skill, new_name: str) -> str | None:
    """Name the setting that holds a skill back under its old name, and would not under the new."""
    layout = snapshot.layout
    for view in snapshot.views(skill):
        judged = verdict(snapshot, view, skill)
        switch = judged.switch if judged and judged.exposure is not Exposure.ON else None
        if switch and not (switch.name and switch.name.fullmatch(new_name)):
            file = code(layout.show(switch.file), 200)
            return f"{file} restricts it by name, and no longer would."
    for mode in layout.settings.modes.values() if layout.in_project(skill.path) else ():
        if (override := mode.overrides.get(skill.name)) and not override.layer:
            file = code(layout.show(override.file), 200)
            return f"{file} overrides that name in all your projects."
    return None
