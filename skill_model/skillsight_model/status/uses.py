"""How often a skill was used, by the records of all agents. No record means unknown."""

from collections.abc import Iterable, Mapping

from skillsight_model.hosts.usage import Usage, Use
from skillsight_model.hosts.use_logs import folder_key
from skillsight_model.skills.skill import Skill
from skillsight_model.workspace.layout import HostView
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import Verdict, verdict, verdicts

NEVER = Use(0, 0)

Records = Mapping[str, Usage]
"""By agent, for those whose record holds the use of any skill at all."""


def total(uses: Iterable[Use]) -> Use:
    times, lasts = zip(NEVER, *uses, strict=True)
    return Use(sum(times), max(lasts))


def use_in(records: Records, judged: Verdict) -> Use | None:
    """By the record of the verdict's agent. None if that does not tell."""
    if (usage := records.get(judged.host.id)) is None:
        return None
    keys = judged.reading.name, folder_key(judged.location.folder_name)
    if found := [usage.uses[key] for key in keys if key in usage.uses]:
        return total(found)
    return None if usage.partial else NEVER


def unused(snapshot: Snapshot, view: HostView, records: Records) -> list[tuple[Skill, Verdict]]:
    """What one agent offers its model and has never used, and no other is known to have used."""
    return [
        (skill, judged)
        for skill, judged in verdicts(snapshot, view)
        if judged.model_visible
        and use_in(records, judged) == NEVER
        and not _is_used_anywhere(snapshot, records, skill)
    ]


def _is_used_anywhere(snapshot: Snapshot, records: Records, skill: Skill) -> bool:
    """Another agent may have its own copy of the skill."""
    copies = (copy for copy in snapshot.called(skill.name) if copy.name == skill.name)
    return any(
        (use_in(records, judged) or NEVER).times
        for copy in copies
        for view in snapshot.all_views(copy)
        if view.host.id in records and (judged := verdict(snapshot, view, copy))
    )
