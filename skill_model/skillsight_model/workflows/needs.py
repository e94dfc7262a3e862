"""What a workflow needs from the machine. It mounts without that, and does not start."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.readiness import Lack
from skillsight_model.text import Span
from skillsight_model.wording import code
from skillsight_model.workflows import rules
from skillsight_model.workflows.definition import Step, Workflow
from skillsight_model.workflows.revisions import Catalog, Revision, command
from skillsight_model.workflows.vocabulary import PROXY_TOOL


class Means(NamedTuple):
    """What the machine offers a workflow. Each lack is None if that thing is ready."""

    agent: Lack | None
    gateway: Lack | None
    adapters: dict[str, Lack | None]
    """Every site adapter, by its id in lower case."""
    workflows: Container[str]


def needs_agent(workflow: Workflow) -> bool:
    return any(step.type == "llm_call" for step in workflow.all_steps())


def unmet(workflow: Workflow, means: Means) -> dict[Lack, Span]:
    """Find all that a workflow lacks, each with the first place that needs it."""
    first_places: dict[Lack, Span] = {}
    for step in workflow.all_steps():
        for lack, span in _lacks(step, means):
            if lack:
                first_places.setdefault(lack, span)
    return first_places


def _lacks(step: Step, means: Means) -> Iterator[tuple[Lack | None, Span]]:
    if step.type == "llm_call":
        yield means.agent, step.written_type.span
    elif step.type == "tool_call" and (tool := step.word("tool")):
        yield _tool_lack(step, means), tool.span
    elif step.type == "workflow_call" and (callee := step.word("workflow")):
        if callee.text.strip() not in means.workflows:
            reason = f"It calls the workflow {code(callee.text)}, which is not mounted."
            cure = f"Mount the skill that ships it: {command('mount', 'SKILL')}."
            yield Lack("workflow", reason, cure), callee.span
    elif step.type == "foreach" and (source := step.word("items_source")):
        reason = f"It takes its items from {code(source.text)}, and runs here have no attachments."
        yield Lack("tool", reason, "Pass the items as its input."), source.span


def _tool_lack(step: Step, means: Means) -> Lack | None:
    name = step.choice("tool")
    if name == PROXY_TOOL and step.capability and step.capability.endpoint:
        reason = f"Only Aevatar can look up the operation {code(step.capability.endpoint.text)}."
        return Lack("tool", reason, "Write it out as a `nyxid_request`.")
    if name == PROXY_TOOL:
        return means.gateway
    cure = f"Use `{PROXY_TOOL}`, or a site adapter from `skillsight adapter list`."
    return means.adapters.get(name, Lack("tool", f"The tool {code(name)} is not available.", cure))


def late_callees(catalog: Catalog, caller: Revision, used: Container[str]) -> Iterator[Lack]:
    """Yield a lack for each callee that was mounted only after this revision was replaced."""
    for name in (
        callee for callee in caller.calls if callee in catalog.history and callee not in used
    ):
        reason = f"It calls {code(name)}, which was mounted only after this revision was replaced."
        yield Lack("workflow", reason, "Use a newer revision, or mount this one's text again.")


def unmet_findings(workflow: Workflow, means: Means) -> Iterator[Finding]:
    for (_, reason, cure), span in unmet(workflow, means).items():
        yield rules.workflow_not_ready(span, f"{reason} A run would be refused. {cure}")
