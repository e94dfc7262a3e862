"""Renaming a skill: as a change of Skillsight's own, or as one that an editor carries out."""

from collections.abc import Iterator

from attrs import asdict

from skillsight.operations.changing import propose
from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements
from skillsight.renaming.planning import Renaming, UnchangedMention
from skillsight.renaming.report import notes_of, position_of, warnings_of
from skillsight.services.published import all_services
from skillsight.store import jobs
from skillsight.uris import to_uri
from skillsight_model.renaming.target import Certainty
from skillsight_model.services.service import Origin
from skillsight_model.skills.roots import Level
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, listed
from skillsight_model.workflows.discovery import candidates
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.view import resolve
from skillsight_protocol import renaming as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


@implements(wire.RENAME)
def rename(session: Session, params: wire.RenameParams) -> wire.RenameReport:
    snapshot = session.workspace.survey()
    renaming = Renaming(snapshot, _skill_to_rename(snapshot, params.name), params.new_name)
    is_needed = bool(renaming.plan.steps)
    warnings = all_warnings(renaming) if is_needed else []
    notes = notes_of(renaming, warnings) if is_needed else ""
    report = propose(session, renaming.plan, params, "Rename", notes)
    return wire.RenameReport(
        **asdict(report, recurse=False),
        mentions=tuple(_to_wire(renaming, left) for left in renaming.left if is_needed),
        warnings=tuple(warnings),
    )


def _skill_to_rename(snapshot: Snapshot, word: str) -> Skill:
    """A project's skill comes before a namesake at home, even if it lies in no root of its own."""
    name = word.lstrip("/$")
    winner = resolve(snapshot, name)
    if winner and (winner.name != name or winner.location.root.level is Level.PROJECT):
        return winner
    copies = [
        skill
        for skill in snapshot.skills.values()
        if skill.location.root.level is Level.PROJECT
        and name in (skill.name, skill.location.folder_name)
    ]
    if len(copies) > 1:
        hint = (
            f"Give the key of one: {listed(sorted(code(copy.key, 200) for copy in copies), 'or')}."
        )
        raise SkillsightError(ErrorCode.CONFLICT, f"Several skills are called {code(name)}.", hint)
    return copies[0] if copies else skill_of(snapshot, name)


def _to_wire(renaming: Renaming, left: UnchangedMention) -> wire.LeftMention:
    certainty, reason = left.mention.judgement
    uri = to_uri(renaming.path_afterwards(left.path))
    return wire.LeftMention(uri, *position_of(left), _CERTAINTIES[certainty], reason)


_CERTAINTIES: dict[Certainty, wire.Certainty] = {
    Certainty.CERTAIN: "certain",
    Certainty.DOUBTFUL: "doubtful",
    Certainty.UNLIKELY: "unlikely",
}


def all_warnings(renaming: Renaming) -> list[str]:
    return [*warnings_of(renaming), *_stored_uses(renaming.target.snapshot, renaming.target.skill)]


def _stored_uses(snapshot: Snapshot, skill: Skill) -> Iterator[str]:
    """Warn of what knows the skill by its old name, and lies in no file of the user's."""
    names, layout = {skill.name, skill.key}, snapshot.layout
    for job, _ in jobs.every_job():
        is_in_reach = layout.in_project(job.request.workspace) or not layout.in_project(skill.path)
        if is_in_reach and names & {job.request.id, job.request.skill}:
            yield f"The job {job.id} runs it by its old name. Remove that job, and make it again."
    for service in all_services(snapshot).values():
        if service.origin is not Origin.LOCAL and names & {service.skill_key, service.needs_skill}:
            yield f"The service skill {code(service.id)} asks for it by its old name."
    if candidates(skill.file.bundled):
        yield "Its mounted workflows run as before. Mount them again from the new name."
