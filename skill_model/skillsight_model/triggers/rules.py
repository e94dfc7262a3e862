"""What can be wrong in a file of trigger tests."""

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.text import Span


@rule("invalid-trigger-case")
def invalid_trigger_case(span: Span, message: str) -> Finding:
    """A trigger test, or its whole file, cannot be read, so `skillsight eval` would not run it.

    A case needs a request, and has to say whether that should trigger the skill. This rule runs on
    the case files that are open in an editor, and `skillsight eval` reports the same.
    """
    return Finding(span, Severity.ERROR, message)


@rule("idle-trigger-case")
def idle_trigger_case(span: Span, message: str) -> Finding:
    """A trigger test is left out, because it would test nothing.

    Its request is empty, repeats an earlier one, or is a `/name` call, which leaves the model no
    choice. This rule runs where `invalid-trigger-case` does.
    """
    return Finding(span, Severity.WARNING, message)
