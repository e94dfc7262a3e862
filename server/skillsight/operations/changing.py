"""The one way of a change to the user's files: plan, preview, confirm, journal, undo."""

from collections.abc import Iterator
from contextlib import contextmanager

from skillsight import progress
from skillsight.changes.history import Recording, recording
from skillsight.changes.plans import Plan
from skillsight.changes.previews import describe_steps, diff_of
from skillsight.operations.assistant import announce
from skillsight.operations.consent import goes_ahead, preview_of
from skillsight.operations.recovery import finish_interrupted
from skillsight.operations.session import Session
from skillsight.path_wording import slashed
from skillsight.uris import to_uri
from skillsight_protocol.changes import ChangeReport, Consent

_FEW_STEPS = 10


def propose(
    session: Session, plan: Plan, consent: Consent, verb: str, notes: str = ""
) -> ChangeReport:
    """Preview a plan, and carry it out once it is approved. `notes` are lines for both texts."""
    layout, uris = session.workspace.snapshot.layout, uris_of(plan)
    if not plan.steps:
        return ChangeReport(done=False, text=f"Nothing to do.\n{notes}", uris=(), preview=None)
    steps = describe_steps(layout, plan)
    would_bury_notes = len(plan.steps) > _FEW_STEPS and session.client.shows_start_of_long_text
    text = f"{plan.title}\n{notes + steps if would_bury_notes else steps + notes}"
    preview = preview_of(plan.title, text, diff_of(layout, plan), plan.token, verb)
    if not goes_ahead(session, plan.title, preview, consent):
        return ChangeReport(done=False, text=text, uris=uris, preview=preview)
    text = f"Done: {plan.title}\n{describe_steps(layout, plan, done=True)}{notes}"
    carry_out(session, plan)
    return ChangeReport(done=True, text=text, uris=uris, preview=None)


def carry_out(session: Session, plan: Plan) -> None:
    """Take a plan's steps without asking, for a request that itself says all that will happen."""
    with changing(session, plan.title) as change:
        change.apply(plan)


@contextmanager
def changing(session: Session, title: str, undoes: int | None = None) -> Iterator[Recording]:
    """A change of several plans, each done whole or not at all. The snapshot then shows it."""
    finish_interrupted(progress.step)
    with recording(session.workspace.snapshot.layout, title, undoes) as change:
        try:
            yield change
        finally:
            for backup in change.backups:
                kept = slashed(backup)
                session.client.warn(f"What was edited during the change is kept in {kept}.")
            session.workspace.refresh({str(path) for path in change.paths})
            announce(session)


def uris_of(plan: Plan) -> tuple[str, ...]:
    return tuple(to_uri(str(path)) for path in dict.fromkeys(plan.paths))
