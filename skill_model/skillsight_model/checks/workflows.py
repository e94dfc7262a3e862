"""The workflows that a skill ships."""

from collections.abc import Iterable, Iterator

from skillsight_model.rules import Remark, Severity, register
from skillsight_model.workflows.definition import Flaw, Problem

register(
    Problem.INVALID,
    """A workflow file breaks the schema, so it cannot be mounted.

    That covers YAML that does not parse, an unknown key, step type or op, a missing `id` or
    `_default` branch, and a template that cannot be read.
    """,
)
register(
    Problem.UNSUPPORTED,
    """A workflow uses something of Aevatar's that Skillsight does not run.

    It cannot be mounted here. That is a warning, because the file may be right for Aevatar.
    """,
)
register(
    Problem.MISSING_STEP,
    """A step leads to an id that no step has.

    `next`, `branches`, `fallback_step` and `branch_target` each name a step of the same file.
    """,
)
register(
    Problem.MISSING_ROLE,
    """A step names a role that is not under `roles`.

    Only `assistant`, which has no system prompt, needs no entry.
    """,
)
register(
    Problem.UNREACHABLE,
    """No way leads from the first step to this one.

    A step without `next` leads to the one below it. A `switch` or a `conditional` leads to its
    branches only.
    """,
)
register(
    Problem.DOUBTFUL,
    """A step runs, but probably not as meant.

    An expression cannot have a value, a parameter, branch or fallback would never be used, a role
    asks for what only your settings can choose, or a gateway call has no `capability` to limit it.
    """,
)
register(
    Problem.NOT_READY,
    """A workflow needs an agent, a tool or another workflow that this machine does not have.

    It can be mounted, and a run is refused before its first step. This rule runs on the documents
    that are open in an editor.
    """,
)
register(
    Problem.ID_TAKEN,
    """Another skill has mounted a workflow of this name, or another file of this skill has it.

    An id stands for one workflow in a workspace. Copies of one skill count as one skill.
    """,
)
register(
    Problem.ID_CLAIMED,
    """Two skills ship a workflow of one name, and neither has mounted it.

    The first to be mounted gets the id, and the other is refused.
    """,
)
register(
    Problem.DRIFT,
    """The file, the newest revision and a service's revision are not all the same.

    Runs use the newest revision and never the file. A service stays on its own until it is bound
    again.
    """,
)

_SEVERITIES = {
    Problem.UNSUPPORTED: Severity.WARNING,
    Problem.ID_CLAIMED: Severity.ERROR,
    Problem.NOT_READY: Severity.HINT,
}


def workflow_remarks(flaws: Iterable[Flaw]) -> Iterator[tuple[str, Remark]]:
    for flaw in flaws:
        severity = _SEVERITIES.get(flaw.problem, Severity.ERROR if flaw.fatal else Severity.WARNING)
        yield flaw.problem.value, Remark(flaw.span, severity, flaw.message)
