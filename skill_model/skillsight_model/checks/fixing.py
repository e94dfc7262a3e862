"""Applying safe fixes until none is left."""

from collections.abc import Callable, Iterable

from skillsight_model.checks.check import check_skill
from skillsight_model.rules import Finding
from skillsight_model.skills.skill import Skill
from skillsight_model.text import apply_edits
from skillsight_model.workspace.snapshot import Snapshot

# A fault may show only once another is mended. Real files settle in a few rounds.
_ROUNDS = 100


def fix_skill(
    snapshot: Snapshot, skill: Skill, exists: Callable[[str], bool], host: str | None = None
) -> tuple[Skill, list[Finding]]:
    """The skill after all safe fixes, and the findings that they mended."""
    original, mended = skill, list[Finding]()
    for _ in range(_ROUNDS):
        batch = _safe_batch(check_skill(snapshot, skill, exists, host))
        if not batch:
            return skill, mended
        edits = [edit for each in batch if each.remark.fix for edit in each.remark.fix.edits]
        skill = skill.with_text(batch[0].path, apply_edits(batch[0].document.text, edits))
        mended += batch
    return original, []  # Fixes that never settle do more harm than good.


def _safe_batch(findings: Iterable[Finding]) -> list[Finding]:
    """The safe fixes of one rule in one file. Those of two rules could get in each other's way."""
    safe = [each for each in findings if each.remark.fix and each.remark.fix.safe]
    alike = (each for each in safe if (each.path, each.code) == (safe[0].path, safe[0].code))
    return list({each.remark.fix: each for each in alike}.values())
