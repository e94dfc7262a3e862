"""Local service skills, and lines that call a service skill.

Each rule imports `services` as it runs: that takes a tenth of the start of `check`, and few
workspaces have a service skill.
"""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from skillsight_model.findings import Finding
from skillsight_model.rules import Severity, rule
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit, Fix, Span
from skillsight_model.wording import code, listed

if TYPE_CHECKING:
    from skillsight_model.forms import Filled
    from skillsight_model.services.invocation import Invocation
    from skillsight_model.services.registry import Services

FileProblem = Callable[[str, bool], str | None]


@rule("invalid-service")
def invalid_service(services: "Services", skill: Skill) -> Iterator[Finding]:
    """A `service.yaml` is not a usable service skill, or has a slip in it.

    After an error `skillsight run` refuses the skill, though agents still load it as a plain one. A
    key that is nearly a known one, or a default that does not fit its slot, is a warning.
    """
    from skillsight_model.services.registry import declaration

    declared = declaration(skill)
    for finding in declared.findings if declared else ():
        is_fatal = finding.severity is Severity.ERROR
        outcome = " Until then, it cannot be run as a service skill." if is_fatal else ""
        yield finding._replace(message=finding.message + outcome)


@rule("service-id-taken")
def service_id_taken(services: "Services", skill: Skill) -> Iterator[Finding]:
    """Another service skill has this id, and keeps it.

    The catalog beats the built-in service skills, which beat local ones. A project can therefore
    never put its own skill behind a name that you know from your catalog.
    """
    from skillsight_model.services.registry import declaration
    from skillsight_model.services.service import Origin

    holders = {
        Origin.CATALOG: "the catalog",
        Origin.BUILTIN: "a built-in service skill",
        Origin.LOCAL: "a stronger local skill",
    }
    declared = declaration(skill)
    if not (declared and declared.service):
        return
    holder = services.get(declared.service.id)
    if holder and holder.skill_real != skill.file.real:
        message = (
            f"{code(holder.id)} is taken by {holders[holder.origin]}, so this one never runs. "
            "Give it another `id`."
        )
        yield Finding(declared.id_span, Severity.WARNING, message)


@rule("bad-slot")
def bad_slot(
    services: "Services", document: Document, file_problem: FileProblem
) -> Iterator[Finding]:
    """A call to a service skill has an unknown slot, or a value that is unclear or does not fit.

    Such a call is not run. This rule runs on the documents that are open in an editor.
    """
    for call, filled in _calls(services, document, file_problem):
        mistakes = call.mistakes
        yield from (Finding(span, Severity.ERROR, message) for span, message in mistakes)
        reported = {mistake.span for mistake in mistakes}
        for argument in call.arguments:
            problem = filled.problems.get(argument.key)
            if problem and reported.isdisjoint((argument.span, argument.key_span)):
                yield Finding(argument.span, Severity.ERROR, problem)


@rule("missing-slot")
def missing_slot(
    services: "Services", document: Document, file_problem: FileProblem
) -> Iterator[Finding]:
    """A call to a service skill leaves out a slot that it needs.

    A call starts its line or has a `key=value`; a mention in a sentence is not reported. This rule
    runs on the documents that are open in an editor. The fix inserts the slots, for you to fill in.
    """
    from skillsight_model.services.invocation import written

    for call, filled in _calls(services, document, file_problem):
        if not filled.missing:
            continue
        keys = [slot.key for slot in filled.missing]
        message = f"{code(call.service.id)} cannot run without {listed(map(code, keys))}."
        fix = None
        if absent := "".join(f" {key}={written('')}" for key in keys if key not in call.given):
            end = call.name_span.end + len(document.text[call.name_span.end : call.end].rstrip())
            fix = Fix("Insert the missing slots", (Edit(Span(end, end), absent),), safe=False)
        yield Finding(call.name_span, Severity.WARNING, message, fix=fix)


def _calls(
    services: "Services", document: Document, file_problem: FileProblem
) -> Iterator[tuple["Invocation", "Filled"]]:
    from skillsight_model.services.invocation import invocations
    from skillsight_model.services.slots import fill

    for call in invocations(services, document):
        if call.deliberate:
            yield call, fill(call.service.slots, call.given, file_problem)
