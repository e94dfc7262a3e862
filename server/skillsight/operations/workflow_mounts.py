"""Mounting a skill's workflows: by name, or because the skill is being used."""

import os

from skillsight.operations.lookup import skill_of
from skillsight.operations.session import Session, implements
from skillsight.running.readiness import means_of
from skillsight.store.records import now
from skillsight.uris import to_path, to_uri
from skillsight.workflows.files import catalog_of, locate
from skillsight.workflows.mounting import Offer, accept, offer_of
from skillsight.workspace.paths import lineage
from skillsight_model.findings import Finding
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code
from skillsight_model.workflows.mounting import Candidate
from skillsight_model.workflows.needs import Means, unmet_findings
from skillsight_model.workflows.revisions import Catalog, command
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import workflows as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


def is_approved(session: Session, offer: Offer, confirmed: bool) -> bool:
    """A yes counts for what was last shown. Otherwise this offer is what is shown next."""
    revisions = {each.file.revision for each in offer.changes}
    shown = session.offered.pop(offer.skill.key, revisions)
    if not revisions or (confirmed and revisions <= shown):
        return True
    session.offered[offer.skill.key] = revisions
    return False


@implements(wire.MOUNT)
def mount(session: Session, params: wire.MountParams) -> wire.MountResult:
    offer = offer_of(*_chosen(session, params), is_explicit=True)
    if not offer.candidates:
        raise SkillsightError(
            ErrorCode.NOT_FOUND,
            f"{code(offer.skill.name)} ships no workflow.",
            "That is a UTF-8 YAML file in `workflows/` or `assets/`, with `name` and `steps`, and "
            "an `id` for each step.",
        )
    is_wanted = is_approved(session, offer, params.confirmed and not params.dry_run)
    if not (is_wanted or params.dry_run):
        hint = f"To approve, confirm it, or run {command('mount', offer.skill.key, '--yes')}."
        raise SkillsightError(ErrorCode.NEEDS_CONFIRMATION, offer.question, hint)
    if not params.dry_run:
        accept(offer)
    catalog = catalog_of(offer.snapshot)
    if params.dry_run:
        catalog = catalog.after(each.file.as_revision(now()) for each in offer.changes)
    good = [each for each in offer.candidates if not each.refusals]
    means = means_of(offer.snapshot, catalog.history)
    return wire.MountResult(
        offer.skill.key,
        tuple(_mounted(offer, each, catalog, means) for each in good),
        tuple(_refused(each) for each in offer.candidates if each.refusals),
    )


def _chosen(session: Session, params: wire.MountParams) -> tuple[Snapshot, Skill]:
    if params.skill is not None and params.uri is None:
        snapshot = session.workspace.snapshot
        return snapshot, skill_of(snapshot, params.skill)
    if params.uri is None or params.skill is not None:
        hint = "Send either `skill` or `uri`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "It takes one skill.", hint)
    path = to_path(params.uri)
    folders = [each for each in lineage(path) if os.path.isfile(os.path.join(each, SKILL_FILE))]
    snapshot = session.workspace.include(folders[:1])
    if not (folders and (found := locate(snapshot, path))):
        message = f"{code(path, 400)} is no part of a skill."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Name a skill, or its folder.")
    return snapshot, found[0]


def _notes(candidate: Candidate, findings: list[Finding]) -> tuple[wire.Note, ...]:
    line_of = candidate.file.line_of
    return tuple(wire.Note(line_of(each), each.code, each.message) for each in findings)


def _mounted(offer: Offer, candidate: Candidate, catalog: Catalog, means: Means) -> wire.Mounted:
    file, old = candidate.file, candidate.newest
    warnings = [*candidate.findings, *unmet_findings(file.workflow, means)]
    return wire.Mounted(
        id=file.workflow.id,
        revision=file.revision,
        changed=candidate.changes,
        previous=old.revision if old and candidate.changes else None,
        uri=to_uri(file.source.path),
        diff=offer.diff(candidate),
        warnings=_notes(candidate, warnings),
        drift=tuple(wire.Drift(*each) for each in catalog.drift(file.workflow.id, file.revision)),
    )


def _refused(candidate: Candidate) -> wire.Refused:
    problems, file = _notes(candidate, candidate.refusals), candidate.file
    line, reason = problems[0].line, problems[0].message
    return wire.Refused(file.workflow.id or None, to_uri(file.source.path), line, reason, problems)
