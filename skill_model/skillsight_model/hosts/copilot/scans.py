"""How Copilot searches a root, be it a project's, the user's or a plugin's."""

from pathlib import PurePath

from skillsight_model.hosts.gates import behind_top_skill
from skillsight_model.hosts.host import ONE_FOLDER, Scan
from skillsight_model.machine import Place


def skills_in(place: Place, root: PurePath) -> Scan:
    top_skill = behind_top_skill(place, root)
    return Scan(str(root), hidden_folders=False, inside_skills=False, sieve=top_skill)


def commands_in(root: PurePath) -> Scan:
    return Scan(str(root), ONE_FOLDER, inside_skills=False)
