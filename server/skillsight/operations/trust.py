"""Trusting a workspace's projects, or revoking that."""

from skillsight.operations.session import Session, implements
from skillsight.store.trust import set_trust
from skillsight.uris import to_uri
from skillsight_protocol import runs as wire


@implements(wire.TRUST)
def trust(session: Session, params: wire.TrustParams) -> wire.TrustResult:
    projects = tuple(dict.fromkeys(session.workspace.snapshot.layout.projects))
    set_trust(projects, trusted=not params.revoke)
    session.workspace.reload()  # Which links may be followed depends on it.
    return wire.TrustResult(not params.revoke, tuple(map(to_uri, projects)))
