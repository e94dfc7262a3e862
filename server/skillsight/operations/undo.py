"""Taking back the workspace's last change."""

from skillsight import progress
from skillsight.changes.history import standing_changes
from skillsight.changes.plans import token_of
from skillsight.changes.previews import describe_steps, diff_of
from skillsight.changes.undoing import plan_undo
from skillsight.operations.changing import changing, uris_of
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.recovery import finish_interrupted
from skillsight.operations.session import Session, implements
from skillsight_protocol import changes as wire
from skillsight_protocol.errors import ErrorCode, SkillsightError


@implements(wire.UNDO)
def undo(session: Session, params: wire.Consent) -> wire.ChangeReport:
    finish_interrupted(progress.step)
    layout = session.workspace.snapshot.layout
    if (last := next(standing_changes(layout), None)) is None:
        hint = "It takes back what Skillsight has changed from this project, the last first."
        raise SkillsightError(ErrorCode.NOT_FOUND, "There is nothing to undo.", hint)
    plan = plan_undo(layout, last)
    uris, made = uris_of(plan), f"{last.title} ({last.made_at.astimezone():%Y-%m-%d %H:%M})"
    no_steps = "  All is as it was before that change already.\n"
    text = f"Undo: {made}\n{describe_steps(layout, plan) or no_steps}"
    token = token_of(last.number, plan.token)
    preview = preview_of("Undo", text, diff_of(layout, plan), token, "Undo")
    if not goes_ahead(session, wire.UNDO.name, preview, params):
        return wire.ChangeReport(done=False, text=text, uris=uris, preview=preview)
    with changing(session, plan.title, undoes=last.number) as change:
        if plan.steps:
            change.apply(plan)
        else:
            change.note(None)
    text = f"Undone: {made}\n{describe_steps(layout, plan, done=True) or no_steps}"
    return wire.ChangeReport(done=True, text=text, uris=uris, preview=None)
