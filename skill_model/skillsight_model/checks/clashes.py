"""Copies of one name."""

from collections.abc import Collection, Iterable, Iterator

from skillsight_model.checks.subject import Reader, Subject, agents_with_verb, host_ids, subject_of
from skillsight_model.findings import Finding, Related
from skillsight_model.rules import Severity, rule
from skillsight_model.settings import OFF
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Span, line_at
from skillsight_model.wording import code
from skillsight_model.workspace.cures import clash_cure
from skillsight_model.workspace.explain import RENAME_ONE, explain_clash, paths_of
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import State
from skillsight_model.workspace.view import shadowed_by, standing, why_stronger

_RELATED = 10


def _related(skills: Iterable[Skill], message: str) -> tuple[Related, ...]:
    distinct = list(dict.fromkeys(skills))[:_RELATED]
    return tuple(
        Related(skill.document, skill.path, skill.name_span, message) for skill in distinct
    )


def _differing_winner(subject: Subject) -> Skill | None:
    skill = subject.skill
    if not skill.listed or not subject.snapshot.has_other(skill.name, skill):
        return None
    winner = standing(subject.snapshot, skill).winner
    return winner if winner and not skill.same_folder(winner) else None


def _beaten(subject: Subject) -> list[Reader]:
    """The agents that matter in which this copy is not the one and only, where that does harm."""
    return [
        reader
        for reader in subject.readers
        if reader.matters
        and reader.verdict.state in (State.SHADOWED, State.CONTESTED)
        and (reader.host.clash.hurts_equal_copies or _differs(subject, reader))
    ]


def _differs(subject: Subject, reader: Reader) -> bool:
    rivals = reader.verdict.rivals
    return not rivals or not all(map(subject.skill.same_folder, rivals))


@rule("shadowed")
def shadowed(subject: Subject) -> Iterator[Finding]:
    """A stronger skill has the same name, and other content.

    Skillsight puts project before home before config, a nearer folder before its parent, and then
    follows `root_order`. The shadowed copy stays listed and can be called by its key. Agents have
    orders of their own, and the message says what each one in use does. Links to one file and
    equal copies are not reported. Nor is a copy that `drifted-copy` has named in the same check.
    """
    winner = _differing_winner(subject)
    if not winner or _tells_of_drift(subject, winner):
        return
    layout, beaten = subject.snapshot.layout, _beaten(subject)
    keeping = [
        reader
        for reader in subject.readers
        if reader.matters and reader.verdict.state is State.ACTIVE
    ]
    parts = [
        f"{code(subject.skill.name)} is shadowed by {paths_of(layout, [winner])}, "
        f"as {why_stronger(winner, subject.skill)} in Skillsight's order.",
        *(explain_clash(layout, reader.verdict).reason for reader in beaten),
        *([f"{agents_with_verb(keeping, 'load')} this copy all the same."] if keeping else []),
        RENAME_ONE,
    ]
    related = _related([winner], "The copy that wins")
    yield Finding(
        subject.skill.name_span,
        Severity.WARNING,
        " ".join(parts),
        host_ids(beaten + keeping),
        related=related,
    )


@rule("shadowed-in-agent")
def shadowed_in_agent(subject: Subject) -> Iterator[Finding]:
    """An agent in use picks another copy of this name, or has no defined winner.

    Claude Code lets a skill at home beat the project's. Codex keeps both, and then loads neither
    for `$name`, even if they are equal or one is a built-in. In OpenCode the winner changes from
    run to run. Where the copies have drifted apart, `drifted-copy` says this too.
    """
    if not (beaten := _beaten(subject)) or _differing_winner(subject):
        return
    told = _beaten_by(subject, _drifted(subject.snapshot, subject.skill))
    if beaten := [reader for reader in beaten if reader not in told]:
        clashes = [explain_clash(subject.snapshot.layout, reader.verdict) for reader in beaten]
        rivals = beaten[0].verdict.rivals
        cure = clash_cure(subject.snapshot, subject.skill, rivals) if rivals else clashes[0].cure
        message = " ".join([*(clash.reason for clash in clashes), cure])
        severity = (
            Severity.WARNING
            if any(_differs(subject, reader) for reader in beaten)
            else Severity.HINT
        )
        related = _related(
            (rival for reader in beaten for rival in reader.verdict.rivals), "The other copy"
        )
        yield Finding(subject.skill.name_span, severity, message, host_ids(beaten), related=related)


@rule("drifted-copy")
def drifted_copy(subject: Subject) -> Iterator[Finding]:
    """Copies of a skill in different agents' roots are no longer equal.

    Copies kept by hand drift apart, and then each agent follows other instructions. This is
    reported on the strongest copy, at the first line that differs. Bundled files are compared too.
    The line endings of SKILL.md do not count.
    """
    skill, layout = subject.skill, subject.snapshot.layout
    if not (copies := _drifted(subject.snapshot, skill)):
        return
    if skill.document.same_text(copies[0].document):
        name, span = min(_different_files(skill, copies[0])), skill.name_span
        what = f"{code(name)} differs in the folder of {paths_of(layout, copies)}"
        related = _related(copies, "The other copy")
    else:
        line = _first_different_line(skill, copies[0])
        span = _line(skill, line)
        what = f"From this line on, the skill differs from {paths_of(layout, copies)}"
        related = tuple(
            Related(copy.document, copy.path, _line(copy, line), "The other copy")
            for copy in copies[:_RELATED]
        )
    beaten = _beaten_by(subject, copies)
    parts = [
        f"{what}, so agents follow different instructions.",
        *(explain_clash(layout, reader.verdict).reason for reader in beaten),
        "Merge them, then keep one and link to it.",
    ]
    yield Finding(span, Severity.WARNING, " ".join(parts), host_ids(beaten), related=related)


def _drifted(snapshot: Snapshot, skill: Skill) -> list[Skill]:
    """The weaker copies in other agents' roots whose text differs, or else whose files do."""
    if not skill.listed or not snapshot.has_other(skill.name, skill):
        return []
    is_off = snapshot.layout.settings.rules.get(drifted_copy.code) == OFF
    if is_off or standing(snapshot, skill).state is not State.ACTIVE:
        return []
    rows = {at.root.row for at in skill.locations}
    copies = [
        copy for copy in shadowed_by(snapshot, skill) if copy.location.root.row not in (*rows, "")
    ]
    reworded = [copy for copy in copies if not skill.document.same_text(copy.document)]
    return reworded or [copy for copy in copies if _different_files(skill, copy)]


def _beaten_by(subject: Subject, copies: list[Skill]) -> list[Reader]:
    """The agents in which just these copies stand in the skill's way."""
    return [
        reader
        for reader in _beaten(subject)
        if reader.verdict.rivals and set(reader.verdict.rivals) <= set(copies)
    ]


def _tells_of_drift(subject: Subject, winner: Skill) -> bool:
    """Whether the user hears on the stronger copy that this one differs."""
    snapshot = subject.snapshot
    is_shown = subject.is_shown and subject.is_shown(winner)
    if not is_shown or subject.skill not in _drifted(snapshot, winner):
        return False
    return not subject.only or bool(
        subject_of(snapshot, winner, subject.exists, subject.only).readers
    )


def _first_different_line(skill: Skill, other: Skill) -> int:
    ours, theirs = skill.document.plain_lines(), other.document.plain_lines()
    pairs = enumerate(zip(ours, theirs, strict=False))
    return next((line for line, pair in pairs if pair[0] != pair[1]), min(len(ours), len(theirs)))


def _different_files(skill: Skill, other: Skill) -> Collection[str]:
    """The bundled files that only one of two copies has, or else those whose content differs."""
    ours, theirs = skill.file, other.file
    changed = ours.hashes - theirs.hashes if theirs.hashes else ()
    return ours.authored ^ theirs.authored or [name for name, _ in changed]


def _line(skill: Skill, line: int) -> Span:
    text = skill.document.text
    return line_at(text, min(skill.document.lines.offset(line, 0), len(text.rstrip())))


@rule("nested-skill")
def nested_skill(subject: Subject) -> Iterator[Finding]:
    """A SKILL.md inside another skill is loaded by some agents only.

    Claude Code takes it for one of the outer skill's files, unless that is a plugin. Codex and
    OpenCode load it as a skill of its own, even if it is a template or lies in `node_modules`. No
    other rule runs on such a file. Outside any root, it gets errors only.
    """
    loading = (reader for reader in subject.readers if reader.matters and reader.verdict.loaded)
    if readers := [reader for reader in loading if not reader.verdict.plugin]:
        message = (
            f"This file lies inside another skill, yet {agents_with_verb(readers, 'load')} it as a "
            "skill of its own. "
            "Give it a folder in the root if it is one, and another name if not."
        )
        yield Finding(subject.skill.name_span, Severity.WARNING, message, host_ids(readers))
