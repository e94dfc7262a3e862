"""Taking back the workspace's last change."""

from collections.abc import Callable
from typing import Any

from skillsight import progress
from skillsight.changes.history import Change, StoreUndo, standing_changes
from skillsight.changes.plans import token_of
from skillsight.changes.previews import describe_steps, diff_of
from skillsight.changes.undoing import plan_undo
from skillsight.operations import adapters, mount_offers
from skillsight.operations.changing import changing, uris_of
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.recovery import finish_interrupted
from skillsight.operations.session import Session, implements
from skillsight_protocol import changes as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError

_NO_EFFECT = "  All is as it was before that change already.\n"
_STORE_UNDOS: dict[str, Callable[[Session, Change, Any], StoreUndo]] = {
    adapters.STORE_EDIT: adapters.plan_store_undo,
    mount_offers.STORE_EDIT: mount_offers.plan_store_undo,
}
"""By the kind of edit that a change made in the store."""


@implements(wire.UNDO)
def undo(session: Session, params: wire.Consent) -> wire.ChangeReport:
    finish_interrupted(progress.step)
    layout = session.workspace.snapshot.layout
    if (last := next(standing_changes(layout), None)) is None:
        hint = "It takes back what Skillsight has changed from this project, the last first."
        raise SkillsightError(ErrorCode.NOT_FOUND, "There is nothing to undo.", hint)
    plan, store_undo = plan_undo(layout, last), _plan_store_undo(session, last)
    uris, made = uris_of(plan), f"{last.title} ({last.made_at.astimezone():%Y-%m-%d %H:%M})"
    effects = describe_steps(layout, plan) + store_undo.text
    text = f"Undo: {made}\n{effects or _NO_EFFECT}"
    token = token_of(last.number, plan.token, store_undo.text)
    preview = preview_of("Undo", text, diff_of(layout, plan), token, "Undo")
    if not goes_ahead(session, wire.UNDO.name, preview, params):
        return wire.ChangeReport(done=False, text=text, uris=uris, preview=preview)
    with changing(session, plan.title, undoes=last.number) as change:
        if plan.steps:
            change.apply(plan)
        else:
            store_undo.carry_out()
            change.record_empty_part()
    return wire.ChangeReport(done=True, text=f"Undone: {last.title}\n", uris=uris, preview=None)


def _plan_store_undo(session: Session, change: Change) -> StoreUndo:
    if change.store_edit is None:
        return StoreUndo("", lambda: None)
    return _STORE_UNDOS[change.store_edit.kind](session, change, change.store_edit.details)
