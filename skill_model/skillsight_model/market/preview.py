"""A package as the skill that it would be, for asking of it before it is written."""

from collections.abc import Iterable

from skillsight_model import limits
from skillsight_model.faults.files import past_file_limit
from skillsight_model.hosts import COMPANION_NAMES
from skillsight_model.machine import Machine
from skillsight_model.market.files import Files
from skillsight_model.skills.document import EMPTY, Document
from skillsight_model.skills.roots import SKILL_FILE, Location, Root
from skillsight_model.skills.skill import Companion, Skill, SkillFile, assemble


def skill_from(files: Files, machine: Machine, folder: str, roots: Iterable[Root]) -> Skill:
    """`folder` is its real one. Each of the roots has that folder, or a link to it."""
    place, data = machine.path(folder), files[SKILL_FILE].data
    real = str(place / SKILL_FILE)
    file = SkillFile(
        real, place.name, EMPTY, len(data), folder=folder, bundled=frozenset(files) - {SKILL_FILE}
    )
    if len(data) > limits.FILE_BYTES:
        file = file._replace(fault=past_file_limit())
    else:
        file = file._replace(document=Document.decode(data))
    companions = (
        Companion(name, str(place / name), Document.decode(files[name].data))
        for name in COMPANION_NAMES
        if name in files and len(files[name].data) <= limits.FILE_BYTES
    )
    file = file._replace(companions=tuple(companions))
    paths = {root: str(machine.path(root.path) / place.name / SKILL_FILE) for root in roots}
    return assemble(
        file,
        (
            Location(root, path, real, place.name, place.name, via_link=path != real)
            for root, path in paths.items()
        ),
    )
