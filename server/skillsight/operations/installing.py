"""The preview and the carrying out that installing, updating and removing share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from attrs import evolve

from skillsight import progress
from skillsight.changes.plans import token_of
from skillsight.market.fetching import fetcher
from skillsight.market.folders import fingerprint
from skillsight.market.planning import Planner, SkillPlan
from skillsight.market.preview_text import nothing_locked, preview_text
from skillsight.market.refusals import Refusals, as_failure, as_refusals, refusing
from skillsight.market.scope import Scope
from skillsight.market.wire_changes import (
    as_if_written,
    callers_of_removed,
    describe,
    diff_of,
    real_file,
    with_standing,
)
from skillsight.market.writing import Outcome, write_skill
from skillsight.operations.changing import changing
from skillsight.operations.checking import finding_to_wire
from skillsight.operations.consent import goes_ahead, preview_of, stale_token
from skillsight.operations.findings import Checker
from skillsight.operations.recovery import finish_interrupted
from skillsight.operations.session import Session
from skillsight.uris import to_uri
from skillsight_model.wording import code, counted, listed
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import market as wire
from skillsight_protocol.changes import Choice, Consent, Preview

_SKILLS_IN_A_TITLE = 3


class _Proposal(NamedTuple):
    request: object
    plans: list[SkillPlan]
    refusals: Refusals
    result: wire.ChangeResult
    """What a dry run gives."""


_LAST_SHOWN: WeakKeyDictionary[Session, _Proposal] = WeakKeyDictionary()
"""It is held with its files, so that a yes installs those very bytes, and fetches nothing again."""


def change_installed(
    session: Session, verb: str, params: wire.ChangeParams, fill: Callable[[Planner], None]
) -> wire.ChangeResult:
    """`verb` is for titles and buttons. `fill` tells the planner what is wanted."""
    finish_interrupted(progress.step)
    snapshot = session.workspace.refresh(None, reread=False)
    scope = Scope(snapshot.layout, params.scope == "user")
    request = verb, scope.base, evolve(params, dry_run=False, confirmed=False, plan_id=None)
    proposal = _LAST_SHOWN.pop(session, None)
    if not (proposal and _is_answer_to(proposal, request, params)):
        with fetcher() as fetch:
            fill(planner := Planner(scope, fetch, params.force))
        if planner.refusals and not planner.plans:
            raise as_failure(planner.refusals)
        result = _dry_run(snapshot, scope, planner, verb)
        proposal = _Proposal(request, planner.plans, planner.refusals, result)
    result = proposal.result
    if not (result.preview and result.preview.token):
        if params.plan_id not in (None, result.plan_id):
            raise stale_token(None)
        return result
    _LAST_SHOWN[session] = proposal
    consent = Consent(dry_run=params.dry_run, confirmed=params.confirmed, token=params.plan_id)
    if not goes_ahead(session, request, result.preview, consent):
        return result
    _LAST_SHOWN.pop(session, None)
    return _carry_out(session, scope, proposal, verb)


def _is_answer_to(proposal: _Proposal, request: object, params: wire.ChangeParams) -> bool:
    is_meant = proposal.request == request and params.plan_id in (None, proposal.result.plan_id)
    return is_meant and params.confirmed and not params.dry_run


def _dry_run(snapshot: Snapshot, scope: Scope, planner: Planner, verb: str) -> wire.ChangeResult:
    plans, changes = planner.plans, []
    future = as_if_written(snapshot, scope, plans)
    for plan in plans:
        change = describe(scope, plan)
        if plan.writes and plan.package:
            skill = future.skills[real_file(plan)]
            findings = Checker(future).skill(skill)
            change = evolve(change, findings=tuple(map(finding_to_wire, findings)))
            change = with_standing(change, future, skill, ())
        if plan.action == "remove":
            change = evolve(change, warnings=callers_of_removed(snapshot, plans, plan))
        changes.append(change)
    refused = as_refusals(planner.refusals)
    text = preview_text(scope.layout, changes, refused, done=False)
    token = token_of(*map(_content_of, plans))
    return wire.ChangeResult(
        tuple(changes),
        refused,
        token,
        any(plan.writes for plan in plans),
        to_uri(str(scope.lock_path)),
        text or f"{nothing_locked(scope.is_global)}\n",
        _preview(scope, plans, text, token, verb),
    )


def _content_of(plan: SkillPlan) -> object:
    return plan.name, plan.action, plan.spots, plan.package and fingerprint(plan.package.files)


def _preview(
    scope: Scope, plans: Sequence[SkillPlan], text: str, token: str, verb: str
) -> Preview | None:
    diff = "".join(diff_of(scope, plan) for plan in plans)
    preview = preview_of(verb, text, diff, token, verb, token_param="planId")
    if not any(plan.writes for plan in plans):
        preview = evolve(preview, token=None, choices=())
    if any(plan.action == "skip" for plan in plans):
        forcing = Choice(f"{verb} Anyway, with a Backup…", {"force": True, "confirmed": False})
        preview = evolve(preview, choices=(*preview.choices, forcing))
    return preview if preview.choices else None


def _carry_out(session: Session, scope: Scope, proposal: _Proposal, verb: str) -> wire.ChangeResult:
    refusals, outcomes = dict(proposal.refusals), {}
    due = [plan for plan in proposal.plans if plan.writes]
    names = [code(plan.name) for plan in due]
    skills = listed(names) if len(names) <= _SKILLS_IN_A_TITLE else counted(len(names), "skill")
    with changing(session, f"{verb} {skills}") as recording:
        for plan in due:
            progress.step(f"{'Writing' if plan.package else 'Removing'} {plan.name}")
            with refusing(plan.name, refusals):
                outcomes[plan.name] = write_skill(recording, scope, plan)
    snapshot = session.workspace.snapshot
    changes = [
        _as_done(change, plan, outcomes[plan.name], snapshot) if plan.writes else change
        for plan, change in zip(proposal.plans, proposal.result.skills, strict=True)
        if plan.name in outcomes or not plan.writes
    ]
    if not changes:
        raise as_failure(refusals)
    refused = as_refusals(refusals)
    return evolve(
        proposal.result,
        skills=tuple(changes),
        refused=refused,
        needs_confirmation=False,
        text=preview_text(scope.layout, changes, refused, done=True),
        preview=None,
    )


def _as_done(
    change: wire.Change, plan: SkillPlan, outcome: Outcome, snapshot: Snapshot
) -> wire.Change:
    """Who loads the skill is now read from the disk, and no longer foretold."""
    copied = {to_uri(str(path)) for path in outcome.copied}
    change = evolve(
        change,
        links=tuple(
            evolve(link, copied=link.copied or link.uri in copied) for link in change.links
        ),
        backup_uri=to_uri(str(outcome.backup)) if outcome.backup else None,
    )
    if plan.package and (skill := snapshot.skills.get(real_file(plan))):
        copies: list[Path] = [*plan.copies, *outcome.copied]
        return with_standing(evolve(change, notes=plan.notes), snapshot, skill, copies)
    return change
