"""Mounting the workflows of a skill that the user names."""

import os

from attrs import evolve

from skillsight.changes.previews import labelled
from skillsight.operations.consent import goes_ahead
from skillsight.operations.lookup import skill_of
from skillsight.operations.mount_offers import mount_offer, preview_of_offer, request_of
from skillsight.operations.session import Session, implements
from skillsight.path_wording import quoted_path
from skillsight.running.readiness import means_of
from skillsight.store.records import now
from skillsight.uris import to_path, to_uri
from skillsight.workflows.files import catalog_of, locate
from skillsight.workflows.mounting import Offer, offer_of
from skillsight.workspace.paths import lineage
from skillsight_model.findings import Finding
from skillsight_model.skills.roots import SKILL_FILE
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, listed
from skillsight_model.workflows.mounting import Candidate
from skillsight_model.workflows.needs import Means, unmet_findings
from skillsight_model.workflows.revisions import Catalog, command
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import workflows as wire
from skillsight_protocol.changes import Consent
from skillsight_protocol.errors import ErrorCode, SkillsightError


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
    result = _as_if_mounted(offer)
    if not (preview := preview_of_offer(offer, notes := _remarks(offer, result))):
        lines = (f"{mounted.id} is mounted as {mounted.revision}.\n" for mounted in result.mounted)
        return evolve(result, text="".join(lines) + notes)
    consent = Consent(dry_run=params.dry_run, confirmed=params.confirmed, token=params.token)
    hint = f"To approve, confirm it, or run {command('mount', offer.skill.key, '--yes')}."
    if not goes_ahead(session, request_of(offer), preview, consent, offer.question, hint):
        return evolve(result, text=preview.text, preview=preview)
    mount_offer(offer)
    news = (f"{mounted.id} as {mounted.revision}" for mounted in result.mounted if mounted.changed)
    return evolve(result, text=f"Mounted {listed(news)}.\n")


def _as_if_mounted(offer: Offer) -> wire.MountResult:
    revisions = (candidate.file.as_revision(now()) for candidate in offer.changes)
    catalog = catalog_of(offer.snapshot).after(revisions)
    means = means_of(offer.snapshot, catalog.history)
    sound = [candidate for candidate in offer.candidates if not candidate.refusals]
    return wire.MountResult(
        offer.skill.key,
        tuple(_mounted(offer, candidate, catalog, means) for candidate in sound),
        tuple(_refused(candidate) for candidate in offer.candidates if candidate.refusals),
    )


def _remarks(offer: Offer, result: wire.MountResult) -> str:
    """The lines on warnings, on drift and on refused files."""
    rows = []
    for mounted in result.mounted:
        rows += [
            ("warning", f"{mounted.id}:{note.line} {note.message}") for note in mounted.warnings
        ]
        rows += [("drift", drift.message) for drift in mounted.drift]
    for refused in result.refused:
        file = offer.snapshot.layout.show(to_path(refused.uri))
        rows.append(("refused", f"{file}:{refused.line} {refused.reason}"))
    return "".join(labelled(label, text) for label, text in rows)


def _chosen(session: Session, params: wire.MountParams) -> tuple[Snapshot, Skill]:
    if params.skill is not None and params.uri is None:
        snapshot = session.workspace.snapshot
        return snapshot, skill_of(snapshot, params.skill)
    if params.uri is None or params.skill is not None:
        hint = "Send either `skill` or `uri`."
        raise SkillsightError(ErrorCode.INVALID_PARAMS, "It takes one skill.", hint)
    path = to_path(params.uri)
    folders = [above for above in lineage(path) if os.path.isfile(os.path.join(above, SKILL_FILE))]
    snapshot = session.workspace.include(folders[:1])
    if not (folders and (place := locate(snapshot, path))):
        message = f"{quoted_path(path)} is no part of a skill."
        raise SkillsightError(ErrorCode.NOT_FOUND, message, "Name a skill, or its folder.")
    return snapshot, place[0]


def _notes(candidate: Candidate, findings: list[Finding]) -> tuple[wire.Note, ...]:
    line_of = candidate.file.line_of
    return tuple(wire.Note(line_of(finding), finding.code, finding.message) for finding in findings)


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
        drift=tuple(wire.Drift(*drift) for drift in catalog.drift(file.workflow.id, file.revision)),
    )


def _refused(candidate: Candidate) -> wire.Refused:
    problems, file = _notes(candidate, candidate.refusals), candidate.file
    line, reason = problems[0].line, problems[0].message
    return wire.Refused(file.workflow.id or None, to_uri(file.source.path), line, reason, problems)
