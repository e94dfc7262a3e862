"""Applying safe fixes until none is left."""

from collections.abc import Callable, Iterable

from skillsight_model.checks.check import check_skill
from skillsight_model.checks.subject import ReadScript, no_script
from skillsight_model.findings import Finding
from skillsight_model.skills.skill import Skill
from skillsight_model.text import Fix, apply_edits
from skillsight_model.workspace.snapshot import Snapshot

# A fault may show only once another is mended. Real files settle in a few rounds.
_ROUNDS = 100


def fix_skill(
    snapshot: Snapshot,
    skill: Skill,
    exists: Callable[[str], bool],
    host: str | None = None,
    read_script: ReadScript = no_script,
) -> tuple[Skill, list[Finding]]:
    """The skill after all safe fixes, and the findings that they mended.

    Those with a safe fix for a script come last. That file is for the caller to mend.
    """
    original, mended = skill, list[Finding]()
    for _ in range(_ROUNDS):
        findings = check_skill(snapshot, skill, exists, host, read_script=read_script)
        if not (batch := _safe_batch(findings)):
            return skill, mended + [left for left in findings if left.fix and left.fix.safe]
        first, edits = next(iter(batch.values())), [edit for fix in batch for edit in fix.edits]
        skill = skill.with_text(first.path, apply_edits(first.document.text, edits))
        mended += batch.values()
    return original, []  # Fixes that never settle do more harm than good.


def _safe_batch(findings: Iterable[Finding]) -> dict[Fix, Finding]:
    """The safe fixes of one rule in one file. Those of two rules could get in each other's way."""
    batches: dict[tuple[str, str], dict[Fix, Finding]] = {}
    for finding in findings:
        if finding.fix and finding.fix.safe and finding.fix.edits:
            batches.setdefault((finding.path, finding.code), {})[finding.fix] = finding
    return next(iter(batches.values()), {})
