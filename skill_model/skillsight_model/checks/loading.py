"""What the dialects found, as one remark for each cause that names every agent it hits."""

import re
from collections.abc import Iterator

from skillsight_model.checks.subject import Reader, Subject, ids, lint, they, warning_if_it_matters
from skillsight_model.faults import files
from skillsight_model.hosts import ECOSYSTEMS, specification
from skillsight_model.rules import Cause, Effect, Fault, Remark, Severity, register
from skillsight_model.skills.sidecar import Sidecar
from skillsight_model.wording import code, listed, sentence
from skillsight_model.workspace.verdicts import unread_fault

Hits = list[tuple[Reader, Effect]]


def fault_remarks(subject: Subject) -> Iterator[tuple[str, Remark]]:
    """Each with its rule's code."""
    breaches = {(each.code, each.cause.span): each.cause for each in _breaches(subject)}
    causes = dict(breaches)
    hits: dict[tuple[str, object], Hits] = {}
    for reader in subject.readers:
        for fault in reader.verdict.reading.faults:
            key = fault.code, fault.cause.span
            causes.setdefault(key, fault.cause)
            hits.setdefault(key, []).append((reader, fault.effect))
    for key, cause in causes.items():
        hit = hits.get(key, [])
        outcome = _outcome(hit) or _tolerated(subject)
        message = " ".join(filter(None, (sentence(cause.what), outcome, sentence(cause.cure))))
        severity = _severity(subject, hit, breach=key in breaches)
        yield key[0], Remark(cause.span, severity, message, ids(each for each, _ in hit), cause.fix)


def _breaches(subject: Subject) -> Iterator[Fault]:
    skill = subject.skill
    if unread := unread_fault(skill.file):
        yield unread
    elif skill.document.garbled:
        yield files.not_utf8(skill.document)
    else:
        if skill.location.misnamed:
            yield files.file_name(skill.location)
        # Its author's folder counts, not the name of a link to it.
        home = next(at for at in skill.locations if at.path == skill.path)
        yield from specification.breaches(skill.file, home)


def _severity(subject: Subject, hits: Hits, breach: bool) -> Severity:
    harmed = [reader for reader, effect in hits if effect.severe]
    if any(reader.owns for reader in harmed) or (subject.ownerless and breach and harmed):
        return Severity.ERROR
    if subject.ownerless:
        return Severity.WARNING
    return warning_if_it_matters(subject, (reader for reader, _ in hits))


def _outcome(hits: Hits) -> str:
    by_effect = {effect: [each for each, felt in hits if felt is effect] for effect in Effect}
    return " ".join(
        f"{listed(each.host.cited for each in readers)} {effect.phrase(len(readers))}."
        for effect, readers in by_effect.items()
        if readers
    )


def _tolerated(subject: Subject) -> str:
    content = [each for each in subject.loading() if each.host.observed]
    if not content:
        return "That breaks the Agent Skills specification."
    return f"That breaks the Agent Skills specification, though {they(content, 'load')} the skill."


SIDECAR_RULE = "invalid-sidecar"
register(
    SIDECAR_RULE,
    """Codex ignores `agents/openai.yaml`, or one value in it.

    Broken YAML, a value of the wrong type, `"false"` or `no` for a boolean, or the name
    `openai.yml` voids the whole file without a word. A skill that the file should keep from the
    model is then offered to it. A bad value under `interface` costs only itself.
    """,
)


def sidecar_remarks(subject: Subject, sidecar: Sidecar) -> Iterator[Remark]:
    readers = [each for each in subject.loading() if each.host.reads_sidecar and each.host.observed]

    def remark(cause: Cause, lost: str, severity: Severity) -> Remark:
        message = f"{sentence(cause.what)} {they(readers, 'ignore')} {lost}. {sentence(cause.cure)}"
        return Remark(cause.span, severity, message, ids(readers), cause.fix)

    if not readers:
        return
    felt = warning_if_it_matters(subject, readers)
    if sidecar.void:
        owned = any(each.owns for each in readers)
        yield remark(
            sidecar.void, "the whole file, policy included", Severity.ERROR if owned else felt
        )
    for cause in sidecar.bad_values:
        yield remark(cause, "this value", felt)


_FOLDERS = "|".join(re.escape(each.folder) for each in ECOSYSTEMS)
_BESIDE_ROOT = re.compile(rf"[/\\]({_FOLDERS})(?:[/\\](?i:skills?))?[/\\][^/\\]+[/\\][^/\\]+$")


@lint("beside-root")
def beside_root(subject: Subject) -> Iterator[Remark]:
    """The skill lies in an agent's folder, but not in its `skills`.

    No agent loads `.claude/skill/name` or `.claude/name`. Only OpenCode takes `skill` as well, in
    its own folder.
    """
    skill = subject.skill
    if skill.loose and (found := _BESIDE_ROOT.search(skill.path)):
        wanted = code(f"{found[1]}/skills/{skill.location.folder_name}", 200)
        yield Remark(
            skill.name_span,
            Severity.WARNING,
            f"No agent looks for skills here. Move the folder to {wanted}.",
        )
