"""The findings on a skill that is to be uploaded, as a folder or as a zip."""

from collections.abc import Iterable, Iterator, Mapping

from skillsight_model.findings import Finding
from skillsight_model.hosts import UPLOAD, claude_ai, specification
from skillsight_model.rules import Effect, Fault, Severity
from skillsight_model.skills.document import Document
from skillsight_model.skills.skill import Skill
from skillsight_model.text import START
from skillsight_model.wording import code, sentence


def folder_findings(
    skill: Skill, sizes: Mapping[str, int], obstacles: Iterable[Fault]
) -> Iterator[Finding]:
    """They are those of the zip that `pack` makes. `obstacles` keep a file from going into it."""
    if skill.file.fault:
        yield _finding(skill.file.fault)
        return
    yield from map(_finding, claude_ai.text_faults(skill.document, None))
    for fault in claude_ai.content_faults(sizes):
        yield _finding(fault._replace(span=skill.name_span))
    for fault in obstacles:
        yield _finding(fault._replace(span=skill.name_span), "It cannot be packed.")
    authored = next(location for location in skill.locations if location.path == skill.path)
    if mismatch := specification.folder_mismatch(skill.file, authored):
        effect = (
            f"{claude_ai.CITED} refuses a zip of this folder, but not the one that `pack` makes."
        )
        yield _finding(mismatch, effect)._replace(severity=Severity.WARNING)


def zip_findings(sizes: Mapping[str, int], text: Document | Fault | None) -> Iterator[Finding]:
    """All of them point at the zip as a whole, and none can be fixed there."""
    if isinstance(text, Fault):
        yield _finding(text)
        return
    yield from map(_finding, (*claude_ai.content_faults(sizes), *claude_ai.zip_faults(sizes)))
    if text:
        (name,) = claude_ai.skill_files(sizes)
        for fault in claude_ai.text_faults(text, name.rpartition("/")[0].rpartition("/")[2]):
            line = text.lines.position(fault.span.start)[0] + 1
            what = f"in line {line} of {code(name, 200)}, {fault.what}"
            yield _finding(fault._replace(span=START, what=what, fix=None))


def _finding(fault: Fault, effect: str = "") -> Finding:
    is_certain = fault.effect is not Effect.UNKNOWN
    effect = effect or f"{claude_ai.CITED} {'refuses' if is_certain else 'may refuse'} the upload."
    return Finding(
        fault.span,
        Severity.ERROR if is_certain else Severity.WARNING,
        f"{sentence(fault.what)} {effect} {sentence(fault.cure)}",
        (UPLOAD,),
        fault.fix,
        code=fault.code,
    )
