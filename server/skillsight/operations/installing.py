"""Show first, then do: the course that installing, updating and removing share."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from attrs import evolve

from skillsight import progress
from skillsight.market import finish_interrupted
from skillsight.market.describing import as_if_taken, describe, real_file, with_standing
from skillsight.market.fetching import Refusals, fetcher, refusing
from skillsight.market.folders import fingerprint
from skillsight.market.looking import as_failure, as_refusals
from skillsight.market.planning import Planner, Step
from skillsight.market.publishing import Outcome, publish, sole_writer
from skillsight.market.scope import Scope
from skillsight.market.summary import nothing_locked, summary
from skillsight.operations.assistant import announce
from skillsight.operations.checking import finding_to_wire, findings_of
from skillsight.operations.session import Session
from skillsight.uris import to_uri
from skillsight_model.market.hashes import digest
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import market as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


class _Plan(NamedTuple):
    request: object
    steps: list[Step]
    refusals: Refusals
    preview: wire.ChangeResult


_PREVIEWED: WeakKeyDictionary[Session, _Plan] = WeakKeyDictionary()
"""The last plan that was shown, with its files, so that a yes installs those very bytes."""


def change(
    session: Session, verb: str, params: wire.ChangeParams, fill: Callable[[Planner], None]
) -> wire.ChangeResult:
    finish_interrupted(progress.step)
    snapshot = session.workspace.refresh(None, reread=False)
    scope = Scope(snapshot.layout, params.scope == "user")
    request = verb, scope.base, evolve(params, dry_run=False, confirmed=False, plan_id=None)
    plan = _PREVIEWED.pop(session, None)
    goes_ahead = params.confirmed and not params.dry_run
    if not (goes_ahead and plan and _answers(plan, request, params.plan_id)):
        with fetcher() as fetch:
            fill(planner := Planner(scope, fetch, params.force))
        if planner.refusals and not planner.steps:
            raise as_failure(planner.refusals)
        plan = _Plan(request, planner.steps, planner.refusals, _preview(snapshot, scope, planner))
    if params.plan_id not in (None, plan.preview.plan_id):
        message = "The source or the installed files have changed since the preview."
        raise SkillsightError(ErrorCode.CONFLICT, message, "Look at a new preview.")
    if not plan.preview.needs_confirmation:
        return plan.preview
    if goes_ahead:
        return _carry_out(session, scope, plan)
    _PREVIEWED[session] = plan
    if params.dry_run:
        return plan.preview
    raise SkillsightError(
        ErrorCode.NEEDS_CONFIRMATION,
        f"{plan.preview.text}Nothing is changed until you agree.",
        "Pass `--yes`.",
    )


def _answers(plan: _Plan, request: object, plan_id: str | None) -> bool:
    return plan.request == request and plan_id in (None, plan.preview.plan_id)


def _preview(snapshot: Snapshot, scope: Scope, planner: Planner) -> wire.ChangeResult:
    steps, changes = planner.steps, []
    future = as_if_taken(snapshot, scope, steps)
    for step in steps:
        told = describe(scope, step)
        if step.writes and step.package:
            skill = future.skills[real_file(step)]
            findings = findings_of(future, skill)
            told = evolve(told, findings=tuple(map(finding_to_wire, findings)))
            told = with_standing(told, future, skill, ())
        changes.append(told)
    refused = as_refusals(planner.refusals)
    text = summary(scope.layout, changes, refused, done=False)
    return wire.ChangeResult(
        tuple(changes),
        refused,
        _plan_id(steps),
        any(each.writes for each in steps),
        to_uri(str(scope.lock_path)),
        text or f"{nothing_locked(scope.is_global)}\n",
    )


def _plan_id(steps: Sequence[Step]) -> str:
    facts = [(x.name, x.action, x.spots, x.package and fingerprint(x.package.files)) for x in steps]
    return digest(ascii(facts).encode())[-16:]


def _carry_out(session: Session, scope: Scope, plan: _Plan) -> wire.ChangeResult:
    refusals, outcomes = dict(plan.refusals), {}
    due = [each for each in plan.steps if each.writes]
    try:
        with sole_writer():
            for step in due:
                progress.step(f"{'Writing' if step.package else 'Removing'} {step.name}")
                with refusing(step.name, refusals):
                    outcomes[step.name] = publish(scope, step)
    finally:
        snapshot = session.workspace.refresh({str(x.path) for step in due for x in step.spots})
        announce(session)
    changes = [
        _as_done(told, step, outcomes[step.name], snapshot) if step.writes else told
        for step, told in zip(plan.steps, plan.preview.skills, strict=True)
        if step.name in outcomes or not step.writes
    ]
    if not changes:
        raise as_failure(refusals)
    refused = as_refusals(refusals)
    text = summary(scope.layout, changes, refused, done=True)
    return evolve(
        plan.preview, skills=tuple(changes), refused=refused, needs_confirmation=False, text=text
    )


def _as_done(told: wire.Change, step: Step, outcome: Outcome, snapshot: Snapshot) -> wire.Change:
    """Who loads the skill is now read from the disk, and no longer foretold."""
    copied = {to_uri(str(each)) for each in outcome.copied}
    told = evolve(
        told,
        links=tuple(evolve(x, copied=x.copied or x.uri in copied) for x in told.links),
        backup_uri=to_uri(str(outcome.backup)) if outcome.backup else None,
    )
    if step.package and (skill := snapshot.skills.get(real_file(step))):
        copies: list[Path] = [*step.copies, *outcome.copied]
        return with_standing(evolve(told, notes=step.notes), snapshot, skill, copies)
    return told
