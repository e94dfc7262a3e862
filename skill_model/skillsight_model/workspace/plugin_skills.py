"""Finding a plugin's skill, which only host views hold, by what a user calls it."""

from skillsight_model.skills.skill import Skill, stem
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.verdicts import Verdict, in_plugins, verdict


def plugin_skills(
    snapshot: Snapshot, name: str, keyed: Skill | None = None
) -> list[tuple[Skill, Verdict]]:
    """Each agent's verdict on the skills called `plugin:name` or `name`, or on the keyed one."""
    matches = []
    for view in snapshot.views():
        named = dict.fromkeys((*snapshot.called(name), *in_plugins(snapshot, view, name)))
        for skill in [keyed] if keyed else named:
            judged = verdict(snapshot, view, skill)
            called = judged.reading.name if judged else ""
            if judged and judged.plugin and (keyed or name in (called, stem(called))):
                matches.append((skill, judged))
    return matches
