"""From an id to the one revision that it stands for. Every way to run a workflow comes by here."""

from skillsight.workflows.files import all_shipped
from skillsight_model.wording import code, listed, nearest
from skillsight_model.workflows.revisions import Binding, Catalog, Revision, command
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_protocol.errors import ErrorCode, SkillsightError


def revision_named(
    snapshot: Snapshot, catalog: Catalog, workflow_id: str, start: str | None = None
) -> Revision:
    if workflow_id not in catalog.history:
        raise _not_mounted(snapshot, catalog, workflow_id)
    if start is None:
        return catalog.history[workflow_id][-1]
    if len(matches := catalog.matching(workflow_id, start)) == 1 and start:
        return matches[0]
    latest = [mounted.revision for mounted in catalog.revisions(workflow_id)[:5]]
    raise SkillsightError(
        ErrorCode.NOT_FOUND,
        f"{code(start)} is not {'just one' if matches else 'a'} revision of {code(workflow_id)}.",
        f"Its latest: {listed(latest)}. A file's content has to be mounted before it can run.",
    )


def _not_mounted(snapshot: Snapshot, catalog: Catalog, workflow_id: str) -> SkillsightError:
    files = (file for file in all_shipped(snapshot) if file.workflow.id == workflow_id)
    skill = next((file.source.skill_key for file in files), "SKILL")
    near = nearest(workflow_id, catalog.history, edits=2)
    return SkillsightError(
        ErrorCode.NOT_FOUND,
        f"No workflow {code(workflow_id)} is mounted in this workspace.",
        (f"Did you mean {code(near)}? " if near else "")
        + f"Mount the skill that ships it with {command('mount', skill)}, or look for a remote "
        f"service with {command('remote')}.",
    )


def binding_named(catalog: Catalog, name: str) -> Binding:
    if name not in catalog.bindings:
        hint = f"{command('status')} shows the services, and {command('bind', 'ID')} makes one."
        raise SkillsightError(ErrorCode.NOT_FOUND, f"No service is called {code(name)}.", hint)
    return catalog.bindings[name]


def resolve(
    snapshot: Snapshot, catalog: Catalog, workflow_id: str, start: str | None, service: str | None
) -> dict[str, Revision]:
    """Return the workflow and all its callees, by id. A mount during the run changes none."""
    if service is None:
        return catalog.with_callees(revision_named(snapshot, catalog, workflow_id, start))
    binding = binding_named(catalog, service)
    if binding.id != workflow_id or not binding.revision.startswith(start or ""):
        raise SkillsightError(
            ErrorCode.CONFLICT,
            f"The service {code(service)} runs only revision {binding.revision} of "
            f"{code(binding.id)}.",
            "Leave out the revision, or bind the service again.",
        )
    return {name: catalog.matching(name, pinned)[0] for name, pinned in binding.revisions.items()}
