"""The service skills of a workspace: the catalog's, then the built-in ones, then the local ones."""

from collections.abc import Mapping

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity
from skillsight_model.services.local import Declared, read_declaration
from skillsight_model.services.service import Origin, Service
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START
from skillsight_model.wording import sentence
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State
from skillsight_model.workspace.view import standing, strength, traits

Services = Mapping[str, Service]
"""By id, in the order in which they are shown. Those that are unusable or turned off are
included, so that nothing else runs under their ids."""


def declaration(skill: Skill) -> Declared | None:
    if skill.file.service is None:
        return None
    if fault := skill.file.service.fault:
        message = f"{sentence(fault.what)} {sentence(fault.cure)}"
        return Declared(None, [Finding(START, Severity.ERROR, message)])
    if declaration not in skill.memo:
        description = traits(skill).description or skill.name
        read = read_declaration(skill.file.service.document, skill.name, description)
        own = read.service and read.service._replace(skill_real=skill.file.real)
        skill.memo[declaration] = read._replace(service=own)
    declared: Declared = skill.memo[declaration]
    return declared


def local_service(skill: Skill) -> Service | None:
    """Return the service skill that a skill declares. An unusable one has only its id and fault."""
    declared = declaration(skill)
    if declared is None or declared.service:
        return declared.service if declared else None
    errors = (finding for finding in declared.findings if finding.severity is Severity.ERROR)
    return Service(
        declared.id or skill.name,
        Origin.LOCAL,
        enabled=False,
        fault=next(errors).message,
        skill_real=skill.file.real,
    )


def services(snapshot: Snapshot, published: tuple[Service, ...]) -> Services:
    """Return all by id. The first keeps an id, so nothing local can pass for a published one."""
    by_id: dict[str, Service] = {}
    for service in (*published, *snapshot.once(services, lambda: _local(snapshot))):
        by_id.setdefault(service.id, service)
    return by_id


def _local(snapshot: Snapshot) -> list[Service]:
    declaring = (skill for skill in snapshot.skills.values() if skill.file.service and skill.listed)
    active = (skill for skill in declaring if standing(snapshot, skill).state is State.ACTIVE)
    return list(filter(None, map(local_service, sorted(active, key=strength))))
