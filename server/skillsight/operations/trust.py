"""Trusting a workspace's projects, or revoking that."""

from pathlib import Path

from skillsight.operations.session import Session, implements
from skillsight.store import jobs
from skillsight.store.trust import set_trust
from skillsight.uris import to_uri
from skillsight.workspace.workspace import Workspace
from skillsight_protocol import runs as wire


@implements(wire.TRUST)
def trust(session: Session, params: wire.TrustParams) -> wire.TrustResult:
    workspace = session.workspace
    if params.job_id is not None:
        workspace = Workspace([Path(jobs.find(params.job_id).request.workspace)])
    projects = tuple(dict.fromkeys(workspace.snapshot.layout.projects))
    set_trust(projects, trusted=not params.revoke)
    session.workspace.reload()  # Which links may be followed depends on it.
    return wire.TrustResult(not params.revoke, tuple(map(to_uri, projects)))
