"""Local service skills, and lines that call a service skill."""

from collections import Counter
from collections.abc import Callable, Iterator

from skillsight_model.rules import Remark, Severity, register
from skillsight_model.services.invocation import Invocation, invocations, written
from skillsight_model.services.registry import Services, declaration
from skillsight_model.services.service import Origin
from skillsight_model.services.slots import fill
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Edit, Fix, Span
from skillsight_model.wording import code, listed

FileProblem = Callable[[str, bool], str | None]
Remarks = Iterator[tuple[str, Remark]]

register(
    INVALID_SERVICE := "invalid-service",
    """A `service.yaml` is not a usable service skill, or has a slip in it.

    An error keeps it out of the service skills; the skill beside it still works as a plain one. A
    key that is nearly a known one, or a default that does not fit its slot, is a warning.
    """,
)
register(
    SERVICE_ID_TAKEN := "service-id-taken",
    """Another service skill has this id, and keeps it.

    The catalog beats the built-in service skills, which beat local ones. A project can therefore
    never put its own skill behind a name that you know from your catalog.
    """,
)
register(
    BAD_SLOT := "bad-slot",
    """A call to a service skill has an unknown slot, or a value that does not fit.

    This rule runs on the documents that are open in an editor.
    """,
)
register(
    MISSING_SLOT := "missing-slot",
    """A call to a service skill leaves out a slot that it needs.

    A call starts its line or has a `key=value`; a mention in a sentence is not reported. This rule
    runs on the documents that are open in an editor. The fix inserts the slots, for you to fill in.
    """,
)

_HOLDERS = {
    Origin.CATALOG: "the catalog",
    Origin.BUILTIN: "a built-in service skill",
    Origin.LOCAL: "a stronger local skill",
}


def declaration_remarks(services: Services, skill: Skill) -> Remarks:
    if not (declared := declaration(skill)):
        return
    for span, message, fatal in declared.flaws:
        outcome = " Until then, it cannot be run as a service skill." if fatal else ""
        yield (
            INVALID_SERVICE,
            Remark(span, Severity.ERROR if fatal else Severity.WARNING, message + outcome),
        )
    holder = services.get(declared.service.id) if declared.service else None
    if holder and holder.skill_real != skill.file.real:
        message = (
            f"{code(holder.id)} is taken by {_HOLDERS[holder.origin]}, so this one never runs. "
            "Give it another `id`."
        )
        yield SERVICE_ID_TAKEN, Remark(declared.id_span, Severity.WARNING, message)


def call_remarks(services: Services, document: Document, file_problem: FileProblem) -> Remarks:
    for call in invocations(services, document):
        if call.deliberate:
            yield from _call_remarks(document, call, file_problem)


def _call_remarks(document: Document, call: Invocation, file_problem: FileProblem) -> Remarks:
    filled = fill(call.service.slots, call.given, file_problem)
    keys, counts = (
        [slot.key for slot in call.service.slots],
        Counter(each.key for each in call.arguments),
    )
    for each in call.arguments:
        span, problem = (
            each.span if each.key in keys else each.key_span,
            filled.problems.get(each.key),
        )
        if not each.closed:
            problem = "The quote is never closed."
        elif counts[each.key] > 1:
            span, problem = each.key_span, f"{code(each.key)} is given twice. Keep one."
        if problem:
            yield BAD_SLOT, Remark(span, Severity.ERROR, problem)
    if filled.missing:
        message = (
            f"{code(call.service.id)} cannot run without "
            f"{listed(code(each.key) for each in filled.missing)}."
        )
        end = call.name_span.end + len(document.text[call.name_span.end : call.end].rstrip())
        absent = "".join(
            f" {slot.key}={written('')}" for slot in filled.missing if slot.key not in call.given
        )
        fix = (
            Fix("Insert the missing slots", (Edit(Span(end, end), absent),), safe=False)
            if absent
            else None
        )
        yield MISSING_SLOT, Remark(call.name_span, Severity.WARNING, message, fix=fix)
