"""From the names in params to what they mean, or to an error that helps."""

from skillsight.operations.session import require_known
from skillsight_model.modes import Mode
from skillsight_model.skills.skill import Skill
from skillsight_model.wording import code, nearest
from skillsight_model.workspace.explain import explain_standing, explain_unlisted
from skillsight_model.workspace.snapshot import Snapshot
from skillsight_model.workspace.standing import Standing, resolve, standing
from skillsight_model.workspace.verdicts import State
from skillsight_protocol.errors import ErrorCode, SkillsightError


def mode_of(snapshot: Snapshot, name: str | None) -> Mode:
    settings = snapshot.layout.settings
    require_known(name, settings.modes, "a mode")
    return settings.modes[name or settings.mode_id]


def skill_of(snapshot: Snapshot, name: str, mode: Mode | None = None) -> Skill:
    skill = resolve(snapshot, name, mode) or resolve(snapshot, name.lstrip("/$"), mode)
    if skill is None:
        raise unknown_skill(snapshot, name)
    return skill


def loadable(snapshot: Snapshot, name: str, mode: Mode) -> tuple[Skill, Standing]:
    """The skill that a name or key stands for, if it can be used in the mode."""
    skill = skill_of(snapshot, name, mode)
    found = standing(snapshot, skill, mode) if skill.listed else None
    if found is None or found.state in (State.DROPPED, State.DISABLED):
        told = (
            explain_standing(snapshot.layout, skill, found, mode)
            if found
            else explain_unlisted(skill)
        )
        hint = told.cure or f"See {code(f'skillsight why {name}', 200)}."
        raise SkillsightError(
            ErrorCode.UNAVAILABLE, f"{code(name)} cannot be loaded. {told.reason}", hint
        )
    return skill, found


def unknown_skill(snapshot: Snapshot, name: str) -> SkillsightError:
    names = {each.name for each in snapshot.skills.values()} - {name}
    near = nearest(name, names, edits=max(2, len(name) // 3))
    hint = f"Did you mean {code(near)}?" if near else "`skillsight list` shows the skills."
    return SkillsightError(ErrorCode.NOT_FOUND, f"No skill is called {code(name)}.", hint)
