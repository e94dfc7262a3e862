"""What this machine has for a run, and what a workflow would lack on it."""

import os
from collections.abc import Container, Iterator, Mapping

from skillsight.adapters.known import sites_of
from skillsight.path_wording import quoted_path, slashed
from skillsight.programs import find_program
from skillsight.services.published import builtin_services
from skillsight.store.trust import is_trusted
from skillsight.workflows import gateway
from skillsight.workspace.workspace import user_settings_file
from skillsight_model.adapters.routing import Sites, route_adapter
from skillsight_model.readiness import (
    AGENT_IN_UNTRUSTED_PROJECT,
    TRUST,
    UNTRUSTED_CURE,
    Lack,
)
from skillsight_model.services.routing import Facts, agent_lacks
from skillsight_model.wording import code
from skillsight_model.workflows.needs import Means, late_callees, needs_agent, unmet
from skillsight_model.workflows.reading import read_workflow
from skillsight_model.workflows.revisions import Catalog, Revision
from skillsight_model.workspace.layout import Layout
from skillsight_model.workspace.snapshot import Snapshot


def facts_of(snapshot: Snapshot) -> Facts:
    layout, catalog = snapshot.layout, snapshot.layout.settings.catalog
    return Facts(
        settings_file=slashed(user_settings_file()),
        trusted=all(map(is_trusted, layout.projects)),
        agent_problem=_agent_problem(layout),
        has_token=bool(catalog and os.environ.get(catalog.token_env)),
        builtins=builtin_services(),
    )


def _agent_problem(layout: Layout) -> tuple[str, str] | None:
    agent, file = layout.settings.agent, str(user_settings_file())
    if agent and agent.command and not find_program(agent.command[0]):
        return (
            f"{code(agent.command[0], 200)} is not on PATH.",
            f"Install it, or give its full path as `agent.command` in {quoted_path(file)}.",
        )
    if agent and agent.url and agent.api_key_env and not os.environ.get(agent.api_key_env):
        return f"The variable {code(agent.api_key_env)} is not set.", "Set it to your key."
    if not agent and (
        problems := [problem for problem in layout.settings_findings() if problem.path == file]
    ):
        return (
            f"No agent is configured, and your settings have a fault: {problems[0].message}",
            f"Correct {quoted_path(file)}.",
        )
    return None


def means_of(
    snapshot: Snapshot,
    workflows: Container[str],
    sites: Sites | None = None,
    why_attached: str = "",
) -> Means:
    """Return what a workflow's steps can use here. `workflows` has the ids that they can call."""
    sites = sites or sites_of(snapshot.layout.settings.browser)
    adapter_lacks = {
        name.lower(): next(iter(route_adapter(sites, adapter, {}, why_attached)[1]), None)
        for name, adapter in sites.adapters.items()
    }
    agent_lack = next(agent_lacks(snapshot, facts_of(snapshot)), None)
    return Means(agent_lack, gateway.lack_of(snapshot), adapter_lacks, workflows)


def workflow_lacks(
    snapshot: Snapshot, catalog: Catalog, revisions: Mapping[str, Revision], means: Means
) -> Iterator[Lack]:
    """Yield all that a workflow and its callees lack, so that none fails halfway for it."""
    agent = snapshot.layout.settings.agent
    for revision in revisions.values():
        reading, project = read_workflow(revision.text), revision.source.project
        if reading.refusals:  # It was mounted by another version of Skillsight.
            cure = f"Mount {code(revision.id)} again."
            yield Lack("workflow", reading.refusals[0].message, cure)
        yield from unmet(reading.workflow, means)
        yield from late_callees(catalog, revision, revisions)
        starts_agent = agent and agent.command and needs_agent(reading.workflow)
        if project and not is_trusted(project):
            reason = f"The workflow came from {quoted_path(project)}, which is not trusted."
            yield Lack(TRUST, reason, UNTRUSTED_CURE)
        elif starts_agent and not facts_of(snapshot).trusted:
            yield AGENT_IN_UNTRUSTED_PROJECT
