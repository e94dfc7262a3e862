"""The runs that a session has under way: hearing of them, waiting for them, and ending them."""

from skillsight.operations.run_history import run_to_wire, stored_run
from skillsight.operations.session import Session
from skillsight.running.runner import Runner
from skillsight.store.records import Outcome, RunRecord
from skillsight_protocol import runs as wire
from skillsight_protocol.run_status import RunStatus


def runner_of(session: Session) -> Runner:
    def notify(run: RunRecord, appended: str) -> None:
        session.client.notify(wire.RUN_UPDATED, wire.RunUpdated(run_to_wire(run), appended))

    with session.lock:
        session.runner = session.runner or Runner(notify)
        return session.runner


def wait_for(session: Session, run_id: str) -> wire.Run:
    """Return one of the session's runs, with all its output, once it has ended."""
    runner_of(session).wait(run_id)
    return stored_run(run_id)


def stop_runs(session: Session, status: RunStatus, reason: str) -> None:
    """End all the session's runs, and return once they are recorded with this status."""
    runner_of(session).stop(Outcome(status, reason))
