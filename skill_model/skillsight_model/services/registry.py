"""The service skills of a workspace: the catalog's, then the built-in ones, then the local ones."""

from collections.abc import Mapping

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity
from skillsight_model.services.local import Declared, read_declaration
from skillsight_model.services.service import Service
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START
from skillsight_model.wording import sentence
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import standing, strength, traits
from skillsight_model.workspace.verdicts import State

Services = Mapping[str, Service]
"""By id, in the order in which they are shown. Those that a publisher turned off are included."""


def declaration(skill: Skill) -> Declared | None:
    if skill.file.service is None:
        return None
    if fault := skill.file.service.fault:
        message = f"{sentence(fault.what)} {sentence(fault.cure)}"
        return Declared(None, [Finding(START, Severity.ERROR, message)])
    if declaration not in skill.memo:
        found = read_declaration(
            skill.file.service.document, skill.name, traits(skill).description or skill.name
        )
        own = found.service and found.service._replace(skill_real=skill.file.real)
        skill.memo[declaration] = found._replace(service=own)
    declared: Declared = skill.memo[declaration]
    return declared


def services(snapshot: Snapshot, published: tuple[Service, ...]) -> Services:
    """The first with an id keeps it, so nothing local can pass for a published service skill."""
    found: dict[str, Service] = {}
    for service in (*published, *snapshot.once(services, lambda: _local(snapshot))):
        found.setdefault(service.id, service)
    return found


def _local(snapshot: Snapshot) -> list[Service]:
    declaring = (each for each in snapshot.skills.values() if each.file.service and each.listed)
    active = (
        each
        for each in sorted(declaring, key=strength)
        if standing(snapshot, each).state is State.ACTIVE
    )
    return [found.service for skill in active if (found := declaration(skill)) and found.service]
