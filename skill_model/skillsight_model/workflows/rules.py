"""What can be wrong with a workflow. Reading, validating and mounting one raise these."""

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.text import Span


@rule("invalid-workflow")
def invalid_workflow(span: Span, message: str) -> Finding:
    """A workflow file breaks the schema, so it cannot be mounted.

    That covers YAML that does not parse, an unknown key, step type or op, a missing `id` or
    `_default` branch, and a template that cannot be read.
    """
    return Finding(span, Severity.ERROR, message)


@rule("unsupported-step")
def unsupported_step(span: Span, message: str) -> Finding:
    """A workflow uses something of Aevatar's that Skillsight does not run.

    It cannot be mounted here. That is a warning, because the file may be right for Aevatar.
    """
    return Finding(span, Severity.WARNING, message)


@rule("missing-step")
def missing_step(span: Span, message: str) -> Finding:
    """A step leads to an id that no step has.

    `next`, `branches`, `fallback_step` and `branch_target` each name a step of the same file.
    """
    return Finding(span, Severity.ERROR, message)


@rule("missing-role")
def missing_role(span: Span, message: str) -> Finding:
    """A step names a role that is not under `roles`.

    Only `assistant`, which has no system prompt, needs no entry.
    """
    return Finding(span, Severity.ERROR, message)


@rule("unreachable-step")
def unreachable_step(span: Span, message: str) -> Finding:
    """No way leads from the first step to this one.

    A step without `next` leads to the one below it. A `switch` or a `conditional` leads to its
    branches only.
    """
    return Finding(span, Severity.WARNING, message)


@rule("doubtful-step")
def doubtful_step(span: Span, message: str) -> Finding:
    """A step runs, but probably not as meant.

    An expression cannot have a value, a parameter, branch or fallback would never be used, a role
    asks for what only your settings can choose, or a gateway call has no `capability` to limit it.
    """
    return Finding(span, Severity.WARNING, message)


@rule("workflow-not-ready")
def workflow_not_ready(span: Span, message: str) -> Finding:
    """A workflow needs an agent, a tool or another workflow that this machine does not have.

    It can be mounted, and a run is refused before its first step. This rule runs on the documents
    that are open in an editor.
    """
    return Finding(span, Severity.HINT, message)


@rule("workflow-id-taken")
def workflow_id_taken(span: Span, message: str) -> Finding:
    """Another skill has mounted a workflow of this name, or another file of this skill has it.

    An id stands for one workflow in a workspace. Copies of one skill count as one skill.
    """
    return Finding(span, Severity.ERROR, message)


@rule("workflow-id-claimed")
def workflow_id_claimed(span: Span, message: str) -> Finding:
    """Two skills ship a workflow of one name, and neither has mounted it.

    The first to be mounted gets the id, and the other is refused.
    """
    return Finding(span, Severity.ERROR, message)


@rule("workflow-drift")
def workflow_drift(span: Span, message: str) -> Finding:
    """The file, the newest revision and a service's revision are not all the same.

    Runs use the newest revision and never the file. A service stays on its own until it is bound
    again.
    """
    return Finding(span, Severity.WARNING, message)


_REFUSING = (invalid_workflow, unsupported_step, missing_step, missing_role, workflow_id_taken)


def refuses_mount(finding: Finding) -> bool:
    return any(finding.code == refusing.code for refusing in _REFUSING)
