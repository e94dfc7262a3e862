"""`diff`: what differs for each agent between an earlier commit and the saved files."""

from typing import Any

from attrs import asdict

from skillsight.operations.effects import effects_to_wire
from skillsight.operations.session import Session, implements, require_known
from skillsight.revisions.past import at_revision, find_revision
from skillsight.uris import to_uri
from skillsight_model.hosts import HOSTS
from skillsight_model.workspace.comparison import Difference
from skillsight_model.workspace.published import channels
from skillsight_model.workspace.revision_diff import Impact, impacts
from skillsight_model.workspace.revision_words import in_words, reason_for, title_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol import releasing as wire


@implements(wire.DIFF)
def diff(session: Session, params: wire.DiffParams) -> wire.DiffResult:
    require_known(params.host, HOSTS, "an agent")
    workspace = session.workspace
    revision = find_revision(workspace, params.revision)
    workspace.with_hosts(params.host)
    after = workspace.survey()
    with at_revision(workspace, revision) as past:
        # An agent whose folder came or went is there all the same, and reads other roots too.
        agents = _agents_in(after) | _agents_in(past.workspace.survey())
        before, after = (side.with_hosts(*agents) for side in (past.workspace, workspace))
        found = impacts(before, after, params.host)
    return wire.DiffResult(
        revision=params.revision,
        commit=revision.commit,
        changes=tuple(
            _to_wire(after, impact, difference)
            for impact in found
            for difference in impact.differences
        ),
        listings=tuple(
            wire.ListingChange(
                host=impact.host.id,
                published=impact.audience.is_published,
                **impact.growth._asdict(),
            )
            for impact in found
            if impact.growth
        ),
        sections=tuple(
            wire.DiffSection(title=title_of(impact), sentences=tuple(in_words(after, impact)))
            for impact in found
        ),
        notes=past.notes,
    )


def _agents_in(snapshot: Snapshot) -> set[str]:
    hosts = [view.host for views in snapshot.layout.views.values() for view in views]
    return {host.id for host in (*hosts, *(way.host for way in channels(snapshot)))} & set(HOSTS)


def _to_wire(after: Snapshot, impact: Impact, difference: Difference) -> wire.SkillChange:
    (effect,) = effects_to_wire([difference])
    kind: Any = difference.shift.name.lower().replace("_", "-")
    return wire.SkillChange(
        **asdict(effect),
        kind=kind,
        published=impact.audience.is_published,
        folder=impact.audience.folder,
        reason=reason_for(after, difference),
        uri=to_uri(difference.after.skill.path) if difference.after else None,
    )
