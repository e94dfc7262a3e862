"""Whether agents load a skill. Their faults merge into one finding that names all whom it hits."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from skillsight_model.checks.subject import Reader, Subject, agents_with_verb, host_ids
from skillsight_model.faults import files
from skillsight_model.findings import Finding
from skillsight_model.hosts import ECOSYSTEMS, specification
from skillsight_model.rules import Effect, Fault, Severity, rule
from skillsight_model.skills.roots import Level
from skillsight_model.skills.skill import Companion, Skill
from skillsight_model.text import Span
from skillsight_model.wording import code, listed, sentence
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import unread_fault

_Hits = list[tuple[Reader, Effect]]


def fault_findings(subject: Subject) -> Iterable[Finding]:
    """The faults in the skill's own file, with its breaches of the specification."""
    met = [(reader, fault) for reader in subject.readers for fault in reader.verdict.reading.faults]
    breaches = list(_breaches(subject.skill))
    return _merged(subject, met, breaches) if met or breaches else ()


def companion_findings(subject: Subject, companion: Companion) -> Iterator[Finding]:
    """The faults in a file beside the skill, for the agents that read that file."""
    met = (
        (reader, fault)
        for reader in subject.loading()
        if (own := reader.host.companion) and own.find(subject.skill.file) is companion
        for fault in own.faults(companion)
    )
    return _merged(subject, met)


def _merged(
    subject: Subject, met: Iterable[tuple[Reader, Fault]], breaches: Iterable[Fault] = ()
) -> Iterator[Finding]:
    """Faults of one rule at one span have one cause."""
    faults = {(breach.code, breach.span): breach for breach in breaches}
    breached = set(faults)
    hits: dict[tuple[str, Span], _Hits] = {}
    for reader, fault in met:
        faults.setdefault(cause := (fault.code, fault.span), fault)
        hits.setdefault(cause, []).append((reader, fault.effect))
    for cause, fault in faults.items():
        hit = hits.get(cause, [])
        yield Finding(
            fault.span,
            _severity(subject.skill, hit, is_breach=cause in breached),
            f"{sentence(fault.what)} {_effects(hit) or _tolerance(subject)} {sentence(fault.cure)}",
            host_ids(reader for reader, _ in hit),
            fault.fix,
            code=fault.code,
        )


def _breaches(skill: Skill) -> Iterator[Fault]:
    if unread := unread_fault(skill.file):
        yield unread
    elif skill.document.garbled:
        yield files.not_utf8(skill.document)
    else:
        if skill.location.misnamed:
            yield files.file_name(skill.location)
        # Its author's folder counts, not the name of a link to it.
        authored = next(location for location in skill.locations if location.path == skill.path)
        yield from specification.breaches(skill.file, authored)


def _severity(skill: Skill, hits: _Hits, is_breach: bool) -> Severity:
    harmed = [reader for reader, effect in hits if effect.severe]
    if any(reader.owns for reader in harmed) or (skill.ownerless and is_breach and harmed):
        return Severity.ERROR
    return Severity.WARNING if hits or skill.ownerless else Severity.HINT


def _effects(hits: _Hits) -> str:
    by_effect = {effect: [reader for reader, felt in hits if felt is effect] for effect in Effect}
    return " ".join(
        f"{listed(reader.host.cited for reader in readers)} {effect.phrase(len(readers))}."
        for effect, readers in by_effect.items()
        if readers
    )


def _tolerance(subject: Subject) -> str:
    """What to say of a breach that no agent minds."""
    if subject.skill.file.is_broken_link:
        return "Nothing can load or install a skill from there."
    breach = "That breaks the Agent Skills specification"
    if tolerant := [reader for reader in subject.loading() if reader.host.observed]:
        return f"{breach}, though {agents_with_verb(tolerant, 'load')} the skill."
    return f"{breach}."


# A folder such as `.github` is not one agent's own, so anything may lie in it.
_OWN_FOLDERS = "|".join(
    re.escape(ecosystem.folder) for ecosystem in ECOSYSTEMS if ecosystem.folder in ecosystem.marks
)
_BESIDE_ROOT = rf"[/\\]({_OWN_FOLDERS})(?:[/\\](?i:skills?))?[/\\][^/\\]+[/\\][^/\\]+$"


@rule("beside-root")
def beside_root(subject: Subject) -> Iterator[Finding]:
    """The skill lies in an agent's folder, but not in its `skills`.

    No agent loads `.claude/skill/name` or `.claude/name`. Only OpenCode takes `skill` as well, in
    its own folder.
    """
    skill = subject.skill
    if skill.loose and (beside := re.search(_BESIDE_ROOT, skill.path)):
        wanted = code(f"{beside[1]}/skills/{skill.location.folder_name}", 200)
        message = f"No agent looks for skills here. Move the folder to {wanted}."
        yield Finding(skill.name_span, Severity.WARNING, message)


@rule("unseen-skills")
def unseen_skills(subject: Subject) -> Iterator[Finding]:
    """An agent in use does not see some of the project's skills.

    They lie in a root that it does not read. Each agent gets one hint, on the first of these
    skills, and `skillsight unify` links them for it. A skill that is turned off does not count, nor
    does one that the `only_for` setting keeps for other agents. To fail CI for this, run
    `skillsight unify --check`.
    """
    if subject.with_listings and (by_skill := unseen_findings(subject.snapshot)):
        for finding in by_skill.get(subject.skill.file.real, ()):
            if subject.only in (None, *finding.hosts):
                yield finding


def unseen_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    """By the real path of the skill on which they are shown."""
    return snapshot.once(unseen_findings, partial(_unseen_findings, snapshot))


def _unseen_findings(snapshot: Snapshot) -> dict[str, list[Finding]]:
    filled = {skill.roots[0] for skill in snapshot.skills.values() if skill.listed}
    roots = {root.path for root in snapshot.layout.roots if root.level is Level.PROJECT} & filled
    lacking = [view for view in snapshot.views() if view.in_use and roots - view.scans.keys()]
    if not lacking:
        return {}
    from skillsight_model.workspace import unseen  # Most projects do not pay for this import.

    findings: dict[str, list[Finding]] = {}
    for view in lacking:
        skills = unseen.unseen_skills(snapshot, view)
        legible = (skill for skill in skills if not skill.document.garbled)
        if first := next((skill for skill in legible if not unread_fault(skill.file)), None):
            message = unseen.in_words(snapshot.layout, view, skills)
            hint = Finding(first.name_span, Severity.HINT, message, (view.host.id,))
            findings.setdefault(first.file.real, []).append(hint)
    return findings
