"""What a workflow needs from the machine. It mounts without that, and does not start."""

from collections.abc import Container, Iterator
from typing import NamedTuple

from skillsight_model.findings import Finding
from skillsight_model.services.readiness import Lack
from skillsight_model.text import Span
from skillsight_model.wording import code
from skillsight_model.workflows import rules
from skillsight_model.workflows.definition import Step, Workflow
from skillsight_model.workflows.revisions import Catalog, Revision, command
from skillsight_model.workflows.vocabulary import PROXY_TOOL


class Means(NamedTuple):
    """Each lack is None if that thing is ready."""

    agent: Lack | None
    gateway: Lack | None
    adapters: dict[str, Lack | None]
    """By id, in lower case."""
    workflows: Container[str]


def needs_agent(workflow: Workflow) -> bool:
    return any(each.type == "llm_call" for each in workflow.all_steps())


def unmet(workflow: Workflow, means: Means) -> dict[Lack, Span]:
    """Each with the first place that needs it."""
    found: dict[Lack, Span] = {}
    for step in workflow.all_steps():
        for lack, span in _lacks(step, means):
            if lack:
                found.setdefault(lack, span)
    return found


def _lacks(step: Step, means: Means) -> Iterator[tuple[Lack | None, Span]]:
    if step.type == "llm_call":
        yield means.agent, step.written_type.span
    elif step.type == "tool_call" and (tool := step.word("tool")):
        yield _tool(step, means), tool.span
    elif step.type == "workflow_call" and (callee := step.word("workflow")):
        if callee.text.strip() not in means.workflows:
            reason = f"It calls the workflow {code(callee.text)}, which is not mounted."
            cure = f"Mount the skill that ships it: {command('mount', 'SKILL')}."
            yield Lack("workflow", reason, cure), callee.span
    elif step.type == "foreach" and (source := step.word("items_source")):
        reason = f"It takes its items from {code(source.text)}, and runs here have no attachments."
        yield Lack("tool", reason, "Pass the items as its input."), source.span


def _tool(step: Step, means: Means) -> Lack | None:
    name = step.choice("tool")
    if name == PROXY_TOOL and step.capability and step.capability.endpoint:
        reason = f"Only Aevatar can look up the operation {code(step.capability.endpoint.text)}."
        return Lack("tool", reason, "Write it out as a `nyxid_request`.")
    if name == PROXY_TOOL:
        return means.gateway
    cure = f"Use `{PROXY_TOOL}`, or a site adapter from `skillsight adapter list`."
    return means.adapters.get(name, Lack("tool", f"The tool {code(name)} is not available.", cure))


def late_callees(catalog: Catalog, caller: Revision, used: Container[str]) -> Iterator[Lack]:
    """Those that are mounted, but only since after the older revision that is to run."""
    for name in (each for each in caller.calls if each in catalog.history and each not in used):
        reason = f"It calls {code(name)}, which was mounted only after this revision was replaced."
        yield Lack("workflow", reason, "Use a newer revision, or mount this one's text again.")


def unmet_findings(workflow: Workflow, means: Means) -> Iterator[Finding]:
    for (_, reason, cure), span in unmet(workflow, means).items():
        yield rules.workflow_not_ready(span, f"{reason} A run would be refused. {cure}")
