"""The order of the rows of `status`, which every front door keeps."""

from collections.abc import Iterable

from skillsight_model.status.cells import Health
from skillsight_model.status.rows import WORST_FIRST
from skillsight_protocol.status import SkillStatus


def most_urgent_first(skills: Iterable[SkillStatus]) -> tuple[SkillStatus, ...]:
    """Troubled rows with one verdict go together. Rare ones lead, or the common would bury them."""
    by_verdict: dict[tuple[str, str], list[SkillStatus]] = {}
    for skill in sorted(skills, key=lambda skill: skill.name):
        verdict = skill.health, skill.label if skill.attention else ""
        by_verdict.setdefault(verdict, []).append(skill)
    groups = sorted(
        by_verdict.values(),
        key=lambda alike: (WORST_FIRST.index(Health(alike[0].health)), len(alike)),
    )
    return tuple(skill for alike in groups for skill in alike)
